#include "relight/folder.h"

#include "base/settings.h"
#include "os/files.h"
#include "store/names.h"
#include "store/sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LIST "files.txt"
#define LIST_HEADING "# The images that lumat relight wrote, and may remove."

enum { HASH_DIGITS = 16, PATH_COLUMN = HASH_DIGITS + 1 };

static text_part old_list(const relit_folder *folder)
{
    const char *text = folder->old_list.data ? (const char *)folder->old_list.data : "";
    return lumat_after_bom((text_part){text, folder->old_list.size});
}

static text_part path_in_line(text_part line)
{
    size_t skipped = MIN(line.length, PATH_COLUMN);
    return (text_part){line.start + skipped, line.length - skipped};
}

static lumat_status refuse_foreign_files(const lumat_sink *sink, lumat_error *error)
{
    static const char *const names[] = {LIST, RELIT_SETTINGS, RELIT_SHADER};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (lumat_sink_has(sink, names[i]))
            return FAIL(error, LUMAT_BAD_ARGUMENT,
                        "%s is not a relit folder, and has a %s that would be lost; write "
                        "somewhere else",
                        lumat_sink_path(sink), names[i]);
    return LUMAT_OK;
}

/* The result would be read as part of that pack, by the next run and by the client. */
static lumat_status refuse_own_input(const lumat_sink *sink, lumat_sources *sources,
                                     lumat_error *error)
{
    if (!sources || sink->kind != SINK_FOLDER)
        return LUMAT_OK;
    char *pack = lumat_sink_locate(sink, RELIT_PACK);
    lumat_status status = pack ? LUMAT_OK : OUT_OF_MEMORY(error);
    lumat_source_kind kind;
    const lumat_tree *tree;
    for (size_t i = 0; status == LUMAT_OK && (tree = lumat_sources_tree(sources, i, &kind)); i++)
        if (kind == LUMAT_PACK && lumat_is_within(pack, lumat_tree_root(tree)))
            status = FAIL(error, LUMAT_BAD_ARGUMENT,
                          "the pack %s is an input, and the result would be inside it; write "
                          "somewhere else",
                          lumat_tree_root(tree));
    free(pack);
    return status;
}

lumat_status lumat_relit_folder_open(relit_folder *folder, lumat_sink *sink,
                                     const lumat_relight_job *job, lumat_error *error)
{
    *folder = (relit_folder){.sink = sink, .batch = lumat_batch_begin(sink)};
    if (!folder->batch)
        return OUT_OF_MEMORY(error);
    lumat_batch_report_to(folder->batch, job->report);
    lumat_buffer_print(&folder->list, LIST_HEADING "\n");
    lumat_status status = refuse_own_input(sink, job->sources, error);
    if (status == LUMAT_OK)
        status = lumat_sink_read(sink, LIST, &folder->old_list, error);
    const text_part list = old_list(folder);
    if (status != LUMAT_OK)
        return status;
    if (strncmp(list.start, LIST_HEADING, strlen(LIST_HEADING)) != 0 && !sink->force)
        return refuse_foreign_files(sink, error);
    for (text_part line, rest = list; lumat_take_line(&rest, &line);) {
        text_part path = path_in_line(line);
        if (!lumat_map_set(&folder->old_lines, path.start, path.length,
                           (size_t)(line.start - list.start)))
            return OUT_OF_MEMORY(error);
    }
    return LUMAT_OK;
}

static uint64_t hash_of(lumat_bytes bytes)
{
    return lumat_hash(bytes.data, bytes.size, 0);
}

/* Whether the path holds neither what lumat wrote there before nor `wanted`, which may be NULL. */
static bool is_users(relit_folder *folder, const char *path, const lumat_bytes *wanted)
{
    lumat_bytes found = {0};
    lumat_error error;
    lumat_batch_fail(folder->batch, lumat_sink_read(folder->sink, path, &found, &error), &error);
    if (!found.data)
        return false;
    uint64_t hash = hash_of(found);
    free(found.data);
    size_t line = lumat_map_get(&folder->old_lines, path, strlen(path));
    bool is_ours = line != NOT_IN_MAP && strtoull(old_list(folder).start + line, NULL, 16) == hash;
    return !is_ours && !(wanted && hash_of(*wanted) == hash);
}

bool lumat_relit_folder_add(relit_folder *folder, const char *parent, const char *name,
                            lumat_bytes image)
{
    char *path = lumat_printed("%s/%s", parent, name);
    if (path && lumat_map_get(&folder->added, path, strlen(path)) != NOT_IN_MAP) {
        free(path);
        return false;
    }
    if (!path || !GROW(folder->paths, folder->count, folder->capacity) ||
        !lumat_map_set(&folder->added, path, strlen(path), 0)) {
        free(path);
        lumat_batch_fail(folder->batch, LUMAT_NO_MEMORY, NULL);
        return false;
    }
    folder->paths[folder->count++] = path;
    lumat_buffer_print(&folder->list, "%0*" PRIx64 " %s\n", HASH_DIGITS, hash_of(image), path);
    if (is_users(folder, path, &image))
        lumat_batch_note(folder->batch, "kept-file", path,
                         "has been edited, so it stays; remove it to get a new one");
    else
        lumat_batch_add(folder->batch, path, image.data, image.size);
    return true;
}

/* The list is only text, so it is not trusted to name anything but an image in the pack. */
static bool is_image_path(const char *path)
{
    static const char *const starts[] = {RELIT_PACK "/lumat_", RELIT_ART "/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(path, starts[i], strlen(starts[i])) == 0)
            return !strchr(path + strlen(starts[i]), '/') && path[lumat_stem_length(path)];
    return false;
}

static void remove_if_stale(relit_folder *folder, text_part listed)
{
    if (lumat_map_get(&folder->added, listed.start, listed.length) != NOT_IN_MAP)
        return;
    char *path = lumat_printed("%.*s", (int)listed.length, listed.start);
    if (!path)
        lumat_batch_fail(folder->batch, LUMAT_NO_MEMORY, NULL);
    else if (is_image_path(path) && is_users(folder, path, NULL))
        lumat_batch_note(folder->batch, "kept-file", path,
                         "is no longer needed, but has been edited, so it stays");
    else if (is_image_path(path))
        lumat_batch_remove(folder->batch, path);
    free(path);
}

lumat_status lumat_relit_folder_commit(relit_folder *folder, lumat_error *error)
{
    for (text_part line, rest = old_list(folder); lumat_take_line(&rest, &line);)
        remove_if_stale(folder, path_in_line(line));
    if (folder->list.failed)
        return OUT_OF_MEMORY(error);
    lumat_batch_add(folder->batch, LIST, folder->list.data, folder->list.size);
    lumat_status status = lumat_batch_commit(folder->batch, error);
    folder->batch = NULL;
    return status;
}

void lumat_relit_folder_close(relit_folder *folder)
{
    lumat_batch_discard(folder->batch);
    for (size_t i = 0; i < folder->count; i++)
        free(folder->paths[i]);
    free(folder->paths);
    free(folder->old_list.data);
    free(folder->list.data);
    lumat_map_free(&folder->old_lines);
    lumat_map_free(&folder->added);
}
