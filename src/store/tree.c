/* Lists a folder or a zip once, so that a name is looked up and never opened as a path. */
#include "store/tree.h"

#include "core/context.h"
#include "os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

tree_file *lumat_tree_add(lumat_tree *tree, char *path, uint64_t size)
{
    if (!path || !GROW(tree->files, tree->count, tree->capacity)) {
        free(path);
        return NULL;
    }
    const char *slash = strrchr(path, '/');
    tree_file *file = &tree->files[tree->count++];
    *file = (tree_file){.entry = {path, slash ? slash + 1 : path, size, false}, .storage = path};
    return file;
}

static file_identity identity_of(const struct stat *facts)
{
    return (file_identity){(uint64_t)facts->st_dev, (uint64_t)facts->st_ino};
}

typedef struct folder {
    const char *prefix; /* Its path from the root, empty or ending in a slash. */
    file_identity identity;
    const struct folder *parent;
} folder;

/* A link may lead back to a folder that holds it. */
static bool is_inside(const folder *at, file_identity identity)
{
    while (at && memcmp(&at->identity, &identity, sizeof identity) != 0)
        at = at->parent;
    return at != NULL;
}

static lumat_status list_folder(lumat_tree *tree, const folder *at, lumat_error *error);

static lumat_status list_item(lumat_tree *tree, const folder *at, const char *name,
                              const struct stat *facts, lumat_error *error)
{
    if (S_ISREG(facts->st_mode)) {
        tree_file *file =
            lumat_tree_add(tree, lumat_printed("%s%s", at->prefix, name), (uint64_t)facts->st_size);
        if (file)
            file->identity = identity_of(facts);
        return file ? LUMAT_OK : OUT_OF_MEMORY(error);
    }
    if (!S_ISDIR(facts->st_mode) || (tree->options.skip_hidden && is_hidden_folder(name)) ||
        is_inside(&(folder){"", tree->skipped, at}, identity_of(facts)))
        return LUMAT_OK;
    char *prefix = lumat_printed("%s%s/", at->prefix, name);
    lumat_status status = prefix
                              ? list_folder(tree, &(folder){prefix, identity_of(facts), at}, error)
                              : OUT_OF_MEMORY(error);
    free(prefix);
    return status;
}

static lumat_status list_folder(lumat_tree *tree, const folder *at, lumat_error *error)
{
    char *path = lumat_printed("%s/%s", tree->root, at->prefix);
    if (!path)
        return OUT_OF_MEMORY(error);
    DIR *listing = opendir(path);
    lumat_status status = LUMAT_OK;
    /* Like Luanti, pass over a subfolder that is not ours to read. */
    if (!listing && (!at->parent || errno != EACCES))
        status = FAIL(error, LUMAT_IO_FAILED, "cannot read %s: %s", path, strerror(errno));
    free(path);
    if (!listing)
        return status;
    for (const struct dirent *item; status == LUMAT_OK && (item = readdir(listing));) {
        struct stat facts;
        if (strcmp(item->d_name, "..") != 0 &&
            fstatat(dirfd(listing), item->d_name, &facts, 0) == 0)
            status = list_item(tree, at, item->d_name, &facts, error);
    }
    closedir(listing);
    return status;
}

/* Depth first, with a folder's own files before its folders. */
static int compare_files(const void *first, const void *second)
{
    const tree_file *a = first;
    const tree_file *b = second;
    const uint8_t *x = (const uint8_t *)a->entry.path;
    const uint8_t *y = (const uint8_t *)b->entry.path;
    for (; *x && *x == *y; x++)
        y++;
    bool a_is_here = (const char *)x >= a->entry.name;
    bool b_is_here = (const char *)y >= b->entry.name;
    if (a_is_here != b_is_here)
        return a_is_here ? -1 : 1;
    if (*x == *y)
        return a->zip_index < b->zip_index ? -1 : 1;
    return (*x == '/' ? 0 : *x) - (*y == '/' ? 0 : *y);
}

