/* Changes a model's geometry, nodes and animations into those that Luanti loads and draws. */
#ifndef LUMAT_GLTF_MODEL_FIT_H
#define LUMAT_GLTF_MODEL_FIT_H

#include "gltf/edit.h"
#include "mesh/accessor.h"

/* Luanti refuses a primitive with more. */
enum { MOST_VERTICES = 65534 };

enum { GL_UNSIGNED_BYTE = 5121, GL_UNSIGNED_SHORT = 5123 };

typedef struct fitter {
    gltf_document *document;
    gltf_faults *faults;
    model_bytes *buffers; /* The document's, and then `fresh`. */
    buffer fresh;         /* The bytes of new accessors. */
    bool is_unloadable;   /* A warning has said so. */
} fitter;

static inline bool fitter_goes_on(const fitter *f)
{
    return f->faults->status == LUMAT_OK && !f->document->failed;
}

static inline json_object *root_item(const fitter *f, const char *array, size_t index)
{
    return item_of(member_of(f->document->root, array), index);
}

#define FITTER_REPORT(f, severity, code, ...)                                                      \
    lumat_report((f)->document->options->reporter, severity, code, (f)->document->path, __VA_ARGS__)

/* model_data.c */

/* Loads the buffers. Call lumat_fitter_finish() whatever happens. */
void lumat_fitter_start(fitter *f, gltf_document *d, gltf_faults *faults);
/* Drops the data that nothing uses any more, and makes one buffer of the rest. */
void lumat_fitter_finish(fitter *f);
/* Warns, once for a model, of a fault that lumat cannot mend. */
void lumat_fitter_give_up(fitter *f, place at, const char *why);
/* How many elements the accessor owner[key] has. Unless it has some, each of `width` numbers, this
 * gives up and returns 0. */
size_t lumat_fitter_count(fitter *f, place owner, const char *key, size_t width);
/* Its numbers, likewise: `values` is NULL after giving up. */
accessor lumat_fitter_read(fitter *f, place owner, const char *key, size_t width);

typedef enum accessor_use { USE_ATTRIBUTE, USE_INDICES, USE_ANIMATION } accessor_use;

/* Points owner[key] to a new accessor. Joints and indices become 16-bit, and all else floats. */
void lumat_fitter_write(fitter *f, json_object *owner, const char *key, accessor data,
                        accessor_use use);
/* Has the accessor owner[key] hold floats, for all that share it. */
void lumat_fitter_make_floats(fitter *f, place owner, const char *key, size_t width,
                              accessor_use use);
/* Zeroed numbers. `values` is NULL when memory runs out. */
accessor lumat_fitter_numbers(fitter *f, size_t count, size_t width);
/* Takes the marked elements out of owner[array]. Returns each old index's new one, or NO_INDEX, to
 * be freed; NULL when memory runs out. */
size_t *lumat_fitter_remove(fitter *f, json_object *owner, const char *array, const bool *marked);

/* model_meshes.c */

/* Leaves only lists of triangles, with few enough vertices, and the attributes that Luanti reads.
 */
void lumat_fit_meshes(fitter *f);
/* Adds a copy of a mesh with X negated, whose faces still point outwards. Returns its index. */
size_t lumat_add_mirrored_mesh(fitter *f, size_t index);

/* model_nodes.c */

/* Drops what the default scene does not show, and makes a node of each instance. */
void lumat_fit_scene(fitter *f);
/* Mends the transforms that Luanti would misdraw. */
void lumat_fit_transforms(fitter *f);

/* model_animations.c */

void lumat_fit_animations(fitter *f);

/* model_extensions.c */

/* A fault if the geometry needs an extension that cannot be converted. */
void lumat_check_required_extensions(gltf_document *d, gltf_faults *faults);
/* Removes every extension, and the cameras. */
void lumat_drop_extensions(fitter *f);

#endif
