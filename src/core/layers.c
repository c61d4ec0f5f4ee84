/* Layers: a material as three mip chains of one size, and their identities. */
#include "core/average.h"
#include "core/context.h"
#include "core/distance.h"
#include "core/primitives.h"

#include <lumat/layers.h>

enum { HALF_ALPHA = 128 };

/* What is to be made. Both the chains and their identities follow from this alone. */
typedef struct recipe {
    lumat_material material; /* The frame. */
    lumat_chain_shape shape;
    uint32_t width, height; /* Of its largest plane. */
    uint32_t flags;         /* Those that would change something. */
    uint32_t cutoff;
    bool neutral[LUMAT_PLANE_COUNT];
} recipe;

static bool read_options(lumat_layer_options *o, const lumat_layer_options *given)
{
    *o = (lumat_layer_options){0};
    if (given && !lumat_copy_options(o, sizeof *o, given))
        return false;
    if (!o->frames.columns && !o->frames.rows)
        o->frames = (lumat_frames){1, 1};
    if (!o->max_side)
        o->max_side = LUMAT_DEFAULT_LAYER_SIDE;
    return !o->width == !o->height && !(o->flags & ~(uint32_t)LUMAT_KEEP_LOOK) &&
           o->alpha_cutoff <= 255 && !o->reserved &&
           o->frame < (uint64_t)o->frames.columns * o->frames.rows;
}

static rectangle frame_area(const lumat_material *material, const lumat_layer_options *o)
{
    const plane *albedo = material->planes[LUMAT_ALBEDO];
    return lumat_grid_cell(albedo->width, albedo->height, o->frames, o->frame % o->frames.columns,
                           o->frame / o->frames.columns);
}

static uint32_t largest_scale(const lumat_material *material)
{
    uint32_t k =
        MAX(material_scale(material, LUMAT_NORMAL), material_scale(material, LUMAT_SPECULAR));
    return MAX(k, 1);
}

static lumat_chain_shape shape_of(const lumat_material *material, const lumat_layer_options *o)
{
    lumat_chain_shape shape = {.width = o->width, .height = o->height};
    if (!o->width) {
        rectangle area = frame_area(material, o);
        shape.width = area.width * largest_scale(material);
        shape.height = area.height * largest_scale(material);
    }
    while (MAX(shape.width, shape.height) > MIN(o->max_side, LUMAT_MAX_SIDE)) {
        shape.width = half_side(shape.width);
        shape.height = half_side(shape.height);
    }
    for (uint32_t w = shape.width, h = shape.height;; w = half_side(w), h = half_side(h)) {
        shape.bytes += (size_t)w * h * sizeof(texel);
        if (++shape.levels == o->max_levels || (w == 1 && h == 1))
            return shape;
    }
}

lumat_chain_shape lumat_layer_shape(const lumat_material *material,
                                    const lumat_layer_options *options)
{
    lumat_layer_options o;
    if (!read_options(&o, options) || (!material && !o.width))
        return (lumat_chain_shape){0};
    return shape_of(material, &o);
}

lumat_image lumat_chain_level(lumat_chain_shape shape, const uint8_t *chain, uint32_t level)
{
    if (!chain || level >= shape.levels)
        return (lumat_image){NULL, 0, 0};
    lumat_image at = {chain, shape.width, shape.height};
    while (level-- > 0)
        at = (lumat_image){at.rgba + (size_t)at.width * at.height * sizeof(texel),
                           half_side(at.width), half_side(at.height)};
    return at;
}

static bool is_neutral(plane *p, int index)
{
    if (!p)
        return true;
    /* Most planes are told from their first texel, and need not be read. */
    return texel_word(*p->texels) == texel_word(lumat_neutral((lumat_plane)index)) &&
           lumat_plane_summary(p).flat;
}

static uint32_t flags_with_effect(const recipe *r, const lumat_layer_options *o)
{
    uint32_t flags = o->flags;
    if (flags & (LUMAT_BLEED | LUMAT_KEEP_COVERAGE)) {
        summary s = lumat_plane_summary(r->material.planes[LUMAT_ALBEDO]);
        if (!s.any_0 || !(s.any_255 || s.any_between))
            flags &= ~(uint32_t)LUMAT_BLEED;
        if (s.any_between ? !o->alpha_cutoff : !(s.any_0 && s.any_255))
            flags &= ~(uint32_t)LUMAT_KEEP_COVERAGE;
    }
    if (r->neutral[LUMAT_SPECULAR] || r->neutral[LUMAT_NORMAL])
        flags &= ~(uint32_t)LUMAT_RELIEF_TO_ROUGHNESS;
    if (flags & LUMAT_KEEP_GLOW) {
        plane *specular = r->material.planes[LUMAT_SPECULAR];
        if (!specular || !lumat_plane_summary(specular).any_between)
            flags &= ~(uint32_t)LUMAT_KEEP_GLOW;
    }
    return flags;
}

