/* PNGs of 16 bits a channel, which Luanti and lumat_decode_image() cut to 8. */
#ifndef LUMAT_IMAGE_PNG_DEEP_H
#define LUMAT_IMAGE_PNG_DEEP_H

#include "base/support.h"

typedef struct deep_bitmap {
    uint8_t *rgba; /* Eight bytes a texel, each channel's high one first. Free it. */
    uint32_t width, height;
} deep_bitmap;

bool lumat_png_is_deep(const uint8_t *data, size_t size);
/* For such a file, after lumat_decode_image() has vouched for it. No gamma is applied. */
lumat_status lumat_decode_deep_png(const uint8_t *data, size_t size, uint64_t max_bytes,
                                   deep_bitmap *out);

#endif
