/* A material's statistics. */
#include "core/average.h"
#include "core/plane.h"

#include <lumat/layers.h>

/* A companion's sums, each texel weighted by the albedo's alpha above it. */
typedef struct tally {
    double weight, bytes[4], metal, emitted[3];
    uint8_t least_alpha;
} tally;

static void tally_block(tally *t, block b, texel albedo, double weight)
{
    uint64_t sums[4] = {0};
    uint64_t metal = 0;
    uint64_t glow = 0;
    for (size_t y = 0; y < b.height; y++)
        for (size_t x = 0; x < b.width; x++) {
            texel value = block_texel(b, x, y);
            for (int i = 0; i < 4; i++)
                sums[i] += block_byte(b, x, y, i);
            metal += value.g >= LUMAT_FIRST_METAL;
            glow += value.a % LUMAT_NO_EMISSION;
            t->least_alpha = MIN(t->least_alpha, value.a);
        }
    t->weight += weight * (double)(b.width * b.height);
    t->metal += weight * (double)metal;
    for (int i = 0; i < 4; i++)
        t->bytes[i] += weight * (double)sums[i];
    const uint8_t colour[] = {albedo.r, albedo.g, albedo.b};
    for (int i = 0; i < 3 && glow; i++)
        t->emitted[i] += weight * (double)glow / 254 * lumat_srgb_to_linear(colour[i]);
}

static tally tally_companion(const lumat_material *material, int index, bool all_clear)
{
    tally t = {.least_alpha = 255};
    const plane *albedo = material->planes[LUMAT_ALBEDO];
    const plane *companion = material->planes[index];
    size_t k = material_scale(material, index);
    if (!companion) {
        texel neutral = lumat_neutral((lumat_plane)index);
        tally_block(&t, (block){&neutral, 1, 1, 1}, neutral, 1);
        return t;
    }
    for (size_t y = 0; y < albedo->height; y++)
        for (size_t x = 0; x < albedo->width; x++) {
            texel colour = plane_row(albedo, y)[x];
            if (colour.a || all_clear)
                tally_block(&t,
                            (block){plane_row(companion, y * k) + x * k, companion->width, k, k},
                            colour, all_clear ? 1 : colour.a);
        }
    return t;
}

static void measure_albedo(lumat_statistics *s, const plane *albedo, bool all_clear)
{
    double light[3] = {0};
    uint64_t alpha = 0;
    size_t covered = 0;
    size_t area = plane_area(albedo);
    for (size_t i = 0; i < area; i++) {
        texel t = albedo->texels[i];
        double weight = all_clear ? 1 : t.a;
        light[0] += weight * lumat_srgb_to_linear(t.r);
        light[1] += weight * lumat_srgb_to_linear(t.g);
        light[2] += weight * lumat_srgb_to_linear(t.b);
        alpha += t.a;
        covered += t.a >= 128;
    }
    s->coverage = (float)((double)covered / (double)area);
    s->alpha = (float)((double)alpha / 255 / (double)area);
    for (int i = 0; i < 3; i++)
        s->albedo[i] = (float)(light[i] / (double)(all_clear ? area : alpha));
}

lumat_status lumat_material_statistics(const lumat_material *material, lumat_statistics *out)
{
    if (!material || !out || out->struct_size < sizeof out->struct_size)
        return LUMAT_BAD_ARGUMENT;
    lumat_statistics s = {.struct_size = out->struct_size};
    summary alphas = lumat_plane_summary(material->planes[LUMAT_ALBEDO]);
    bool all_clear = !alphas.any_255 && !alphas.any_between;
    if (alphas.any_between)
        s.alpha_kind = LUMAT_TRANSLUCENT;
    else if (alphas.any_0)
        s.alpha_kind = LUMAT_CUT_OUT;
    measure_albedo(&s, material->planes[LUMAT_ALBEDO], all_clear);

    tally n = tally_companion(material, LUMAT_NORMAL, all_clear);
    s.occlusion = (float)(n.bytes[2] / n.weight / 255);
    s.height = (float)(n.bytes[3] / n.weight / 255);
    s.lowest = (float)n.least_alpha / 255;
    tally specular = tally_companion(material, LUMAT_SPECULAR, all_clear);
    s.smoothness = (float)(specular.bytes[0] / specular.weight / 255);
    s.metalness = (float)(specular.metal / specular.weight);
    for (int i = 0; i < 3; i++)
        s.emission[i] = (float)(specular.emitted[i] / specular.weight);
    memcpy(out, &s, MIN(out->struct_size, sizeof s));
    return LUMAT_OK;
}
