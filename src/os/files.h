#ifndef LUMAT_OS_FILES_H
#define LUMAT_OS_FILES_H

#include "base/support.h"

/* Reads to the end of a file or pipe. `name` is for messages. */
lumat_status lumat_read_descriptor(int descriptor, const char *name, uint64_t max_bytes,
                                   lumat_bytes *out, lumat_error *error);
/* Creates a folder and those above it. */
lumat_status lumat_make_folders(const char *path, lumat_error *error);
/* False for NULL. */
bool lumat_is_folder(const char *path);
/* Whether both paths exist and lead to one file or folder. */
bool lumat_same_file(const char *a, const char *b);

#endif
