/* The numbers behind a glTF accessor. */
#ifndef LUMAT_MESH_ACCESSOR_H
#define LUMAT_MESH_ACCESSOR_H

#include "base/json.h"

/* One of the file's buffers. */
typedef struct model_bytes {
    const uint8_t *data;
    size_t size;
} model_bytes;

typedef struct accessor {
    double *values;      /* Free it. Normalised integers are already fractions. */
    size_t count, width; /* Elements, and the numbers in each. */
} accessor;

/* Follows strides and sparse storage, and checks every bound. On failure `*out` is empty. */
lumat_status lumat_accessor_read(json_object *root, const model_bytes *buffers, size_t buffer_count,
                                 int64_t index, accessor *out, lumat_error *error);

/* These take NULL, and values of the wrong type, as absent. */

json_object *lumat_model_member(json_object *object, const char *key);
size_t lumat_model_count(json_object *object, const char *key);
/* object[key][index], or NULL. */
json_object *lumat_model_element(json_object *object, const char *key, int64_t index);
/* A whole number of at least 0, or -1 for any other value. */
int64_t lumat_model_whole(json_object *value, int64_t if_absent);

#endif
