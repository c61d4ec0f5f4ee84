/* Importing lists the inputs, plans a material for each texture, names them, then converts and
 * writes them in parallel. */
#ifndef LUMAT_PACK_IMPORT_IMPORT_H
#define LUMAT_PACK_IMPORT_IMPORT_H

#include "base/notes.h"
#include "pack/import/name_table.h"
#include "store/names.h"
#include "store/sources.h"

#include <lumat/pack.h>

/* One of the folders or zips. */
typedef struct layer {
    lumat_tree *tree;
    char *title; /* Its name, without .zip. */
    lumat_layout layout;
    bool is_minecraft;       /* It has assets/NAMESPACE/... */
    const char *texture_set; /* The path of one of them, or NULL. */
} layer;

/* A path without its ending, from "assets" on if it has that. Layers override each other by it. */
typedef struct texture_key {
    const char *text;
    size_t length;
    size_t name_offset; /* Where the folders end. */
} texture_key;

typedef struct input_image {
    located file;
    const layer *layer;
    texture_key key;
    char *own_key; /* The key's text, where that is not a part of the path. */
    bool taken;    /* A material has it, or it is not wanted. */
} input_image;

/* The first three are the planes. All after SLOT_GLOW are one channel of a file. */
typedef enum slot {
    SLOT_COLOUR,
    SLOT_NORMAL,
    SLOT_SPECULAR,
    SLOT_GLOW, /* Emitted colour. */
    SLOT_OPACITY,
    SLOT_HEIGHT,
    SLOT_OCCLUSION,
    SLOT_ROUGHNESS,
    SLOT_METAL,
    SLOT_EMISSION, /* The share of the albedo that is emitted. */
    SLOT_SCATTERING,
    SLOT_COUNT
} slot;

/* Where a slot's values come from: a file, a constant, or neither. */
typedef struct map_source {
    located file;
    lumat_layout layout;
    bool is_constant;
    texel constant;
    uint8_t channel;
    bool inverted;
    int rank; /* Among loose files for one slot, the highest is used. */
} map_source;

typedef struct material {
    texture_key key;
    map_source maps[SLOT_COUNT];
    lumat_green green;
    const char **stems; /* Its names in the output. */
    size_t stem_count, stem_capacity;
    size_t next_of_name; /* Another material of this name in another folder, or NOT_IN_MAP. */
    size_t textures_written, files_written;
    notes notes;
} material;

typedef struct pack_import {
    lumat_pack_import_options options;
    const char *folder;
    char *texture_folder;
    layer *layers;
    size_t layer_count;
    input_image *images;
    size_t image_count, image_capacity;
    index_map images_by_key;
    material *materials;
    size_t material_count, material_capacity;
    index_map materials_by_key;
    name_table table;
    bool uses_game_names;
    name_set stems;
    notes notes; /* Setting `failed` here also stands for any other lack of memory. */
    lumat_pack_import_totals totals;
} pack_import;

/* A material's planes on their way out. Each is NULL or owned. */
typedef struct plane_set {
    lumat_bitmap bitmaps[LUMAT_PLANE_COUNT];
    uint32_t frames[LUMAT_PLANE_COUNT]; /* Of a strip that is known to be one, else 0. */
} plane_set;

/* import_inputs.c */

texture_key lumat_key_of(const lumat_tree_entry *entry, size_t ending_length);
/* Replaces any earlier list and its notes. Loose maps are keyed differently. */
void lumat_import_list_images(pack_import *import);
void lumat_import_free_images(pack_import *import);
/* The image whose key is the first `length` bytes of `key` and then `ending`, or NULL. */
input_image *lumat_import_find_image(const pack_import *import, const char *key, size_t length,
                                     const char *ending);
/* Finds or adds a material. Valid until the next call; NULL when memory runs out. */
material *lumat_import_material(pack_import *import, texture_key key);
/* Makes each image that is not yet taken an albedo, unless a material has its key. */
void lumat_import_plain_images(pack_import *import);
/* A failure is added to the notes, and gives an empty bitmap. */
lumat_bitmap lumat_import_decode(const pack_import *import, located file, lumat_decoding decoding,
                                 notes *list);
/* Fails, with a note, if the size is past a limit. */
lumat_bitmap lumat_import_bitmap(const pack_import *import, material *m, uint64_t width,
                                 uint64_t height);
/* The path that stands for a material in messages. */
const char *lumat_material_path(const material *m);

/* import_layout.c */

/* Sets every layer's layout, or says what makes it ambiguous. */
lumat_status lumat_import_choose_layout(pack_import *import, lumat_error *error);

/* import_companions.c, import_bedrock.c and import_loose.c: each plans its layouts' materials. */

void lumat_plan_companions(pack_import *import);
void lumat_convert_companions(const pack_import *import, material *m, plane_set *out);
void lumat_plan_bedrock(pack_import *import);
void lumat_plan_loose(pack_import *import);
/* An image whose name shows it to be a loose map, or NULL. A bare NAME_normal does not count. */
const input_image *lumat_find_loose_map(const pack_import *import);
/* Whether a name is only a kind of map, as albedo.png is. */
bool lumat_lacks_base(texture_key key);

/* import_compose.c */

/* Builds the planes from separate maps. */
void lumat_compose_maps(const pack_import *import, material *m, plane_set *out);
/* The red and green of a normal whose blue is Z, with no occlusion. */
texel lumat_from_xyz(texel t);

/* import_animation.c */

/* Puts the frames of a Minecraft animation into a vertical strip, in the order that they play. */
void lumat_import_animate(const pack_import *import, material *m, plane_set *planes);

/* import_names.c */

lumat_status lumat_import_read_names(pack_import *import, lumat_error *error);
void lumat_import_name_materials(pack_import *import);

/* import_metadata.c */

/* Writes the .conf file, and carries the licences and credits along. */
void lumat_import_write_metadata(pack_import *import);
bool lumat_is_mod_name(const char *name);
/* Makes a folder a mod, unless it is somebody's already. `more` is further lines of mod.conf. */
lumat_status lumat_write_mod_files(const char *folder, const char *name, const char *more,
                                   lumat_error *error);

/* import.c */

/* False, with a note, if writing to `path` would replace an input. */
bool lumat_import_may_write(const pack_import *import, const char *path, notes *list);

#endif
