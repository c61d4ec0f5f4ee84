/* The row filters and chunks that both PNG writers use. */
#ifndef LUMAT_IMAGE_PNG_PARTS_H
#define LUMAT_IMAGE_PNG_PARTS_H

#include "base/support.h"

enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH, FILTER_COUNT };
enum { CHUNK_OVERHEAD = 12, HEADER_LENGTH = 13, SIGNATURE_LENGTH = 8 };

/* Both rows are `size` bytes, and have one zero texel of `step` bytes before them. */
void lumat_png_filter_row(int filter, const uint8_t *restrict row, const uint8_t *restrict up,
                          size_t size, size_t step, uint8_t *restrict out);
/* Frames data that is already in place, and returns the end of the chunk. */
uint8_t *lumat_png_close_chunk(uint8_t *chunk, const char type[4], size_t length);
/* Writes the signature and the header, and returns their end. */
uint8_t *lumat_png_start(uint8_t *file, uint32_t width, uint32_t height, uint8_t depth,
                         uint8_t colour_type);

#endif
