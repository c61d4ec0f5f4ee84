/* A game's definitions, as a real Luanti server loads them: scanning, and reading a scan. */
#ifndef LUMAT_GAME_H
#define LUMAT_GAME_H

#include <lumat/node.h>
#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Owns everything that it hands out. Threads may share one while none changes it. */
typedef struct lumat_game lumat_game;

/* Where an item uses an expression. */
typedef enum lumat_slot {
    LUMAT_TOP,          /* +Y */
    LUMAT_BOTTOM,       /* -Y */
    LUMAT_RIGHT,        /* +X */
    LUMAT_LEFT,         /* -X */
    LUMAT_BACK,         /* +Z */
    LUMAT_FRONT,        /* -Z */
    LUMAT_OVERLAY,      /* Six, in the order of the faces. */
    LUMAT_SPECIAL = 12, /* Six. */
    LUMAT_INVENTORY = 18,
    LUMAT_INVENTORY_OVERLAY,
    LUMAT_WIELD,
    LUMAT_WIELD_OVERLAY,
    LUMAT_PALETTE
} lumat_slot;
enum { LUMAT_FACE_COUNT = 6, LUMAT_SLOT_COUNT = 23 };

typedef enum lumat_animation { LUMAT_STILL, LUMAT_VERTICAL_FRAMES, LUMAT_SHEET_2D } lumat_animation;

/* A tile's switch. Where it is not given, the node's draw type decides. */
typedef enum lumat_switch { LUMAT_NOT_GIVEN, LUMAT_OFF, LUMAT_ON } lumat_switch;

/* Later versions only append fields. */
typedef struct lumat_tile {
    const char *expression;  /* Empty for an unused slot. */
    const char *align_style; /* "world" or "user"; NULL if it turns with the node. */
    uint32_t scale;          /* The nodes that a world-aligned tile spans, or 0. */
    bool has_colour;
    lumat_colour colour;
    lumat_animation animation;
    uint32_t across, down; /* A strip's aspect_w and aspect_h, or a sheet's frames. */
    double seconds;        /* Of a strip's whole loop, or of one frame of a sheet. */
    lumat_switch backface_culling, tileable_horizontal, tileable_vertical;
} lumat_tile;

typedef enum lumat_sound {
    LUMAT_SOUND_FOOTSTEP,
    LUMAT_SOUND_DIG,
    LUMAT_SOUND_DUG,
    LUMAT_SOUND_PLACE
} lumat_sound;
enum { LUMAT_SOUND_COUNT = 4 };

/* This struct never grows. */
typedef struct lumat_group {
    const char *name;
    int16_t rating;
} lumat_group;

typedef enum lumat_item_type {
    LUMAT_NODE,
    LUMAT_CRAFT_ITEM,
    LUMAT_TOOL,
    LUMAT_OTHER_ITEM,
    LUMAT_ENTITY
} lumat_item_type;

/* An item or an entity. Later versions only append fields. */
typedef struct lumat_item {
    const char *name, *mod;
    lumat_item_type type;
    /* One for each lumat_slot, never NULL; for an entity, its textures. */
    const lumat_tile **tiles;
    size_t tile_count;
    const lumat_group *groups;
    size_t group_count;
    bool has_colour;
    lumat_colour colour;
    /* These are NULL or 0 except for a node; an entity has its `visual` as the draw type. */
    const char *drawtype, *paramtype2;
    const char *texture_alpha; /* "opaque", "clip" or "blend". */
    uint32_t waving, light_source;
    const char *changed_by; /* The last other mod to override its textures, or NULL. */
    /* What the engine dropped from its Lua definition, in words. */
    const char *const *mistakes;
    size_t mistake_count;
    /* The rest is NULL or 0 unless the item is a node, and its definition gives it. */
    const char *sounds[LUMAT_SOUND_COUNT]; /* Names, such as "default_wood_footstep". */
    const lumat_node_box *node_box;        /* Of a "nodebox" node. NULL is a regular box. */
    const char *mesh;                      /* The model file of a "mesh" node. */
    double visual_scale;                   /* 1 for a node that does not give it. */
    uint32_t leveled, leveled_max;         /* The latter is 127 for a node that does not give it. */
    bool has_place_param2;
    uint8_t place_param2;
    uint8_t connect_sides;          /* A bit for each face, by lumat_slot; 0 is any side. */
    const char *const *connects_to; /* Node names and "group:NAME". */
    size_t connects_to_count;
} lumat_item;