static lumat_status index_files(lumat_tree *tree, lumat_error *error)
{
    if (tree->count)
        qsort(tree->files, tree->count, sizeof *tree->files, compare_files);
    for (size_t i = tree->count; i-- > 0;) {
        tree_file *file = &tree->files[i];
        if (!file->entry.escapes &&
            !lumat_map_set(&tree->by_path, file->entry.path, strlen(file->entry.path), i))
            return OUT_OF_MEMORY(error);
        if (tree->zip)
            continue;
        file->next_alias =
            lumat_map_get(&tree->by_identity, &file->identity, sizeof file->identity);
        if (!lumat_map_set(&tree->by_identity, &file->identity, sizeof file->identity, i))
            return OUT_OF_MEMORY(error);
    }
    return LUMAT_OK;
}

static lumat_status list_root(lumat_tree *tree, const char *path, lumat_error *error)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    tree->root = strndup(path, length);
    if (!tree->root)
        return OUT_OF_MEMORY(error);
    struct stat facts;
    if (stat(path, &facts) != 0)
        return FAIL(error, LUMAT_IO_FAILED, "cannot read %s: %s", path, strerror(errno));
    tree->identity = identity_of(&facts);
    if (tree->options.skip_folder)
        lumat_file_identity(tree->options.skip_folder, &tree->skipped);
    lumat_status status = S_ISDIR(facts.st_mode)
                              ? list_folder(tree, &(folder){"", tree->identity, NULL}, error)
                              : lumat_zip_list(tree, error);
    return status == LUMAT_OK ? index_files(tree, error) : status;
}

lumat_status lumat_tree_open(const char *path, const lumat_tree_options *options, lumat_tree **out,
                             lumat_error *error)
{
    lumat_tree_options chosen = {0};
    if (out)
        *out = NULL;
    if (!path || !out || (options && !lumat_copy_options(&chosen, sizeof chosen, options)))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    if (!chosen.max_zip_entries)
        chosen.max_zip_entries = LUMAT_DEFAULT_MAX_ZIP_ENTRIES;
    if (!chosen.max_file_bytes)
        chosen.max_file_bytes = LUMAT_DEFAULT_MAX_FILE_BYTES;
    lumat_tree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return OUT_OF_MEMORY(error);
    tree->options = chosen;
    mutex_init(&tree->zip_lock);
    lumat_status status = list_root(tree, path, error);
    if (status == LUMAT_OK)
        *out = tree;
    else
        lumat_tree_close(tree);
    return status;
}

void lumat_tree_close(lumat_tree *tree)
{
    if (!tree)
        return;
    lumat_zip_close(tree);
    mutex_destroy(&tree->zip_lock);
    for (size_t i = 0; i < tree->count; i++)
        free(tree->files[i].storage);
    lumat_map_free(&tree->by_path);
    lumat_map_free(&tree->by_identity);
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
    return tree->count;
}

const lumat_tree_entry *lumat_tree_at(const lumat_tree *tree, size_t index)
{
    return index < tree->count ? &tree->files[index].entry : NULL;
}

const lumat_tree_entry *lumat_tree_find(const lumat_tree *tree, const char *path)
{
    return lumat_tree_at(tree, lumat_map_get(&tree->by_path, path, strlen(path)));
}

lumat_status lumat_tree_read(lumat_tree *tree, const lumat_tree_entry *entry, lumat_bytes *out,
                             lumat_error *error)
{
    tree_file *file = (tree_file *)entry;
    *out = (lumat_bytes){0};
    atomic_store(&file->was_read, true);
    if (tree->zip)
        return lumat_zip_read(tree, file, out, error);
    char *path = lumat_printed("%s/%s", tree->root, entry->path);
    lumat_status status = path ? lumat_read_file(path, tree->options.max_file_bytes, out, error)
                               : OUT_OF_MEMORY(error);
    free(path);
    return status;
}

bool lumat_file_identity(const char *path, file_identity *out)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *out = identity_of(&facts);
    return true;
}

bool lumat_tree_holds(const lumat_tree *tree, file_identity file, bool read_only)
{
    if (tree->zip)
        return memcmp(&tree->identity, &file, sizeof file) == 0;
    size_t i = lumat_map_get(&tree->by_identity, &file, sizeof file);
    while (i != NOT_IN_MAP && read_only && !atomic_load(&tree->files[i].was_read))
        i = tree->files[i].next_alias;
    return i != NOT_IN_MAP;
}

bool lumat_tree_holds_file(const lumat_tree *tree, const char *path)
{
    file_identity file;
    return lumat_file_identity(path, &file) && lumat_tree_holds(tree, file, false);
}
