/* The files of a folder, a zip or memory, listed once and then looked up by path. */
#include "store/tree.h"

#include "core/context.h"
#include "store/own_output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void start_file(tree_file *file, char *path, uint64_t size)
{
    const char *slash = strrchr(path, '/');
    *file = (tree_file){.entry = {path, slash ? slash + 1 : path, size, false}};
    file->storage = path;
}

tree_file *lumat_tree_add(lumat_tree *tree, char *path, uint64_t size)
{
    if (!path || !GROW(tree->files, tree->count, tree->capacity)) {
        free(path);
        return NULL;
    }
    start_file(&tree->files[tree->count], path, size);
    return &tree->files[tree->count++];
}

/* Depth first, with a folder's own files before its folders. */
static int compare_files(const void *first, const void *second)
{
    const tree_file *a = first;
    const tree_file *b = second;
    if (a->is_hidden != b->is_hidden)
        return a->is_hidden ? 1 : -1;
    const uint8_t *x = (const uint8_t *)a->entry.path;
    const uint8_t *y = (const uint8_t *)b->entry.path;
    for (; *x && *x == *y; x++)
        y++;
    bool a_is_here = (const char *)x >= a->entry.name;
    bool b_is_here = (const char *)y >= b->entry.name;
    if (a_is_here != b_is_here)
        return a_is_here ? -1 : 1;
    if (*x == *y)
        return a->index < b->index ? -1 : 1;
    return (*x == '/' ? 0 : *x) - (*y == '/' ? 0 : *y);
}

static bool in_hidden_folder(const char *path)
{
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        if (is_hidden_folder(path))
            return true;
    return false;
}

static lumat_status index_files(lumat_tree *tree, lumat_error *error)
{
    for (tree_file *file = tree->files; tree->count && file < tree->files + tree->count; file++) {
        file->is_hidden = tree->options.skip_hidden && in_hidden_folder(file->entry.path);
        tree->listed += !file->is_hidden;
    }
    if (tree->count)
        qsort(tree->files, tree->count, sizeof *tree->files, compare_files);
    for (size_t i = tree->count; i-- > 0;) {
        tree_file *file = &tree->files[i];
        if (!file->entry.escapes &&
            !lumat_map_set(&tree->by_path, file->entry.path, strlen(file->entry.path), i))
            return OUT_OF_MEMORY(error);
        if (tree->kind != TREE_FOLDER)
            continue;
        file->next_alias =
            lumat_map_get(&tree->by_identity, &file->identity, sizeof file->identity);
        if (!lumat_map_set(&tree->by_identity, &file->identity, sizeof file->identity, i))
            return OUT_OF_MEMORY(error);
    }
    return LUMAT_OK;
}

static lumat_status create(const char *root, const lumat_tree_options *options, lumat_tree **out,
                           lumat_error *error)
{
    lumat_tree_options chosen = {0};
    if (out)
        *out = NULL;
    if (!root || !out || (options && !lumat_copy_options(&chosen, sizeof chosen, options)))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    if (!chosen.max_zip_entries)
        chosen.max_zip_entries = LUMAT_DEFAULT_MAX_ZIP_ENTRIES;
    if (!chosen.max_file_bytes)
        chosen.max_file_bytes = LUMAT_DEFAULT_MAX_FILE_BYTES;
    size_t length = strlen(root);
    while (length > 1 && root[length - 1] == '/')
        length--;
    char *name = strndup(root, length);
    *out = name ? calloc(1, sizeof **out) : NULL;
    if (!*out) {
        free(name);
        return OUT_OF_MEMORY(error);
    }
    (*out)->root = name;
    (*out)->options = chosen;
    mutex_init(&(*out)->lock);
    return LUMAT_OK;
}

static lumat_status finish(lumat_status listed, lumat_tree **tree, lumat_error *error)
{
    lumat_status status = listed == LUMAT_OK ? index_files(*tree, error) : listed;
    if (status != LUMAT_OK) {
        lumat_tree_close(*tree);
        *tree = NULL;
    }
    return status;
}

