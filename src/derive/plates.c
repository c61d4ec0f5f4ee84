/* Relief for mirror-like surfaces. There, a step shows however low it is, so the contours of a
 * painted gleam would be a maze. Only seams and shapes with a drawn edge stand out, each flat. */
#include "derive/maps.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_PLATE = 4 };
enum { UNTRACED = 0, TRACED = 1 }; /* Neither is a stored level. */

/* In steps: how unlike the face a seam or a plate is, and how sharp an edge must be. */
static const float seam_from = 0.3F, plate_from = 0.5F, sharp_edge = 0.75F, sharp_speck = 1.5F;

typedef struct plate_finder {
    const picture *picture;
    bool wraps;
    float step, sign;
    float tones[256]; /* Each luma's level, before rounding. */
    uint16_t *levels;
    uint32_t *members; /* Of the plate being traced. */
} plate_finder;

typedef struct plate {
    size_t size, edge_length;
    uint64_t luma_sum, edge_contrast;
} plate;

/* A row or column that is dark nearly from end to end is a frame or a seam, however worn. */
static void sink_if_seam(const plate_finder *f, size_t start, size_t stride, size_t length)
{
    const picture *p = f->picture;
    size_t darks = 0;
    for (size_t i = start; i < start + length * stride; i += stride)
        darks += is_solid(p, i) && f->tones[p->luma[i]] < -seam_from;
    for (size_t i = 0; darks * 5 >= length * 4 && i < length; i++)
        f->levels[start + i * stride] = stored_level(-f->sign);
}

static void sink_seams(const plate_finder *f)
{
    const picture *p = f->picture;
    for (size_t start = 0; start < p->area; start += p->frame_width)
        sink_if_seam(f, start, 1, p->frame_width);
    for (size_t top = 0; top < p->height; top += p->frame_height)
        for (size_t x = 0; x < p->width; x++)
            sink_if_seam(f, top * p->width + x, p->width, p->frame_height);
}

/* -1 if a texel is darker than the face, 1 if it is lighter, else 0. */
static int side_of(const plate_finder *f, size_t index)
{
    float tone = f->tones[f->picture->luma[index]];
    return (tone > plate_from) - (tone < -plate_from);
}

static plate trace_plate(const plate_finder *f, uint32_t seed)
{
    const picture *p = f->picture;
    plate found = {.size = 1};
    f->members[0] = seed;
    f->levels[seed] = TRACED;
    for (size_t next = 0; next < found.size; next++) {
        uint32_t at = f->members[next];
        size_t around[4];
        neighbours_of(p, at % p->width, at / p->width, f->wraps, around);
        found.luma_sum += p->luma[at];
        for (const size_t *other = around; other < around + 4; other++) {
            if (!is_solid(p, *other))
                continue;
            if (side_of(f, *other) != side_of(f, at)) {
                found.edge_length++;
                found.edge_contrast += (uint64_t)abs(p->luma[at] - p->luma[*other]);
            } else if (f->levels[*other] == UNTRACED) {
                f->levels[*other] = TRACED;
                f->members[found.size++] = (uint32_t)*other;
            }
        }
    }
    return found;
}

static float level_of(const plate_finder *f, plate found)
{
    float least = f->step * (found.size < SMALLEST_PLATE ? sharp_speck : sharp_edge);
    if ((float)found.edge_contrast < least * (float)found.edge_length)
        return 0;
    float tone = f->tones[found.luma_sum / found.size];
    return f->sign * copysignf(fabsf(tone) < 1.5F ? 1 : 2, tone);
}

bool lumat_level_plates(const relief_map *relief, float step, float sign)
{
    const picture *p = relief->picture;
    plate_finder f = {p, relief->wraps, step, sign, .levels = relief->sinks};
    f.members = malloc(p->area * sizeof *f.members);
    if (!f.members)
        return false;
    for (int luma = 0; luma < 256; luma++)
        f.tones[luma] = (float)(luma - (int)p->tones.median) / MAX(p->tones.deviation, step);
    sink_seams(&f);
    for (uint32_t i = 0; i < p->area; i++) {
        if (f.levels[i] != UNTRACED)
            continue;
        if (!side_of(&f, i) || !is_solid(p, i)) {
            f.levels[i] = stored_level(0);
            continue;
        }
        plate found = trace_plate(&f, i);
        uint16_t level = stored_level(level_of(&f, found));
        for (size_t member = 0; member < found.size; member++)
            f.levels[f.members[member]] = level;
    }
    free(f.members);
    return true;
}
