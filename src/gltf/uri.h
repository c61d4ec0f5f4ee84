/* The two kinds of URI that glTF uses: relative paths and data. */
#ifndef LUMAT_GLTF_URI_H
#define LUMAT_GLTF_URI_H

#include "base/json.h"

bool lumat_uri_is_data(const char *uri);
lumat_status lumat_uri_read_data(const char *uri, lumat_bytes *out, lumat_error *error);
/* A JSON string, or NULL when memory runs out. */
json_object *lumat_uri_of_data(const char *media_type, const void *data, size_t size);

/* The file that a URI names, as a new string with no "." or inner ".." in it. One that names a
 * scheme or a host is refused. */
lumat_status lumat_uri_to_path(const char *uri, char **out, lumat_error *error);
/* For a result of lumat_uri_to_path(). */
bool lumat_path_leaves_folder(const char *path);
/* A new string, or NULL when memory runs out. */
char *lumat_uri_of_path(const char *path);

#endif
