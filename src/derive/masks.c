#include "derive/masks.h"

#include <stdlib.h>
#include <string.h>

enum { BLACK = 32 /* Below this, a texel is neither grey nor coloured. */ };
enum { WHITE = 225 };

static bool is_grey(texel t)
{
    return chroma_of(t) <= 6 + value_of(t) / 10;
}

/* In degrees from red, of a texel that is not grey. */
static int hue_of(texel t)
{
    int chroma = chroma_of(t);
    assert(chroma > 0);
    if (t.r == value_of(t))
        return (360 + 60 * (t.g - t.b) / chroma) % 360;
    return t.g == value_of(t) ? 120 + 60 * (t.b - t.r) / chroma : 240 + 60 * (t.r - t.g) / chroma;
}

static bool has_colour(texel t, part which)
{
    int value = value_of(t);
    if (value < BLACK || is_grey(t))
        return value >= BLACK && which == PART_GREY;
    int hue = hue_of(t);
    int percent = chroma_of(t) * 100 / value; /* Saturation. */
    switch (which) {
    case PART_RED:
        return (hue >= 335 || hue < 14) && percent >= 55;
    case PART_BROWN:
        return hue >= 14 && hue < 48 && value < 190 && percent <= 85;
    case PART_YELLOW:
        return hue >= 14 && hue < 66 && value >= 190 && percent >= (hue < 34 ? 65 : 50);
    case PART_GREEN:
        return hue >= 66 && hue < 190;
    case PART_BLUE:
        return hue >= 170 && hue < 300 && percent >= 40;
    default:
        return which == PART_COLOURED;
    }
}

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

/* A lit node has a casing too, and the lighter part of that is no lamp. */
static bool could_be_lit(texel t)
{
    return value_of(t) >= (is_grey(t) ? 128 : 64);
}

static void mark_bright(const picture *p, uint8_t *mask)
{
    enum { NOT_DARK = 140 };
    histogram levels = {{0}};
    for (size_t i = 0; i < p->area; i++)
        levels.counts[brilliance(p, i)] += is_solid(p, i);
    uint32_t least = lumat_split_of(&levels, 0);
    for (uint32_t level = least; level < 256; level++)
        levels.counts[level] = 0;
    least = least > 255 || lumat_spread_of(&levels).mean >= NOT_DARK ? 0 : least;
    for (size_t i = 0; i < p->area; i++)
        mask[i] |= brilliance(p, i) >= least && could_be_lit(p->texels[i]);
}

/* The upper part of the upper part, until it is no longer most of the picture. */
static void mark_brightest(const picture *p, uint8_t *mask)
{
    uint32_t least = 0;
    for (uint64_t count = p->tones.count; count * 5 > p->tones.count * (uint64_t)3;) {
        uint32_t split = lumat_split_of(&p->lumas, least);
        if (split > 255)
            break;
        while (least < split)
            count -= p->lumas.counts[least++];
    }
    for (size_t i = 0; i < p->area; i++)
        mask[i] |= p->luma[i] >= least;
}

/* Bright and coloured, or in a hue that a stick or a hearth never has. */
static bool is_fiery(texel t)
{
    int value = value_of(t);
    int chroma = chroma_of(t);
    if (value >= 110 && (t.b > t.r + 32 || t.r > 2 * t.g + 10))
        return true;
    return (value >= 150 && chroma * 4 >= value * 3) || (value >= 200 && chroma * 5 >= value * 2) ||
           (value >= 235 && chroma >= 40);
}

static void mark_flame(const picture *p, uint8_t *mask)
{
    size_t whites = 0;
    for (size_t i = 0; i < p->area; i++)
        whites += is_solid(p, i) && p->luma[i] >= WHITE && !is_fiery(p->texels[i]);
    /* A little white is the heart of a flame, and much of it is paint or wax. */
    bool white_is_hot = whites * 4 <= p->tones.count;
    for (size_t i = 0; i < p->area; i++)
        mask[i] |= is_fiery(p->texels[i]) || (white_is_hot && p->luma[i] >= WHITE);
}

/* Hinges and hoops are grey, but so are paint, panes and paper, which cover more. */
static void mark_fittings(const picture *p, uint8_t *mask)
{
    enum { PALE = 190 };
    uint64_t greys = 0;
    uint64_t pales = 0;
    for (size_t i = 0; i < p->area; i++) {
        bool grey = is_solid(p, i) && has_colour(p->texels[i], PART_GREY);
        greys += grey;
        pales += grey && p->luma[i] >= PALE;
    }
    if (greys * 5 > p->tones.count * (uint64_t)2 || pales * 12 > p->tones.count)
        return;
    for (size_t i = 0; i < p->area; i++)
        mask[i] |= has_colour(p->texels[i], PART_GREY);
}

/* The upper third of the rows in which anything is drawn, in any frame. */
static void mark_top(const picture *p, uint8_t *mask)
{
    size_t first = p->frame_height;
    size_t last = 0;
    for (size_t i = 0; i < p->area; i++)
        if (is_solid(p, i)) {
            first = MIN(first, i / p->width % p->frame_height);
            last = MAX(last, i / p->width % p->frame_height);
        }
    for (size_t i = 0; i < p->area; i++)
        mask[i] |= i / p->width % p->frame_height * 3 <= 2 * first + last;
}

static void mark_side(const picture *p, bool light, uint8_t *mask)
{
    uint32_t split = lumat_split_of(&p->lumas, 0);
    for (size_t i = 0; split < 256 && i < p->area; i++)
        mask[i] |= (p->luma[i] >= split) == light;
}

static void mark_part(const masker *m, part which)
{
    typedef void marker(const picture *, uint8_t *);
    static marker *const markers[PART_COUNT] = {
        [PART_BRIGHT] = mark_bright, [PART_BRIGHTEST] = mark_brightest, [PART_FLAME] = mark_flame,
        [PART_FLECKS] = mark_flecks, [PART_FITTINGS] = mark_fittings,   [PART_TOP] = mark_top};
    const picture *p = m->picture;
    if (markers[which])
        markers[which](p, m->mask);
    else if (which <= PART_DARK)
        mark_side(p, which == PART_LIGHT, m->mask);
    else if (which == PART_JOINTS)
        for (size_t i = 0; m->joints && i < p->area; i++)
            m->mask[i] |= m->joints[i];
    else
        for (size_t i = 0; i < p->area; i++)
            m->mask[i] |= has_colour(p->texels[i], which);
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
