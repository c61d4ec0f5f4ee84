/* A model as Luanti loads it: one file, with its textures named from Lua. */
#ifndef LUMAT_GLTF_MODEL_H
#define LUMAT_GLTF_MODEL_H

#include "gltf/document.h"

/* Changes the document and writes it to the sink. `stems` has the name
 * of each material's files. */
lumat_status lumat_gltf_write_model(gltf_document *d, lumat_sink *sink, const char *model_stem,
                                    const char *const *stems, const lumat_import *how,
                                    lumat_error *error);

#endif
