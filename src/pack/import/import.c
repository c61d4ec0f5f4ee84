#include "pack/import/import.h"

#include "core/context.h"
#include "os/files.h"
#include "pack/paths.h"

#include <lumat/labpbr.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool lumat_import_may_write(const pack_import *import, const char *path, notes *list)
{
    for (size_t i = 0; i < import->layer_count; i++)
        if (lumat_tree_holds_file(import->layers[i].tree, path)) {
            NOTE(list, LUMAT_ERROR, "write-failed", NULL,
                 "%s is an input, and is never overwritten", path);
            return false;
        }
    return true;
}

/* Each frame is scaled to a whole height, so that none bleeds into the next. */
static bool resize(const pack_import *import, material *m, plane_set *planes, lumat_plane plane)
{
    lumat_bitmap *source = &planes->bitmaps[plane];
    uint64_t width = import->options.size;
    if (!source->rgba || !width || width == source->width)
        return true;
    uint64_t frames = MAX(planes->frames[plane], 1);
    uint64_t frame_height = (source->height / frames * width + source->width / 2) / source->width;
    lumat_bitmap resized = lumat_import_bitmap(import, m, width, frames * MAX(frame_height, 1));
    if (resized.rgba)
        lumat_resample(plane, lumat_bitmap_image(*source), resized.rgba, resized.width,
                       resized.height);
    free(source->rgba);
    *source = resized;
    return resized.rgba != NULL;
}

/* Says what Luanti will make of the files that are now there. */
static void review_file(material *m, const char *path, bool is_new, bool has_albedo)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return;
    if (!is_new && has_albedo)
        NOTE(&m->notes, LUMAT_WARNING, "stale-companion", lumat_material_path(m),
             "%s did not come from this import", path);
    if (is_new && facts.st_size > LARGEST_MEDIA_FILE)
        NOTE(&m->notes, LUMAT_WARNING, "bad-name", lumat_material_path(m),
             "%s is over the %d bytes that a server sends; use --size or --level", path,
             LARGEST_MEDIA_FILE);
}

static void write_as(const pack_import *import, material *m, const plane_set *planes,
                     const char *name)
{
    lumat_image images[LUMAT_PLANE_COUNT];
    char *paths[LUMAT_PLANE_COUNT];
    char *stem = lumat_printed("%s/%s", import->texture_folder, name);
    size_t count = 0;
    bool allowed = true;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        images[i] = lumat_bitmap_image(planes->bitmaps[i]);
        count += images[i].rgba != NULL;
        paths[i] =
            stem ? lumat_printed("%s%s.png", stem, lumat_plane_suffix((lumat_plane)i)) : NULL;
        m->notes.failed |= !paths[i];
        allowed &=
            paths[i] && (!images[i].rgba || lumat_import_may_write(import, paths[i], &m->notes));
    }
    lumat_error error;
    bool written = allowed && count;
    if (written &&
        lumat_write_planes(stem, images, import->options.png_level, &error) != LUMAT_OK) {
        NOTE(&m->notes, LUMAT_ERROR, "write-failed", lumat_material_path(m), "%s", error.message);
        written = false;
    }
    m->textures_written += written;
    m->files_written += written ? count : 0;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        if (written)
            review_file(m, paths[i], images[i].rgba, images[LUMAT_ALBEDO].rgba);
        free(paths[i]);
    }
    free(stem);
}

static bool has_companion_files(const pack_import *import)
{
    return import->layers[0].layout < LUMAT_LAYOUT_BEDROCK;
}

static void convert_one(void *argument, size_t index)
{
    const pack_import *import = argument;
    material *m = &import->materials[index];
    plane_set planes = {0};
    if (has_companion_files(import)) {
        lumat_convert_companions(import, m, &planes);
        lumat_import_animate(import, m, &planes);
    } else {
        lumat_compose_maps(import, m, &planes);
    }
    bool complete = true;
    for (int i = 0; i < LUMAT_PLANE_COUNT && complete; i++)
        complete = resize(import, m, &planes, (lumat_plane)i);
    for (size_t i = 0; i < m->stem_count && complete; i++)
        write_as(import, m, &planes, m->stems[i]);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        free(planes.bitmaps[i].rgba);
}

static char *title_of(const char *path)
{
    char *real = realpath(path, NULL);
    const char *name = real ? strrchr(real, '/') + 1 : "";
    size_t length = strlen(name);
    bool is_zip =
        lumat_ends_folded(name, length, ".zip") || lumat_ends_folded(name, length, ".mcpack");
    char *title = strndup(name, is_zip ? (size_t)(strrchr(name, '.') - name) : length);
    free(real);
    return title;
}

