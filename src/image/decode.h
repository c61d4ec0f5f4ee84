#ifndef LUMAT_IMAGE_DECODE_H
#define LUMAT_IMAGE_DECODE_H

#include "base/support.h"

/* One file being decoded. After a failure, the caller frees whatever `bitmap` holds. */
typedef struct decoder {
    const uint8_t *data;
    size_t size;
    lumat_decoding decoding;
    uint64_t max_bytes;
    lumat_bitmap bitmap;
    lumat_image_facts facts;
    lumat_error *error;
} decoder;

/* Checks the size that a header claims against the limits, then allocates the bitmap. */
lumat_status lumat_decoder_allocate(decoder *d, uint32_t width, uint32_t height);

/* Luanti corrects to a display gamma of 2.2, and libpng skips a correction of under 5%. */
static inline uint32_t lumat_effective_gamma(uint32_t gamma)
{
    return gamma < 43182 || gamma > 47847 ? gamma : 0;
}

lumat_status lumat_decode_png(decoder *d);
lumat_status lumat_decode_jpeg(decoder *d);
/* TGA has no signature at its start, so this is a judgement. */
bool lumat_may_be_tga(const decoder *d);
lumat_status lumat_decode_tga(decoder *d);

#endif
