/* Walks a folder. Links wait until the real folders are done, so that a folder is listed once,
 * and under its real name if it has one. */
#include "store/tree.h"

#include <stdlib.h>
#include <string.h>

typedef struct folder {
    file_identity identity;
    bool is_link;
    char prefix[]; /* Its path from the root, empty or ending in a slash. */
} folder;

typedef struct walk {
    lumat_tree *tree;
    folder **folders; /* Every one that was met. */
    size_t count, capacity;
    index_map walked;
    const folder *at;
    lumat_error *error;
} walk;

static lumat_status meet_folder(walk *w, const char *name, const file_facts *facts)
{
    char *prefix = lumat_printed("%s%s%s", w->at ? w->at->prefix : "", name, w->at ? "/" : "");
    folder *met = prefix && lumat_grow(&w->folders, w->count, &w->capacity, sizeof(folder *))
                      ? malloc(sizeof *met + strlen(prefix) + 1)
                      : NULL;
    if (met) {
        *met = (folder){facts->identity, facts->is_link};
        memcpy(met->prefix, prefix, strlen(prefix) + 1);
        w->folders[w->count++] = met;
    }
    free(prefix);
    return met ? LUMAT_OK : OUT_OF_MEMORY(w->error);
}

static lumat_status meet(void *user, const char *name, const file_facts *facts)
{
    walk *w = user;
    if (facts->kind == FILE_FOLDER && !(w->tree->options.skip_hidden && is_hidden_folder(name)))
        return meet_folder(w, name, facts);
    if (facts->kind != FILE_ORDINARY)
        return LUMAT_OK;
    tree_file *file =
        lumat_tree_add(w->tree, lumat_printed("%s%s", w->at->prefix, name), facts->size);
    if (!file)
        return OUT_OF_MEMORY(w->error);
    file->identity = facts->identity;
    file->folder = w->at->identity;
    return LUMAT_OK;
}

static int compare_folders(const void *a, const void *b)
{
    return strcmp((*(folder *const *)a)->prefix, (*(folder *const *)b)->prefix);
}

static bool was_walked(const walk *w, const folder *at)
{
    return lumat_map_get(&w->walked, &at->identity, sizeof at->identity) != NOT_IN_MAP;
}

static lumat_status walk_real_folders(walk *w, const folder *at)
{
    if (was_walked(w, at))
        return LUMAT_OK;
    char *path = lumat_printed("%s/%s", w->tree->root, at->prefix);
    size_t first = w->count;
    w->at = at;
    lumat_status status = path && lumat_map_set(&w->walked, &at->identity, sizeof at->identity, 0)
                              ? lumat_visit_folder(path, meet, w, w->error)
                              : OUT_OF_MEMORY(w->error);
    free(path);
    size_t end = w->count;
    qsort(w->folders + first, end - first, sizeof(folder *), compare_folders);
    for (size_t i = first; i < end && status == LUMAT_OK; i++)
        if (!w->folders[i]->is_link)
            status = walk_real_folders(w, w->folders[i]);
    return status;
}

lumat_status lumat_folder_list(lumat_tree *tree, lumat_error *error)
{
    walk w = {tree, .error = error};
    const file_identity skipped = lumat_file_facts(tree->options.skip_folder).identity;
    lumat_status status =
        meet_folder(&w, "", &(file_facts){FILE_FOLDER, .identity = tree->identity});
    if (status == LUMAT_OK && !same_identity(skipped, tree->identity) &&
        !lumat_map_set(&w.walked, &skipped, sizeof skipped, 0))
        status = OUT_OF_MEMORY(error);
    for (size_t i = 0; i < w.count && status == LUMAT_OK; i++) {
        const folder *at = w.folders[i];
        if (at->is_link && was_walked(&w, at) && !same_identity(at->identity, skipped))
            lumat_buffer_add(&tree->repeated_links, at->prefix, strlen(at->prefix) + 1);
        status = tree->repeated_links.failed ? OUT_OF_MEMORY(error) : walk_real_folders(&w, at);
    }
    for (size_t i = 0; i < w.count; i++)
        free(w.folders[i]);
    free(w.folders);
    lumat_map_free(&w.walked);
    return status;
}
