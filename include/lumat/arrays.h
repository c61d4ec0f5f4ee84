/* Three texture arrays, one for each plane, in which equal layers are kept once. Part of the core.
 * examples/arrays.c builds a whole game's. */
#ifndef LUMAT_ARRAYS_H
#define LUMAT_ARRAYS_H

#include <lumat/layers.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lumat_arrays lumat_arrays; /* For one thread at a time. */

enum { LUMAT_DEFAULT_MAX_LAYERS = 65535 };

/* `layer` must give a size, and no frames. `max_layers` bounds each array, and 0 selects the
 * default. The context must outlive the arrays. On failure *out is NULL. */
LUMAT_API lumat_status lumat_arrays_create(lumat_context *context, const lumat_layer_options *layer,
                                           uint32_t max_layers, lumat_arrays **out);
/* NULL is allowed. */
LUMAT_API void lumat_arrays_destroy(lumat_arrays *arrays);

/* Finds the layer of each array that holds one frame of a material, adding those that are new. A
 * still has the grid {1, 1}. The material may be released afterwards. A failure adds nothing, and
 * LUMAT_OVER_LIMIT usually means that an array is full. */
LUMAT_API lumat_status lumat_arrays_add(lumat_arrays *arrays, const lumat_material *material,
                                        lumat_frames frames, uint32_t frame,
                                        uint32_t layers[LUMAT_PLANE_COUNT]);

/* With these two, storage can be allocated before anything is uploaded. */
LUMAT_API lumat_chain_shape lumat_arrays_shape(const lumat_arrays *arrays);
LUMAT_API uint32_t lumat_arrays_count(const lumat_arrays *arrays, lumat_plane plane);

/* Takes one mip level of one layer. The texels are valid during the call. */
typedef lumat_status lumat_uploader(void *user, lumat_plane plane, uint32_t layer, uint32_t level,
                                    lumat_image image);

/* Makes and hands over every layer that is not yet uploaded. Each array's come in order, largest
 * level first. Until then a layer waits in at most the memory of three chains. Any status but
 * LUMAT_OK stops the call and is returned; the next call starts again with that material. */
LUMAT_API lumat_status lumat_arrays_upload(lumat_arrays *arrays, lumat_uploader *upload,
                                           void *user);

#ifdef __cplusplus
}
#endif
#endif
