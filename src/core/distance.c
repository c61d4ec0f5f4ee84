#include "core/distance.h"

#include "core/average.h"

void lumat_colour_clear_texels(raster albedo, texel colour)
{
    const uint32_t clear = texel_word((texel){colour.r, colour.g, colour.b, 0});
    for (size_t i = 0; i < raster_area(albedo); i++) {
        uint32_t word = texel_word(albedo.texels[i]);
        word = word & ALPHA_WORD ? word : clear;
        memcpy(albedo.texels + i, &word, sizeof word);
    }
}

/* A position and its neighbours on one axis, wrapping round. */
typedef struct neighbours {
    size_t own, partner, other; /* The partner shares its texel of the next level. */
} neighbours;

static neighbours neighbours_of(size_t at, size_t side, size_t step)
{
    size_t before = (at ? at : side) - 1;
    size_t after = at + 1 < side ? at + 1 : 0;
    return at % 2 ? (neighbours){at * step, before * step, after * step}
                  : (neighbours){at * step, after * step, before * step};
}

/* Partners come first, so that a block's classes are those of its visible texels. */
static void bleed_texel(const level *l, neighbours x, neighbours y)
{
    const size_t order[] = {x.partner + y.own,   x.own + y.partner, x.partner + y.partner,
                            x.other + y.own,     x.own + y.other,   x.other + y.partner,
                            x.partner + y.other, x.other + y.other};
    texel *albedo = l->planes[LUMAT_ALBEDO].texels;
    size_t n = 0;
    while (n + 1 < COUNT_OF(order) && !albedo[order[n]].a)
        n++;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        if (l->planes[i].texels)
            l->planes[i].texels[x.own + y.own] = l->planes[i].texels[order[n]];
    albedo[x.own + y.own].a = 0;
}

void lumat_bleed(const level *l)
{
    raster albedo = l->planes[LUMAT_ALBEDO];
    for (size_t row = 0; row < albedo.height; row++) {
        neighbours y = neighbours_of(row, albedo.height, albedo.width);
        const texel *own = albedo.texels + y.own;
        const texel *partner = albedo.texels + y.partner;
        const texel *other = albedo.texels + y.other;
        /* A bit for each of the last three columns: whether anything in it is visible. */
        size_t x = albedo.width - 1;
        unsigned seen = (own[x].a | partner[x].a | other[x].a) != 0;
        seen = seen << 1 | ((own->a | partner->a | other->a) != 0);
        for (x = 0; x < albedo.width; x++) {
            size_t next = x + 1 < albedo.width ? x + 1 : 0;
            seen = (seen << 1 | ((own[next].a | partner[next].a | other[next].a) != 0)) & 7;
            if (seen && !own[x].a)
                bleed_texel(l, neighbours_of(x, albedo.width, 1), y);
        }
    }
}

/* Corrects one texel of _s from the blocks that it covers in two planes of the larger level. */
typedef void correction(texel *specular, block first, block second);

static ALWAYS_INLINE void correct_each(correction *correct, raster first, raster second, raster to)
{
    bool halved = first.width == 2 * to.width && first.height == 2 * to.height;
    for (size_t y = 0; y < to.height; y++) {
        texel *row = to.texels + y * to.width;
        for (size_t x = 0; halved && x < to.width; x++) {
            size_t corner = 2 * (y * first.width + x);
            correct(row + x, (block){first.texels + corner, first.width, 2, 2},
                    (block){second.texels + corner, first.width, 2, 2});
        }
        for (size_t x = 0; !halved && x < to.width; x++) {
            extent across = covered(x, first.width, to.width);
            extent down = covered(y, first.height, to.height);
            correct(row + x, block_of(first.texels, first.width, across, down),
                    block_of(second.texels, first.width, across, down));
        }
    }
}

