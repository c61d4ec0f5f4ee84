/* Minecraft plays the cells of a grid in any order, each for its own time; Luanti plays a strip
 * evenly from top to bottom. */
#include "pack/import/import.h"

#include "pack/findings.h"
#include "pack/import/descriptions.h"
#include "pack/paths.h"
#include "pack/texels.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* How far a strip may grow for the sake of its timing. */
enum { MOST_FRAMES = 256, MOST_BLENDED_FRAMES = 64, MOST_BLENDS = 4, MOST_TEXELS = 1 << 22 };

static void index_mcmeta(pack_import *import, size_t index)
{
    const ledger_line *line = &import->ledger[index];
    texture_key key = lumat_key_of(line->file.entry, strlen(".mcmeta"));
    size_t earlier = lumat_map_get(&import->descriptions_by_key, key.text, key.length);
    const ledger_line *rival = earlier == NOT_IN_MAP ? NULL : &import->ledger[earlier];
    if (!rival ||
        (rival->layer == line->layer && lumat_overlay_rank(line->layer, line->file.entry) >
                                            lumat_overlay_rank(line->layer, rival->file.entry)))
        import->notes.failed |=
            !lumat_map_set(&import->descriptions_by_key, key.text, key.length, index);
}

/* Its paths start from the folder above its own. The first for a texture wins. */
static void add_flipbook(pack_import *import, const lumat_tree_entry *file, json_object *flipbook)
{
    const char *texture =
        json_object_get_string(json_object_object_get(flipbook, "flipbook_texture"));
    int root = (int)(file->name - file->path);
    root -=
        lumat_ends_folded(file->path, (size_t)root, "textures/") ? (int)strlen("textures/") : root;
    char *key =
        texture ? lumat_printed("%.*s%.*s", root, file->path,
                                (int)(strlen(texture) - lumat_image_extension(texture)), texture)
                : NULL;
    if (!texture)
        NOTE(&import->notes, LUMAT_WARNING, "bad-animation", file->path,
             "one of its entries has no flipbook_texture");
    else if (key && json_object_object_get(import->flipbooks, key))
        NOTE(&import->notes, LUMAT_NOTE, "not-followed", file->path, "%s has an earlier flipbook",
             texture);
    else if (key && json_object_object_add(import->flipbooks, key, flipbook) == 0)
        json_object_get(flipbook);
    else
        import->notes.failed = true;
    if (key && !lumat_import_find_image(import, key, strlen(key), "") &&
        lumat_map_get(&import->materials_by_key, key, strlen(key)) == NOT_IN_MAP)
        NOTE(&import->notes, LUMAT_NOTE, "not-followed", file->path,
             "it animates %s, which is not in the pack", texture);
    else if (texture && json_object_get_int(json_object_object_get(flipbook, "replicate")) > 1)
        NOTE(&import->notes, LUMAT_WARNING, "not-followed", file->path,
             "%s is not tiled as `replicate` asks", texture);
    free(key);
}

static void read_flipbooks(pack_import *import, ledger_line *line)
{
    json_object *list = NULL;
    lumat_error error;
    lumat_status status = lumat_read_description(line->file.tree, line->file.entry, &list, &error);
    if (status == LUMAT_OK && !json_object_is_type(list, json_type_array))
        status = FAIL(&error, LUMAT_BAD_INPUT, "it must be a list of flipbooks");
    if (status == LUMAT_OK && !import->flipbooks && !(import->flipbooks = json_object_new_object()))
        status = LUMAT_NO_MEMORY;
    if (!lumat_note_failure(&import->notes, status, "bad-animation", line->file.entry->path,
                            &error))
        line->fate = USED;
    for (size_t i = 0; status == LUMAT_OK && i < json_object_array_length(list); i++)
        add_flipbook(import, line->file.entry, json_object_array_get_idx(list, i));
    json_object_put(list);
}

void lumat_index_animations(pack_import *import)
{
    for (size_t i = 0; i < import->ledger_count; i++) {
        ledger_line *line = &import->ledger[i];
        const lumat_tree_entry *entry = line->file.entry;
        if (entry->escapes || lumat_layer_hides(line->layer, entry) ||
            !lumat_overlay_rank(line->layer, entry))
            continue;
        if (lumat_ends_with(entry->name, ".mcmeta"))
            index_mcmeta(import, i);
        else if (strcmp(entry->name, "flipbook_textures.json") == 0)
            read_flipbooks(import, line);
    }
}

