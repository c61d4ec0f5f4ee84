/* Reads each file of a pack once, lints it, and copies or repairs it. */
#include "pack/check/check.h"

#include "core/context.h"
#include "os/files.h"
#include "pack/evidence.h"
#include "pack/paths.h"
#include "store/catalogue.h"

#include <lumat/gltf.h>
#include <stdlib.h>
#include <string.h>

bool lumat_check_ignores(const pack_check *check, const char *code)
{
    for (size_t i = 0; i < check->options.ignored_count; i++)
        if (strcmp(check->options.ignored[i], code) == 0)
            return true;
    return false;
}

static void write_copy(const pack_check *check, checked_file *file, lumat_bytes bytes)
{
    lumat_error error = {"out of memory"};
    char *path = lumat_printed("%s/%s", check->options.fix_folder, file->entry->path);
    if (path && (lumat_tree_holds_file(check->tree, path) ||
                 (check->is_in_fix_folder && lumat_is_within(path, lumat_tree_root(check->tree)))))
        lumat_set_error(&error, "%s is part of the input, which is never changed", path);
    else if (path && bytes.data)
        file->written = lumat_write_file(path, bytes.data, bytes.size, &error) == LUMAT_OK;
    free(path);
    if (file->written)
        return;
    for (size_t i = 0; i < file->notes.count; i++)
        file->notes.items[i].repaired = false;
    file->repaired = false;
    NOTE(&file->notes, LUMAT_ERROR, "write-failed", file->entry->path, "%s", error.message);
}

/* A map that is both encoded and occluded is grey, but its slopes still fit a surface. */
static bool holds_normals(const pack_check *check, lumat_bitmap bitmap)
{
    if (check->trusts_suffixes || lumat_looks_like_normals(lumat_bitmap_image(bitmap)))
        return true;
    orientation o = lumat_orientation_of(bitmap);
    normal_tally tally = lumat_tally_normals(bitmap);
    return o.verdict != UNDECIDED && (check->is_overlay || o.certain) &&
           lumat_srgb_odds(&tally) != UNLIKELY;
}

/* Replaces the bytes if it repairs the image. */
static void inspect_image(const pack_check *check, checked_file *file, lumat_bytes *bytes)
{
    lumat_bitmap bitmap;
    lumat_image_facts facts;
    lumat_error error;
    if (lumat_decode_image(bytes->data, bytes->size, LUMAT_DECODE_DATA, check->options.max_memory,
                           &bitmap, &facts, &error) != LUMAT_OK) {
        NOTE(&file->notes, LUMAT_ERROR, "unreadable", file->entry->path, "%s", error.message);
        return;
    }
    file->width = bitmap.width;
    file->height = bitmap.height;
    if (file->lacks_albedo && file->plane == LUMAT_NORMAL && !holds_normals(check, bitmap))
        file->plane = LUMAT_ALBEDO;
    file->repaired = lumat_check_texels(check, file, bitmap, facts.gamma);
    if (file->repaired) {
        free(bytes->data);
        *bytes = (lumat_bytes){0};
        lumat_encode_png(lumat_bitmap_image(bitmap), check->options.png_level, bytes);
    }
    free(bitmap.rgba);
}

static void inspect_file(const pack_check *check, checked_file *file)
{
    const lumat_tree_entry *entry = file->entry;
    /* A zip may hold one path twice, and the first counts. */
    bool copies = check->options.fix_folder && lumat_tree_find(check->tree, entry->path) == entry;
    if (!file->is_image && !copies && !entry->escapes)
        return;
    lumat_bytes bytes;
    lumat_error error;
    if (lumat_tree_read(check->tree, entry, &bytes, &error) != LUMAT_OK) {
        NOTE(&file->notes, LUMAT_ERROR, "unreadable", entry->path, "%s", error.message);
        return;
    }
    if (file->is_image)
        inspect_image(check, file, &bytes);
    if (copies)
        write_copy(check, file, bytes);
    free(bytes.data);
}

/* With no albedo, an _s is whatever its _n turns out to be. */
static bool waits_for_normal(const checked_file *file)
{
    return file->lacks_albedo && file->normal && file->normal != file;
}

static void inspect_first(void *argument, size_t index)
{
    const pack_check *check = argument;
    if (!waits_for_normal(&check->files[index]))
        inspect_file(check, &check->files[index]);
}

static void inspect_waiting(void *argument, size_t index)
{
    const pack_check *check = argument;
    checked_file *file = &check->files[index];
    if (!waits_for_normal(file))
        return;
    if (file->normal->plane == LUMAT_ALBEDO)
        file->plane = LUMAT_ALBEDO;
    inspect_file(check, file);
}

