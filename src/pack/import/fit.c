/* A game's definitions decide how a texture is cut up, so the art must take the shape of the file
 * that it replaces. */
#include "pack/import/import.h"

#include "pack/findings.h"
#include "pack/texels.h"

#include <stdlib.h>

typedef struct fitting {
    const pack_import *import;
    material *material;
    const output *as;
    plane_set *planes;
    lumat_bitmap original;  /* The game's own image. It is empty if that is unknown. */
    lumat_frames grid;      /* The frames that the result is to have, */
    uint32_t width, height; /* and the size of one, in its albedo. */
} fitting;

static bool same_shape(uint64_t width, uint64_t height, uint64_t other_width, uint64_t other_height)
{
    return width * other_height == height * other_width;
}

static lumat_bitmap leader(const fitting *f)
{
    return f->planes->bitmaps[lumat_leading_plane(f->planes)];
}

/* A strip that came with no description is known by its shape, unless the game's has that too. */
static void count_frames(const fitting *f)
{
    const lumat_tile *tile = f->as->texture->animated;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        lumat_bitmap image = f->planes->bitmaps[i];
        uint32_t *frames = &f->planes->frames[i];
        if (!image.rgba || *frames)
            continue;
        uint64_t frame = tile && tile->animation == LUMAT_VERTICAL_FRAMES
                             ? (uint64_t)image.width * tile->down / tile->across
                             : 0;
        if (frame && image.height % frame == 0)
            *frames = (uint32_t)(image.height / frame);
        else if (f->original.rgba &&
                 same_shape(image.width, image.height, f->original.width, f->original.height))
            *frames = 1;
        else
            *frames = lumat_square_frames(image.width, image.height).rows;
    }
}

static void choose_animated_frames(fitting *f, const lumat_tile *tile)
{
    lumat_bitmap original = f->original;
    if (tile->animation == LUMAT_VERTICAL_FRAMES) {
        /* Companions with no albedo of their own go with the game's frames. */
        if (original.rgba && (f->as->texture->is_cut || !f->planes->bitmaps[LUMAT_ALBEDO].rgba))
            f->grid =
                lumat_vertical_frames(original.width, original.height, tile->across, tile->down);
        f->height = (uint32_t)CLAMP((uint64_t)f->width * tile->down / tile->across, 1, UINT32_MAX);
    } else if (f->grid.rows > 1 || !original.rgba ||
               !same_shape(f->width, f->height, original.width, original.height) ||
               (f->as->is_foreign && lumat_is_block(f->material->key))) {
        f->grid = (lumat_frames){tile->across, tile->down};
    }
}

static void choose_frames(fitting *f)
{
    const game_texture *texture = f->as->texture;
    uint32_t frames = f->planes->frames[lumat_leading_plane(f->planes)];
    f->grid = (lumat_frames){1, frames};
    f->width = leader(f).width;
    f->height = leader(f).height / frames;
    if (texture->animated) {
        choose_animated_frames(f, texture->animated);
        return;
    }
    uint64_t tall = (uint64_t)f->original.height * f->width;
    uint64_t one = (uint64_t)f->original.width * f->height;
    uint64_t count = one && tall % one == 0 ? tall / one : 1;
    /* What no definition shows may be a strip that code plays, as particles are. */
    bool is_strip =
        texture->is_cut ||
        (!texture->is_shown && (frames > 1 || count > 2 || lumat_is_block(f->material->key)));
    f->grid.rows = is_strip ? (uint32_t)MIN(count, LUMAT_MAX_SIDE) : 1;
}

static bool has_wrong_shape(const fitting *f)
{
    const game_texture *texture = f->as->texture;
    bool is_mapped = texture->is_skin || texture->is_cut || !texture->is_shown;
    return f->original.rgba && f->as->is_foreign && is_mapped && !texture->animated &&
           !same_shape(f->width, (uint64_t)f->height * f->grid.rows, f->original.width,
                       f->original.height);
}

