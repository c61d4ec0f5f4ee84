/* The ways in which a PNG can hold an image without loss. */
#ifndef LUMAT_IMAGE_PNG_SMALL_FORMS_H
#define LUMAT_IMAGE_PNG_SMALL_FORMS_H

#include "base/support.h"

enum { MOST_COLOURS = 256, COLOUR_SLOTS = 1024, MOST_FORMS = 2 };

typedef struct png_texels {
    const uint8_t *rgba;
    uint32_t width, height;
    size_t sample_size; /* 1 or 2 bytes. */
} png_texels;

typedef struct png_form {
    uint8_t colour_type, depth;
    size_t channels, row_size;
    uint8_t palette[3 * MOST_COLOURS], transparency[MOST_COLOURS]; /* PLTE and tRNS. */
    size_t palette_size, transparency_size;
    /* A hash table from a texel to its place in the palette, counted from 1. */
    uint32_t colours[COLOUR_SLOTS];
    uint16_t places[COLOUR_SLOTS];
} png_form;

/* Gives the form with the fewest channels, and that with a palette if there is one. */
size_t lumat_png_forms(png_texels image, png_form forms[MOST_FORMS]);
void lumat_png_pack_row(png_texels image, const png_form *form, size_t y, uint8_t *out);

#endif
