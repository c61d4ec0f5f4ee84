/* Reading files, and asking about them. */
#ifndef LUMAT_OS_FILES_H
#define LUMAT_OS_FILES_H

#include "base/support.h"

/* "cannot ACTION PATH: " and the words for errno. */
lumat_status lumat_io_failed(lumat_error *error, const char *action, const char *path);
/* Reads to the end of a file or pipe. `name` is for messages. */
lumat_status lumat_read_descriptor(int descriptor, const char *name, uint64_t max_bytes,
                                   lumat_bytes *out, lumat_error *error);
/* Creates a folder and those above it. */
lumat_status lumat_make_folders(const char *path, lumat_error *error);

/* The same for every path that leads to one file. All zero is no file's. */
typedef struct file_identity {
    uint64_t device, inode;
} file_identity;

static inline bool same_identity(file_identity a, file_identity b)
{
    return a.device == b.device && a.inode == b.inode;
}

typedef enum file_kind { FILE_ABSENT, FILE_ORDINARY, FILE_FOLDER, FILE_OTHER } file_kind;

/* Of what a path leads to, after any links. */
typedef struct file_facts {
    file_kind kind;
    file_identity identity;
    uint64_t size;
    bool is_link; /* Set only for the items of a folder. */
} file_facts;

/* NULL is absent. After an absent path, errno says why. */
file_facts lumat_file_facts(const char *path);
bool lumat_is_folder(const char *path);
/* Whether both paths exist and lead to one file or folder. */
bool lumat_same_file(const char *a, const char *b);
/* A new absolute path with no links, for one that need not exist yet; or NULL. */
char *lumat_future_path(const char *path);
/* Whether `path`, which need not exist, is the folder or inside it. */
bool lumat_is_within(const char *path, const char *folder);

/* Visits a folder's items in no order, until `visit` fails. */
typedef lumat_status folder_visitor(void *user, const char *name, const file_facts *facts);
lumat_status lumat_visit_folder(const char *path, folder_visitor *visit, void *user,
                                lumat_error *error);

#endif
