#include "derive/picture.h"

#include <math.h>
#include <string.h>

/* Coarser art than this is taken as drawn with large texels, and not as enlarged. */
enum { COARSEST_GRID = 16 };

spread lumat_spread_of(const histogram *h)
{
    uint64_t count = 0;
    uint64_t sum = 0;
    uint64_t squares = 0;
    for (uint64_t value = 0; value < 256; value++) {
        count += h->counts[value];
        sum += h->counts[value] * value;
        squares += h->counts[value] * value * value;
    }
    if (!count)
        return (spread){0};
    uint32_t median = 0;
    for (uint64_t below = h->counts[0]; 2 * below < count;)
        below += h->counts[++median];
    double mean = (double)sum / (double)count;
    double variance = (double)squares / (double)count - mean * mean;
    return (spread){(uint32_t)count, median, (float)mean, (float)sqrt(MAX(variance, 0))};
}

uint32_t lumat_split_of(const histogram *h, uint32_t least)
{
    double count = 0;
    double sum = 0;
    for (uint32_t value = least; value < 256; value++) {
        count += h->counts[value];
        sum += (double)h->counts[value] * value;
    }
    uint32_t best = 256;
    double best_score = 0;
    double lower = 0;
    double lower_sum = 0;
    for (uint32_t value = least; value < 256; value++) {
        if (!h->counts[value])
            continue;
        double gap = lower > 0 ? (sum - lower_sum) / (count - lower) - lower_sum / lower : 0;
        double score = lower * (count - lower) * gap * gap;
        if (score > best_score) {
            best = value;
            best_score = score;
        }
        lower += h->counts[value];
        lower_sum += (double)h->counts[value] * value;
    }
    return best;
}

static bool look_alike(texel a, texel b)
{
    return a.a == b.a && (!a.a || (a.r == b.r && a.g == b.g && a.b == b.b));
}

static bool is_enlarged_by(lumat_image image, uint32_t grid)
{
    const texel *texels = (const texel *)image.rgba;
    for (size_t y = 0; y < image.height; y++) {
        const texel *row = texels + y * image.width;
        const texel *first = row - y % grid * image.width;
        for (size_t x = 0; x < image.width; x += grid)
            for (size_t i = 0; i < grid; i++)
                if (!look_alike(row[x + i], first[x]))
                    return false;
    }
    return true;
}

static uint32_t find_grid(lumat_image image, uint32_t frame_width, uint32_t frame_height)
{
    for (uint32_t grid = MAX(frame_width, frame_height) / COARSEST_GRID; grid > 1; grid--)
        if (frame_width % grid == 0 && frame_height % grid == 0 && is_enlarged_by(image, grid))
            return grid;
    return 1;
}

static uint32_t traits_of(const picture *p, uint8_t most_alpha)
{
    size_t seen = 0;
    size_t coloured = 0;
    for (size_t i = 0; i < p->area; i++) {
        seen += p->texels[i].a > 0;
        coloured += p->texels[i].a > 0 && chroma_of(p->texels[i]) > 24;
    }
    bool grey = coloured * 20 <= seen;
    bool whole = p->tones.count == p->area;
    return (uint32_t)(whole && most_alpha == 255) << ART_OPAQUE | (uint32_t)!whole << ART_CUTOUT |
           (uint32_t)(seen && grey && most_alpha < 224) << ART_SHADING |
           (uint32_t)(p->tones.median < 90) << ART_DARK |
           (uint32_t)(p->tones.median < 50) << ART_BLACK | (uint32_t)grey << ART_GREY;
}

bool lumat_read_picture(lumat_image image, lumat_frames frames, arena *memory, picture *out)
{
    uint32_t grid = find_grid(image, image.width / frames.columns, image.height / frames.rows);
    *out =
        (picture){(const texel *)image.rgba, image.width / grid, image.height / grid, .grid = grid};
    out->frame_width = out->width / frames.columns;
    out->frame_height = out->height / frames.rows;
    out->area = (size_t)out->width * out->height;
    out->luma = lumat_arena_take(memory, out->area, 1);
    texel *reduced = grid > 1 ? lumat_arena_take(memory, out->area, sizeof(texel)) : NULL;
    if (!out->luma || (grid > 1 && !reduced))
        return false;
    if (reduced) {
        for (size_t y = 0; y < out->height; y++)
            for (size_t x = 0; x < out->width; x++)
                reduced[y * out->width + x] = out->texels[(y * image.width + x) * grid];
        out->texels = reduced;
    }
    uint8_t most_alpha = 0;
    for (size_t i = 0; i < out->area; i++) {
        texel t = out->texels[i];
        out->luma[i] = (uint8_t)((77 * t.r + 150 * t.g + 29 * t.b + 128) >> 8);
        out->is_used[out->luma[i]] = true;
        most_alpha = MAX(most_alpha, t.a);
    }
    out->solid_from = (uint8_t)(most_alpha / 2 + 1);
    for (size_t i = 0; i < out->area; i++)
        out->lumas.counts[out->luma[i]] += is_solid(out, i);
    out->tones = lumat_spread_of(&out->lumas);
    out->traits = traits_of(out, most_alpha);
    return true;
}

static bool has_few_colours(const picture *p, size_t most)
{
    enum { SLOTS = 512 };
    uint32_t seen[SLOTS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < p->area && count <= most; i++) {
        texel t = p->texels[i];
        uint32_t colour = t.a ? 1U << 24 | (uint32_t)(t.r << 16 | t.g << 8 | t.b) : 1U << 25;
        uint32_t slot = colour * 0x9E3779B1U >> 23;
        while (seen[slot] && seen[slot] != colour)
            slot = (slot + 1) % SLOTS;
        count += !seen[slot];
        seen[slot] = colour;
    }
    return count <= most;
}

bool lumat_is_pixel_art(const picture *p, bool is_skin)
{
    uint32_t side = MIN(p->frame_width, p->frame_height);
    if (side <= (is_skin ? 64 : 48))
        return true;
    return side <= (is_skin ? 256 : 64) && has_few_colours(p, is_skin ? 255 : 48);
}
