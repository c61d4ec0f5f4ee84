/* Drawing one material over another. It goes a stroke at a time through all planes, companions
 * first, because their weights come from the albedo as it was before. */
#include "core/primitives.h"

#include <lumat/labpbr.h>

typedef struct painter {
    const kernels *kernels;
    const drawing *how;
    lumat_material *bottom;
    const lumat_material *top; /* Has no planes for a plain colour. */
    /* Where each plane that is drawn on goes: the bottom's own, unless that is shared. */
    lumat_material out;
    uint32_t scale[LUMAT_PLANE_COUNT], top_scale[LUMAT_PLANE_COUNT];
    /* Rows of scratch. The wide ones hold a row raised to a companion's scale. */
    texel *paint, *wide_paint, *wide_ground, *wide_top;
} painter;

/* Short enough for the paint to stay in the first-level cache from one plane to the next. */
enum { STROKE_TEXELS = 1024 };

/* A run of texels from one position on, in albedo texels. */
typedef struct stroke {
    size_t x, y, top_x, top_y, count;
    const texel *ground, *paint; /* The two albedos there. */
} stroke;

/* Raises `count` blocks from one scale to a larger one. */
static const texel *raise_row(texel *out, const texel *in, size_t count, size_t from, size_t to)
{
    if (from == to)
        return in;
    for (size_t j = 0; j < to; j++) {
        const texel *first = in + j * from / to;
        for (size_t i = 0; i < count; i++)
            out[i * to + j] = first[i * from];
    }
    return out;
}

static void blend_companion(const painter *p, int index, const stroke *s)
{
    size_t k = p->scale[index];
    size_t top_k = p->top_scale[index];
    const texel *ground = raise_row(p->wide_ground, s->ground, s->count, 1, k);
    const texel *paint = raise_row(p->wide_paint, s->paint, s->count, 1, k);
    companion_kernel *kernel =
        index == LUMAT_NORMAL ? p->kernels->draw_normal : p->kernels->draw_specular;
    if (!top_k)
        lumat_fill_texels(p->wide_top, s->count * k, lumat_neutral((lumat_plane)index));
    for (size_t j = 0; j < k; j++) {
        const texel *top = p->wide_top;
        if (top_k) {
            size_t top_y = s->top_y * top_k + (top_k == k ? j : j * top_k / k);
            top = plane_row(p->top->planes[index], top_y) + s->top_x * top_k;
            top = raise_row(p->wide_top, top, s->count, top_k, k);
        }
        kernel(plane_row(p->out.planes[index], s->y * k + j) + s->x * k,
               plane_row(p->bottom->planes[index], s->y * k + j) + s->x * k, top, ground, paint,
               s->count * k);
    }
}

/* Paint with no companion lets the one beneath show through, so most rows need nothing, and the
 * plane is copied only when a texel does change. */
static bool bare_companion(const painter *p, int index, const stroke *s)
{
    bool covers = p->how->cover == COVER_IF_OPAQUE;
    if (!p->kernels->any_bared(s->ground, s->paint, s->count, covers))
        return true;
    if (!lumat_plane_own(&p->bottom->planes[index]))
        return false;
    size_t k = p->scale[index];
    const texel neutral = lumat_neutral((lumat_plane)index);
    for (size_t j = 0; j < k; j++) {
        texel *row = plane_row(p->bottom->planes[index], s->y * k + j) + s->x * k;
        for (size_t i = 0; i < s->count; i++)
            if (is_bared(s->ground[i], s->paint[i], covers))
                for (size_t column = i * k; column < (i + 1) * k; column++)
                    row[column] = neutral;
    }
    return true;
}

static bool draw_stroke(const painter *p, stroke s)
{
    const plane *top = p->top->planes[LUMAT_ALBEDO];
    s.ground = plane_row(p->bottom->planes[LUMAT_ALBEDO], s.y) + s.x;
    s.paint = top ? plane_row(top, s.top_y) + s.top_x : p->paint;
    if (p->how->only_on_opaque) {
        for (size_t i = 0; i < s.count; i++)
            p->paint[i] = s.ground[i].a == 255 ? s.paint[i] : (texel){0};
        s.paint = p->paint;
    }
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++) {
        if (p->out.planes[i])
            blend_companion(p, i, &s);
        else if (p->scale[i] && !bare_companion(p, i, &s))
            return false;
    }
    p->kernels->draw(plane_row(p->out.planes[LUMAT_ALBEDO], s.y) + s.x, s.ground, s.paint, s.count);
    return true;
}