lumat_status lumat_tree_open(const char *path, const lumat_tree_options *options, lumat_tree **out,
                             lumat_error *error)
{
    lumat_status status = create(path, options, out, error);
    if (status != LUMAT_OK)
        return status;
    file_facts facts = lumat_file_facts(path);
    (*out)->identity = facts.identity;
    if (facts.kind == FILE_ABSENT)
        status = lumat_io_failed(error, "read", path);
    else if (facts.kind == FILE_FOLDER)
        status = lumat_folder_list(*out, error);
    else
        status = lumat_zip_list(*out, NULL, 0, error);
    return finish(status, out, error);
}

lumat_status lumat_tree_from_zip(const char *name, const uint8_t *data, size_t size,
                                 const lumat_tree_options *options, lumat_tree **out,
                                 lumat_error *error)
{
    lumat_status status = create(data ? name : NULL, options, out, error);
    return status == LUMAT_OK ? finish(lumat_zip_list(*out, data, size, error), out, error)
                              : status;
}

static lumat_status list_files(lumat_tree *tree, const lumat_file *files, size_t count,
                               lumat_error *error)
{
    tree->kind = TREE_FILES;
    for (size_t i = 0; i < count; i++) {
        if (!files[i].path || (!files[i].data && files[i].size))
            return FAIL(error, LUMAT_BAD_ARGUMENT, "file %zu has no path or no bytes", i);
        tree_file *file = lumat_tree_add(tree, strdup(files[i].path), files[i].size);
        if (!file)
            return OUT_OF_MEMORY(error);
        file->index = i;
        file->data = files[i].data;
        file->entry.escapes = !lumat_stays_inside(files[i].path);
    }
    return LUMAT_OK;
}

lumat_status lumat_tree_from_files(const char *name, const lumat_file *files, size_t count,
                                   const lumat_tree_options *options, lumat_tree **out,
                                   lumat_error *error)
{
    lumat_status status = create(files || !count ? name : NULL, options, out, error);
    return status == LUMAT_OK ? finish(list_files(*out, files, count, error), out, error) : status;
}

lumat_tree *lumat_tree_retain(const lumat_tree *tree)
{
    lumat_tree *kept = (lumat_tree *)tree;
    atomic_fetch_add(&kept->keepers, 1);
    return kept;
}

void lumat_tree_close(lumat_tree *tree)
{
    if (!tree || atomic_fetch_sub(&tree->keepers, 1) > 0)
        return;
    lumat_zip_close(tree);
    mutex_destroy(&tree->lock);
    while (tree->reached) {
        tree_file *file = tree->reached;
        tree->reached = file->next_reached;
        free(file->storage);
        free(file);
    }
    for (size_t i = 0; i < tree->count; i++)
        free(tree->files[i].storage);
    lumat_map_free(&tree->by_path);
    lumat_map_free(&tree->by_identity);
    free(tree->repeated_links.data);
    free(tree->files);
    free(tree->root);
    free(tree);
}

const char *lumat_tree_root(const lumat_tree *tree)
{
    return tree->root;
}

size_t lumat_tree_count(const lumat_tree *tree)
{
    return tree->listed;
}

const lumat_tree_entry *lumat_tree_at(const lumat_tree *tree, size_t index)
{
    return index < tree->listed ? &tree->files[index].entry : NULL;
}

const lumat_tree_entry *lumat_tree_find(const lumat_tree *tree, const char *path)
{
    return lumat_tree_at(tree, lumat_map_get(&tree->by_path, path, strlen(path)));
}

static tree_file *reach_in_folder(lumat_tree *tree, const char *path)
{
    for (tree_file *file = tree->reached; file; file = file->next_reached)
        if (strcmp(file->entry.path, path) == 0)
            return file;
    char *whole = lumat_printed("%s/%s", tree->root, path);
    file_facts facts = lumat_file_facts(whole);
    free(whole);
    char *copy = facts.kind == FILE_ORDINARY ? strdup(path) : NULL;
    tree_file *file = copy ? malloc(sizeof *file) : NULL;
    if (!file) {
        free(copy);
        return NULL;
    }
    start_file(file, copy, facts.size);
    file->identity = facts.identity;
    file->next_reached = tree->reached;
    tree->reached = file;
    return file;
}

