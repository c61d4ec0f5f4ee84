/* What the fuzzers of the model readers share: any mesh that is read must keep mesh.h's promises.
 */
#ifndef LUMAT_FUZZ_MODEL_H
#define LUMAT_FUZZ_MODEL_H

#include "mesh/space.h"

#include <lumat/mesh.h>
#include <stdlib.h>

static inline bool is_sound_vertex(const lumat_mesh *mesh, const lumat_mesh_part *part, size_t i)
{
    vector normal = vector_of(part->normals + 3 * i);
    vector tangent = vector_of(part->tangents + 4 * i);
    for (size_t axis = 0; axis < 3; axis++) {
        float place = part->positions[3 * i + axis];
        if (!isfinite(place) || place < mesh->low[axis] || place > mesh->high[axis])
            return false;
    }
    return fabs(vector_dot(normal, normal) - 1) < 1e-4 &&
           fabs(vector_dot(tangent, tangent) - 1) < 1e-4 &&
           fabs(vector_dot(normal, tangent)) < 1e-3 && fabsf(part->tangents[4 * i + 3]) == 1 &&
           isfinite(part->uvs[2 * i]) && isfinite(part->uvs[2 * i + 1]);
}

static inline int fuzz_model(const char *name, const uint8_t *data, size_t size)
{
    lumat_mesh *mesh = NULL;
    lumat_error error = {""};
    if (lumat_mesh_read(name, data, size, &mesh, &error) != LUMAT_OK) {
        if (mesh || !error.message[0])
            abort();
        return 0;
    }
    for (const lumat_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (!part->index_count || part->index_count % 3)
            abort();
        for (size_t i = 0; i < part->index_count; i++)
            if (part->indices[i] >= part->vertex_count ||
                !is_sound_vertex(mesh, part, part->indices[i]))
                abort();
    }
    lumat_mesh_free(mesh);
    return 0;
}

#endif
