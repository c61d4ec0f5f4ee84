/* Deriving for a whole game or pack: lumat_derive() with what the sources and a scan know. */
#ifndef LUMAT_DERIVING_H
#define LUMAT_DERIVING_H

#include <lumat/derive.h>
#include <lumat/game.h>
#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What to give lumat_rules_create() for a game, which may be NULL. A game is known by its id or,
 * in a folder of another name, by its title. */
LUMAT_API const char *lumat_game_rules_id(const lumat_game *game);

typedef struct lumat_deriver lumat_deriver; /* Threads may share one. */

/* What it points to must outlive the deriver. Zero selects the default. Later versions only append
 * fields. */
typedef struct lumat_deriver_options {
    size_t struct_size;
    lumat_sources *sources; /* The art, and any painted maps beside it. */
    /* Without one, only names are known. It is read when the first texture is derived, so overrides
     * may be applied until then. */
    const lumat_game *game;
    const lumat_rules *rules; /* By default the built-in ones, with those shipped for the game. */
    uint32_t detail;          /* As in lumat_art. */
    uint64_t max_memory;      /* For one texture. By default, the sources' limit. */
} lumat_deriver_options;

LUMAT_API lumat_status lumat_deriver_create(const lumat_deriver_options *options,
                                            lumat_deriver **out, lumat_error *error);
/* NULL is allowed. */
LUMAT_API void lumat_deriver_destroy(lumat_deriver *deriver);
/* From now on, bakes from its sources get the companions that they lack, so it must outlive them.
 */
LUMAT_API void lumat_deriver_attach(lumat_deriver *deriver);

/* Derives the companions that one texture lacks. `planes` holds what its files gave, or is NULL to
 * have them read. LUMAT_NO_IMAGE, with the reason, if it is missing, or is only a mask, a palette
 * or a painted map. Give the result to lumat_derived_free() before the deriver goes. */
LUMAT_API lumat_status lumat_deriver_texture(lumat_deriver *deriver, const char *name,
                                             const lumat_bitmap planes[LUMAT_PLANE_COUNT],
                                             lumat_derived **out, lumat_error *error);

/* What became of one texture. Valid during the callback. Later versions only append fields. */
typedef struct lumat_derived_texture {
    const char *name;
    const lumat_derived *derived;    /* Without its texels. NULL if it was passed over or failed. */
    const char *why_not;             /* Why nothing was written, in words; else NULL. */
    bool written[LUMAT_PLANE_COUNT]; /* The companions that were. */
    bool kept[LUMAT_PLANE_COUNT];    /* Those that it already had. */
    bool failed;
} lumat_derived_texture;

/* Later versions only append fields, and fill in those that `struct_size` has room for. */
typedef struct lumat_derive_totals {
    size_t struct_size;
    size_t textures, files; /* That were written. */
    size_t complete;        /* Textures that had both companions. */
    size_t passed_over, failed, unused_rules;
} lumat_derive_totals;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_derive_job {
    size_t struct_size;
    bool all;            /* With a game, also take the images that none of its items draws. */
    bool replace_edited; /* Also replace a companion in the sink that lumat did not write. */
    int png_level;       /* By default, LUMAT_DEFAULT_PNG_LEVEL; -1 stores. */
    const lumat_runner *runner;
    /* Gets "unreadable", "not-written", "unused-rule", "edited-companion", "stale-companion",
     * "output-is-source" and the importer's notes on painted maps. It and `done` are called on the
     * calling thread, in the order of the names. */
    const lumat_reporter *report;
    void (*done)(void *user, const lumat_derived_texture *texture, size_t index, size_t count);
    void *user;
} lumat_derive_job;

/* Writes NAME_n.png and NAME_s.png for each texture that lacks them, and removes those of an
 * earlier run that it no longer lacks. One that fails is counted, and the rest go on. `job` and
 * `totals` may be NULL. */
LUMAT_API lumat_status lumat_derive_all(lumat_deriver *deriver, const lumat_derive_job *job,
                                        lumat_sink *sink, lumat_derive_totals *totals,
                                        lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
