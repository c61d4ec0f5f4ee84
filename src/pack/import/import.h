/* Importing lists the inputs, plans a material for each texture, names them, then converts and
 * writes them in parallel. */
#ifndef LUMAT_PACK_IMPORT_IMPORT_H
#define LUMAT_PACK_IMPORT_IMPORT_H

#include "base/json.h"
#include "base/notes.h"
#include "pack/import/name_table.h"
#include "pack/import/target.h"
#include "store/names.h"
#include "store/sources.h"

#include <lumat/pack.h>
#include <stdatomic.h>

/* One of the folders or zips. */
typedef struct layer {
    lumat_tree *tree;
    char *title; /* Its name, without .zip. */
    lumat_layout layout;
    bool is_assumed;         /* Nothing said what its layout is. */
    bool is_minecraft;       /* It has assets/NAMESPACE/... */
    bool is_bedrock;         /* It has a texture set or Bedrock's manifest. */
    const char *texture_set; /* The path of one of them, or NULL. */
    /* The pack.mcmeta or manifest.json that marks its root, or NULL, and what that holds. */
    const lumat_tree_entry *manifest;
    json_object *description;
    index_map overlays; /* By folder: its rank. */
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
    char *own_key;   /* The key's text, where that is not a part of the path. */
    bool taken;      /* A material has it, or it is not wanted. */
    bool is_doubted; /* A warning says that it may be a map. */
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
    SLOT_POROSITY,
    SLOT_REFLECTANCE,    /* F0. */
    SLOT_SPECULAR_LEVEL, /* F0 as a share of 8%. */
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

/* One of a material's names in the output. */
typedef struct output {
    const char *stem;
    const name_row *crop;        /* Its first piece, or NULL for the whole image. */
    bool is_foreign;             /* The art was not made for the texture of this name. */
    bool is_held;                /* It must have the size of the game's own. */
    unsigned planes;             /* A bit for each that is written. */
    bool shines;                 /* Its _s has metal or glow. */
    const game_texture *texture; /* NULL if nothing is known of the name. */
} output;

typedef struct material {
    texture_key key;
    map_source maps[SLOT_COUNT];
    lumat_green green;
    const struct layer *layer; /* The first that gave it a file. */
    output *outputs;
    size_t output_count, output_capacity;
    const char *left_out; /* Why it has no output, or NULL. */
    size_t next_of_name;  /* Another material of this name in another folder, or NOT_IN_MAP. */
    size_t files_written;
    lumat_status write_status;
    notes notes;
} material;

typedef struct pack_import {
    lumat_pack_import_options options;
    lumat_sink *sink;
    layer *layers;
    size_t layer_count;
    input_image *images;
    size_t image_count, image_capacity;
    index_map images_by_key;
    material *materials;
    size_t material_count, material_capacity;
    index_map materials_by_key;
    name_table table;
    size_t own_rows; /* Those of the table that the caller gave. The others follow. */
    game_target target;
    index_map descriptions_by_key; /* Of each .mcmeta that counts: its place in the ledger. */
    json_object *flipbooks;        /* Bedrock's animations, by their texture's key. */
    uint32_t resolution;           /* The commonest width of a block, where that is needed. */
    struct ledger_line *ledger;    /* One for each input file. */
    size_t ledger_count;
    index_map ledger_by_path; /* By the address of the path. */
    lumat_status write_status;
    lumat_import_census census;
    name_set stems;
    notes notes; /* Setting `failed` here also stands for any other lack of memory. */
    lumat_pack_import_totals totals;
} pack_import;

enum { PLANES_WITH_GLOW = SLOT_GLOW + 1 };
enum { TALLEST_STRIP = 16384 }; /* The largest texture of most graphics cards. */

/* A material's planes on their way out, and for a while OptiFine's glow. Each is NULL or owned. */
typedef struct plane_set {
    lumat_bitmap bitmaps[PLANES_WITH_GLOW];
    uint32_t frames[PLANES_WITH_GLOW]; /* Of a strip that is known to be one, else 0. */
} plane_set;

/* ledger.c: what became of each input file. */

typedef enum fate { UNCLAIMED, USED, CARRIED, REPORTED } fate;

typedef struct ledger_line {
    located file;
    const layer *layer;
    _Atomic fate fate;
    const char *reason; /* Why it is left out, if it stays unclaimed. */
} ledger_line;

bool lumat_ledger_open(pack_import *import);
ledger_line *lumat_ledger_line(const pack_import *import, const lumat_tree_entry *entry);
/* Any thread may call it. */
void lumat_ledger_claim(const pack_import *import, const lumat_tree_entry *entry, fate how);
/* Takes the census, and adds a note for each file that has not been heard of. */
void lumat_ledger_close(pack_import *import, notes *list);

/* overlays.c */

/* Finds a layer's root, and reads its list of overlays. */
void lumat_read_manifest(pack_import *import, layer *in);
/* Among a layer's files of one key, the highest rank wins. A rank of 0 is never read. */
size_t lumat_overlay_rank(const layer *in, const lumat_tree_entry *entry);
/* lumat_is_hidden(), except that a listed overlay's folder may have any name. */
bool lumat_layer_hides(const layer *in, const lumat_tree_entry *entry);

/* inputs.c */

texture_key lumat_key_of(const lumat_tree_entry *entry, size_t ending_length);
/* Replaces any earlier list, for loose maps are keyed differently. */
void lumat_import_list_images(pack_import *import, notes *list);
void lumat_import_free_images(pack_import *import);
/* The image whose key is the first `length` bytes of `key` and then `ending`, or NULL. */
input_image *lumat_import_find_image(const pack_import *import, const char *key, size_t length,
                                     const char *ending);
/* Finds or adds a material. Valid until the next call; NULL when memory runs out. */
material *lumat_import_material(pack_import *import, texture_key key);
/* Makes each image that is not yet taken an albedo, unless a material has its key. */
void lumat_import_plain_images(pack_import *import);
/* A failure is added to the notes, and gives an empty bitmap. `facts` may be NULL. */
lumat_bitmap lumat_import_decode(const pack_import *import, located file, lumat_decoding decoding,
                                 lumat_image_facts *facts, notes *list);
/* The file of a layer that counts, of those whose names have this ending; or NULL. */
const lumat_tree_entry *lumat_layer_find(const layer *in, const char *ending);
/* Whether a texture lies in Minecraft's folder for blocks or for items. */
bool lumat_is_block(texture_key key);
bool lumat_is_item(texture_key key);
/* Whether it lies in one for menus, map markers or particles. */
bool lumat_is_menu_art(texture_key key);
/* Whether a layer is a pack for either edition of Minecraft. */
bool lumat_is_for_minecraft(const layer *in);
/* Fails, with a note, if the size is past a limit. */
lumat_bitmap lumat_import_bitmap(const pack_import *import, material *m, uint64_t width,
                                 uint64_t height);
bool lumat_has_colour(const material *m);
/* Whether BASE_s or the like is a letter or a compass point, with no BASE to belong to. */
bool lumat_is_letter(const pack_import *import, texture_key base);
/* The path that stands for a material in messages. */
const char *lumat_material_path(const material *m);

/* layout.c */

/* Sets every layer's layout, or says what makes it ambiguous. */
lumat_status lumat_import_choose_layout(pack_import *import, lumat_error *error);

/* companions.c, bedrock.c and loose.c: each plans its layouts' materials. */

void lumat_plan_companions(pack_import *import);
void lumat_convert_companions(const pack_import *import, material *m, plane_set *out);
void lumat_plan_bedrock(pack_import *import);
void lumat_plan_loose(pack_import *import);
/* An image whose name shows it to be a loose map, or NULL. A bare NAME_normal does not count. */
const input_image *lumat_find_loose_map(pack_import *import);
/* Warns of each grey NAME_rough or the like beside a NAME, unless so many images are such that
 * they must be loose maps; then it returns one. */
const input_image *lumat_find_lone_map(pack_import *import, bool may_be_loose);
/* Whether a name is only a kind of map, as albedo.png is. */
bool lumat_lacks_base(texture_key key);

/* strays.c */

/* For an image that is about to become an albedo. */
void lumat_warn_of_stray_map(pack_import *import, const input_image *image);

/* compose.c */

/* Builds the planes from separate maps. */
void lumat_compose_maps(const pack_import *import, material *m, plane_set *out);

/* glow.c: OptiFine's NAME_e.png. */

void lumat_plan_glows(pack_import *import);
/* Paints the glow on the albedo, and makes it the emission. */
void lumat_merge_glow(const pack_import *import, material *m, plane_set *planes);

/* animation.c */

void lumat_index_animations(pack_import *import);
/* Makes a Minecraft animation a vertical strip whose frames all last equally long. */
void lumat_import_animate(const pack_import *import, material *m, plane_set *planes);

/* tables.c */

/* Reads the caller's table, then the game's own, then those that are built in. */
lumat_status lumat_import_read_names(pack_import *import, lumat_error *error);
const char *lumat_names_label(const pack_import *import);

/* former_names.c */

/* The materials of a Bedrock or old Java pack, by names such as block/oak_log. */
typedef struct present_names {
    char **names; /* One for each material, or NULL. */
    size_t count;
    index_map materials;
} present_names;

/* False when memory runs out; free them either way. */
bool lumat_list_present_names(const pack_import *import, present_names *out);
/* The material for a row's source, which must name its folder; or NOT_IN_MAP. */
size_t lumat_find_by_present_name(const present_names *names, const char *source);
void lumat_free_present_names(present_names *names);

/* names.c */

void lumat_import_name_materials(pack_import *import);

/* sizes.c. Each call that returns false has left a note. */

/* Makes a plane's strip a grid of frames of this size, skipping or repeating frames evenly. */
bool lumat_reshape(const pack_import *import, material *m, plane_set *planes, lumat_plane plane,
                   lumat_frames grid, uint32_t width, uint32_t height);
/* The albedo, or else the first companion. */
lumat_plane lumat_leading_plane(const plane_set *planes);
void lumat_measure_resolution(pack_import *import);
/* The width that `size` or `texels_per_node` asks of an image, which may be its own. */
uint64_t lumat_wanted_width(const pack_import *import, const material *m, const output *as,
                            uint32_t width);
/* Carries out `size` or `texels_per_node`. */
bool lumat_import_resize(const pack_import *import, material *m, const output *as,
                         plane_set *planes);
bool lumat_import_crop(const pack_import *import, material *m, const name_row *first,
                       plane_set *planes);

/* fit.c */

/* Gives the planes the frames, size and colour that the game expects under one name. */
bool lumat_fit_to_game(const pack_import *import, material *m, const output *as, plane_set *planes);

/* placement.c */

/* Sets `is_held` on the outputs that the game would misplace at the pack's size. */
void lumat_hold_sizes(pack_import *import);

/* tint.c */

/* `original` is the game's own image, which may be empty. */
void lumat_tint_foliage(material *m, const output *as, lumat_bitmap original, lumat_bitmap albedo);

/* convert.c */

/* A job for lumat_run(): converts and writes one material. */
void lumat_convert_material(void *argument, size_t index);

/* dressing.c */

/* Looks at the output as a whole, for companions that would dress art they were not made for. */
void lumat_review_dressing(pack_import *import);

/* metadata.c */

/* Keeps the status of a write that is no material's. Returns whether it succeeded. */
bool lumat_import_record(pack_import *import, lumat_status status, const lumat_error *error);
/* Writes the .conf file, and carries the licences, credits and overrides along. */
void lumat_import_write_metadata(pack_import *import);

#endif
