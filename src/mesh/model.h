/* The readers of model files. Each adds the file's triangles, or a failure, to a builder. */
#ifndef LUMAT_MESH_MODEL_H
#define LUMAT_MESH_MODEL_H

#include "mesh/builder.h"

enum { DEEPEST_NESTING = 256 }; /* Of a file's nodes or frames. */

/* Luanti takes a model that could move to be in an entity's units, of which a node has ten. */
#define ENTITY_UNIT 0.1

typedef void model_reader(mesh_builder *b, const uint8_t *data, size_t size);
model_reader lumat_read_obj, lumat_read_b3d, lumat_read_x, lumat_read_gltf;

/* For refusing a file before it is read. */
lumat_status lumat_check_model_size(const char *name, uint64_t size, lumat_error *error);
/* Whether something at this depth may be read. If not, the builder has failed. */
bool lumat_may_nest(mesh_builder *b, unsigned depth);

/* What is left of a text. */
typedef struct text_cursor {
    const char *at, *end;
} text_cursor;

/* The whole of a file, past any byte order mark. */
text_cursor lumat_text_of(const uint8_t *data, size_t size);
/* Takes a decimal number from the front, whatever the locale. False if none is there. */
bool lumat_take_decimal(text_cursor *text, double *out);

#endif