/* Returns whether the companions must have exactly the albedo's size. */
static bool choose_size(fitting *f)
{
    material *m = f->material;
    bool has_albedo = f->planes->bitmaps[LUMAT_ALBEDO].rgba != NULL;
    if (!f->original.rgba)
        return false;
    bool is_held = has_albedo && f->width * f->grid.columns != f->original.width &&
                   (f->as->is_held || f->as->texture->is_palette);
    if (is_held || !has_albedo) {
        f->width = MAX(f->original.width / f->grid.columns, 1);
        f->height = MAX(f->original.height / f->grid.rows, 1);
    }
    if (is_held)
        NOTE(&m->notes, LUMAT_NOTE, "size-kept", lumat_material_path(m), "%s.png is %ux%u",
             f->as->stem, f->original.width, f->original.height);
    /* A game may ask for more frames than large art has room for. */
    bool is_halved = false;
    while (f->grid.rows > 1 && (uint64_t)f->height * f->grid.rows > TALLEST_STRIP &&
           f->width % 2 == 0 && f->height % 2 == 0) {
        f->width /= 2;
        f->height /= 2;
        is_halved = true;
    }
    return is_held || is_halved;
}

/* A companion is a whole multiple of its albedo, or a whole fraction. */
static bool reshape_plane(const fitting *f, lumat_plane plane, bool is_exact)
{
    lumat_bitmap image = f->planes->bitmaps[plane];
    if (!image.rgba || (plane != LUMAT_ALBEDO && texel_count(image) == 1))
        return true;
    bool is_whole = f->grid.columns == 1 && f->planes->frames[plane] == 1;
    lumat_frames grid = plane != LUMAT_ALBEDO && is_whole ? (lumat_frames){1, 1} : f->grid;
    uint64_t width = f->width;
    if (plane != LUMAT_ALBEDO && !is_exact) {
        bool is_fraction =
            width % image.width == 0 && (uint64_t)f->height * image.width % width == 0;
        width = is_fraction ? image.width : divide_up(image.width, width) * width;
        while (width > f->width && f->height * width / f->width * grid.rows > TALLEST_STRIP)
            width -= f->width;
    }
    return lumat_reshape(f->import, f->material, f->planes, plane, grid, (uint32_t)width,
                         (uint32_t)(f->height * width / f->width));
}

static bool fit(fitting *f)
{
    material *m = f->material;
    count_frames(f);
    choose_frames(f);
    uint32_t frames = f->planes->frames[lumat_leading_plane(f->planes)];
    if (has_wrong_shape(f)) {
        NOTE(&m->notes, LUMAT_WARNING, "shape-differs", lumat_material_path(m),
             "it is %ux%u, and the game's %s.png is %ux%u", f->width, f->height, f->as->stem,
             f->original.width, f->original.height);
        m->left_out = "its shape is not that of the game's texture";
        return false;
    }
    if (frames > 1 && frames != f->grid.columns * f->grid.rows)
        NOTE(&m->notes, LUMAT_NOTE, "frames-fitted", lumat_material_path(m),
             "it has %u frames, and %s.png takes %u", frames, f->as->stem,
             f->grid.columns * f->grid.rows);
    bool is_exact = choose_size(f);
    for (lumat_plane i = 0; (int)i < LUMAT_PLANE_COUNT; i++)
        if (!reshape_plane(f, i, is_exact))
            return false;
    if (f->import->options.game)
        lumat_tint_foliage(m, f->as, f->original, f->planes->bitmaps[LUMAT_ALBEDO]);
    return true;
}

bool lumat_fit_to_game(const pack_import *import, material *m, const output *as, plane_set *planes)
{
    if (!as->texture)
        return true;
    fitting f = {import, m, as, planes,
                 .original = lumat_peek(as->texture->file, import->options.max_memory, &m->notes)};
    bool fits = fit(&f);
    free(f.original.rgba);
    return fits;
}
