/* Whole packs: finding and repairing their faults, importing them and packaging them. */
#ifndef LUMAT_PACK_H
#define LUMAT_PACK_H

#include <lumat/game.h>
#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a diagnostic's code means. The diagnostic's own message is the evidence. */
typedef struct lumat_code_help {
    const char *code, *cause, *advice;
} lumat_code_help;

/* The codes of checking, importing and packaging. The table ends with a NULL code. */
LUMAT_API const lumat_code_help *lumat_pack_codes(void);

typedef enum lumat_layout {
    LUMAT_LAYOUT_DETECT, /* Fails if the files could be in more than one layout. */
    LUMAT_LAYOUT_LABPBR,
    LUMAT_LAYOUT_LABPBR_1_2,
    LUMAT_LAYOUT_LABPBR_1_1,
    LUMAT_LAYOUT_OLD_PBR, /* Also called SEUS. */
    LUMAT_LAYOUT_GREY_SPECULAR,
    LUMAT_LAYOUT_OLD_LUANTI, /* NAME_normal.png */
    LUMAT_LAYOUT_BEDROCK,
    LUMAT_LAYOUT_LOOSE
} lumat_layout;

/* Checking */

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_check_options {
    size_t struct_size;
    const lumat_runner *runner;
    uint64_t max_memory, max_file_bytes, max_zip_entries;
    const char *const *ignored; /* Codes that are neither reported nor repaired. */
    size_t ignored_count;
    const lumat_sources *beneath;  /* Albedos that the pack's companions may dress. */
    const char *fix_folder;        /* For lumat_check_pack(): where to write a repaired copy. */
    const lumat_reporter *repairs; /* Gets each finding that was repaired, in place of `report`. */
    int png_level;                 /* For repaired files; 0 stores them. */
    uint64_t reserved;             /* Leave it 0. It lies past the padding of the first release. */
    lumat_layout old_layout; /* Of the _s maps that seem old, where their texels leave doubt. */
} lumat_check_options;

/* This struct never grows. */
typedef struct lumat_check_totals {
    size_t images, files_repaired, files_written;
} lumat_check_totals;

/* Lints a pack, mod or game, and with a sink writes a repaired copy of it. Findings come on the
 * calling thread, in the same order for any runner, and `file` is a path from the root. A bad file
 * is a finding, but a failed write is also a failure. All but the tree may be NULL. */
LUMAT_API lumat_status lumat_check_tree(lumat_tree *tree, lumat_sink *repaired,
                                        const lumat_check_options *options,
                                        const lumat_reporter *report, lumat_check_totals *totals,
                                        lumat_error *error);
/* The same for a folder or zip. */
LUMAT_API lumat_status lumat_check_pack(const char *path, const lumat_check_options *options,
                                        const lumat_reporter *report, lumat_check_totals *totals,
                                        lumat_error *error);

/* Importing */

/* Which way the source's green 255 leans, where a file's name does not say. */
typedef enum lumat_green { LUMAT_GREEN_DEFAULT, LUMAT_GREEN_DOWN, LUMAT_GREEN_UP } lumat_green;

enum { LUMAT_DEFAULT_RELIEF = 60 };

/* What an import made of its input. Set `struct_size`; later versions only append fields. */
typedef struct lumat_import_census {
    size_t struct_size;
    size_t used, carried, left_out; /* Every input file. Each that is left out has a finding. */
    /* The game's textures that nodes show, and how many of them the pack gives. */
    size_t node_textures, node_textures_given;
    size_t item_textures, item_textures_given; /* Those that only items and entities show. */
    bool needs_layout; /* The import failed because `layout` must be chosen. */
} lumat_import_census;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_pack_import_options {
    size_t struct_size;
    const lumat_runner *runner;
    uint64_t max_memory, max_file_bytes, max_zip_entries;
    lumat_layout layout;
    lumat_green green;
    const char *names;       /* The text of a CSV table of sources and targets. */
    size_t names_size;       /* Its bytes. */
    const char *names_label; /* What messages call it. */
    bool keep_names;         /* Do not give a Minecraft pack Minetest Game's names. */
    uint32_t size;           /* The width of every texture; heights keep their proportion. */
    uint32_t relief; /* For normals made from height: the depth of black, in 1/1000 of the width. */
    const char *mod; /* Write a mod of this name rather than a texture pack. */
    int png_level;   /* 0 stores the images. */
    uint64_t texels_per_node; /* In place of `size`: skins keep their proportion to the blocks. */
    const lumat_game *game;   /* Fit the pack to this game, and make the safe repairs. */
    lumat_sources *game_sources; /* The game's media, which tell its textures' names and sizes. */
    bool only_used;              /* With a game: leave out the textures that it has no use for. */
    bool no_repairs;
    lumat_import_census *census; /* Filled in, even on failure. */
} lumat_pack_import_options;

/* This struct never grows. */
typedef struct lumat_pack_import_totals {
    size_t textures, files;   /* Written. */
    size_t renamed, unmapped; /* Textures that a table did and did not name; 0 with no table. */
} lumat_pack_import_totals;

/* Writes a flat Luanti pack from trees, of which the first to have a file wins. A bad file is
 * reported and the rest go on, but a failed write is also a failure. `report` and `totals` may be
 * NULL, as may `options`, and then the images are compressed at the default level. */
LUMAT_API lumat_status lumat_import_trees(lumat_tree *const *trees, size_t tree_count,
                                          lumat_sink *sink,
                                          const lumat_pack_import_options *options,
                                          const lumat_reporter *report,
                                          lumat_pack_import_totals *totals, lumat_error *error);
/* The same from folders or zips, to a folder outside them. */
LUMAT_API lumat_status lumat_import_pack(const char *const *paths, size_t path_count,
                                         const char *folder,
                                         const lumat_pack_import_options *options,
                                         const lumat_reporter *report,
                                         lumat_pack_import_totals *totals, lumat_error *error);

/* Adds the mod.conf and init.lua that make a mod of a sink's textures/ and models/. */
LUMAT_API lumat_status lumat_make_mod(lumat_sink *sink, const char *name, lumat_error *error);

/* Packaging */

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_package_options {
    size_t struct_size;
    const lumat_runner *runner;
    uint64_t max_memory;
    const char *const *ignored; /* Codes that are not reported. */
    size_t ignored_count;
    const lumat_sources *beneath; /* Albedos that the pack's companions may dress. */
    /* For a .conf file that lacks them. A name holds only a-z, 0-9 and _. */
    const char *name, *title, *description, *author;
    bool strict; /* A warning stops it, as an error does. */
} lumat_package_options;

/* This struct never grows. */
typedef struct lumat_package_totals {
    size_t files;
    uint64_t png_bytes_before, png_bytes_after; /* Of the PNGs that the source has. */
} lumat_package_totals;

/* Checks a texture pack, mod or game and, unless that finds an error, writes it as ContentDB takes
 * it: in a folder of its name, with metadata, a screenshot and smaller PNGs of the same texels. The
 * same input gives the same bytes. `options`, `report` and `totals` may be NULL. */
LUMAT_API lumat_status lumat_package(lumat_tree *tree, lumat_sink *sink,
                                     const lumat_package_options *options,
                                     const lumat_reporter *report, lumat_package_totals *totals,
                                     lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
