/* Telling lumat's own output from an original, by its bytes alone. */
#ifndef LUMAT_STORE_OWN_OUTPUT_H
#define LUMAT_STORE_OWN_OUTPUT_H

#include "base/support.h"

#define OWN_ZIP_COMMENT "Made by lumat"

/* A picture or sheet, which says so in its first chunk after the header. */
bool lumat_is_preview_picture(lumat_bytes file);
/* An image too large to decode within the limit counts as an original. */
bool lumat_is_own_file(lumat_bytes file, uint64_t max_memory);

#endif
