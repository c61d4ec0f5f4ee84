/* Changing a document while all that is not changed stays as it was. */
#ifndef LUMAT_GLTF_EDIT_H
#define LUMAT_GLTF_EDIT_H

#include "gltf/document.h"

/* references.c. An index is known by its key: "index" is a texture's, "source" an image's, and so
 * on. That also finds those of unknown extensions that follow glTF's habits. */

typedef void (*reference_visitor)(void *user, json_object *holder, const char *key, size_t index);

/* Where glTF puts such an index, and in any extension. Elsewhere the key means something else. */
void lumat_visit_references(const gltf_document *d, const char *key, reference_visitor visit,
                            void *user);
/* Anywhere in the value, outside `extras`. */
void lumat_visit_within(json_object *value, const char *key, reference_visitor visit, void *user);
/* How often each element of an array is referred to. Free it. NULL sets `failed`. */
size_t *lumat_count_references(gltf_document *d, const char *array, const char *key);
/* Takes the marked elements out of an array, and renumbers what refers to the rest. */
void lumat_remove_elements(gltf_document *d, const char *array, const char *key,
                           const bool *marked);
/* Whether some extension might hold an index that cannot be recognised. */
bool lumat_has_unknown_extension(const gltf_document *d);

/* storage.c */

/* Removes images, with their buffer views and bytes. */
void lumat_remove_images(gltf_document *d, const bool *marked);
/* Gives an image or a view new bytes, which it takes over. They find their place on saving. */
void lumat_give_bytes(gltf_document *d, json_object *owner, gltf_bytes bytes);
/* The bytes that were given to it, or NULL. */
const gltf_bytes *lumat_given_bytes(json_object *owner);
/* Moves an image's new bytes into a buffer view. `view_uses` counts those that were there. */
void lumat_move_to_view(gltf_document *d, json_object *image, size_t *view_uses, size_t view_count);
/* Rebuilds each buffer that has lost or gained bytes, or with `merge` makes them all one. The
 * buffers must be loaded. */
void lumat_pack_buffers(gltf_document *d, gltf_faults *faults, bool merge);

/* save.c. The ending of the path picks the container. With `self_contained`, nothing goes in a
 * file of its own. Nothing is written unless everything could be read. */
lumat_status lumat_gltf_save(gltf_document *d, lumat_sink *sink, const char *path,
                             bool self_contained, lumat_error *error);

#endif