static bool draw_tile(const painter *p, int64_t x, int64_t y)
{
    const plane *canvas = p->bottom->planes[LUMAT_ALBEDO];
    int64_t left = MAX(x, 0);
    int64_t right = MIN(x + p->how->width, canvas->width);
    int64_t end = MIN(y + p->how->height, canvas->height);
    /* Whole rows of equal width lie end to end, so a stroke may run over several. */
    bool joined = !p->paint && x == 0 && p->how->width == canvas->width;
    int64_t rows = joined ? MAX(STROKE_TEXELS / canvas->width, 1) : 1;
    for (int64_t row = MAX(y + p->how->first_row, 0); row < end && left < right; row += rows) {
        stroke s = {.x = (size_t)left,
                    .y = (size_t)row,
                    .top_x = (size_t)(left - x),
                    .top_y = (size_t)(row - y),
                    .count = (size_t)((right - left) * MIN(rows, end - row))};
        if (!draw_stroke(p, s))
            return false;
    }
    return true;
}

static bool draw_tiles(const painter *p)
{
    const drawing *how = p->how;
    for (int64_t band = 0; band < how->bands; band++)
        for (int64_t down = 0; down < how->tiles; down++)
            for (int64_t across = 0; across < how->tiles; across++)
                if (!draw_tile(p, how->x + across * how->width,
                               how->y + band * how->band_height + down * how->height))
                    return false;
    return true;
}

/* Gives the bottom a plane of the result's scale, and picks where the result goes. */
static bool prepare_plane(painter *p, int index)
{
    const plane *canvas = p->bottom->planes[LUMAT_ALBEDO];
    plane **slot = &p->bottom->planes[index];
    uint32_t width = canvas->width * p->scale[index];
    uint32_t height = canvas->height * p->scale[index];
    if (!*slot)
        *slot = lumat_plane_solid(canvas->heap, width, height, lumat_neutral((lumat_plane)index));
    if (!*slot)
        return false;
    if ((*slot)->width != width &&
        !plane_replace(slot, lumat_stretch(*slot, (*slot)->height, width, height)))
        return false;

    /* When every texel is written anyway, a shared plane need not be copied first. */
    const drawing *how = p->how;
    if (how->x == 0 && how->y == 0 && how->first_row == 0 && how->width >= canvas->width &&
        how->height >= canvas->height)
        p->out.planes[index] = lumat_plane_target(*slot);
    else if (lumat_plane_own(slot))
        p->out.planes[index] = plane_retain(*slot);
    return p->out.planes[index] != NULL;
}

static bool make_scratch(painter *p, heap *heap)
{
    size_t width = MIN(p->how->width, p->bottom->planes[LUMAT_ALBEDO]->width);
    size_t k = MAX(p->scale[LUMAT_NORMAL], p->scale[LUMAT_SPECULAR]);
    bool plain = !p->top->planes[LUMAT_ALBEDO];
    if (k <= 1 && !plain && !p->how->only_on_opaque && p->how->cover != COVER_BY_ALPHA)
        return true;
    p->paint = lumat_heap_allocate(heap, (uint64_t)width * (1 + 3 * k) * sizeof(texel));
    if (!p->paint)
        return false;
    p->wide_paint = p->paint + width;
    p->wide_ground = p->wide_paint + width * k;
    p->wide_top = p->wide_ground + width * k;
    if (plain)
        lumat_fill_texels(p->paint, width, p->how->colour);
    return true;
}

bool lumat_draw(const kernels *kernels, lumat_material *bottom, const lumat_material *top,
                const drawing *how)
{
    static const lumat_material no_planes = {{NULL}};
    heap *heap = bottom->planes[LUMAT_ALBEDO]->heap;
    painter p = {.kernels = kernels, .how = how, .bottom = bottom, .top = top ? top : &no_planes};
    bool done = true;
    for (int i = 0; i < LUMAT_PLANE_COUNT && done; i++) {
        p.top_scale[i] = material_scale(p.top, i);
        p.scale[i] = MAX(material_scale(bottom, i), p.top_scale[i]);
        if (i == LUMAT_ALBEDO || p.top_scale[i] || (p.scale[i] && how->cover == COVER_BY_ALPHA))
            done = prepare_plane(&p, i);
    }
    done = done && make_scratch(&p, heap) && draw_tiles(&p);
    lumat_heap_free(heap, p.paint);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        plane_replace(&bottom->planes[i], p.out.planes[i]);
    return done;
}