/* Scanning */

enum { LUMAT_DEFAULT_SCAN_SECONDS = 300 };

/* What stopped a scan, where its user can give an option to get past it. */
typedef enum lumat_scan_obstacle {
    LUMAT_SCAN_OTHER,
    LUMAT_SCAN_NO_SERVER,
    LUMAT_SCAN_NO_GAME,
    LUMAT_SCAN_UNMET_DEPENDENCY,
    LUMAT_SCAN_TOO_SLOW
} lumat_scan_obstacle;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_scan_options {
    size_t struct_size;
    const char *game;        /* A game's folder, or the name of an installed one. */
    const char *const *mods; /* Each is a mod, a modpack or a folder of them. */
    size_t mods_count;
    const char *const *without; /* Mods or modpacks among those to leave out. */
    size_t without_count;
    const char *server; /* By default, the one installed. */
    uint32_t seconds;
    /* Called several times a second with the mods loaded so far. False stops the scan. */
    bool (*progress)(void *user, size_t done, size_t total);
    void *user;
    lumat_scan_obstacle *obstacle; /* If set, it says what kind of failure there was. */
} lumat_scan_options;

/* Runs the game's Lua in a server on loopback, which is gone, with its folder, on return. When the
 * server fails, `report` gets its own words as "server-log". It may be NULL. A mod that fails is
 * tried again later in the order, and an "undeclared-dependency" is reported if that mends it. */
LUMAT_API lumat_status lumat_scan(const lumat_scan_options *options, const lumat_reporter *report,
                                  lumat_game **out, lumat_error *error);

/* Files, as spec/schemas/game.schema.json describes them */

#define LUMAT_MAX_GAME_BYTES ((uint64_t)256 << 20)

/* Relative paths in the file start from its folder. */
LUMAT_API lumat_status lumat_game_open(const char *path, lumat_game **out, lumat_error *error);
/* The same from bytes, which are not kept. `folder` may be NULL for the current one. */
LUMAT_API lumat_status lumat_game_read(const void *data, size_t size, const char *folder,
                                       lumat_game **out, lumat_error *error);
/* As the file `name` of a sink. */
LUMAT_API lumat_status lumat_game_save(const lumat_game *game, lumat_sink *sink, const char *name,
                                       lumat_error *error);
LUMAT_API lumat_status lumat_game_write(const lumat_game *game, const char *path,
                                        lumat_error *error);
/* NULL is allowed. */
LUMAT_API void lumat_game_close(lumat_game *game);

/* Definitions */

/* Items sorted by name, then entities likewise. NULL past the last. */
LUMAT_API const lumat_item *lumat_game_item(const lumat_game *game, size_t index);
/* NULL if no item has this name or alias. */
LUMAT_API const lumat_item *lumat_game_find(const lumat_game *game, const char *name);
/* As Luanti has it: the name of its folder without a final "_game". Empty if it is not known. */
LUMAT_API const char *lumat_game_id(const lumat_game *game);
/* From game.conf, or else the id. */
LUMAT_API const char *lumat_game_title(const lumat_game *game);
/* False for a scan by lumat 0.1, which has no boxes, meshes, sounds or aliases. */
LUMAT_API bool lumat_game_has_shapes(const lumat_game *game);
/* The server's media folders, of which the first to have a name wins. NULL past the last. */
LUMAT_API const char *lumat_game_media(const lumat_game *game, size_t index);
/* Adds all that the server sends, as LUMAT_MEDIA: the files that mods made as they loaded, then
 * those folders. The game must outlive the sources. */
LUMAT_API lumat_status lumat_game_add_media(const lumat_game *game, lumat_sources *sources,
                                            lumat_error *error);