static lumat_status open_layers(pack_import *import, const char *const *paths, size_t count,
                                lumat_error *error)
{
    import->layers = calloc(count, sizeof *import->layers);
    import->texture_folder =
        lumat_printed("%s%s", import->folder, import->options.mod ? "/textures" : "");
    if (!import->layers || !import->texture_folder)
        return OUT_OF_MEMORY(error);
    import->layer_count = count;
    const lumat_tree_options limits = {sizeof limits, import->options.max_zip_entries,
                                       import->options.max_file_bytes, .skip_hidden = false};
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < count && status == LUMAT_OK; i++) {
        import->layers[i].title = title_of(paths[i]);
        status = import->layers[i].title
                     ? lumat_open_pack(paths[i], &limits, &import->layers[i].tree, error)
                     : OUT_OF_MEMORY(error);
        if (status == LUMAT_OK)
            status = lumat_require_outside(import->layers[i].tree, import->texture_folder, error);
    }
    return status;
}

/* A Minecraft pack may hold only models or settings. Anything else was the wrong input. */
static lumat_status report_no_textures(pack_import *import, lumat_error *error)
{
    const layer *first = &import->layers[0];
    const char *root = lumat_tree_root(first->tree);
    if (!first->is_minecraft)
        return FAIL(error, LUMAT_BAD_INPUT, "there are no textures in %s%s", root,
                    lumat_why_no_images(first->tree));
    NOTE(&import->notes, LUMAT_WARNING, "not-imported", NULL, "there are no textures in %s", root);
    return LUMAT_OK;
}

static lumat_status plan(pack_import *import, lumat_error *error)
{
    lumat_import_list_images(import);
    lumat_status status = lumat_import_choose_layout(import, error);
    if (status == LUMAT_OK)
        status = lumat_import_read_names(import, error);
    if (status != LUMAT_OK)
        return status;
    if (import->layers[0].layout == LUMAT_LAYOUT_LOOSE)
        lumat_import_list_images(import);
    if (has_companion_files(import))
        lumat_plan_companions(import);
    else if (import->layers[0].layout == LUMAT_LAYOUT_BEDROCK)
        lumat_plan_bedrock(import);
    else
        lumat_plan_loose(import);
    lumat_import_name_materials(import);
    if (!import->material_count && !import->notes.failed)
        return report_no_textures(import, error);
    return import->notes.failed ? OUT_OF_MEMORY(error) : LUMAT_OK;
}

/* Reports and frees everything. False if memory ran out on the way. */
static bool finish(pack_import *import, const lumat_reporter *report)
{
    bool complete = lumat_notes_send(&import->notes, report, NULL);
    for (size_t i = 0; i < import->material_count; i++) {
        material *m = &import->materials[i];
        import->totals.textures += m->textures_written;
        import->totals.files += m->files_written;
        complete &= lumat_notes_send(&m->notes, report, NULL);
        free(m->stems);
    }
    for (size_t i = 0; i < import->layer_count; i++) {
        lumat_tree_close(import->layers[i].tree);
        free(import->layers[i].title);
    }
    lumat_import_free_images(import);
    lumat_map_free(&import->materials_by_key);
    lumat_name_table_free(&import->table);
    lumat_name_set_free(&import->stems);
    free(import->materials);
    free(import->layers);
    free(import->texture_folder);
    return complete;
}

static bool are_valid(const lumat_pack_import_options *o)
{
    return (unsigned)o->layout <= LUMAT_LAYOUT_LOOSE && (unsigned)o->green <= LUMAT_GREEN_UP &&
           (unsigned)o->png_level <= LUMAT_MAX_PNG_LEVEL && o->size <= LUMAT_MAX_SIDE &&
           (!o->mod || lumat_is_mod_name(o->mod));
}

lumat_status lumat_import_pack(const char *const *paths, size_t path_count, const char *folder,
                               const lumat_pack_import_options *options,
                               const lumat_reporter *report, lumat_pack_import_totals *totals,
                               lumat_error *error)
{
    pack_import import = {.folder = folder};
    if (!paths || !path_count || !folder || !folder[0] ||
        (options && !lumat_copy_options(&import.options, sizeof import.options, options)) ||
        !are_valid(&import.options))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    lumat_status status = open_layers(&import, paths, path_count, error);
    if (status == LUMAT_OK)
        status = plan(&import, error);
    if (status == LUMAT_OK)
        status = lumat_make_folders(import.texture_folder, error);
    if (status == LUMAT_OK) {
        lumat_run(import.options.runner, import.material_count, convert_one, &import);
        lumat_import_write_metadata(&import);
    }
    if (!finish(&import, report) && status == LUMAT_OK)
        status = OUT_OF_MEMORY(error);
    if (totals)
        *totals = import.totals;
    return status;
}
