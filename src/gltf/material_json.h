/* The JSON of one exported material. */
#ifndef LUMAT_GLTF_MATERIAL_JSON_H
#define LUMAT_GLTF_MATERIAL_JSON_H

#include "gltf/to_gltf.h"
#include "gltf/writer.h"

typedef struct material_parts {
    const lumat_export_material *given;
    const converted *converted;
    const char *stem; /* For the names of its images. */
    unsigned sampling;
    float emissive_strength;
    json_object *declared; /* Further extensions, or NULL. */
} material_parts;

/* Adds the material and its images, and returns its index. */
size_t lumat_writer_material(gltf_writer *w, const material_parts *parts);

#endif
