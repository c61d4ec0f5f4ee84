/* Reads each file of a pack once, lints it, and copies or repairs it. */
#include "pack/check/check.h"

#include "core/context.h"
#include "os/files.h"
#include "pack/check/texels.h"
#include "pack/evidence.h"
#include "pack/findings.h"
#include "pack/paths.h"
#include "store/catalogue.h"

#include <lumat/gltf.h>
#include <stdlib.h>
#include <string.h>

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

static bool may_repair(const pack_check *check, const checked_file *file)
{
    /* Among albedos, a lone NAME_s.png may be one of them. */
    bool is_companion =
        file->plane == LUMAT_NORMAL || (file->plane == LUMAT_SPECULAR &&
                                        (!file->lacks_albedo || file->normal || check->is_overlay));
    return check->sink && is_companion && lumat_ends_with(file->entry->name, ".png");
}

/* Replaces the bytes if it repairs the image. */
static void inspect_image(const pack_check *check, checked_file *file, lumat_bytes *bytes)
{
    lumat_bitmap bitmap;
    lumat_image_facts facts;
    lumat_error error;
    lumat_status status = lumat_decode_image(bytes->data, bytes->size, LUMAT_DECODE_DATA,
                                             check->options.max_memory, &bitmap, &facts, &error);
    if (lumat_note_failure(&file->notes, status, "unreadable", file->entry->path, &error))
        return;
    file->width = bitmap.width;
    file->height = bitmap.height;
    if (file->lacks_albedo && file->plane == LUMAT_NORMAL && !holds_normals(check, bitmap))
        file->plane = LUMAT_ALBEDO;
    const texel_review review = {
        &check->options,         &file->notes,           file->entry->path,    file->plane,
        may_repair(check, file), check->declares_labpbr, check->declares_other};
    file->repaired = lumat_review_texels(&review, bitmap, facts.gamma);
    if (file->repaired) {
        free(bytes->data);
        *bytes = (lumat_bytes){0};
        file->notes.failed |= lumat_encode_png(lumat_bitmap_image(bitmap), check->options.png_level,
                                               bytes) != LUMAT_OK;
    }
    free(bitmap.rgba);
}

static void inspect_file(const pack_check *check, checked_file *file)
{
    const lumat_tree_entry *entry = file->entry;
    /* A zip may hold one path twice, and the first counts. */
    bool copies = check->sink && lumat_tree_find(check->tree, entry->path) == entry;
    if (!file->is_image && !copies && !entry->escapes)
        return;
    lumat_bytes bytes = lumat_read_or_note((located){check->tree, entry}, &file->notes);
    if (bytes.data && file->is_image)
        inspect_image(check, file, &bytes);
    if (bytes.data && copies)
        lumat_write_copy(check, file, bytes);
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
    lumat_bytes text = lumat_read_or_note((located){check->tree, file->entry}, &file->notes);
    char format[LONGEST_FORMAT];
    if (text.data && lumat_declared_format((const char *)text.data, text.size, format)) {
        bool is_other = strcmp(format, "lab-pbr/1.3") != 0 && strcmp(format, "lab-pbr") != 0;
        check->declares_labpbr |= strcmp(format, "lab-pbr/1.3") == 0;
        check->declares_other |= is_other;
        if (is_other)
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
    if (f->next && f->next->report && !lumat_check_ignores(&f->check->options, diagnostic->code))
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
             "Bedrock's maps are not LabPBR; check what importing makes of them");
    return lumat_notes_send(&list, &(lumat_reporter){pass_unless_ignored, &(filter){check, report}},
                            NULL);
}

/* Reports and frees everything. */
static lumat_status finish(pack_check *check, const lumat_reporter *report,
                           lumat_check_totals *totals, lumat_error *error)
{
    const lumat_reporter filtered = {pass_unless_ignored, &(filter){check, report}};
    bool complete = true;
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < check->count; i++) {
        checked_file *file = &check->files[i];
        totals->images += file->is_image;
        totals->files_repaired += file->repaired;
        totals->files_written += file->written;
        if (status == LUMAT_OK)
            status = lumat_fail_as_noted(&file->notes, file->write_status, error);
        complete &= lumat_notes_send(&file->notes, &filtered, check->options.repairs);
        free(file->folded);
    }
    lumat_map_free(&check->by_path);
    lumat_map_free(&check->by_name);
    lumat_map_free(&check->by_folded);
    free(check->files);
    return complete ? status : OUT_OF_MEMORY(error);
}

static bool take_options(lumat_check_options *chosen, const lumat_check_options *options)
{
    *chosen = (lumat_check_options){.png_level = LUMAT_DEFAULT_PNG_LEVEL};
    return (!options || lumat_copy_options(chosen, sizeof *chosen, options)) &&
           (unsigned)chosen->png_level <= LUMAT_MAX_PNG_LEVEL &&
           (unsigned)chosen->old_layout <= LUMAT_LAYOUT_GREY_SPECULAR;
}

static lumat_status guard_inputs(pack_check *check, lumat_error *error)
{
    const char *folder = lumat_folder_of_sink(check->sink);
    check->holds_input = folder && lumat_is_within(lumat_tree_root(check->tree), folder);
    if (check->options.beneath &&
        lumat_sink_guard_sources(check->sink, check->options.beneath) != LUMAT_OK)
        return OUT_OF_MEMORY(error);
    return lumat_guard_pack(check->sink, check->tree, "", error);
}

lumat_status lumat_check_tree(lumat_tree *tree, lumat_sink *repaired,
                              const lumat_check_options *options, const lumat_reporter *report,
                              lumat_check_totals *totals, lumat_error *error)
{
    pack_check check = {.tree = tree, .sink = repaired};
    lumat_check_totals unwanted;
    totals = totals ? totals : &unwanted;
    *totals = (lumat_check_totals){0};
    if (!tree || !take_options(&check.options, options))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    lumat_status status = repaired ? guard_inputs(&check, error) : LUMAT_OK;
    if (status != LUMAT_OK)
        return status;
    bool complete = lumat_check_index(&check);
    if (complete) {
        inspect_all(&check);
        complete = report_if_unchecked(&check, report);
    }
    status = finish(&check, report, totals, error);
    return complete ? status : OUT_OF_MEMORY(error);
}
