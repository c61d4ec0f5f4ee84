/* glTF 2.0 in both directions, and the declaration of a pack's materials. spec/gltf.md has the
 * mapping. Nothing here fetches anything, and a fault in a file is named by its JSON path. */
#ifndef LUMAT_GLTF_H
#define LUMAT_GLTF_H

#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How occlusion, roughness and metallic share a texture. */
typedef enum lumat_packing {
    LUMAT_PACKING_ORM, /* glTF's own. */
    LUMAT_PACKING_RMO, /* OE_materials_roughnessMetallicOcclusion alone. */
    LUMAT_PACKING_BOTH
} lumat_packing;

#define LUMAT_DEFAULT_MAX_JSON_BYTES ((uint64_t)256 << 20)
#define LUMAT_DEFAULT_MAX_JSON_DEPTH 128

/* What every call here takes, or NULL. Zero selects the default. Later versions only append. */
typedef struct lumat_gltf_options {
    size_t struct_size;
    /* Gets notes and warnings in the order of the materials, on the calling thread. */
    const lumat_reporter *reporter;
    const lumat_runner *runner;
    int png_level;
    uint64_t max_memory; /* Of one decoded or composed image. */
    uint64_t max_file_bytes, max_json_bytes;
    uint32_t max_json_depth;
    bool allow_outside_uris; /* A URI may lead out of the model's folder. */
    /* If set, these are the model, and its path only says where its other files are. */
    const uint8_t *input;
    size_t input_size;
    lumat_tree *tree; /* If set, the path of the model to read is within it. */
    uint64_t max_zip_entries;
} lumat_gltf_options;

/* Export */

typedef enum lumat_alpha_mode {
    LUMAT_ALPHA_AUTO, /* From the albedo's alpha. */
    LUMAT_ALPHA_OPAQUE,
    LUMAT_ALPHA_MASK,
    LUMAT_ALPHA_BLEND
} lumat_alpha_mode;

/* As the rows of a grid: a vertical strip of square frames. An image with only one stays whole. */
#define LUMAT_SQUARE_FRAMES UINT32_MAX

/* Zero selects the default. This struct and the next two never grow. */
typedef struct lumat_export_material {
    const char *expression;
    const char *name; /* By default, the expression. */
    bool tinted;
    lumat_colour tint;
    lumat_frames frames; /* With no rows, the whole image. */
    uint32_t frame;
    lumat_alpha_mode alpha_mode;
    bool double_sided;
} lumat_export_material;

/* Triangles in glTF's space: right-handed, Y up, anticlockwise from the front, with UV (0, 0) at
 * the image's top left. Normals and tangents have unit length. A tangent runs along +U, and its
 * fourth number is the sign that makes cross(normal, tangent) point to the image's top. */
typedef struct lumat_export_primitive {
    const float *positions, *normals, *tangents, *uvs; /* 3, 3, 4 and 2 numbers a vertex. */
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    size_t material; /* Among those given. If that one is left out, so is this primitive. */
} lumat_export_primitive;

/* About one unit across, centred on the origin. Objects are set out in a grid that faces +Z. */
typedef struct lumat_export_object {
    const char *name;
    const char *extras; /* A JSON object as text, for the glTF node; or NULL. */
    const lumat_export_primitive *primitives;
    size_t primitive_count;
} lumat_export_object;

/* The directions in which a material's textures do not repeat. */
enum { LUMAT_CLAMP_U = 1, LUMAT_CLAMP_V = 2 };

typedef enum lumat_export_shape {
    LUMAT_EXPORT_CUBE,
    LUMAT_EXPORT_PLANE,
    LUMAT_EXPORT_NO_SHAPE
} lumat_export_shape;

typedef enum lumat_export_filter {
    LUMAT_FILTER_AUTO, /* Nearest for an albedo whose shorter side is at most 128. */
    LUMAT_FILTER_NEAREST,
    LUMAT_FILTER_LINEAR
} lumat_export_filter;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_export {
    size_t struct_size;
    lumat_context *context;
    /* If set, their declarations add to the materials, and their files are never overwritten. */
    lumat_sources *sources;
    const lumat_export_material *materials;
    size_t material_count;
    const lumat_export_object *objects; /* If there are any, they stand in for the shapes. */
    size_t object_count;
    lumat_export_shape shape;
    lumat_packing packing;
    lumat_export_filter filter;
    bool metal_colours;      /* Multiply a named metal's own colour into the base colour. */
    float emissive_strength; /* For each material that glows and declares none. */
    bool lenient;            /* Keep a material whose expression has an error. */
    /* If set, these replace the reporter for what concerns one material. `report` runs on any
     * thread. `done` then runs for each material in order, on the calling thread, with its index
     * in the file, or -1 if it was left out. */
    void (*report)(void *user, size_t material, const lumat_diagnostic *diagnostic);
    void (*done)(void *user, size_t material, int64_t index);
    void *user;
    const uint8_t *clamps; /* For each material, LUMAT_CLAMP_U and _V; or NULL if all repeat. */
} lumat_export;

