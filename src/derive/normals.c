/* The normals, occlusion and height of _n, from how far each texel is sunk. */
#include "derive/maps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float nodes_per_byte = FULL_DEPTH / 255;
static const float darkest_occlusion = 0.55F;

/* `right` and `down` are how fast the surface falls that way. */
static ALWAYS_INLINE texel tilted(texel t, float right, float down)
{
    float scale = 127.0F / sqrtf(1 + right * right + down * down);
    t.r = (uint8_t)(128.5F + right * scale);
    t.g = (uint8_t)(128.5F + down * scale);
    return t;
}

/* `pit` is how far the surroundings rise, over their distance. */
static uint8_t occlusion_byte(float pit)
{
    return (uint8_t)(255 * CLAMP(1 - pit, darkest_occlusion, 1) + 0.5F);
}

/* Steps */

static ALWAYS_INLINE void draw_row(texel *at, const texel three[3], uint32_t scale, uint32_t rim)
{
    for (uint32_t i = 0; i < scale; i++)
        at[i] = three[1];
    for (uint32_t i = 0; i < rim; i++) {
        at[i] = three[0];
        at[scale - 1 - i] = three[2];
    }
}

/* Draws the first row of the top rim, of the flat, and of the bottom rim. */
static ALWAYS_INLINE void draw_bands(const relief_map *relief, uint32_t y, uint32_t scale,
                                     uint32_t rim, float gain, texel *const bands[3])
{
    const picture *p = relief->picture;
    const uint16_t *row = relief->sinks + (size_t)y * p->width;
    const uint16_t *above =
        relief->sinks + (size_t)before(y, p->frame_height, relief->wraps) * p->width;
    const uint16_t *below =
        relief->sinks + (size_t)after(y, p->frame_height, relief->wraps) * p->width;
    float shade = nodes_per_byte * (float)MIN(p->frame_width, 32) / 3;
    for (uint32_t x = 0; x < p->width; x++) {
        int here = height_byte(row[x]);
        int rises[4] = {height_byte(row[before(x, p->frame_width, relief->wraps)]) - here,
                        height_byte(row[after(x, p->frame_width, relief->wraps)]) - here,
                        height_byte(above[x]) - here, height_byte(below[x]) - here};
        int pit = MAX(rises[0], 0) + MAX(rises[1], 0) + MAX(rises[2], 0) + MAX(rises[3], 0);
        const texel flat = {128, 128, occlusion_byte((float)pit * shade), (uint8_t)here};
        const float right[3] = {(float)rises[0] * gain, 0, (float)-rises[1] * gain};
        const float down[3] = {(float)rises[2] * gain, 0, (float)-rises[3] * gain};
        for (int band = 0; band < 3; band++) {
            texel three[3];
            for (int i = 0; i < 3; i++)
                three[i] =
                    right[i] != 0 || down[band] != 0 ? tilted(flat, right[i], down[band]) : flat;
            if (bands[band])
                draw_row(bands[band] + (size_t)x * scale, three, scale, rim);
        }
    }
}

void lumat_draw_steps(const relief_map *relief, uint32_t scale, uint32_t rim, float chamfer,
                      texel *out)
{
    size_t stride = (size_t)relief->picture->width * scale;
    float gain = relief->slope * nodes_per_byte / chamfer;
    for (uint32_t y = 0; y < relief->picture->height; y++) {
        texel *top = out + (size_t)y * scale * stride;
        texel *const bands[3] = {top, scale > 2 * rim ? top + rim * stride : NULL,
                                 top + (scale - rim) * stride};
        if (scale == 8 && rim == 1) /* The usual case, unrolled. */
            draw_bands(relief, y, 8, 1, gain, bands);
        else
            draw_bands(relief, y, scale, rim, gain, bands);
        for (size_t row = 1; row < scale; row++)
            if (row != rim && row != scale - rim)
                memcpy(top + row * stride, top + (row - 1) * stride, stride * sizeof *top);
    }
}

/* Slopes */

typedef struct field {
    uint32_t width, height, frame_width, frame_height;
    bool wraps;
    uint32_t *sums; /* One for each column. */
} field;

static size_t inside(int64_t at, uint32_t frame, bool wraps)
{
    if (at >= 0 && at < frame)
        return (size_t)at;
    return (size_t)(wraps ? (at % frame + frame) % frame : CLAMP(at, 0, frame - 1));
}

static uint16_t mean_of(uint32_t sum, float share)
{
    return (uint16_t)((float)sum * share + 0.5F);
}

static void blur_across(const field *f, int radius, const uint16_t *from, uint16_t *to)
{
    float share = 1.0F / (float)(2 * radius + 1);
    for (size_t start = 0; start < (size_t)f->width * f->height; start += f->frame_width) {
        const uint16_t *line = from + start;
        uint32_t sum = 0;
        for (int i = -radius; i <= radius; i++)
            sum += line[inside(i, f->frame_width, f->wraps)];
        for (int64_t x = 0; x < f->frame_width; x++) {
            to[start + (size_t)x] = mean_of(sum, share);
            sum += line[inside(x + radius + 1, f->frame_width, f->wraps)];
            sum -= line[inside(x - radius, f->frame_width, f->wraps)];
        }
    }
}