/* Luanti's base pack, or NULL. */
LUMAT_API const char *lumat_game_base(const lumat_game *game);
/* Applies each override.txt of a texture pack, as a client does. `report` may be NULL. */
LUMAT_API lumat_status lumat_game_override(lumat_game *game, lumat_tree *pack,
                                           const lumat_reporter *report, lumat_error *error);
/* The same for each LUMAT_PACK of the sources, so that the highest wins. */
LUMAT_API lumat_status lumat_game_override_all(lumat_game *game, const lumat_sources *sources,
                                               const lumat_reporter *report, lumat_error *error);

/* Give `items` to lumat_free(). This struct never grows. */
typedef struct lumat_items {
    const lumat_item **items;
    size_t count;
} lumat_items;

/* The nodes that any pattern names, in the game's order; with no pattern, every item and entity. A
 * pattern is a name, an alias, a shell's wildcards or "group:NAME", or several with commas between.
 * One that names no node is an error. */
LUMAT_API lumat_status lumat_game_select(const lumat_game *game, const char *const *patterns,
                                         size_t count, lumat_items *out, lumat_error *error);

/* "top", "overlay_top", "special1", "inventory" and so on, as in override.txt. */
LUMAT_API const char *lumat_slot_name(lumat_slot slot);
/* What a client draws for tiles[slot]: no_texture.png for a visible node's empty face, and NULL
 * for any other empty slot. */
LUMAT_API const char *lumat_item_expression(const lumat_item *item, size_t slot);
/* 0 if the item lacks the group. */
LUMAT_API int lumat_item_rating(const lumat_item *item, const char *group);
LUMAT_API lumat_setting lumat_item_property(const lumat_item *item, lumat_property property);
/* Whether a placed node takes its tint from its palette. */
LUMAT_API bool lumat_item_uses_palette(const lumat_item *item);
/* The tint of one tile of a placed node. `palette` is its baked LUMAT_PALETTE, if it uses one. */
LUMAT_API lumat_colour lumat_item_tint(const lumat_item *item, lumat_slot slot, lumat_image palette,
                                       uint8_t param2);

/* Checking */

/* Valid during the callback. Later versions only append fields. */
typedef struct lumat_game_finding {
    const lumat_diagnostic *diagnostic; /* Its message names the first of the items. */
    const char *expression, *mod;       /* Either may be NULL. */
    const lumat_item *const *items;     /* Those concerned; for "coverage", the mod's nodes. */
    size_t item_count;
    size_t with_normal, with_specular; /* For "coverage": the nodes that have it on every face. */
    size_t with_art;                   /* Likewise, those whose textures all come from packs. */
} lumat_game_finding;

/* This struct never grows. */
typedef struct lumat_coverage {
    size_t count;
    size_t with_art; /* From a LUMAT_PACK of the sources, in place of the game's own. */
    size_t with_normal, with_specular;
} lumat_coverage;

/* What cannot be seen is left out. Valid during the callback. Later versions only append fields. */
typedef struct lumat_game_totals {
    lumat_coverage textures; /* The files that nodes, items and entities draw. */
    lumat_coverage nodes;
} lumat_game_totals;

enum { LUMAT_DEFAULT_MOST_WANTED = 10 };

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_game_check {
    size_t struct_size;
    const lumat_options *baking;  /* With the game's media attached. */
    const lumat_sources *sources; /* For suggestions and `with_art`; may be NULL. */
    const lumat_runner *runner;
    size_t most_wanted; /* How many textures to report as "missing-companion". */
    /* Called on the calling thread, in the same order for any runner. */
    void (*found)(void *user, const lumat_game_finding *finding);
    void *user;
    void (*totals)(void *user, const lumat_game_totals *totals); /* Called last; may be NULL. */
} lumat_game_check;

/* Finds the faults of every expression, "bare-overlay", "bad-animation", "bad-palette",
 * "bad-definition" and "bad-node-property", and gives notes on "coverage" and "missing-companion".
 */
LUMAT_API lumat_status lumat_check_game(const lumat_game *game, const lumat_game_check *check,
                                        lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
