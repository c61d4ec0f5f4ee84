/* Minecraft plays the cells of a grid in any order; Luanti plays a strip from top to bottom. */
#include "pack/import/import.h"

#include "pack/import/descriptions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* As in Minecraft, the file may come from the image's own pack or from one above it. */
static located find_mcmeta(const pack_import *import, material *m, located image)
{
    located found = {0};
    for (size_t i = 0; i < import->layer_count && !found.entry; i++) {
        found.tree = import->layers[i].tree;
        bool is_own = found.tree == image.tree;
        char *path = lumat_printed("%s.mcmeta",
                                   is_own ? image.entry->path : lumat_key_of(image.entry, 0).text);
        m->notes.failed |= !path;
        found.entry = path ? lumat_tree_find(found.tree, path) : NULL;
        free(path);
        if (is_own)
            break;
    }
    return found;
}

static animation read_animation(const pack_import *import, material *m, located image,
                                lumat_bitmap bitmap)
{
    animation a = {0};
    located file = bitmap.rgba ? find_mcmeta(import, m, image) : (located){0};
    if (!file.entry)
        return a;
    json_object *document = NULL;
    lumat_error error;
    if (lumat_read_description(file.tree, file.entry, &document, &error) != LUMAT_OK ||
        lumat_parse_animation(document, bitmap.width, bitmap.height, &a, &error) != LUMAT_OK)
        NOTE(&m->notes, LUMAT_ERROR, "bad-animation", file.entry->path, "%s", error.message);
    if (a.dropped)
        NOTE(&m->notes, LUMAT_WARNING, "bad-animation", file.entry->path,
             "the image lacks %zu of the frames listed, which are left out", a.dropped);
    json_object_put(document);
    return a;
}

static void make_strip(const pack_import *import, material *m, const animation *a,
                       lumat_bitmap *image)
{
    if (!a->order && a->grid.columns == 1)
        return;
    size_t width = image->width / a->grid.columns;
    size_t height = image->height / a->grid.rows;
    lumat_bitmap strip = lumat_import_bitmap(import, m, width, (uint64_t)height * a->count);
    for (size_t y = 0; y < strip.height; y++) {
        size_t cell = a->order ? a->order[y / height] : y / height;
        size_t row = cell / a->grid.columns * height + y % height;
        memcpy((texel *)strip.rgba + y * width,
               (const texel *)image->rgba + row * image->width + cell % a->grid.columns * width,
               width * sizeof(texel));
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

static void report_length(material *m, const animation *a)
{
    NOTE(&m->notes, LUMAT_NOTE, "animation", lumat_material_path(m),
         "%zu frames in %" PRIu64 ".%02u s%s", a->count, a->ticks / 20,
         (unsigned)(a->ticks % 20 * 5),
         a->uneven ? "; their times differed, and in Luanti are all the same" : "");
}

void lumat_import_animate(const pack_import *import, material *m, plane_set *planes)
{
    animation own[LUMAT_PLANE_COUNT];
    const animation *leading = NULL;
    lumat_bitmap leader = {0};
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        own[i] = read_animation(import, m, m->maps[i].file, planes->bitmaps[i]);
        if (!leading && own[i].grid.columns * own[i].grid.rows > 1) {
            leading = &own[i];
            leader = planes->bitmaps[i];
        }
    }
    /* A plane with no order of its own keeps in step with the first that is animated. */
    for (int i = 0; i < LUMAT_PLANE_COUNT && leading; i++) {
        lumat_bitmap *image = &planes->bitmaps[i];
        bool follows = !own[i].order && shares_grid(*image, leader, leading->grid);
        const animation *a = follows ? leading : &own[i];
        if (image->rgba && a->count) {
            make_strip(import, m, a, image);
            planes->frames[i] = (uint32_t)a->count;
        }
    }
    if (leading)
        report_length(m, leading);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        free(own[i].order);
}
