#include "image/png_small_forms.h"

#include <stdlib.h>
#include <string.h>

enum { WITH_PALETTE = 1, WITH_COLOUR = 2, WITH_ALPHA = 4 };

static void set_layout(png_form *form, uint32_t width, int colour_type, size_t depth)
{
    form->colour_type = (uint8_t)colour_type;
    form->depth = (uint8_t)depth;
    form->channels = (size_t)(colour_type & WITH_COLOUR && !(colour_type & WITH_PALETTE) ? 3 : 1) +
                     (colour_type & WITH_ALPHA ? 1 : 0);
    form->row_size = (size_t)divide_up((uint64_t)width * form->channels * depth, 8);
}

/* One colour may stand for alpha 0, if every texel is either that or opaque and another. */
static const texel *find_key(const texel *texels, size_t count)
{
    const texel *key = texels;
    while (key->a == 255)
        key++;
    for (size_t i = 0; i < count; i++)
        if (texels[i].a != (memcmp(&texels[i], key, 3) == 0 ? 0 : 255))
            return NULL;
    return key;
}

static size_t grey_depth(const texel *texels, size_t count)
{
    size_t depth = 1;
    for (size_t i = 0; i < count && depth < 8; i++)
        while (texels[i].r % (255 / ((1 << depth) - 1)))
            depth *= 2;
    return depth;
}

static void find_direct_form(png_texels image, png_form *form)
{
    size_t count = (size_t)image.width * image.height;
    size_t size = image.sample_size;
    unsigned colour = 0;
    unsigned alpha = 255;
    for (size_t byte = 0; byte < size; byte++)
        for (size_t i = 0; i < count; i++) {
            const uint8_t *t = image.rgba + i * 4 * size + byte;
            colour |= (unsigned)(t[0] ^ t[size]) | (t[0] ^ t[2 * size]);
            alpha &= t[3 * size];
        }
    const texel *texels = (const texel *)image.rgba;
    const texel *key = alpha != 255 && size == 1 ? find_key(texels, count) : NULL;
    int type = (colour ? WITH_COLOUR : 0) | (alpha != 255 && !key ? WITH_ALPHA : 0);
    /* Readers disagree on a key of under 8 bits. */
    set_layout(form, image.width, type,
               type || key || size > 1 ? 8 * size : grey_depth(texels, count));
    for (size_t i = 0; key && i < form->channels; i++) {
        form->transparency[form->transparency_size++] = 0;
        form->transparency[form->transparency_size++] = ((const uint8_t *)key)[i];
    }
}

static size_t slot_of(const png_form *form, const uint8_t *rgba)
{
    uint32_t colour;
    memcpy(&colour, rgba, sizeof colour);
    size_t slot = (colour * 0x9E3779B1U >> 16) % COLOUR_SLOTS;
    while (form->places[slot] && form->colours[slot] != colour)
        slot = (slot + 1) % COLOUR_SLOTS;
    return slot;
}

/* Transparent colours go first, which keeps tRNS short; then by brightness, which helps filters. */
static uint64_t order_of(const texel *t)
{
    uint64_t brightness = 2U * t->r + 4U * t->g + t->b;
    return (uint64_t)t->a << 40 | brightness << 24 | (uint64_t)t->r << 8 | t->g;
}

static int compare_colours(const void *a, const void *b)
{
    return (order_of(a) > order_of(b)) - (order_of(a) < order_of(b));
}

static bool find_palette(png_texels image, png_form *form)
{
    texel found[MOST_COLOURS];
    size_t count = 0;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        const uint8_t *rgba = image.rgba + i * sizeof(texel);
        size_t slot = slot_of(form, rgba);
        if (form->places[slot])
            continue;
        if (count == MOST_COLOURS)
            return false;
        memcpy(&form->colours[slot], rgba, sizeof(texel));
        memcpy(&found[count++], rgba, sizeof(texel));
        form->places[slot] = 1;
    }
    qsort(found, count, sizeof *found, compare_colours);
    for (size_t i = 0; i < count; i++) {
        form->places[slot_of(form, (const uint8_t *)&found[i])] = (uint16_t)(i + 1);
        memcpy(form->palette + 3 * i, &found[i], 3);
        if (found[i].a != 255)
            form->transparency[form->transparency_size++] = found[i].a;
    }
    form->palette_size = 3 * count;
    size_t depth = 1;
    while (count > (size_t)1 << depth)
        depth *= 2;
    set_layout(form, image.width, WITH_PALETTE | WITH_COLOUR, depth);
    return true;
}

size_t lumat_png_forms(png_texels image, png_form forms[MOST_FORMS])
{
    memset(forms, 0, MOST_FORMS * sizeof *forms);
    find_direct_form(image, &forms[0]);
    return image.sample_size == 1 && find_palette(image, &forms[1]) ? 2 : 1;
}

void lumat_png_pack_row(png_texels image, const png_form *form, size_t y, uint8_t *out)
{
    size_t size = image.sample_size;
    const uint8_t *in = image.rgba + y * image.width * 4 * size;
    if (form->channels == 4) {
        memcpy(out, in, form->row_size);
    } else if (form->palette_size || form->depth < 8) {
        memset(out, 0, form->row_size);
        for (size_t bit = 0; bit < (size_t)image.width * form->depth; bit += form->depth, in += 4) {
            int value = form->palette_size ? form->places[slot_of(form, in)] - 1
                                           : in[0] >> (8 - form->depth);
            out[bit / 8] |= (uint8_t)(value << (8 - form->depth - bit % 8));
        }
    } else {
        size_t colour = form->colour_type & WITH_COLOUR ? 3 * size : size;
        size_t alpha = form->colour_type & WITH_ALPHA ? size : 0;
        for (size_t x = 0; x < image.width; x++, in += 4 * size) {
            for (size_t i = 0; i < colour; i++)
                *out++ = in[i];
            for (size_t i = 0; i < alpha; i++)
                *out++ = in[3 * size + i];
        }
    }
}