static void blur_down(const field *f, int radius, const uint16_t *from, uint16_t *to)
{
    float share = 1.0F / (float)(2 * radius + 1);
    size_t width = f->width;
    for (size_t top = 0; top < f->height; top += f->frame_height) {
        const uint16_t *frame = from + top * width;
        memset(f->sums, 0, width * sizeof *f->sums);
        for (int i = -radius; i <= radius; i++)
            for (size_t x = 0, at = inside(i, f->frame_height, f->wraps) * width; x < width; x++)
                f->sums[x] += frame[at + x];
        for (int64_t y = 0; y < f->frame_height; y++) {
            const uint16_t *coming =
                frame + inside(y + radius + 1, f->frame_height, f->wraps) * width;
            const uint16_t *going = frame + inside(y - radius, f->frame_height, f->wraps) * width;
            uint16_t *row = to + (top + (size_t)y) * width;
            for (size_t x = 0; x < width; x++) {
                row[x] = mean_of(f->sums[x], share);
                f->sums[x] += (uint32_t)(coming[x] - going[x]);
            }
        }
    }
}

static void blur(const field *f, uint32_t radius, const uint16_t *from, uint16_t *spare,
                 uint16_t *to)
{
    blur_across(f, (int)radius, from, spare);
    blur_down(f, (int)radius, spare, to);
}

/* How far each texel of a row falls to the right and downwards, between its two neighbours. */
static void falls_of_row(const field *f, const uint16_t *sinks, uint32_t y, int32_t *right,
                         int32_t *down)
{
    const uint16_t *row = sinks + (size_t)y * f->width;
    const uint16_t *above = sinks + (size_t)before(y, f->frame_height, f->wraps) * f->width;
    const uint16_t *below = sinks + (size_t)after(y, f->frame_height, f->wraps) * f->width;
    for (uint32_t x = 0; x < f->width; x++)
        down[x] = below[x] - above[x];
    for (uint32_t x = 1; x + 1 < f->width; x++)
        right[x] = row[x + 1] - row[x - 1];
    for (uint32_t left = 0; left < f->width; left += f->frame_width)
        for (int side = 0; side < 2; side++) {
            uint32_t x = side ? left + f->frame_width - 1 : left;
            right[x] =
                row[after(x, f->frame_width, f->wraps)] - row[before(x, f->frame_width, f->wraps)];
        }
}

/* Fine grain in large art would be all cliff at its true slope, so the typical tilt is capped. */
static float slope_gain(const relief_map *relief, const field *f, const uint16_t *sinks,
                        int32_t *right, int32_t *down)
{
    const float tilt_per_depth = 8;
    uint64_t squares = 0;
    for (uint32_t y = 0; y < f->height; y++) {
        falls_of_row(f, sinks, y, right, down);
        for (uint32_t x = 0; x < f->width; x++)
            squares += (uint64_t)((int64_t)right[x] * right[x] + (int64_t)down[x] * down[x]);
    }
    float typical = (float)sqrt((double)squares / ((double)f->width * f->height));
    float gain = relief->slope * nodes_per_byte / SINK_UNITS * (float)f->frame_width / 2;
    float most = MAX(relief->depth, 0.01F) * tilt_per_depth;
    return typical * gain > most ? most / typical : gain;
}

static void draw_field(const relief_map *relief, const field *f, uint32_t scale, uint16_t *sinks,
                       int32_t *right, texel *out)
{
    size_t area = (size_t)f->width * f->height;
    uint16_t *broad = sinks + area;
    uint16_t *spare = broad + area;
    int32_t *down = right + f->width;
    for (size_t y = 0, i = 0; y < f->height; y++) {
        const uint16_t *row = relief->sinks + y / scale * relief->picture->width;
        for (size_t x = 0; x < relief->picture->width; x++)
            for (uint32_t copy = 0; copy < scale; copy++)
                sinks[i++] = row[x];
    }
    uint32_t side = MIN(f->frame_width, f->frame_height);
    uint32_t grain = MAX(scale / 2, side / 256);
    if (grain)
        blur(f, grain, sinks, spare, sinks);
    /* Shapes count for more than grain: half of the height is its local mean. */
    blur(f, MAX(side / 64, 1), sinks, spare, broad);
    for (size_t i = 0; i < area; i++)
        sinks[i] = (uint16_t)((sinks[i] + broad[i]) / 2);
    blur(f, MAX(side / 16, 1), sinks, spare, broad);

    float gain = slope_gain(relief, f, sinks, right, down);
    float shade = nodes_per_byte / SINK_UNITS * 24;
    for (uint32_t y = 0; y < f->height; y++) {
        falls_of_row(f, sinks, y, right, down);
        for (size_t x = 0, i = (size_t)y * f->width; x < f->width; x++, i++) {
            texel flat = {0, 0, occlusion_byte((float)(sinks[i] - broad[i]) * shade),
                          height_byte(sinks[i])};
            out[i] = tilted(flat, (float)right[x] * gain, (float)down[x] * gain);
        }
    }
}

bool lumat_draw_slopes(const relief_map *relief, uint32_t scale, texel *out)
{
    const picture *p = relief->picture;
    field f = {p->width * scale,        p->height * scale, p->frame_width * scale,
               p->frame_height * scale, relief->wraps,     NULL};
    f.sums = malloc(f.width * sizeof *f.sums);
    int32_t *falls = calloc(2 * (size_t)f.width, sizeof *falls);
    uint16_t *planes = calloc(3 * (size_t)f.width * f.height, sizeof *planes);
    bool ready = f.sums && falls && planes;
    if (ready)
        draw_field(relief, &f, scale, planes, falls, out);
    free(f.sums);
    free(falls);
    free(planes);
    return ready;
}
