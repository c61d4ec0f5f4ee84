/* Opening sinks, and what they know of the run's inputs. */
#include "store/sink.h"

#include "core/context.h"
#include "os/paths.h"
#include "store/own_output.h"
#include "store/tree.h"

#include <stdlib.h>
#include <string.h>

/* "new/../pack" leads nowhere until new/ is made, and would hide what is in pack/ until then. */
static char *settled(char *path)
{
    bool goes_astray = false;
    for (char *up = path; up && !goes_astray && (up = strstr(up, "/..")); up++) {
        *up = '\0';
        goes_astray = path[0] && (up[3] == '/' || !up[3]) && !lumat_is_folder(path);
        *up = '/';
    }
    if (!goes_astray)
        return path;
    char *future = lumat_future_path(path);
    free(path);
    return future;
}

static lumat_status create(sink_kind kind, const char *path, size_t length,
                           const lumat_sink_options *options, lumat_sink **out, lumat_error *error)
{
    lumat_sink_options chosen = {0};
    if (out)
        *out = NULL;
    if (!out || (!path && kind != SINK_CALLBACK) ||
        (options && !lumat_copy_options(&chosen, sizeof chosen, options)))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    char *copy = path ? settled(strndup(path, length)) : NULL;
    *out = copy || !path ? calloc(1, sizeof **out) : NULL;
    if (!*out) {
        free(copy);
        return OUT_OF_MEMORY(error);
    }
    **out = (lumat_sink){kind, copy, .force = chosen.force, .max_memory = chosen.max_memory};
    mutex_init(&(*out)->lock);
    return LUMAT_OK;
}

lumat_status lumat_sink_folder(const char *path, const lumat_sink_options *options,
                               lumat_sink **out, lumat_error *error)
{
    return create(SINK_FOLDER, path, path ? strlen(path) : 0, options, out, error);
}

lumat_status lumat_sink_open(const char *path, const lumat_sink_options *options, lumat_sink **out,
                             lumat_error *error)
{
    /* The first release made folders of such names, and a rerun over one must work. */
    if (!path || !lumat_ends_folded(path, strlen(path), ".zip") || lumat_is_folder(path))
        return lumat_sink_folder(path, options, out, error);
    return create(SINK_ZIP, path, strlen(path), options, out, error);
}

lumat_status lumat_sink_beside(const char *path, const lumat_sink_options *options,
                               lumat_sink **out, const char **name, lumat_error *error)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    *name = slash ? slash + 1 : path;
    return create(SINK_FOLDER, path, slash ? (size_t)(*name - path) : 0, options, out, error);
}

lumat_status lumat_sink_callback(lumat_status (*take)(void *user, const lumat_file *file),
                                 void *user, lumat_sink **out)
{
    lumat_status status = create(take ? SINK_CALLBACK : SINK_FOLDER, NULL, 0, NULL, out, NULL);
    if (status == LUMAT_OK) {
        (*out)->take = take;
        (*out)->user = user;
    }
    return status;
}

void lumat_sink_close(lumat_sink *sink)
{
    if (!sink)
        return;
    lumat_output_discard(sink->spool);
    for (size_t i = 0; i < sink->entry_count; i++)
        free(sink->entries[i].path);
    free(sink->entries);
    lumat_map_free(&sink->by_path);
    mutex_destroy(&sink->lock);
    for (size_t i = 0; i < sink->tree_count; i++)
        lumat_tree_close(sink->trees[i]);
    free(sink->inputs);
    free(sink->trees);
    free(sink->path);
    free(sink);
}

const char *lumat_sink_path(const lumat_sink *sink)
{
    return sink->path && !sink->path[0] ? "." : sink->path;
}

char *lumat_sink_locate(const lumat_sink *sink, const char *path)
{
    const char *root = sink->path ? sink->path : "";
    return lumat_printed("%s%s%s", root, !root[0] || lumat_ends_with(root, "/") ? "" : "/", path);
}

lumat_status lumat_sink_guard(lumat_sink *sink, const lumat_tree *tree)
{
    for (size_t i = 0; i < sink->tree_count; i++)
        if (sink->trees[i] == tree)
            return LUMAT_OK;
    if (!lumat_grow(&sink->trees, sink->tree_count, &sink->tree_capacity, sizeof(lumat_tree *)))
        return LUMAT_NO_MEMORY;
    sink->trees[sink->tree_count++] = lumat_tree_retain(tree);
    return LUMAT_OK;
}

lumat_status lumat_sink_guard_sources(lumat_sink *sink, const lumat_sources *sources)
{
    lumat_status status = LUMAT_OK;
    const lumat_tree *tree;
    for (size_t i = 0; status == LUMAT_OK && (tree = lumat_sources_tree(sources, i, NULL)); i++)
        status = lumat_sink_guard(sink, tree);
    return status;
}

lumat_status lumat_sink_guard_file(lumat_sink *sink, const char *path)
{
    file_facts facts = lumat_file_facts(path);
    return facts.kind == FILE_ORDINARY ? lumat_sink_guard_identity(sink, facts.identity) : LUMAT_OK;
}

lumat_status lumat_sink_guard_identity(lumat_sink *sink, file_identity file)
{
    if (!GROW(sink->inputs, sink->input_count, sink->input_capacity))
        return LUMAT_NO_MEMORY;
    sink->inputs[sink->input_count++] = file;
    return LUMAT_OK;
}

