#include "gltf/model_files.h"

#include "gltf/place.h"
#include "gltf/uri.h"
#include "store/own_output.h"
#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

static bool has_path(const path_set *set, const char *path)
{
    return lumat_map_get(&set->map, path, strlen(path)) != NOT_IN_MAP;
}

/* Takes over `path`, and returns it; or NULL, having failed the batch. */
static const char *add_path(model_files *m, path_set *set, char *path)
{
    if (path && GROW(set->paths, set->count, set->capacity) &&
        lumat_map_set(&set->map, path, strlen(path), 0))
        return set->paths[set->count++] = path;
    free(path);
    lumat_batch_fail(m->batch, LUMAT_NO_MEMORY, NULL);
    return NULL;
}

static void free_paths(path_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->paths[i]);
    free(set->paths);
    lumat_map_free(&set->map);
}

void lumat_model_files_begin(model_files *m, lumat_sink *sink, const char *path)
{
    *m = (model_files){sink, path, .batch = lumat_batch_begin(sink)};
    m->folder_length = (size_t)(lumat_gltf_file_name(path, &m->stem_length) - path);
    lumat_model_files_claim(m, path);
}

bool lumat_model_files_claim(model_files *m, const char *path)
{
    return !has_path(&m->claimed, path) && add_path(m, &m->claimed, strdup(path));
}

static void note_uris(model_files *m, json_object *owners, path_set *set)
{
    for (size_t i = 0; i < length_of(owners); i++) {
        const char *uri = json_object_get_string(member_of(item_of(owners, i), "uri"));
        char *relative = NULL;
        if (uri && !lumat_uri_is_data(uri) && lumat_uri_to_path(uri, &relative, NULL) == LUMAT_OK)
            add_path(m, set, lumat_printed("%.*s%s", (int)m->folder_length, m->path, relative));
        free(relative);
    }
}

/* A model that cannot be read refers to nothing. Returns whether lumat wrote it. */
static bool note_files_of(model_files *m, const char *model, path_set *set)
{
    lumat_bytes file;
    glb_chunks chunks;
    json_object *root = NULL;
    lumat_status status = lumat_sink_read(m->sink, model, &file, NULL);
    if (file.data && lumat_gltf_split((byte_span){file.data, file.size}, &chunks, NULL) == LUMAT_OK)
        status = lumat_json_parse(chunks.json.data, chunks.json.size, DEFAULT_JSON_DEPTH, &root,
                                  NULL, NULL);
    if (status == LUMAT_NO_MEMORY)
        lumat_batch_fail(m->batch, status, NULL);
    note_uris(m, member_of(root, "buffers"), set);
    note_uris(m, member_of(root, "images"), set);
    bool is_own = lumat_is_own_file(file, m->sink->max_memory);
    json_object_put(root);
    free(file.data);
    return is_own;
}

static lumat_status note_neighbour(void *user, const char *name, const file_facts *facts)
{
    model_files *m = user;
    if (facts->kind != FILE_ORDINARY || !lumat_ends_folded(name, strlen(name), ".gltf") ||
        strcmp(name, m->path + m->folder_length) == 0)
        return LUMAT_OK;
    char *path = lumat_printed("%.*s%s", (int)m->folder_length, m->path, name);
    if (path)
        note_files_of(m, path, &m->shared);
    free(path);
    return path ? LUMAT_OK : LUMAT_NO_MEMORY;
}

static bool is_owned(model_files *m, const char *path)
{
    if (!m->surveyed) {
        m->surveyed = true;
        m->replaces_own = note_files_of(m, m->path, &m->owned);
        char *inner = lumat_printed("%.*s.", (int)m->folder_length, m->path);
        char *folder = inner ? lumat_sink_locate(m->sink, inner) : NULL;
        lumat_error error = {"out of memory"};
        if (m->owned.count)
            lumat_batch_fail(m->batch,
                             folder ? lumat_visit_folder(folder, note_neighbour, m, &error)
                                    : LUMAT_NO_MEMORY,
                             &error);
        free(folder);
        free(inner);
    }
    return has_path(&m->owned, path) && !has_path(&m->shared, path);
}

static bool holds_bytes(const model_files *m, const char *path, byte_span bytes)
{
    lumat_bytes old = {0};
    bool same = bytes.data && lumat_sink_read(m->sink, path, &old, NULL) == LUMAT_OK && old.data &&
                old.size == bytes.size && memcmp(old.data, bytes.data, old.size) == 0;
    free(old.data);
    return same;
}

/* An image can show whether it has been edited since. A buffer goes by its model. */
static batch_right right_to(const model_files *m, const char *path)
{
    return m->replaces_own && lumat_ends_with(path, ".bin") ? RIGHT_OWNED : RIGHT_NONE;
}

static bool may_take(model_files *m, const char *path, file_kind kind)
{
    return kind == FILE_ABSENT ||
           (kind == FILE_ORDINARY && is_owned(m, path) &&
            !lumat_sink_would_refuse(m->sink, path, right_to(m, path) == RIGHT_OWNED));
}

/* False if the path has other bytes, which may not be replaced. */
static bool put_at(model_files *m, const char *path, byte_span bytes)
{
    file_facts old = lumat_sink_facts(m->sink, path);
    if (old.size == bytes.size && holds_bytes(m, path, bytes))
        return true;
    if (!may_take(m, path, old.kind))
        return false;
    lumat_batch_add_with(m->batch, path, right_to(m, path), bytes.data, bytes.size);
    return true;
}

const char *lumat_model_files_add(model_files *m, const char *wanted, byte_span bytes)
{
    size_t stem = 0;
    const char *name = wanted ? lumat_gltf_file_name(wanted, &stem) : NULL;
    for (size_t number = 1; wanted && lumat_batch_check(m->batch, NULL) == LUMAT_OK; number++) {
        char *path = number == 1 ? strdup(wanted)
                                 : lumat_printed("%.*s_%zu%s", (int)(name + stem - wanted), wanted,
                                                 number, name + stem);
        if (!path)
            break;
        if (!has_path(&m->claimed, path) && put_at(m, path, bytes))
            return add_path(m, &m->claimed, path);
        free(path);
    }
    lumat_batch_fail(m->batch, LUMAT_NO_MEMORY, NULL);
    return NULL;
}

lumat_status lumat_model_files_end(model_files *m, lumat_status status, lumat_error *error)
{
    if (status == LUMAT_OK)
        status = lumat_batch_commit(m->batch, error);
    else
        lumat_batch_discard(m->batch);
    free_paths(&m->claimed);
    free_paths(&m->owned);
    free_paths(&m->shared);
    *m = (model_files){0};
    return status;
}
