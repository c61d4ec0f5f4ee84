/* A picture for Luanti's menu: a few of the pack's blocks, lit. */
#include "pack/package/package.h"

#include "pack/findings.h"
#include "pack/paths.h"
#include "pack/texels.h"
#include "store/catalogue.h"
#include "store/tree.h"

#include <limits.h>
#include <lumat/preview.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 3, ROWS = 2, CELLS = COLUMNS * ROWS, CELL = 150, MOST_TRIED = 24, LEVEL = 6 };

static const texel background = {44, 48, 56, 255};

typedef struct studio {
    package *package;
    lumat_sources *sources;
    lumat_context *context;
    lumat_material *shown[CELLS];
    size_t count;
    lumat_bitmap picture;
} studio;

static void review(package *p, const lumat_tree_entry *entry)
{
    lumat_bitmap image = lumat_peek((located){p->tree, entry}, p->options.max_memory, &p->notes);
    if (image.rgba &&
        (image.width < 300 || image.height < 200 || image.width * 2 != image.height * 3))
        NOTE(&p->notes, LUMAT_NOTE, "bad-metadata", entry->path,
             "it is %ux%u, and Luanti's menu wants 3:2 and at least 300x200", image.width,
             image.height);
    free(image.rgba);
}

static lumat_status open_studio(studio *s)
{
    const package *p = s->package;
    const lumat_sources_options choices = {sizeof choices, .white_orphans = true,
                                           .max_memory = p->options.max_memory};
    lumat_status status = lumat_sources_create(&choices, &s->sources);
    if (status == LUMAT_OK)
        status = lumat_sources_add_tree(s->sources, LUMAT_PACK, lumat_tree_retain(p->tree), NULL);
    const lumat_tree *tree;
    for (size_t i = 0; status == LUMAT_OK && p->options.beneath &&
                       (tree = lumat_sources_tree(p->options.beneath, i, NULL));
         i++)
        status = lumat_sources_add_tree(s->sources, LUMAT_MEDIA, lumat_tree_retain(tree), NULL);
    lumat_options options = {sizeof options, .cache_bytes = LUMAT_NO_CACHE,
                             .max_memory = p->options.max_memory};
    if (status == LUMAT_OK)
        lumat_sources_attach(s->sources, &options);
    return status == LUMAT_OK ? lumat_create(&options, &s->context) : status;
}

/* How many of a texture's planes the package itself has. */
static int planes_of(const studio *s, const char *name)
{
    int count = 0;
    for (lumat_plane i = 0; lumat_is_media_name(name) && (int)i < LUMAT_PLANE_COUNT; i++) {
        located file = lumat_sources_find(s->sources, name, i);
        count += file.tree == s->package->tree && !lumat_package_omits(s->package, file.entry) &&
                 !lumat_is_menu_picture(file.entry);
    }
    return count;
}

static bool is_block(lumat_image albedo)
{
    for (size_t i = 0; i < (size_t)albedo.width * albedo.height; i++)
        if (albedo.rgba[4 * i + 3] != 255)
            return false;
    return albedo.height % albedo.width == 0;
}

typedef struct candidate {
    const char *name;
    int merit;   /* 0 once it is out of the running. */
    int mean[3]; /* Its colour. */
    int nearest; /* How far that is from the nearest that is shown. */
} candidate;

static lumat_status bake(const studio *s, const char *name, lumat_material **out)
{
    return lumat_bake(s->context, name, strlen(name), NULL, out) == LUMAT_NO_MEMORY
               ? LUMAT_NO_MEMORY
               : LUMAT_OK;
}

/* An opaque texture that suits all six faces is best. */
static lumat_status judge(const studio *s, candidate *c)
{
    lumat_material *material = NULL;
    lumat_status status = bake(s, c->name, &material);
    if (!material)
        return status;
    lumat_image albedo = lumat_material_plane(material, LUMAT_ALBEDO);
    bool is_one_face = strstr(c->name, "_top") || strstr(c->name, "_bottom") ||
                       strstr(c->name, "_side") || strstr(c->name, "_front");
    c->merit = is_block(albedo) ? 3 - is_one_face : 1;
    size_t count = (size_t)albedo.width * albedo.height;
    assert(count > 0);
    for (size_t channel = 0; channel < 3; channel++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += albedo.rgba[4 * i + channel];
        c->mean[channel] = (int)(sum / count);
    }
    lumat_release(material);
    return status;
}

static candidate *best_of(candidate *all, size_t count)
{
    candidate *best = NULL;
    for (candidate *c = all; c < all + count; c++)
        if (c->merit && (!best || c->merit > best->merit ||
                         (c->merit == best->merit && c->nearest > best->nearest)))
            best = c;
    return best;
}

/* A pack often has one image under several names. White only stands in for a game's art. */
static void set_against(candidate *c, const candidate *shown)
{
    int distance = 0;
    for (int i = 0; i < 3; i++)
        distance += abs(c->mean[i] - shown->mean[i]);
    c->nearest = MIN(c->nearest, distance);
    if (c == shown || (!distance && c->mean[0] + c->mean[1] + c->mean[2] < 3 * 255))
        c->merit = 0;
}

