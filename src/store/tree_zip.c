#include "store/tree.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

/* Windows tools write backslashes, and some tools start every path with "./". */
static char *tidy_path(const char *name)
{
    char *path = strdup(name);
    if (!path)
        return NULL;
    size_t length = 0;
    for (size_t i = 0; name[i]; i++) {
        char c = (char)(name[i] == '\\' ? '/' : name[i]);
        bool after_dot =
            length > 0 && path[length - 1] == '.' && (length == 1 || path[length - 2] == '/');
        if (c == '/' && after_dot)
            length--;
        else if (c != '/' || length == 0 || path[length - 1] != '/')
            path[length++] = c;
    }
    path[length] = '\0';
    return path;
}

static bool has_folder(const char *path, const char *name)
{
    size_t length = strlen(name);
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        if ((size_t)(slash - path) == length && memcmp(path, name, length) == 0)
            return true;
    return false;
}

static bool escapes(const lumat_tree_entry *entry)
{
    const char *path = entry->path;
    return path[0] == '/' || (path[1] == ':' && path[2] == '/') || has_folder(path, "..") ||
           strcmp(entry->name, "..") == 0 || strcmp(entry->name, ".") == 0;
}

/* The length of the one folder that holds everything, or 0. A pack's own top folder is none. */
static size_t wrapper_length(const lumat_tree *tree)
{
    const char *first = NULL;
    size_t length = 0;
    for (size_t i = 0; i < tree->count; i++) {
        const lumat_tree_entry *entry = &tree->files[i].entry;
        if (entry->escapes || strcmp(entry->path, ".DS_Store") == 0)
            continue;
        if (!first) {
            first = entry->path;
            length = strcspn(first, "/") + 1;
        }
        if (entry->name == entry->path || strncmp(entry->path, first, length) != 0)
            return 0;
    }
    bool is_content = first && (strncmp(first, "assets/", length) == 0 ||
                                strncmp(first, "textures/", length) == 0);
    return is_content ? 0 : length;
}

static void unwrap(lumat_tree *tree)
{
    size_t wrapper = wrapper_length(tree);
    for (size_t i = 0; i < tree->count; i++) {
        lumat_tree_entry *entry = &tree->files[i].entry;
        if (!entry->escapes && entry->name != entry->path)
            entry->path += wrapper;
    }
}

static lumat_status open_zip(lumat_tree *tree, const uint8_t *data, size_t size, lumat_error *error)
{
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = data ? zip_source_buffer_create(data, size, 0, &cause)
                                : zip_source_file_create(tree->root, 0, -1, &cause);
    tree->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    lumat_status status = LUMAT_OK;
    if (!tree->zip) {
        zip_source_free(source);
        status = zip_error_code_zip(&cause) == ZIP_ER_MEMORY
                     ? OUT_OF_MEMORY(error)
                     : FAIL(error, LUMAT_BAD_INPUT, "%s is neither a folder nor a readable zip: %s",
                            tree->root, zip_error_strerror(&cause));
    }
    zip_error_fini(&cause);
    return status;
}

lumat_status lumat_zip_list(lumat_tree *tree, const uint8_t *data, size_t size, lumat_error *error)
{
    tree->kind = TREE_ZIP;
    lumat_status status = open_zip(tree, data, size, error);
    if (status != LUMAT_OK)
        return status;
    uint64_t count = (uint64_t)zip_get_num_entries(tree->zip, 0);
    if (count > tree->options.max_zip_entries)
        return FAIL(error, LUMAT_OVER_LIMIT,
                    "%s is over the zip entry limit: it has %" PRIu64 ", and %" PRIu64
                    " are allowed",
                    tree->root, count, tree->options.max_zip_entries);
    for (uint64_t i = 0; i < count; i++) {
        zip_stat_t facts;
        if (zip_stat_index(tree->zip, i, 0, &facts) != 0)
            return FAIL(error, LUMAT_BAD_INPUT, "%s: %s", tree->root, zip_strerror(tree->zip));
        char *path = tidy_path(facts.name);
        if (path && (!path[0] || lumat_ends_with(path, "/") || has_folder(path, "__MACOSX"))) {
            free(path);
            continue;
        }
        tree_file *file = lumat_tree_add(tree, path, facts.size);
        if (!file)
            return OUT_OF_MEMORY(error);
        file->index = i;
        file->entry.escapes = escapes(&file->entry);
    }
    unwrap(tree);
    return LUMAT_OK;
}

/* Asking for one byte more than is declared reaches the end, where libzip checks the CRC. */
static lumat_status read_locked(lumat_tree *tree, const tree_file *file, uint8_t *data,
                                lumat_error *error)
{
    const char *cause = NULL;
    zip_file_t *stream = zip_fopen_index(tree->zip, file->index, 0);
    if (!stream)
        cause = zip_strerror(tree->zip);
    else if (zip_fread(stream, data, file->entry.size + 1) != (zip_int64_t)file->entry.size ||
             zip_fread(stream, data + file->entry.size, 1) != 0)
        cause = zip_error_code_zip(zip_file_get_error(stream)) ? zip_file_strerror(stream)
                                                               : "its size is not the one declared";
    lumat_status status = LUMAT_OK;
    if (cause && zip_error_code_zip(stream ? zip_file_get_error(stream)
                                           : zip_get_error(tree->zip)) == ZIP_ER_MEMORY)
        status = OUT_OF_MEMORY(error);
    else if (cause)
        status = FAIL(error, LUMAT_BAD_INPUT, "cannot read %s in %s: %s", file->entry.path,
                      tree->root, cause);
    if (stream)
        zip_fclose(stream);
    return status;
}

lumat_status lumat_zip_read(lumat_tree *tree, const tree_file *file, uint8_t *out,
                            lumat_error *error)
{
    mutex_lock(&tree->lock);
    lumat_status status = read_locked(tree, file, out, error);
    mutex_unlock(&tree->lock);
    return status;
}

void lumat_zip_close(lumat_tree *tree)
{
    if (tree->zip)
        zip_discard(tree->zip);
}
