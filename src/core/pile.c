#include "core/pile.h"

/* Below this, a map of an overlay costs more than it saves. */
enum { SMALLEST_AREA = 2048 };

static size_t stretch_count(const plane *albedo)
{
    return (size_t)divide_up(plane_area(albedo), STRETCH_TEXELS);
}

static size_t blocks_in(const plane *albedo, size_t stretch)
{
    return MIN(plane_area(albedo) - stretch * STRETCH_TEXELS, STRETCH_TEXELS) / BLOCK_TEXELS;
}

/* The map stays with the plane, since a file is drawn many times. */
static const block_map *map_of(const kernels *kernels, plane *albedo)
{
    const block_map *known = lumat_plane_keep_map(albedo, NULL);
    if (known)
        return known;
    size_t count = stretch_count(albedo);
    block_map *map = lumat_heap_allocate(albedo->heap, count * sizeof *map);
    for (size_t i = 0; map && i < count; i++)
        map[i] = kernels->map_blocks(albedo->texels + i * STRETCH_TEXELS, blocks_in(albedo, i));
    return map ? lumat_plane_keep_map(albedo, map) : NULL;
}

static uint64_t reversed(uint64_t bits)
{
    uint64_t low = UINT32_MAX;
    for (unsigned width = 32; width > 0; width /= 2, low ^= low << width)
        bits = (bits & low) << width | (bits >> width & low);
    return bits;
}

/* What each material gives to one stretch, from the base up. */
static void find_shown(block_map shown[], const pile *p, const block_map *const maps[],
                       size_t stretch, bool in_place)
{
    const plane *albedo = p->base.planes[LUMAT_ALBEDO];
    uint64_t open = 0;
    if (stretch < stretch_count(albedo))
        open = UINT64_MAX >> (STRETCH_BLOCKS - blocks_in(albedo, stretch));
    for (size_t i = p->count; i-- > 0;) {
        block_map map = {0};
        if (open && p->backwards >> i & 1) {
            map = maps[i][stretch_count(albedo) - 1 - stretch];
            map = (block_map){reversed(map.opaque), reversed(map.mixed)};
        } else if (open) {
            map = maps[i][stretch];
        }
        shown[i + 1] = (block_map){map.opaque & open, map.mixed & open};
        open &= ~map.opaque;
    }
    shown[0] = (block_map){in_place ? 0 : open, 0};
}

static void draw_stretches(const kernels *kernels, const pile *p, const block_map *const maps[],
                           const lumat_material *out)
{
    bool in_place = memcmp(out, &p->base, sizeof *out) == 0;
    block_map shown[2][1 + MOST_OVERLAYS];
    find_shown(shown[0], p, maps, 0, in_place);
    for (size_t stretch = 0; stretch < stretch_count(out->planes[LUMAT_ALBEDO]); stretch++) {
        const block_map *now = shown[stretch % 2];
        block_map *next = shown[1 - stretch % 2];
        find_shown(next, p, maps, stretch + 1, in_place);
        for (size_t layer = 0; layer <= p->count; layer++) {
            const lumat_material *top = layer ? &p->overlays[layer - 1] : &p->base;
            stretch_job job = {.blocks = now[layer],
                               .coming = next[layer].opaque | next[layer].mixed};
            if (!(job.blocks.opaque | job.blocks.mixed | job.coming))
                continue;
            job.backwards = p->backwards << 1 >> layer & 1;
            size_t at = stretch * STRETCH_TEXELS;
            size_t top_at = job.backwards ? plane_area(top->planes[LUMAT_ALBEDO]) - at : at;
            for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
                if (out->planes[i]) {
                    job.out[i] = out->planes[i]->texels + at;
                    job.top[i] = top->planes[i]->texels + top_at;
                }
            kernels->draw_stretch(&job);
        }
    }
}

bool lumat_pile_draw_overlays(const kernels *kernels, pile *p)
{
    const block_map *maps[MOST_OVERLAYS];
    lumat_material out = {{NULL}};
    bool done = true;
    for (size_t i = 0; i < p->count && done; i++)
        done = (maps[i] = map_of(kernels, p->overlays[i].planes[LUMAT_ALBEDO])) != NULL;
    for (int i = 0; i < LUMAT_PLANE_COUNT && done; i++)
        done = !p->base.planes[i] || (out.planes[i] = lumat_plane_target(p->base.planes[i]));
    if (!done) {
        lumat_material_clear(&out);
        return false;
    }
    draw_stretches(kernels, p, maps, &out);
    pile_clear(p);
    p->base = out;
    return true;
}

/* Whether every texel of each plane goes straight onto its twin. */
static bool lies_flush(const lumat_material *bottom, const lumat_material *top, const drawing *how)
{
    const plane *canvas = bottom->planes[LUMAT_ALBEDO];
    if (plane_area(canvas) < SMALLEST_AREA || plane_area(canvas) % BLOCK_TEXELS || how->x ||
        how->y || how->first_row || how->tiles * how->bands != 1 || how->only_on_opaque ||
        how->width != canvas->width || how->height != canvas->height)
        return false;
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++)
        if (material_scale(top, i) > 1 || material_scale(top, i) != material_scale(bottom, i))
            return false;
    return true;
}

/* The plan counts an overlay as freed once it is drawn, so only the cache's own may wait. */
static bool is_held_elsewhere(const lumat_material *material)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        if (material->planes[i] && counter_is_one(&material->planes[i]->references))
            return false;
    return true;
}

bool lumat_pile_turns_freely(const lumat_material *bottom, const lumat_material *top,
                             const drawing *how)
{
    return lies_flush(bottom, top, how) &&
           plane_area(top->planes[LUMAT_ALBEDO]) % STRETCH_TEXELS == 0;
}

bool lumat_pile_draw(const kernels *kernels, pile *bottom, lumat_material *top, const drawing *how,
                     bool half_turn)
{
    if (!lies_flush(&bottom->base, top, how))
        return settled(kernels, bottom) && lumat_draw(kernels, &bottom->base, top, how);
    bool may_wait = is_held_elsewhere(top) && bottom->count + 1 < MOST_OVERLAYS;
    bottom->backwards |= (unsigned)half_turn << bottom->count;
    bottom->overlays[bottom->count++] = *top;
    *top = (lumat_material){{NULL}};
    return may_wait || lumat_pile_draw_overlays(kernels, bottom);
}

bool lumat_pile_scale(const kernels *kernels, pile *p, uint32_t width, uint32_t height)
{
    /* Scaling only picks texels, so it may come before drawing: an icon needs one in 64 of them. */
    const drawing whole = {.width = width, .height = height, .tiles = 1, .bands = 1};
    bool shrinks = (uint64_t)width * height * 4 <= plane_area(p->base.planes[LUMAT_ALBEDO]);
    if ((!shrinks || p->backwards) && !settled(kernels, p))
        return false;
    bool done = lumat_scale(&p->base, width, height);
    for (size_t i = 0; i < p->count; i++) {
        done = done && lumat_scale(&p->overlays[i], width, height) &&
               lumat_draw(kernels, &p->base, &p->overlays[i], &whole);
        lumat_material_clear(&p->overlays[i]);
    }
    p->count = 0;
    return done;
}
