/* A slow PNG writer, for files that many will download. */
#ifndef LUMAT_IMAGE_PNG_SMALL_H
#define LUMAT_IMAGE_PNG_SMALL_H

#include "base/support.h"

/* Saves a PNG again with the same texels, those under alpha 0 included, and the same text chunks.
 * `out->data` is NULL if the file is best left as it is. */
lumat_status lumat_shrink_png(const uint8_t *data, size_t size, uint64_t max_bytes,
                              lumat_bytes *out, lumat_error *error);

#endif
