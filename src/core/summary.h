/* What one reading of a plane finds. It is kept with the plane, which many materials may share. */
#ifndef LUMAT_CORE_SUMMARY_H
#define LUMAT_CORE_SUMMARY_H

#include "core/basics.h"

typedef struct summary {
    uint64_t identity;                /* 0 until the plane has been read. */
    bool flat;                        /* Every texel is the same. */
    bool any_0, any_255, any_between; /* Of alpha. */
} summary;

summary lumat_summarise(lumat_image image);
uint64_t lumat_identify_alpha(lumat_image image);

#endif