/* As in Minecraft, the file may come from the image's own pack or overlay, or from one above. */
static ledger_line *find_mcmeta(const pack_import *import, located image)
{
    texture_key key = lumat_key_of(image.entry, 0);
    size_t index = lumat_map_get(&import->descriptions_by_key, key.text, key.length);
    if (index == NOT_IN_MAP)
        return NULL;
    ledger_line *found = &import->ledger[index];
    const layer *own = lumat_ledger_line(import, image.entry)->layer;
    bool is_above = found->layer == own ? lumat_overlay_rank(own, found->file.entry) >=
                                              lumat_overlay_rank(own, image.entry)
                                        : found->layer < own;
    return is_above ? found : NULL;
}

static json_object *flipbook_at(const pack_import *import, material *m, texture_key place)
{
    char *key = import->flipbooks ? strndup(place.text, place.length) : NULL;
    m->notes.failed |= import->flipbooks && !key;
    json_object *flipbook = key ? json_object_object_get(import->flipbooks, key) : NULL;
    free(key);
    return flipbook;
}

/* A flipbook may name a texture set, or the image that the set takes as its colour. */
static json_object *find_flipbook(const pack_import *import, material *m)
{
    const lumat_tree_entry *colour = m->maps[SLOT_COLOUR].file.entry;
    json_object *own = flipbook_at(import, m, m->key);
    return own || !colour
               ? own
               : flipbook_at(import, m, lumat_key_of(colour, lumat_image_extension(colour->name)));
}

static animation read_animation(const pack_import *import, material *m, int plane,
                                lumat_bitmap bitmap)
{
    animation a = {0};
    located image = m->maps[plane].file;
    ledger_line *mcmeta = bitmap.rgba && image.tree ? find_mcmeta(import, image) : NULL;
    const char *path = mcmeta ? mcmeta->file.entry->path : lumat_material_path(m);
    json_object *document = NULL;
    lumat_error error;
    lumat_status status = LUMAT_OK;
    if (mcmeta) {
        status = lumat_read_description(mcmeta->file.tree, mcmeta->file.entry, &document, &error);
        if (status == LUMAT_OK)
            status = lumat_parse_animation(document, bitmap.width, bitmap.height, &a, &error);
        if (status == LUMAT_OK)
            mcmeta->fate = USED;
    } else if (bitmap.rgba && plane == LUMAT_ALBEDO) {
        status =
            lumat_parse_flipbook(find_flipbook(import, m), bitmap.width, bitmap.height, &a, &error);
    }
    lumat_note_failure(&m->notes, status, "bad-animation", path, &error);
    if (a.dropped)
        NOTE(&m->notes, LUMAT_WARNING, "bad-animation", path,
             "the image lacks %zu of the frames listed, which are left out", a.dropped);
    json_object_put(document);
    return a;
}

static uint64_t time_of(const animation *a, size_t entry)
{
    return a->times ? a->times[entry] : a->ticks / a->count;
}

/* The longest time of which every frame's is a multiple. */
static uint64_t common_time(const animation *a)
{
    uint64_t common = time_of(a, 0);
    for (size_t i = 1; i < a->count; i++)
        for (uint64_t other = time_of(a, i); other;) {
            uint64_t rest = common % other;
            common = other;
            other = rest;
        }
    assert(common > 0);
    return common;
}

/* `width` and `height` are those of the largest frame. */
static uint64_t frames_needed(const animation *a, uint64_t width, uint64_t height)
{
    uint64_t room = MIN(MOST_FRAMES, MIN(TALLEST_STRIP / height, MOST_TEXELS / (width * height)));
    uint64_t step = common_time(a);
    uint64_t exact = a->ticks / step;
    if (exact > room)
        return MAX(room, a->count);
    uint64_t blends = MIN(MIN(step, MOST_BLENDS), MIN(room, MOST_BLENDED_FRAMES) / exact);
    return a->blends && a->count > 1 ? exact * MAX(blends, 1) : exact;
}

static uint8_t between(double from, double to, double share)
{
    return (uint8_t)(from + (to - from) * share + 0.5);
}

/* As Minecraft does, on the stored bytes. The classes of an _s cannot be mixed. */
static texel blend(int plane, texel a, texel b, double share)
{
    texel t = {between(a.r, b.r, share), between(a.g, b.g, share), between(a.b, b.b, share),
               between(a.a, b.a, share)};
    if (plane == LUMAT_SPECULAR) {
        texel nearer = share < 0.5 ? a : b;
        uint8_t emission = between(emits(a) ? a.a : 0, emits(b) ? b.a : 0, share);
        return (texel){t.r, nearer.g, nearer.b, emits(a) || emits(b) ? emission : nearer.a};
    }
    /* What lies under alpha 0 is no colour. */
    if (plane != LUMAT_NORMAL && (!a.a || !b.a))
        t = (texel){(b.a ? b : a).r, (b.a ? b : a).g, (b.a ? b : a).b, t.a};
    return t;
}