static void read_properties(pack_check *check, checked_file *file)
{
    lumat_bytes text;
    char format[LONGEST_FORMAT];
    if (lumat_tree_read(check->tree, file->entry, &text, NULL) == LUMAT_OK &&
        lumat_declared_format((const char *)text.data, text.size, format)) {
        if (strcmp(format, "lab-pbr/1.3") == 0)
            check->declares_labpbr = true;
        else if (strcmp(format, "lab-pbr") != 0)
            NOTE(&file->notes, LUMAT_WARNING, "old-specular-layout", file->entry->path,
                 "the pack declares format=%s", format);
    }
    free(text.data);
}

static void inspect_all(pack_check *check)
{
    for (size_t i = 0; i < check->count; i++)
        if (strcmp(check->files[i].entry->name, "texture.properties") == 0)
            read_properties(check, &check->files[i]);

    lumat_run(check->options.runner, check->count, inspect_first, check);
    lumat_run(check->options.runner, check->count, inspect_waiting, check);
    for (size_t i = 0; i < check->count; i++) {
        checked_file *file = &check->files[i];
        if (file->is_texture)
            lumat_check_relations(check, file);
        else if (lumat_ends_with(file->entry->name, LUMAT_DECLARATION_SUFFIX) &&
                 !file->entry->escapes && !lumat_is_hidden(file->entry))
            lumat_check_declaration(check, file);
    }
}

typedef struct filter {
    const pack_check *check;
    const lumat_reporter *next;
} filter;

static void pass_unless_ignored(void *user, const lumat_diagnostic *diagnostic)
{
    const filter *f = user;
    if (f->next && f->next->report && !lumat_check_ignores(f->check, diagnostic->code))
        f->next->report(f->next->user, diagnostic);
}

/* A clean result must not come from having had nothing to judge. */
static bool report_if_unchecked(const pack_check *check, const lumat_reporter *report)
{
    notes list = {0};
    bool has_result = false;
    const char *texture_set = NULL;
    for (size_t i = 0; i < check->count; i++) {
        const lumat_tree_entry *entry = check->files[i].entry;
        has_result |= check->files[i].is_image || check->files[i].notes.count;
        if (!texture_set && lumat_ends_with(entry->name, TEXTURE_SET_ENDING))
            texture_set = entry->path;
    }
    if (!has_result)
        NOTE(&list, LUMAT_WARNING, "not-checked", lumat_tree_root(check->tree),
             "there are no textures in it%s", lumat_why_no_images(check->tree));
    else if (texture_set)
        NOTE(&list, LUMAT_NOTE, "not-checked", texture_set,
             "Bedrock's maps are not LabPBR; check what lumat import makes of them");
    return lumat_notes_send(&list, &(lumat_reporter){pass_unless_ignored, &(filter){check, report}},
                            NULL);
}

/* Reports and frees everything. False if memory ran out on the way. */
static bool finish(pack_check *check, const lumat_reporter *report, lumat_check_totals *totals)
{
    const lumat_reporter filtered = {pass_unless_ignored, &(filter){check, report}};
    bool complete = true;
    for (size_t i = 0; i < check->count; i++) {
        checked_file *file = &check->files[i];
        totals->images += file->is_image;
        totals->files_repaired += file->repaired;
        totals->files_written += file->written;
        complete &= lumat_notes_send(&file->notes, &filtered, check->options.repairs);
        free(file->folded);
    }
    lumat_map_free(&check->by_path);
    lumat_map_free(&check->by_name);
    lumat_map_free(&check->by_folded);
    free(check->files);
    lumat_tree_close(check->tree);
    return complete;
}

lumat_status lumat_check_pack(const char *path, const lumat_check_options *options,
                              const lumat_reporter *report, lumat_check_totals *totals,
                              lumat_error *error)
{
    pack_check check = {0};
    lumat_check_options *chosen = &check.options;
    if (!path || (options && !lumat_copy_options(chosen, sizeof *chosen, options)) ||
        (unsigned)chosen->png_level > LUMAT_MAX_PNG_LEVEL ||
        (chosen->fix_folder && !chosen->fix_folder[0]))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    const lumat_tree_options limits = {sizeof limits, chosen->max_zip_entries,
                                       chosen->max_file_bytes, .skip_hidden = false};
    lumat_status status = lumat_open_pack(path, &limits, &check.tree, error);
    if (status == LUMAT_OK && chosen->fix_folder)
        status = lumat_require_outside(check.tree, chosen->fix_folder, error);
    if (status == LUMAT_OK && chosen->fix_folder)
        status = lumat_make_folders(chosen->fix_folder, error);
    check.is_in_fix_folder = chosen->fix_folder && lumat_is_within(path, chosen->fix_folder);
    if (status == LUMAT_OK && !lumat_check_index(&check))
        status = OUT_OF_MEMORY(error);
    if (status == LUMAT_OK)
        inspect_all(&check);
    if (status == LUMAT_OK && !report_if_unchecked(&check, report))
        status = OUT_OF_MEMORY(error);
    lumat_check_totals sums = {0};
    if (!finish(&check, report, &sums) && status == LUMAT_OK)
        status = OUT_OF_MEMORY(error);
    if (totals)
        *totals = sums;
    return status;
}
