/* Shows a game's materials in an unmodified Luanti client: a texture pack of carriers, and a node
 * shader that reads them. docs/relight.md is the guide, and spec/carrier.md the format. */
#ifndef LUMAT_RELIGHT_H
#define LUMAT_RELIGHT_H

#include <lumat/game.h>
#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Clients */

/* One block of memory: give it to lumat_free(). Later versions only append fields. */
typedef struct lumat_client {
    const char *program;     /* NULL if only its folder was named. */
    const char *shader_file; /* Its fragment shader for nodes. */
    const char *shader;      /* The text of that. */
    const char *settings;    /* The user's minetest.conf, which may not exist yet; or NULL. */
    uint32_t version;        /* Such as 506 for 5.6.1 and 518 for 5.18.0; 0 if unknown. */
} lumat_client;

/* `wanted` is a program, a folder that holds client/shaders, or NULL for the installed client.
 * A program is run once, to ask its version. A client that cannot be relit is LUMAT_BAD_INPUT. */
LUMAT_API lumat_status lumat_client_find(const char *wanted, lumat_client **out,
                                         lumat_error *error);
/* Only the path of its settings, which is found even if the client cannot be relit or, with a NULL
 * `wanted`, is no longer installed. */
LUMAT_API lumat_status lumat_client_settings(const char *wanted, lumat_bytes *path,
                                             lumat_error *error);

/* Relighting */

#define LUMAT_DEFAULT_TEXTURE_MEMORY ((uint64_t)256 << 20)
#define LUMAT_MAX_STRENGTH 4.0F

/* 1 is the usual strength, and 0 turns the effect off. This struct never grows. */
typedef struct lumat_strengths {
    float relief, gloss, glow, parallax;
    float warmth; /* Of lamplight. */
} lumat_strengths;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_relight_job {
    size_t struct_size;
    const lumat_game *game;      /* With the overrides of the packs applied. */
    const lumat_options *baking; /* With the sources attached, and a deriver if one is wanted. */
    /* If set, the art and overrides of their packs go beneath the carriers. */
    lumat_sources *sources;
    const char *client_shader; /* As in lumat_client. */
    uint32_t client_version;
    const char *folder;      /* The absolute path at which the client will find the sink's files. */
    uint64_t texture_memory; /* Bytes that the carriers may add to the client. */
    const lumat_strengths *strengths;
    /* Each override falls back on the plain tile, for guests who do not have the pack. */
    bool for_guests;
    const lumat_runner *runner;
    const lumat_reporter *report; /* Hears what could not be covered. */
} lumat_relight_job;

/* This struct never grows. */
typedef struct lumat_relight_totals {
    size_t nodes, relit_nodes; /* The visible ones, and those with a carrier in any slot. */
    size_t steps, maps;        /* Carriers of each kind. */
    size_t left_plain;         /* Tiles that have none. */
    uint64_t texture_memory;   /* An estimate of what the carriers add to the client. */
} lumat_relight_totals;

/* Writes pack/, shaders/, settings.conf and files.txt together, and removes what the files.txt
 * of an earlier run lists and this one does not. An image that has been edited since stays, with a
 * "kept-file" note. `totals` may be NULL. */
LUMAT_API lumat_status lumat_relight(const lumat_relight_job *job, lumat_sink *sink,
                                     lumat_relight_totals *totals, lumat_error *error);

/* A user's settings. `text` is a minetest.conf, and NULL stands for a file that does not exist. */

/* Puts the lines of a settings.conf in force, in place of any that were installed before. The
 * user's own lines for those settings stay, as comments. */
LUMAT_API lumat_status lumat_settings_install(const char *text, const char *settings,
                                              lumat_bytes *out, lumat_error *error);
/* Undoes that, byte for byte, and keeps every setting that has changed since. `out->data` is
 * NULL if there was no file before, and there is nothing to keep. */
LUMAT_API lumat_status lumat_settings_remove(const char *text, lumat_bytes *out,
                                             lumat_error *error);
/* The user's own value of a setting, installed or not. `out->data` is NULL if it has none. */
LUMAT_API lumat_status lumat_settings_get(const char *text, const char *name, lumat_bytes *out,
                                          lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
