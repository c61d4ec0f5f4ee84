/* Art on its own grid, with the statistics that all of its frames share. */
#ifndef LUMAT_DERIVE_PICTURE_H
#define LUMAT_DERIVE_PICTURE_H

#include "derive/rules.h"

/* Every statistic comes from one of these, so none depends on where a texel lies. */
typedef struct histogram {
    uint32_t counts[256];
} histogram;

typedef struct spread {
    uint32_t count, median;
    float mean, deviation;
} spread;

spread lumat_spread_of(const histogram *h);
/* Otsu's threshold among the values from `least` up: the first value of the upper part, or 256 if
 * they are all alike. */
uint32_t lumat_split_of(const histogram *h, uint32_t least);

typedef struct picture {
    const texel *texels;
    uint32_t width, height;
    uint32_t frame_width, frame_height;
    uint32_t grid; /* The file's texels across one of these. */
    size_t area;
    uint8_t *luma;
    uint8_t solid_from; /* Texels with less alpha are holes. */
    histogram lumas;    /* Of the solid texels. */
    bool is_used[256];  /* Whether any texel has this luma. */
    spread tones;
    uint32_t traits; /* A bit for each art_trait. */
} picture;

/* The frames divide the image evenly. False when memory runs out. */
bool lumat_read_picture(lumat_image image, lumat_frames frames, arena *memory, picture *out);
/* Whether it is small, or drawn in few colours. */
bool lumat_is_pixel_art(const picture *p, bool is_skin);

static inline bool is_solid(const picture *p, size_t index)
{
    return p->texels[index].a >= p->solid_from;
}

static inline int value_of(texel t)
{
    return MAX(t.r, MAX(t.g, t.b));
}

static inline int chroma_of(texel t)
{
    return value_of(t) - MIN(t.r, MIN(t.g, t.b));
}

/* The neighbours of a column or row, within its frame. */
static inline uint32_t before(uint32_t at, uint32_t frame, bool wraps)
{
    assert(frame > 0);
    if (at % frame)
        return at - 1;
    return wraps ? at + frame - 1 : at;
}

static inline uint32_t after(uint32_t at, uint32_t frame, bool wraps)
{
    assert(frame > 0);
    if ((at + 1) % frame)
        return at + 1;
    return wraps ? at + 1 - frame : at;
}

/* The indices of the texels to the left, to the right, above and below. */
static inline void neighbours_of(const picture *p, uint32_t x, uint32_t y, bool wraps,
                                 size_t out[4])
{
    size_t row = (size_t)y * p->width;
    out[0] = row + before(x, p->frame_width, wraps);
    out[1] = row + after(x, p->frame_width, wraps);
    out[2] = (size_t)before(y, p->frame_height, wraps) * p->width + x;
    out[3] = (size_t)after(y, p->frame_height, wraps) * p->width + x;
}

#endif