/* Whatever the status, clear r->material afterwards. */
static lumat_status make_recipe(recipe *r, const lumat_material *material,
                                const lumat_layer_options *given)
{
    *r = (recipe){0};
    lumat_layer_options o;
    if (!material || !read_options(&o, given))
        return LUMAT_BAD_ARGUMENT;
    rectangle area = frame_area(material, &o);
    r->shape = shape_of(material, &o);
    r->width = area.width * largest_scale(material);
    r->height = area.height * largest_scale(material);
    r->material = lumat_material_share(material);
    if (!lumat_cut(&r->material, area))
        return LUMAT_NO_MEMORY;
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++)
        r->neutral[i] = is_neutral(r->material.planes[i], i);
    r->cutoff = o.alpha_cutoff ? o.alpha_cutoff : HALF_ALPHA;
    r->flags = flags_with_effect(r, &o);
    return LUMAT_OK;
}

static bool shrinks(const recipe *r)
{
    return r->shape.width < r->width || r->shape.height < r->height;
}

/* Identities */

uint64_t lumat_plane_identity(const lumat_material *material, lumat_plane plane)
{
    if (!material || (unsigned)plane >= LUMAT_PLANE_COUNT || !material->planes[plane])
        return 0;
    return lumat_plane_summary(material->planes[plane]).identity;
}

static uint64_t chain_identity(const recipe *r, lumat_plane index)
{
    static const uint32_t flags_that_change[LUMAT_PLANE_COUNT] = {
        LUMAT_BLEED | LUMAT_KEEP_COVERAGE, LUMAT_BLEED,
        LUMAT_BLEED | LUMAT_KEEP_GLOW | LUMAT_RELIEF_TO_ROUGHNESS};
    const lumat_material *m = &r->material;
    uint64_t facts[11] = {index, r->shape.width, r->shape.height, r->shape.levels};
    if (!r->neutral[index]) {
        uint32_t flags = r->flags & flags_that_change[index];
        facts[4] = flags;
        facts[5] = lumat_plane_identity(m, index);
        facts[6] = shrinks(r) ? (uint64_t)r->width << 32 | r->height : 0;
        facts[7] = flags & LUMAT_KEEP_COVERAGE ? r->cutoff : 0;
        /* Only the alpha guides the bleeding, so the colours of one plant share companions. */
        if (flags & LUMAT_BLEED && index != LUMAT_ALBEDO)
            facts[8] = lumat_identify_alpha(plane_image(m->planes[LUMAT_ALBEDO]));
        facts[9] = flags & LUMAT_KEEP_GLOW ? lumat_plane_identity(m, LUMAT_ALBEDO) : 0;
        facts[10] = flags & LUMAT_RELIEF_TO_ROUGHNESS ? lumat_plane_identity(m, LUMAT_NORMAL) : 0;
    }
    uint64_t hash = lumat_hash(facts, sizeof facts, 0);
    return MAX(hash, 1);
}

lumat_status lumat_layer_identities(const lumat_material *material,
                                    const lumat_layer_options *options,
                                    uint64_t out[LUMAT_PLANE_COUNT])
{
    if (!out)
        return LUMAT_BAD_ARGUMENT;
    recipe r;
    lumat_status status = make_recipe(&r, material, options);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        out[i] = status == LUMAT_OK ? chain_identity(&r, (lumat_plane)i) : 0;
    lumat_material_clear(&r.material);
    return status;
}

/* Filling */

static level level_at(texel *const starts[LUMAT_PLANE_COUNT], uint32_t width, uint32_t height)
{
    level l;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        l.planes[i] = (raster){starts[i], width, height};
    return l;
}

static void start_level(const kernels *kernels, const recipe *r, const level *l)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        if (l->planes[i].texels)
            lumat_filter(kernels, (lumat_plane)i, plane_image(r->material.planes[i]), l->planes[i]);
    if (r->flags & LUMAT_BLEED) {
        const plane *albedo = r->material.planes[LUMAT_ALBEDO];
        block whole = {albedo->texels, albedo->width, albedo->width, albedo->height};
        lumat_colour_clear_texels(l->planes[LUMAT_ALBEDO], average_albedo(whole));
        lumat_bleed(l);
    }
}

/* Returns `to`. */
static level next_level(const kernels *kernels, const recipe *r, level from, level to)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        if (to.planes[i].texels)
            lumat_filter(kernels, (lumat_plane)i, raster_image(from.planes[i]), to.planes[i]);
    if (r->flags & LUMAT_KEEP_GLOW)
        lumat_spread_glow(&from, &to);
    if (r->flags & LUMAT_RELIEF_TO_ROUGHNESS)
        lumat_roughen(kernels, &from, &to);
    if (r->flags & LUMAT_BLEED)
        lumat_bleed(&to);
    return to;
}

/* Where each plane's levels go; NULL for a plane that is not being made. */
typedef struct workspace {
    texel *chains[LUMAT_PLANE_COUNT];
    texel *spares[2][LUMAT_PLANE_COUNT]; /* For the levels above a chain's first, in turn. */
    texel *allocated;
} workspace;

