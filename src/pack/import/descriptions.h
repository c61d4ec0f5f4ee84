/* The JSON files in which Minecraft describes a texture. */
#ifndef LUMAT_PACK_IMPORT_DESCRIPTIONS_H
#define LUMAT_PACK_IMPORT_DESCRIPTIONS_H

#include "base/json.h"

/* Reads a small JSON file of a tree. */
lumat_status lumat_read_description(lumat_tree *tree, const lumat_tree_entry *entry,
                                    json_object **out, lumat_error *error);

/* Java's NAME.png.mcmeta or one of Bedrock's flipbooks, laid over an image. Free `order`. */
typedef struct animation {
    lumat_frames grid;     /* No rows if it is not animated. */
    uint32_t *order;       /* Cells of the grid; NULL for the first `count` in turn. */
    uint32_t *times;       /* The ticks of each, in the same block; NULL likewise. */
    size_t count, dropped; /* Frames that play, and those named that the image lacks. */
    uint64_t ticks;        /* Of one loop, at 20 a second. */
    bool blends;           /* Each frame fades into the next. */
} animation;

lumat_status lumat_parse_animation(json_object *document, uint32_t width, uint32_t height,
                                   animation *out, lumat_error *error);
lumat_status lumat_parse_flipbook(json_object *flipbook, uint32_t width, uint32_t height,
                                  animation *out, lumat_error *error);

/* Whether an entry of pack.mcmeta's `overlays` is for the version that its `pack` is for. */
bool lumat_overlay_applies(json_object *pack, json_object *entry);

/* Bedrock's NAME.texture_set.json. */
typedef enum set_layer {
    SET_COLOUR,
    SET_NORMAL,
    SET_HEIGHT,
    SET_MER,
    SET_MERS,
    SET_LAYERS
} set_layer;

typedef struct texture_set {
    const char *images[SET_LAYERS]; /* These belong to the document. */
    bool is_constant[SET_LAYERS];
    texel constants[SET_LAYERS];
    const char *unknown; /* The name of a layer that Bedrock does not have, or NULL. */
} texture_set;

/* Even on failure, `images` holds those that were named. */
lumat_status lumat_parse_texture_set(json_object *document, texture_set *out, lumat_error *error);

#endif
