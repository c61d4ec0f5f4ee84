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

enum { RUN = 8 };

static uint32_t column_alpha(const texel *texels, neighbours y, size_t x)
{
    return (texel_word(texels[y.own + x]) | texel_word(texels[y.partner + x]) |
            texel_word(texels[y.other + x])) &
           ALPHA_WORD;
}

/* Most runs are far from an edge. This one has a column on each side. */
static bool needs_nothing(const texel *texels, neighbours y, size_t first)
{
    uint32_t all = ALPHA_WORD;
    uint32_t any = column_alpha(texels, y, first - 1) | column_alpha(texels, y, first + RUN);
    for (size_t i = 0; i < RUN; i++) {
        all &= texel_word(texels[y.own + first + i]);
        any |= column_alpha(texels, y, first + i);
    }
    return all || !any;
}

void lumat_bleed(const level *l)
{
    raster albedo = l->planes[LUMAT_ALBEDO];
    for (size_t row = 0; row < albedo.height; row++) {
        neighbours y = neighbours_of(row, albedo.height, albedo.width);
        for (size_t column = 0; column < albedo.width; column++) {
            while (column % RUN == 1 && column + RUN < albedo.width &&
                   needs_nothing(albedo.texels, y, column))
                column += RUN;
            if (albedo.texels[y.own + column].a)
                continue;
            neighbours x = neighbours_of(column, albedo.width, 1);
            if (column_alpha(albedo.texels, y, x.own) | column_alpha(albedo.texels, y, x.partner) |
                column_alpha(albedo.texels, y, x.other))
                bleed_texel(l, x, y);
        }
    }
}

/* Emission is a share of the albedo, so each texel's counts by the light that its albedo has. */
static void spread_glow(texel *out, block albedo, block specular)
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
    raster albedo = from->planes[LUMAT_ALBEDO];
    const texel *specular = from->planes[LUMAT_SPECULAR].texels;
    raster out = to->planes[LUMAT_SPECULAR];
    for (size_t y = 0; y < out.height; y++) {
        extent down = covered(y, albedo.height, out.height);
        for (size_t x = 0; x < out.width; x++) {
            extent across = albedo.width == 2 * out.width ? (extent){2 * x, 2}
                                                          : covered(x, albedo.width, out.width);
            spread_glow(out.texels + y * out.width + x,
                        block_of(albedo.texels, albedo.width, across, down),
                        block_of(specular, albedo.width, across, down));
        }
    }
}

void lumat_roughen(const kernels *kernels, const level *from, const level *to)
{
    raster normals = from->planes[LUMAT_NORMAL];
    raster out = to->planes[LUMAT_SPECULAR];
    for (size_t y = 0; y < out.height; y++) {
        texel *row = out.texels + y * out.width;
        extent down = covered(y, normals.height, out.height);
        if (down.count == 2 && normals.width == 2 * out.width) {
            kernels->roughen(row, normals.texels + down.first * normals.width, normals.width,
                             out.width);
            continue;
        }
        for (size_t x = 0; x < out.width; x++) {
            extent across = covered(x, normals.width, out.width);
            row[x].r = roughened(row[x].r, block_of(normals.texels, normals.width, across, down));
        }
    }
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
