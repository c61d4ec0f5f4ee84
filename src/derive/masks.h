/* Finding the parts of a picture: flecks, flames, joints, and texels near a colour. */
#ifndef LUMAT_DERIVE_MASKS_H
#define LUMAT_DERIVE_MASKS_H

#include "derive/picture.h"

typedef struct masker {
    const picture *picture;
    uint8_t *mask;   /* The latest result, a byte for each texel. */
    uint8_t *joints; /* What PART_JOINTS stands for, or NULL for nothing. */
    const texel_set *latest;
} masker;

/* Valid until the next call. */
const uint8_t *lumat_mask_of(masker *m, const texel_set *set);

#endif