/* A folder's tree does not list what lies under a name that starts with "_" or ".". */
static bool is_hidden_original(const lumat_sink *sink, const char *place)
{
    path_text real;
    if (!sink->tree_count || !lumat_real_path(place, &real) ||
        (!strstr(real.text, "/_") && !strstr(real.text, "/.")))
        return false;
    bool is_in_source = false;
    for (char *slash; !is_in_source && (slash = strrchr(real.text, '/'));) {
        *slash = '\0';
        file_facts folder = lumat_file_facts(real.text);
        for (size_t i = 0; i < sink->tree_count && folder.kind == FILE_FOLDER; i++)
            is_in_source |= same_identity(sink->trees[i]->identity, folder.identity);
    }
    if (!is_in_source)
        return false;
    lumat_bytes bytes;
    lumat_read_file(place, 0, &bytes, NULL);
    bool is_own = lumat_is_own_file(bytes, sink->max_memory);
    free(bytes.data);
    return !is_own;
}

bool lumat_sink_protects(const lumat_sink *sink, const char *place, file_identity file, bool is_own)
{
    if (sink->force)
        return false;
    for (size_t i = 0; i < sink->input_count; i++)
        if (same_identity(sink->inputs[i], file))
            return true;
    for (size_t i = 0; i < sink->tree_count; i++) {
        const lumat_tree_entry *entry = NULL;
        holding held = lumat_tree_holds(sink->trees[i], file, &entry);
        if (held == HELD_READ || (held == HELD_UNREAD && !is_own &&
                                  !lumat_tree_is_own(sink->trees[i], entry, sink->max_memory)))
            return true;
        is_own |= held == HELD_UNREAD;
    }
    return !is_own && is_hidden_original(sink, place);
}

lumat_status lumat_sink_refuse(lumat_sink *sink, const char *place, lumat_error *error)
{
    mutex_lock(&sink->lock);
    sink->totals.refused++;
    mutex_unlock(&sink->lock);
    return FAIL(error, LUMAT_BAD_ARGUMENT,
                "%s is an input, and is never overwritten; write somewhere else", place);
}

file_facts lumat_sink_facts(const lumat_sink *sink, const char *path)
{
    char *place = sink->kind == SINK_FOLDER ? lumat_sink_locate(sink, path) : NULL;
    file_facts facts = lumat_file_facts(place);
    /* What cannot be looked at must not pass for a free name. */
    if (!place && sink->kind == SINK_FOLDER)
        facts.kind = FILE_OTHER;
    free(place);
    return facts;
}

bool lumat_sink_has(const lumat_sink *sink, const char *path)
{
    return lumat_sink_facts(sink, path).kind != FILE_ABSENT;
}

bool lumat_sink_is_in_source(const lumat_sink *sink, const char *path)
{
    file_facts facts = lumat_sink_facts(sink, path);
    for (size_t i = 0; i < sink->tree_count && facts.kind == FILE_ORDINARY; i++)
        if (lumat_tree_holds(sink->trees[i], facts.identity, NULL) != NOT_HELD)
            return true;
    return false;
}

bool lumat_sink_would_refuse(const lumat_sink *sink, const char *path, bool is_own)
{
    char *place = sink->kind == SINK_FOLDER ? lumat_sink_locate(sink, path) : NULL;
    file_facts facts = lumat_file_facts(place);
    bool refuses =
        facts.kind == FILE_ORDINARY && lumat_sink_protects(sink, place, facts.identity, is_own);
    free(place);
    return refuses;
}

lumat_status lumat_sink_require_free(lumat_sink *sink, const char *path, bool is_own,
                                     lumat_error *error)
{
    if (!lumat_sink_would_refuse(sink, path, is_own))
        return LUMAT_OK;
    char *place = lumat_sink_locate(sink, path);
    lumat_status status = lumat_sink_refuse(sink, place ? place : path, error);
    free(place);
    return status;
}

lumat_status lumat_sink_read(const lumat_sink *sink, const char *path, lumat_bytes *out,
                             lumat_error *error)
{
    *out = (lumat_bytes){0};
    if (!lumat_sink_has(sink, path))
        return LUMAT_OK;
    char *place = lumat_sink_locate(sink, path);
    lumat_status status;
    if (!place)
        status = OUT_OF_MEMORY(error);
    else if (lumat_file_facts(place).kind == FILE_OTHER)
        status = FAIL(error, LUMAT_IO_FAILED, "cannot write %s: it is not an ordinary file", place);
    else
        status = lumat_read_file(place, 0, out, error);
    free(place);
    return status;
}

sink_entry *lumat_sink_claim(lumat_sink *sink, const char *path)
{
    size_t index = lumat_map_get(&sink->by_path, path, strlen(path));
    if (index != NOT_IN_MAP)
        return &sink->entries[index];
    char *copy = strdup(path);
    if (!copy || !GROW(sink->entries, sink->entry_count, sink->entry_capacity) ||
        !lumat_map_set(&sink->by_path, copy, strlen(copy), sink->entry_count)) {
        free(copy);
        return NULL;
    }
    sink->entries[sink->entry_count] = (sink_entry){.path = copy};
    return &sink->entries[sink->entry_count++];
}

lumat_sink_totals lumat_sink_count(lumat_sink *sink)
{
    mutex_lock(&sink->lock);
    lumat_sink_totals totals = sink->totals;
    mutex_unlock(&sink->lock);
    return totals;
}

lumat_status lumat_sink_write(lumat_sink *sink, const char *path, const void *data, size_t size,
                              lumat_error *error)
{
    lumat_batch *batch = lumat_batch_begin(sink);
    lumat_batch_add(batch, path, data, size);
    return lumat_batch_commit(batch, error);
}
