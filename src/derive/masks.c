#include "derive/masks.h"

#include <stdlib.h>
#include <string.h>

/* Hue and strength of colour, without brightness. */
typedef struct tint {
    int red, yellow;
} tint;

static tint tint_of(texel t)
{
    return (tint){t.r - t.g, (t.r + t.g) / 2 - t.b};
}

static uint8_t tint_distance(tint a, tint b)
{
    int red = abs(a.red - b.red);
    int yellow = abs(a.yellow - b.yellow);
    return (uint8_t)MIN(MAX(red, yellow) + MIN(red, yellow) / 2, 255);
}

/* An ore's stone is what its border mostly shows. */
static tint border_tint(const picture *p)
{
    histogram reds = {{0}};
    histogram yellows = {{0}};
    for (size_t y = 0; y < p->height; y++) {
        bool edge = y % p->frame_height == 0 || (y + 1) % p->frame_height == 0;
        for (size_t x = 0; x < p->width; x += edge ? 1 : MAX(p->width - 1, 1)) {
            tint t = tint_of(p->texels[y * p->width + x]);
            reds.counts[CLAMP(t.red + 128, 0, 255)]++;
            yellows.counts[CLAMP(t.yellow + 128, 0, 255)]++;
        }
    }
    return (tint){(int)lumat_spread_of(&reds).median - 128,
                  (int)lumat_spread_of(&yellows).median - 128};
}

static void mark_flecks(const picture *p, uint8_t *mask)
{
    enum { FAINTEST = 14, ALWAYS = 48 };
    if (p->tones.count * (uint64_t)4 < p->area * (uint64_t)3) { /* An overlay is all fleck. */
        for (size_t i = 0; i < p->area; i++)
            mask[i] |= is_solid(p, i);
        return;
    }
    tint stone = border_tint(p);
    histogram distances = {{0}};
    for (size_t i = 0; i < p->area; i++)
        distances.counts[tint_distance(tint_of(p->texels[i]), stone)]++;
    uint32_t usual = lumat_spread_of(&distances).median;
    uint32_t split = MIN(lumat_split_of(&distances, 0), ALWAYS + 2 * usual);
    uint32_t least = MAX(split * 2 / 3, FAINTEST + 2 * usual);
    size_t found = 0;
    for (uint32_t distance = least; distance < 256; distance++)
        found += distances.counts[distance];
    /* Coal and silver differ from their stone only in brightness. */
    bool by_tint = found * 50 >= p->area;
    float far = MAX(1.5F * p->tones.deviation, 24);
    for (size_t i = 0; i < p->area; i++)
        mask[i] |= by_tint ? tint_distance(tint_of(p->texels[i]), stone) >= least
                           : (float)abs(p->luma[i] - (int)p->tones.median) > far;
}

/* A strong colour looks lit at a lower luminance than a grey does. */
static uint8_t brilliance(const picture *p, size_t index)
{
    texel t = p->texels[index];
    return (uint8_t)((3 * value_of(t) + 2 * p->luma[index] + chroma_of(t)) / 6);
}

static void mark_bright(const picture *p, uint8_t *mask)
{
    enum { NOT_DARK = 140 };
    histogram levels = {{0}};
    for (size_t i = 0; i < p->area; i++)
        levels.counts[brilliance(p, i)] += is_solid(p, i);
    uint32_t least = lumat_split_of(&levels, 0);
    least = least > 255 ? 0 : MIN(least, NOT_DARK);
    for (size_t i = 0; i < p->area; i++)
        mask[i] |= brilliance(p, i) >= least;
}

static bool is_flame(texel t, uint8_t luma)
{
    int value = value_of(t);
    return (value >= 200 && chroma_of(t) * 5 >= value * 2) ||
           (value >= 150 && chroma_of(t) * 4 >= value * 3) || luma >= 232;
}

static bool is_grey(texel t)
{
    return chroma_of(t) <= 6 + value_of(t) / 10;
}

