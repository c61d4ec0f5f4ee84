/* A game's definitions, as a real Luanti server loads them: scanning, and reading a scan. */
#ifndef LUMAT_GAME_H
#define LUMAT_GAME_H

#include <lumat/item.h>
#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Owns everything that it hands out. Threads may share one while none changes it. */
typedef struct lumat_game lumat_game;

/* Scanning */

enum { LUMAT_DEFAULT_SCAN_SECONDS = 300 };

/* What stopped a scan, where its user can give an option to get past it. */
typedef enum lumat_scan_obstacle {
    LUMAT_SCAN_OTHER,
    LUMAT_SCAN_NO_SERVER,
    LUMAT_SCAN_NO_GAME,
    LUMAT_SCAN_UNMET_DEPENDENCY,
    LUMAT_SCAN_TOO_SLOW,
    LUMAT_SCAN_MISSING_FUNCTION /* A mod called one, which a newer server may have. */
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
/* The same with a lower limit on the file's size. 0 is LUMAT_MAX_GAME_BYTES. */
LUMAT_API lumat_status lumat_game_open_within(const char *path, uint64_t max_bytes,
                                              lumat_game **out, lumat_error *error);
/* The same from bytes, which are not kept. `folder` may be NULL for the current one. */
LUMAT_API lumat_status lumat_game_read(const void *data, size_t size, const char *folder,
                                       lumat_game **out, lumat_error *error);
/* As the file `name` of a sink. Within the game or a mod, it replaces only a scan. */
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
/* The grid of frames in a tile whose albedo has this size: 1x1 for a still one, and never 0. */
LUMAT_API lumat_frames lumat_tile_frames(const lumat_tile *tile, uint32_t width, uint32_t height);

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
    const lumat_sources *sources; /* For models, suggestions and `with_art`; may be NULL. */
    const lumat_runner *runner;
    size_t most_wanted; /* How many textures to report as "missing-companion". */
    /* Called on the calling thread, in the same order for any runner. */
    void (*found)(void *user, const lumat_game_finding *finding);
    void *user;
    void (*totals)(void *user, const lumat_game_totals *totals); /* Called last; may be NULL. */
} lumat_game_check;

/* Finds the faults of every expression, "bare-overlay", "bad-animation", "bad-palette",
 * "bad-mesh", "bad-definition" and "bad-node-property", and gives notes on "coverage" and
 * "missing-companion".
 */
LUMAT_API lumat_status lumat_check_game(const lumat_game *game, const lumat_game_check *check,
                                        lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
