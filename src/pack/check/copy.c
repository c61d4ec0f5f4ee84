/* The repaired copy. Of what its folder holds already, only images are replaced. */
#include "pack/check/check.h"

#include "pack/findings.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

/* A folder above the tree's may have a path that leads into it. */
static lumat_status require_outside_input(const pack_check *check, const char *path,
                                          lumat_error *error)
{
    if (!check->holds_input)
        return LUMAT_OK;
    char *whole = lumat_printed("%s/%s", lumat_folder_of_sink(check->sink), path);
    lumat_status status =
        whole ? lumat_require_outside(check->tree, whole, error) : OUT_OF_MEMORY(error);
    free(whole);
    return status;
}

static lumat_status put(const pack_check *check, checked_file *file, lumat_bytes bytes,
                        lumat_error *error)
{
    const lumat_tree_entry *entry = file->entry;
    bool is_conf = lumat_ends_with(entry->name, ".conf");
    bool merges = is_conf || strcmp(entry->name, "override.txt") == 0;
    bool may_replace =
        lumat_image_extension(entry->name) || (!merges && !lumat_folder_of_sink(check->sink));
    file->written = true;
    if (may_replace || !lumat_sink_differs(check->sink, entry->path, bytes, &file->notes))
        return lumat_sink_write(check->sink, entry->path, bytes.data, bytes.size, error);
    if (!merges) {
        file->written = false;
        NOTE(&file->notes, LUMAT_WARNING, "not-copied", entry->path, "the one in %s differs",
             lumat_folder_of_sink(check->sink));
        return LUMAT_OK;
    }
    const lumat_reporter kept_lines = {lumat_notes_keep, &file->notes};
    lumat_batch *batch = lumat_batch_begin(check->sink);
    lumat_batch_report_to(batch, &kept_lines);
    lumat_batch_merge(batch, entry->path, is_conf ? LUMAT_MERGE_SETTINGS : LUMAT_MERGE_LINES,
                      (const char *)bytes.data, bytes.size);
    return lumat_batch_commit(batch, error);
}

/* An earlier copy may have a companion that the pack has since lost. */
static void report_stale(const pack_check *check, checked_file *file)
{
    const lumat_tree_entry *entry = file->entry;
    int stem_end = (int)((size_t)(entry->name - entry->path) + file->stem_length);
    for (lumat_plane i = LUMAT_NORMAL; (int)i < LUMAT_PLANE_COUNT; i++) {
        char *path = lumat_printed("%.*s%s.png", stem_end, entry->path, lumat_plane_suffix(i));
        file->notes.failed |= !path;
        if (path && !lumat_tree_find(check->tree, path) && lumat_sink_has(check->sink, path))
            NOTE(&file->notes, LUMAT_WARNING, "stale-companion", entry->path,
                 "%s is in the output, but not in the pack", path);
        free(path);
    }
}

void lumat_write_copy(const pack_check *check, checked_file *file, lumat_bytes bytes)
{
    lumat_error error;
    lumat_status status = require_outside_input(check, file->entry->path, &error);
    if (status == LUMAT_OK)
        status = put(check, file, bytes, &error);
    file->written &= status == LUMAT_OK;
    file->write_status = status;
    for (size_t i = 0; i < file->notes.count; i++)
        file->notes.items[i].repaired &= file->written;
    file->repaired &= file->written;
    if (file->written && file->is_texture && file->plane == LUMAT_ALBEDO)
        report_stale(check, file);
    lumat_note_failure(&file->notes, status, "write-failed", file->entry->path, &error);
}
