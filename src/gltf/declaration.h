/* Declarations: reading them, finding a texture's entry, and writing them. */
#ifndef LUMAT_GLTF_DECLARATION_H
#define LUMAT_GLTF_DECLARATION_H

#include "gltf/document.h"

struct lumat_declaration {
    lumat_gltf_options options;
    gltf_document document;
    lumat_declared *entries; /* Those of the materials that have a name. */
    size_t *materials;       /* Each entry's index in the file. */
    size_t count;
    index_map by_stem;
};

/* Whether this is one of the extensions that a declaration holds for LabPBR. */
bool lumat_is_declared_extension(const char *name);
/* The one of those that a misspelt name meant, or NULL. */
const char *lumat_suggest_declared_extension(const char *name);
/* Warns of each property of those that glTF does not allow, and may remove it. It touches nothing
 * outside the material. */
void lumat_vet_declared_values(json_object *material, bool remove, notes *found);
/* The same for a whole declaration, and also for extensions that are misspelt or misplaced. */
void lumat_vet_declaration(gltf_document *d, bool remove);

/* Takes a texture's image, and returns its index in the file being written. `key` is such as
 * "transmissionTexture". */
typedef size_t (*texture_adder)(void *user, gltf_bytes image, const char *key);

/* A new object holding those extensions of a material; NULL if it has none, or after a fault. Each
 * texture is on the first UV set and has no transform, like a LabPBR map. */
json_object *lumat_copy_declared(const gltf_document *d, place material, texture_adder add,
                                 void *user);

/* All the declarations among some sources. */
typedef struct declarations {
    lumat_sources *sources;
    struct tiered_declaration *items;
    size_t count, capacity;
} declarations;

/* One that cannot be read is left out, with a warning. */
void lumat_declarations_gather(declarations *all, lumat_sources *sources,
                               const lumat_gltf_options *options);
/* The declaration that speaks for a texture, and the index of its material; or NULL. */
const gltf_document *lumat_declarations_find(const declarations *all, const char *texture,
                                             size_t *material);
void lumat_declarations_free(declarations *all);

/* A declaration being written, which starts as the file at its path if there is one. */
typedef struct declaration_draft {
    lumat_gltf_options options;
    gltf_document document;
    lumat_sink *sink;
    const char *name;
    lumat_bytes before; /* With no data if there was no file. */
    index_map materials_by_stem, textures_by_uri;
} declaration_draft;

/* Close it whatever the result. */
lumat_status lumat_draft_open(declaration_draft *draft, lumat_sink *sink, const char *name,
                              const lumat_gltf_options *options, lumat_error *error);
/* The `extensions` of a texture's material, which is added if need be. */
json_object *lumat_draft_extensions(declaration_draft *draft, const char *name);
void lumat_draft_companions(declaration_draft *draft, const lumat_declared *entry);
/* Adds the extensions of lumat_copy_declared(). Someone may have edited those that are there, so
 * their values stay, with a warning where they differ, unless the sink is forced. */
void lumat_draft_merge(declaration_draft *draft, const char *name, json_object *declared,
                       notes *found);
/* A texture_adder, whose `user` is the draft. */
size_t lumat_draft_texture(void *user, gltf_bytes image, const char *key);
lumat_status lumat_draft_save(declaration_draft *draft, lumat_error *error);
void lumat_draft_close(declaration_draft *draft);

#endif