static void mark_part(const masker *m, part which)
{
    const picture *p = m->picture;
    if (which == PART_FLECKS || which == PART_BRIGHT) {
        (which == PART_FLECKS ? mark_flecks : mark_bright)(p, m->mask);
        return;
    }
    uint32_t split = which <= PART_DARK ? lumat_split_of(&p->lumas, 0) : 0;
    for (size_t i = 0; i < p->area; i++) {
        texel t = p->texels[i];
        if (which <= PART_DARK)
            m->mask[i] |= split < 256 && (p->luma[i] >= split) == (which == PART_LIGHT);
        else if (which == PART_FLAME)
            m->mask[i] |= is_flame(t, p->luma[i]);
        else if (which == PART_GREEN)
            m->mask[i] |= t.g > t.r + 4 && t.g > t.b + 12;
        else if (which == PART_JOINTS)
            m->mask[i] |= m->joints && m->joints[i];
        else
            m->mask[i] |= is_grey(t) == (which == PART_GREY);
    }
}

const uint8_t *lumat_mask_of(masker *m, const texel_set *set)
{
    const picture *p = m->picture;
    if (set == m->latest)
        return m->mask;
    m->latest = set;
    memset(m->mask, 0, p->area);
    for (part which = 0; which < PART_COUNT; which++)
        if (set->parts >> which & 1)
            mark_part(m, which);
    for (size_t c = 0; c < set->colour_count; c++) {
        near_colour wanted = set->colours[c];
        for (size_t i = 0; i < p->area; i++) {
            int r = p->texels[i].r - wanted.colour.r;
            int g = p->texels[i].g - wanted.colour.g;
            int b = p->texels[i].b - wanted.colour.b;
            m->mask[i] |= (uint32_t)(r * r + g * g + b * b) <= wanted.distance * wanted.distance;
        }
    }
    for (size_t i = 0; i < p->area; i++)
        m->mask[i] &= p->texels[i].a > 0;
    return m->mask;
}

/* Mortar */

typedef struct lattice {
    size_t count;
    size_t courses;  /* Runs of rows that it nearly fills. */
    size_t thickest; /* The longest of those runs. */
    size_t upright;  /* Its texels outside those rows. */
} lattice;

static bool fills_row(const picture *p, const uint8_t *mask, size_t y, size_t *count)
{
    *count = 0;
    for (size_t x = 0; x < p->width; x++)
        *count += mask[y * p->width + x];
    return *count * 16 >= (size_t)p->width * 14;
}

static lattice lattice_of(const picture *p, const uint8_t *mask)
{
    lattice found = {0};
    size_t count = 0;
    size_t run = 0;
    /* The first lap only finds how a run that wraps begins. */
    for (size_t y = 0; y < 2 * (size_t)p->height; y++) {
        run = fills_row(p, mask, y % p->height, &count) ? run + 1 : 0;
        if (y < p->height)
            continue;
        found.count += count;
        found.courses += run == 1;
        found.thickest = MAX(found.thickest, run);
        found.upright += run ? 0 : count;
    }
    return found;
}

static bool is_joint_pattern(const picture *p, lattice l)
{
    return l.courses >= 2 && l.count * 100 <= p->area * (uint64_t)52 && l.upright &&
           l.thickest <= MAX(p->frame_height / 8, 1);
}

bool lumat_find_mortar(const picture *p, uint8_t *out)
{
    /* Grey mortar between coloured bricks, whichever is lighter. */
    histogram saturations = {{0}};
    for (size_t i = 0; i < p->area; i++) {
        out[i] = (uint8_t)(chroma_of(p->texels[i]) * 255 / (value_of(p->texels[i]) + 16));
        saturations.counts[out[i]]++;
    }
    uint32_t split = lumat_split_of(&saturations, 0);
    for (size_t i = 0; i < p->area; i++)
        out[i] = out[i] < split;
    if (lumat_spread_of(&saturations).deviation >= 20 && is_joint_pattern(p, lattice_of(p, out)))
        return true;

    /* Where there are dark joints, light rows are only the lit edges of the bricks. */
    for (size_t i = 0; i < p->area; i++)
        out[i] = p->luma[i] < p->tones.mean - 0.5F * p->tones.deviation;
    lattice dark = lattice_of(p, out);
    split = lumat_split_of(&p->lumas, 0);
    for (size_t i = 0; i < p->area; i++)
        out[i] = p->luma[i] >= split;
    lattice light = lattice_of(p, out);
    return is_joint_pattern(p, light) &&
           !(is_joint_pattern(p, dark) && dark.count < light.count * 5 / 4);
}
