#ifndef LUMAT_STORE_TREE_H
#define LUMAT_STORE_TREE_H

#include "base/support.h"
#include "core/lock.h"

#include <stdatomic.h>

typedef struct file_identity {
    uint64_t device, inode;
} file_identity;

typedef struct tree_file {
    lumat_tree_entry entry;
    char *storage; /* The allocation that entry.path points into. */
    file_identity identity;
    size_t next_alias; /* Another entry that leads to the same file, or NOT_IN_MAP. */
    uint64_t zip_index;
    atomic_bool was_read;
} tree_file;

struct lumat_tree {
    char *root;
    file_identity identity, skipped;
    lumat_tree_options options;
    tree_file *files;
    size_t count, capacity;
    index_map by_path, by_identity;
    struct zip *zip; /* NULL for a folder. */
    mutex zip_lock;  /* A libzip handle serves one thread at a time. */
};

/* Takes over `path`. NULL when memory runs out. */
tree_file *lumat_tree_add(lumat_tree *tree, char *path, uint64_t size);
/* False if there is no such file. */
bool lumat_file_identity(const char *path, file_identity *out);
/* Whether a file is the tree's zip or one of its files; with `read_only`, one that was read. */
bool lumat_tree_holds(const lumat_tree *tree, file_identity file, bool read_only);

lumat_status lumat_zip_list(lumat_tree *tree, lumat_error *error);
lumat_status lumat_zip_read(lumat_tree *tree, const tree_file *file, lumat_bytes *out,
                            lumat_error *error);
void lumat_zip_close(lumat_tree *tree);

static inline bool is_hidden_folder(const char *name)
{
    return name[0] == '_' || name[0] == '.';
}

#endif