/* Emission is a share of the albedo, so each texel's counts by the light that its albedo has. */
static ALWAYS_INLINE void spread_glow(texel *out, block albedo, block specular)
{
    unsigned unlike = 0;
    for (size_t y = 0; y < specular.height; y++)
        for (size_t x = 0; x < specular.width; x++)
            unlike |= block_texel(specular, x, y).a ^ specular.first->a;
    if (!unlike)
        return;
    uint64_t emitted = 0;
    uint64_t all = 0;
    for (size_t y = 0; y < albedo.height; y++)
        for (size_t x = 0; x < albedo.width; x++) {
            texel t = block_texel(albedo, x, y);
            const uint16_t *light = lumat_light_of_byte;
            uint64_t weight = (2U * light[t.r] + 7U * light[t.g] + light[t.b]) * t.a + 1;
            emitted += weight * (block_texel(specular, x, y).a % LUMAT_NO_EMISSION);
            all += weight;
        }
    uint8_t glow = all ? (uint8_t)rounded_mean(emitted, all) : 0;
    out->a = glow ? glow : LUMAT_NO_EMISSION;
}

void lumat_spread_glow(const level *from, const level *to)
{
    correct_each(spread_glow, from->planes[LUMAT_ALBEDO], from->planes[LUMAT_SPECULAR],
                 to->planes[LUMAT_SPECULAR]);
}

/* The square of GGX's alpha is the variance of a surface's slopes, so the variance that averaging
 * took out of the normals adds to it. */
static ALWAYS_INLINE void add_lost_relief(texel *out, block normal, block unused)
{
    (void)unused;
    /* Measured from the first texel, so that the sums stay small and equal texels give 0. */
    float sums[2] = {0};
    float squares = 0;
    for (size_t y = 0; y < normal.height; y++)
        for (size_t x = 0; x < normal.width; x++) {
            float across = (float)(block_texel(normal, x, y).r - normal.first->r);
            float down = (float)(block_texel(normal, x, y).g - normal.first->g);
            sums[0] += across;
            sums[1] += down;
            squares += across * across + down * down;
        }
    float share = 1.0F / (float)(normal.width * normal.height);
    float variance = (squares - (sums[0] * sums[0] + sums[1] * sums[1]) * share) * share;
    float rough = (float)(255 - out->r) * (1.0F / 255);
    float square = (rough * rough) * (rough * rough) + variance * (1.0F / (127.5F * 127.5F));
    float rougher = sqrtf(sqrtf(CLAMP(square, 0.0F, 1.0F)));
    out->r = (uint8_t)(int32_t)(255.5F - 255.0F * rougher);
}

void lumat_roughen(const level *from, const level *to)
{
    correct_each(add_lost_relief, from->planes[LUMAT_NORMAL], from->planes[LUMAT_NORMAL],
                 to->planes[LUMAT_SPECULAR]);
}

size_t lumat_count_covered(raster albedo, unsigned cutoff)
{
    size_t count = 0;
    for (size_t i = 0; i < raster_area(albedo); i++)
        count += albedo.texels[i].a >= cutoff;
    return count;
}

void lumat_keep_coverage(raster albedo, size_t wanted)
{
    size_t area = raster_area(albedo);
    uint32_t counts[256] = {0};
    for (size_t i = 0; i < area; i++)
        counts[albedo.texels[i].a]++;
    if (counts[0] + counts[255] == area)
        return;
    unsigned edge = 255;
    for (; edge > 1 && counts[edge] < wanted; edge--)
        wanted -= counts[edge];

    /* A thin frame averages to many equal alphas, so those at the edge take turns. */
    size_t tied = counts[edge];
    size_t owed = tied / 2;
    for (size_t i = 0; i < area; i++) {
        uint8_t *alpha = &albedo.texels[i].a;
        bool opaque = *alpha > edge;
        if (*alpha == edge) {
            owed += wanted;
            opaque = owed >= tied;
            owed -= opaque ? tied : 0;
        }
        *alpha = opaque ? 255 : 0;
    }
}