/* Halves the material for as long as it stays large enough, then filters it into `first`. */
static void shrink_into(const kernels *kernels, const recipe *r, const workspace *w, level at,
                        level first)
{
    uint32_t width = r->width;
    uint32_t height = r->height;
    for (int turn = 1; width / 2 >= r->shape.width && height / 2 >= r->shape.height; turn ^= 1) {
        width /= 2;
        height /= 2;
        if (width == r->shape.width && height == r->shape.height)
            break;
        at = next_level(kernels, r, at, level_at(w->spares[turn], width, height));
    }
    next_level(kernels, r, at, first);
}

/* This comes last, so that each level is filtered from true alphas. */
static void keep_coverage(const recipe *r, texel *chain, uint64_t covered, uint64_t area)
{
    raster at = {chain, r->shape.width, r->shape.height};
    for (uint32_t i = 0; i < r->shape.levels; i++) {
        if (i > 0 || shrinks(r))
            lumat_keep_coverage(at, (size_t)rounded_mean(covered * raster_area(at), area));
        at = (raster){at.texels + raster_area(at), half_side(at.width), half_side(at.height)};
    }
}

static void fill_chains(const kernels *kernels, const recipe *r, const workspace *w)
{
    level at = level_at(w->chains, r->shape.width, r->shape.height);
    level start = shrinks(r) ? level_at(w->spares[0], r->width, r->height) : at;
    start_level(kernels, r, &start);
    raster albedo = start.planes[LUMAT_ALBEDO];
    size_t covered = r->flags & LUMAT_KEEP_COVERAGE ? lumat_count_covered(albedo, r->cutoff) : 0;
    if (shrinks(r))
        shrink_into(kernels, r, w, start, at);
    for (uint32_t n = 1; n < r->shape.levels; n++) {
        level next;
        for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
            raster last = at.planes[i];
            next.planes[i] = (raster){last.texels ? last.texels + raster_area(last) : NULL,
                                      half_side(last.width), half_side(last.height)};
        }
        at = next_level(kernels, r, at, next);
    }
    if (r->flags & LUMAT_KEEP_COVERAGE)
        keep_coverage(r, w->chains[LUMAT_ALBEDO], covered, raster_area(albedo));
}

/* Drops the flags that change no wanted chain, and finds the planes that the rest need. */
static void choose_planes(recipe *r, uint8_t *const chains[], bool needed[LUMAT_PLANE_COUNT])
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        needed[i] = chains[i] && !r->neutral[i];
    if (!needed[LUMAT_ALBEDO])
        r->flags &= ~(uint32_t)LUMAT_KEEP_COVERAGE;
    if (!needed[LUMAT_SPECULAR])
        r->flags &= ~(uint32_t)(LUMAT_KEEP_GLOW | LUMAT_RELIEF_TO_ROUGHNESS);
    if (!needed[LUMAT_ALBEDO] && !needed[LUMAT_NORMAL] && !needed[LUMAT_SPECULAR])
        r->flags = 0;
    needed[LUMAT_ALBEDO] |= (r->flags & (LUMAT_BLEED | LUMAT_KEEP_GLOW)) != 0;
    needed[LUMAT_NORMAL] |= (r->flags & LUMAT_RELIEF_TO_ROUGHNESS) != 0;
}

static lumat_status make_workspace(workspace *w, lumat_context *context, recipe *r,
                                   uint8_t *const chains[])
{
    bool needed[LUMAT_PLANE_COUNT];
    choose_planes(r, chains, needed);
    uint64_t large = shrinks(r) ? (uint64_t)r->width * r->height : 0;
    uint64_t own[LUMAT_PLANE_COUNT];
    uint64_t bytes = 0;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        own[i] = large + large / 4 + (chains[i] ? 0 : r->shape.bytes / sizeof(texel));
        bytes += needed[i] ? own[i] * sizeof(texel) : 0;
    }
    if (bytes > context->options.max_memory)
        return LUMAT_OVER_LIMIT;
    if (bytes && !(w->allocated = lumat_heap_allocate(context->heap, bytes)))
        return LUMAT_NO_MEMORY;
    texel *next = w->allocated;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        if (!needed[i])
            continue;
        w->chains[i] = (texel *)chains[i];
        if (!own[i])
            continue;
        w->spares[0][i] = next;
        w->spares[1][i] = next + large;
        if (!chains[i])
            w->chains[i] = next + large + large / 4;
        next += own[i];
    }
    return LUMAT_OK;
}

lumat_status lumat_layer(lumat_context *context, const lumat_material *material,
                         const lumat_layer_options *options,
                         uint8_t *const chains[LUMAT_PLANE_COUNT])
{
    if (!context || !chains)
        return LUMAT_BAD_ARGUMENT;
    recipe r;
    workspace w = {0};
    lumat_status status = make_recipe(&r, material, options);
    if (status == LUMAT_OK)
        status = make_workspace(&w, context, &r, chains);
    if (status == LUMAT_OK) {
        fill_chains(context->kernels, &r, &w);
        for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
            if (chains[i] && r.neutral[i])
                lumat_fill_texels((texel *)chains[i], r.shape.bytes / sizeof(texel),
                                  lumat_neutral((lumat_plane)i));
    }
    lumat_heap_free(context->heap, w.allocated);
    lumat_material_clear(&r.material);
    return status;
}
