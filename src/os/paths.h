/* Paths that need no freeing, searches among them, and temporary folders. */
#ifndef LUMAT_OS_PATHS_H
#define LUMAT_OS_PATHS_H

#include "base/support.h"

enum { LONGEST_PATH = 4096 };

typedef struct path_text {
    char text[LONGEST_PATH];
} path_text;

/* "folder/name"; empty, so that nothing is found there, if that is too long for a path. */
path_text lumat_path_in(const char *folder, const char *name);
bool lumat_folder_has(const char *folder, const char *name);
/* Absolute and without links. False if nothing is there. */
bool lumat_real_path(const char *path, path_text *out);
/* The first FOLDER/name that is accepted, of folders separated by colons, which may be NULL. */
bool lumat_search_folders(const char *folders, const char *name, bool (*accept)(const char *path),
                          path_text *out);
/* With a shell's wildcards. */
bool lumat_name_matches(const char *pattern, const char *name);
/* The names in a folder, sorted, apart from "." and "..". Give `out->names` to free(). */
lumat_status lumat_folder_names(const char *folder, lumat_names *out, lumat_error *error);

/* Temporary folders */

/* A new PREFIX-XXXXXX in TMPDIR, by its real path. `out` is empty on failure. */
lumat_status lumat_make_temporary(const char *prefix, path_text *out, lumat_error *error);
lumat_status lumat_make_link(const char *target, const char *path, lumat_error *error);
/* Removes a folder with all that it holds; of a link, never what it leads to. "" is allowed. */
void lumat_remove_temporary(const char *path);

#endif