const lumat_tree_entry *lumat_tree_reach(lumat_tree *tree, const char *path)
{
    size_t index = lumat_map_get(&tree->by_path, path, strlen(path));
    if (index != NOT_IN_MAP)
        return &tree->files[index].entry;
    if (tree->kind != TREE_FOLDER || !lumat_stays_inside(path))
        return NULL;
    mutex_lock(&tree->lock);
    tree_file *file = reach_in_folder(tree, path);
    mutex_unlock(&tree->lock);
    return file ? &file->entry : NULL;
}

lumat_status lumat_tree_peek(lumat_tree *tree, const lumat_tree_entry *entry, lumat_bytes *out,
                             lumat_error *error)
{
    const tree_file *file = (const tree_file *)entry;
    *out = (lumat_bytes){0};
    if (tree->kind == TREE_FOLDER) {
        char *path = lumat_printed("%s/%s", tree->root, entry->path);
        lumat_status status = path ? lumat_read_file(path, tree->options.max_file_bytes, out, error)
                                   : OUT_OF_MEMORY(error);
        free(path);
        return status;
    }
    if (entry->escapes)
        return FAIL(error, LUMAT_BAD_INPUT, "%s in %s has a path that leaves the %s", entry->path,
                    tree->root, tree->kind == TREE_ZIP ? "zip" : "root");
    if (entry->size > tree->options.max_file_bytes || entry->size >= SIZE_MAX / 2)
        return FAIL(error, LUMAT_OVER_LIMIT,
                    "%s in %s is over the file size limit of %" PRIu64 " bytes", entry->path,
                    tree->root, tree->options.max_file_bytes);
    uint8_t *data = malloc((size_t)entry->size + 1);
    if (!data)
        return OUT_OF_MEMORY(error);
    lumat_status status =
        tree->kind == TREE_ZIP ? lumat_zip_read(tree, file, data, error) : LUMAT_OK;
    if (status != LUMAT_OK) {
        free(data);
        return status;
    }
    if (file->data)
        memcpy(data, file->data, (size_t)entry->size);
    data[entry->size] = 0;
    *out = (lumat_bytes){data, (size_t)entry->size};
    return LUMAT_OK;
}

lumat_status lumat_tree_read(lumat_tree *tree, const lumat_tree_entry *entry, lumat_bytes *out,
                             lumat_error *error)
{
    atomic_store(&((tree_file *)entry)->was_read, true);
    return lumat_tree_peek(tree, entry, out, error);
}

bool lumat_tree_is_own(lumat_tree *tree, const lumat_tree_entry *entry, uint64_t max_memory)
{
    tree_file *file = (tree_file *)entry;
    if (!atomic_load(&file->is_own)) {
        lumat_bytes bytes;
        lumat_tree_peek(tree, entry, &bytes, NULL);
        signed char unknown = 0;
        atomic_compare_exchange_strong(&file->is_own, &unknown,
                                       lumat_is_own_file(bytes, max_memory) ? 1 : -1);
        free(bytes.data);
    }
    return atomic_load(&file->is_own) > 0;
}

holding lumat_tree_holds(const lumat_tree *tree, file_identity file, const lumat_tree_entry **entry)
{
    if (tree->kind != TREE_FOLDER)
        return same_identity(tree->identity, file) ? HELD_READ : NOT_HELD;
    bool was_read = false;
    mutex_lock((mutex *)&tree->lock);
    for (const tree_file *other = tree->reached; other; other = other->next_reached)
        was_read |= same_identity(other->identity, file) && atomic_load(&other->was_read);
    mutex_unlock((mutex *)&tree->lock);
    size_t first = lumat_map_get(&tree->by_identity, &file, sizeof file);
    for (size_t i = first; i != NOT_IN_MAP; i = tree->files[i].next_alias)
        was_read |= atomic_load(&tree->files[i].was_read);
    if (was_read || first == NOT_IN_MAP)
        return was_read ? HELD_READ : NOT_HELD;
    if (entry)
        *entry = &tree->files[first].entry;
    return HELD_UNREAD;
}

bool lumat_tree_holds_file(const lumat_tree *tree, const char *path)
{
    file_facts facts = lumat_file_facts(path);
    return facts.kind != FILE_ABSENT && lumat_tree_holds(tree, facts.identity, NULL) != NOT_HELD;
}