/* Moves the names that have at least so many planes to the front, unless fewer than `least` do. */
static size_t keep_with_planes(const studio *s, lumat_names names, int planes, size_t least)
{
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++)
        count += planes_of(s, names.names[i]) >= planes;
    if (count < least)
        return names.count;
    for (size_t i = 0, kept = 0; i < names.count; i++)
        if (planes_of(s, names.names[i]) >= planes)
            names.names[kept++] = names.names[i];
    return count;
}

/* Whole materials come first. Of an even sample, each that is chosen is the least like the rest. */
static lumat_status choose(studio *s, lumat_names names)
{
    for (int planes = 1; planes <= LUMAT_PLANE_COUNT; planes++)
        names.count = keep_with_planes(s, names, planes, planes == 1 ? 0 : CELLS);
    candidate sample[MOST_TRIED];
    size_t count = MIN(names.count, MOST_TRIED);
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < count && status == LUMAT_OK; i++) {
        sample[i] = (candidate){names.names[i * names.count / count], .nearest = INT_MAX};
        status = judge(s, &sample[i]);
    }
    for (candidate *next;
         status == LUMAT_OK && s->count < CELLS && (next = best_of(sample, count));) {
        status = bake(s, next->name, &s->shown[s->count]);
        s->count += s->shown[s->count] != NULL;
        for (size_t i = 0; i < count; i++)
            set_against(&sample[i], next);
    }
    return status;
}

static lumat_status draw_cell(const studio *s, size_t index)
{
    size_t rows = s->count > COLUMNS ? ROWS : 1;
    size_t per_row = (size_t)divide_up(s->count, rows);
    size_t in_row = index < per_row ? per_row : s->count - per_row;
    size_t side = MIN(s->picture.height / rows, s->picture.width / per_row);
    lumat_image albedo = lumat_material_plane(s->shown[index], LUMAT_ALBEDO);
    const lumat_preview_subject subject = lumat_preview_plain(
        NULL, (lumat_preview_layer){s->shown[index],
                                    .frames = lumat_square_frames(albedo.width, albedo.height)});
    const lumat_preview_options options = {sizeof options,           .size = (uint32_t)side,
                                           .background = background, .plain_background = true,
                                           .flat_sprites = true,     .limit_depth = true};
    lumat_bitmap cell;
    lumat_status status =
        lumat_preview_render(&subject, &options, s->package->options.runner, &cell, NULL);
    if (status != LUMAT_OK)
        return status;
    size_t left = (s->picture.width - in_row * side) / 2 + index % per_row * side;
    size_t top = (s->picture.height - rows * side) / 2 + index / per_row * side;
    lumat_paste(s->picture, left, top, (const texel *)cell.rgba, side, side, side);
    free(cell.rgba);
    return LUMAT_OK;
}

static lumat_status draw(studio *s)
{
    s->picture = (lumat_bitmap){NULL, COLUMNS * CELL, ROWS * CELL};
    s->picture.rgba = malloc(texel_count(s->picture) * 4);
    lumat_status status = s->picture.rgba ? LUMAT_OK : LUMAT_NO_MEMORY;
    for (size_t i = 0; status == LUMAT_OK && i < texel_count(s->picture); i++)
        ((texel *)s->picture.rgba)[i] = background;
    for (size_t i = 0; status == LUMAT_OK && i < s->count; i++)
        status = draw_cell(s, i);
    if (status == LUMAT_OK)
        status = lumat_encode_png(lumat_bitmap_image(s->picture), LEVEL, &s->package->screenshot);
    free(s->picture.rgba);
    return status;
}

void lumat_provide_screenshot(package *p)
{
    const lumat_tree_entry *own = lumat_tree_find(p->tree, "screenshot.png");
    if (own) {
        review(p, own);
        return;
    }
    studio s = {.package = p};
    lumat_names names = {0};
    lumat_status status = open_studio(&s);
    if (status == LUMAT_OK)
        status = lumat_sources_albedos(s.sources, &names);
    if (status == LUMAT_OK)
        status = choose(&s, names);
    if (status == LUMAT_OK && s.count)
        status = draw(&s);
    p->notes.failed |= status == LUMAT_NO_MEMORY;
    if (p->screenshot.data)
        NOTE(&p->notes, LUMAT_NOTE, "generated", "screenshot.png",
             "it is a render; ContentDB's page also wants pictures from the game");
    else
        NOTE(&p->notes, LUMAT_WARNING, "bad-metadata", "screenshot.png",
             "there is none, and no texture to draw one from");
    for (size_t i = 0; i < s.count; i++)
        lumat_release(s.shown[i]);
    lumat_destroy(s.context);
    lumat_sources_destroy(s.sources);
    free((void *)names.names);
}