/* Writes a .glb, or a .gltf with NAME.bin and a folder NAME_textures beside it. A material with an
 * error is left out and the rest go on; if none remains, nothing is written and that is
 * LUMAT_NO_IMAGE. Only a few materials are in memory at once, apart from the context's cache. */
LUMAT_API lumat_status lumat_gltf_export_to(const lumat_export *what, lumat_sink *sink,
                                            const char *name, const lumat_gltf_options *options,
                                            lumat_error *error);
/* This and the other calls that write to a path open a sink there. */
LUMAT_API lumat_status lumat_gltf_export(const lumat_export *what, const char *path,
                                         const lumat_gltf_options *options, lumat_error *error);

/* Import */

/* Valid during the callback. Later versions only append fields. */
typedef struct lumat_imported {
    size_t index;
    const char *name; /* In the glTF file; NULL if it has none. */
    const char *stem; /* Of its files in the folder. */
    uint8_t planes;   /* Bit (1 << plane) for each file written; 0 if the material had an error. */
    size_t count;     /* Of all the materials. */
} lumat_imported;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_import {
    size_t struct_size;
    bool model; /* Also write the model as Luanti loads it. */
    /* Each may be NULL, and runs on the calling thread. `textures` is the model's list for Lua. */
    void (*material)(void *user, const lumat_imported *material);
    void (*declaration)(void *user, const char *path);
    void (*model_written)(void *user, const char *path, const char *const *textures, size_t count);
    void *user;
    bool keep_glow; /* Emitted light replaces the albedo wherever it is at least as bright. */
    const char *subfolder; /* Of the sink, to write in, such as a mod's "textures"; or NULL. */
} lumat_import;

/* Writes each material as NAME.png and its companions, and what LabPBR cannot hold as a
 * declaration. A material with an error writes nothing, the rest go on, and the result is then
 * LUMAT_BAD_INPUT. `how` may be NULL. */
LUMAT_API lumat_status lumat_gltf_import_to(const char *path, lumat_sink *sink,
                                            const lumat_import *how,
                                            const lumat_gltf_options *options, lumat_error *error);
LUMAT_API lumat_status lumat_gltf_import(const char *path, const char *folder,
                                         const lumat_import *how, const lumat_gltf_options *options,
                                         lumat_error *error);

/* Repack */

/* This struct never grows. */
typedef struct lumat_repacked {
    size_t materials, changed, left_alone;
} lumat_repacked;

/* Changes the packing and nothing else. The ending of `to`, .glb or .gltf, picks the container.
 * `counts` may be NULL. */
LUMAT_API lumat_status lumat_gltf_repack_to(const char *from, lumat_sink *sink, const char *to,
                                            lumat_packing packing,
                                            const lumat_gltf_options *options,
                                            lumat_repacked *counts, lumat_error *error);
LUMAT_API lumat_status lumat_gltf_repack(const char *from, const char *to, lumat_packing packing,
                                         const lumat_gltf_options *options, lumat_repacked *counts,
                                         lumat_error *error);

/* Declarations */

#define LUMAT_DECLARATION_SUFFIX ".materials.gltf"

typedef struct lumat_declaration lumat_declaration;

/* Later versions only append fields. */
typedef struct lumat_declared {
    const char *name;      /* The albedo's file name. */
    bool lists_companions; /* It has LUMAT_materials_companions; if not, the sizes say nothing. */
    /* Of each companion's file, by plane; 0 for one that does not exist, and for the albedo. */
    uint32_t width[LUMAT_PLANE_COUNT], height[LUMAT_PLANE_COUNT];
} lumat_declared;

/* The tree must outlive the declaration. */
LUMAT_API lumat_status lumat_declaration_read(lumat_tree *tree, const lumat_tree_entry *entry,
                                              const lumat_gltf_options *options,
                                              lumat_declaration **out, lumat_error *error);
LUMAT_API void lumat_declaration_free(lumat_declaration *declaration);
LUMAT_API size_t lumat_declaration_count(const lumat_declaration *declaration);
LUMAT_API const lumat_declared *lumat_declaration_at(const lumat_declaration *declaration,
                                                     size_t index);
/* By texture name, with or without its ending. NULL if it is not declared. */
LUMAT_API const lumat_declared *lumat_declaration_find(const lumat_declaration *declaration,
                                                       const char *name);

/* This struct never grows. */
typedef struct lumat_declare_result {
    char *path; /* Give it to lumat_free(). */
    size_t materials;
} lumat_declare_result;

/* Lists the companions of a pack or mod in its declaration, and keeps all else that an existing
 * one says. Open the tree with `skip_hidden`. `materials`, which gets their count, may be NULL. */
LUMAT_API lumat_status lumat_declare_to(lumat_tree *pack, lumat_sink *sink, const char *name,
                                        const lumat_gltf_options *options, size_t *materials,
                                        lumat_error *error);
/* `to` is NULL for the usual place, beside the textures; a zip needs one. */
LUMAT_API lumat_status lumat_declare(const char *pack, const char *to,
                                     const lumat_gltf_options *options,
                                     lumat_declare_result *result, lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
