#ifndef LUMAT_STORE_TREE_H
#define LUMAT_STORE_TREE_H

#include "core/lock.h"
#include "os/files.h"

#include <stdatomic.h>

typedef struct tree_file {
    lumat_tree_entry entry;
    char *storage;                  /* The allocation that entry.path points into. */
    file_identity identity, folder; /* On disk. */
    size_t next_alias;              /* Another entry that leads to the same file, or NOT_IN_MAP. */
    uint64_t index;                 /* In the zip, or among the files given. */
    const uint8_t *data;            /* In memory. */
    bool is_hidden;                 /* Not listed, but found by its path. */
    struct tree_file *next_reached;
    atomic_bool was_read;
    atomic_schar is_own; /* 1 or -1 once it is known. */
} tree_file;

typedef enum tree_kind { TREE_FOLDER, TREE_ZIP, TREE_FILES } tree_kind;

struct lumat_tree {
    tree_kind kind;
    atomic_size_t keepers; /* Those, beside its opener, who have yet to close it. */
    char *root;
    file_identity identity; /* Zero in memory. */
    lumat_tree_options options;
    tree_file *files; /* The listed ones come first. */
    size_t listed, count, capacity;
    tree_file *reached; /* A folder's files that were not listed, but asked for by path. */
    /* The links that lead to a folder listed under another name. Each ends in "/" and a NUL. */
    buffer repeated_links;
    index_map by_path, by_identity;
    struct zip *zip;
    mutex lock; /* For `reached`, and since a libzip handle serves one thread at a time. */
};

/* Keeps the tree open until one more lumat_tree_close(). */
lumat_tree *lumat_tree_retain(const lumat_tree *tree);
/* Takes over `path`. NULL when memory runs out. */
tree_file *lumat_tree_add(lumat_tree *tree, char *path, uint64_t size);
/* lumat_tree_find(), but also in hidden folders and through links that were not walked. */
const lumat_tree_entry *lumat_tree_reach(lumat_tree *tree, const char *path);
/* lumat_tree_read(), without making the file an input of this run. */
lumat_status lumat_tree_peek(lumat_tree *tree, const lumat_tree_entry *entry, lumat_bytes *out,
                             lumat_error *error);
/* Whether a file is lumat's own output, unedited. Asking does not count as reading it. */
bool lumat_tree_is_own(lumat_tree *tree, const lumat_tree_entry *entry, uint64_t max_memory);

/* What a file on disk is to a tree. A tree's zip counts as read. */
typedef enum holding { NOT_HELD, HELD_UNREAD, HELD_READ } holding;
/* `entry`, which may be NULL, is set for HELD_UNREAD. */
holding lumat_tree_holds(const lumat_tree *tree, file_identity file,
                         const lumat_tree_entry **entry);

/* tree_folder.c */
lumat_status lumat_folder_list(lumat_tree *tree, lumat_error *error);

/* tree_zip.c. With no `data`, the zip is the file at the tree's root. */
lumat_status lumat_zip_list(lumat_tree *tree, const uint8_t *data, size_t size, lumat_error *error);
lumat_status lumat_zip_read(lumat_tree *tree, const tree_file *file, uint8_t *out,
                            lumat_error *error);
void lumat_zip_close(lumat_tree *tree);

static inline bool is_hidden_folder(const char *name)
{
    return name[0] == '_' || name[0] == '.';
}

#endif