static const texel *cell_of(const animation *a, lumat_bitmap image, size_t entry)
{
    size_t cell = a->order ? a->order[entry] : entry;
    return (const texel *)image.rgba +
           cell / a->grid.columns * (image.height / a->grid.rows) * image.width +
           cell % a->grid.columns * (image.width / a->grid.columns);
}

static void make_strip(const pack_import *import, material *m, const animation *a, uint64_t frames,
                       int plane, lumat_bitmap *image)
{
    if (!a->order && a->grid.columns == 1 && frames == a->count && frames == a->grid.rows)
        return;
    size_t width = image->width / a->grid.columns;
    size_t height = image->height / a->grid.rows;
    lumat_bitmap strip = lumat_import_bitmap(import, m, width, height * frames);
    texel *next = (texel *)strip.rgba;
    size_t entry = 0;
    uint64_t start = 0;
    /* Times are multiplied by the number of frames, which keeps them whole. */
    for (uint64_t frame = 0; next && frame < frames; frame++) {
        while ((start + time_of(a, entry)) * frames <= frame * a->ticks)
            start += time_of(a, entry++);
        double share = a->blends ? (double)(frame * a->ticks - start * frames) /
                                       (double)(time_of(a, entry) * frames)
                                 : 0;
        const texel *from = cell_of(a, *image, entry);
        const texel *to = cell_of(a, *image, (entry + 1) % a->count);
        for (size_t y = 0; y < height; y++, from += image->width, to += image->width)
            for (size_t x = 0; x < width; x++)
                *next++ = share > 0 ? blend(plane, from[x], to[x], share) : from[x];
    }
    free(image->rgba);
    *image = strip;
}

/* Whether an image is the same grid as the leader's, perhaps at another resolution. */
static bool shares_grid(lumat_bitmap image, lumat_bitmap leader, lumat_frames grid)
{
    return (uint64_t)image.width * leader.height == (uint64_t)image.height * leader.width &&
           image.width % grid.columns == 0 && image.height % grid.rows == 0;
}

static void report_length(material *m, const animation *a, uint64_t frames)
{
    uint64_t exact = a->ticks / common_time(a);
    NOTE(&m->notes, LUMAT_NOTE, "animation", lumat_material_path(m),
         "%" PRIu64 " frames in %" PRIu64 ".%02u s%s%s", frames, a->ticks / 20,
         (unsigned)(a->ticks % 20 * 5),
         exact == a->count ? ""
         : frames < exact  ? "; their times differed, and are kept only roughly"
                           : "; their times differed, so some are repeated",
         a->blends && frames > a->count ? "; the new ones are blends" : "");
}

static void follow(const pack_import *import, material *m, plane_set *planes,
                   const animation own[PLANES_WITH_GLOW], int leader)
{
    const animation *leading = &own[leader];
    lumat_bitmap shape = planes->bitmaps[leader];
    uint64_t scale = 1;
    for (int i = 0; i < PLANES_WITH_GLOW; i++)
        scale = MAX(scale, planes->bitmaps[i].width / shape.width);
    uint64_t frames = frames_needed(leading, scale * shape.width / leading->grid.columns,
                                    scale * shape.height / leading->grid.rows);
    /* A plane with no order of its own keeps in step with the leader. */
    for (int i = 0; i < PLANES_WITH_GLOW; i++) {
        lumat_bitmap *image = &planes->bitmaps[i];
        bool follows = !own[i].order && shares_grid(*image, shape, leading->grid);
        const animation *a = follows ? leading : &own[i];
        if (image->rgba && a->grid.columns * a->grid.rows > 1) {
            make_strip(import, m, a, frames, i, image);
            planes->frames[i] = (uint32_t)frames;
        }
    }
    report_length(m, leading, frames);
}

void lumat_import_animate(const pack_import *import, material *m, plane_set *planes)
{
    animation own[PLANES_WITH_GLOW];
    int leader = -1;
    for (int i = 0; i < PLANES_WITH_GLOW; i++) {
        own[i] = read_animation(import, m, i, planes->bitmaps[i]);
        if (leader < 0 && own[i].grid.columns * own[i].grid.rows > 1)
            leader = i;
    }
    if (leader >= 0)
        follow(import, m, planes, own, leader);
    for (int i = 0; i < PLANES_WITH_GLOW; i++)
        free(own[i].order);
}
