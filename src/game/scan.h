/* The parts of a scan. */
#ifndef LUMAT_GAME_SCAN_H
#define LUMAT_GAME_SCAN_H

#include "game/installed.h"

#define PROBE_MOD "lumat_scan"
#define MOD_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

/* mods.c */

/* A mod of the game or of the options. It owns its strings. */
typedef struct known_mod {
    char *name, *path;
    char *needs;    /* Its depends and optional_depends, with commas between. */
    char *required; /* Likewise, its depends alone. */
    buffer after;   /* Likewise, those that it was found to need. */
    bool goes_last; /* Which it needs is not known, so `after` holds all that can go before it. */
    bool is_first, is_last; /* The game's first_mod and last_mod. */
} known_mod;

/* The world has a changed copy of such a mod, and a link to any other. */
static inline bool mod_is_copied(const known_mod *mod)
{
    return mod->is_first || mod->after.size;
}

typedef struct mod_list {
    known_mod *items;
    size_t count, capacity;
    index_map by_name;
    char **linked; /* The folders of the added mods and modpacks. */
    size_t linked_count, linked_capacity;
} mod_list;

/* `out` starts as {0}; free it even on failure. */
lumat_status lumat_list_mods(const lumat_scan_options *options, const char *game, mod_list *out,
                             lumat_error *error);
void lumat_free_mods(mod_list *mods);
/* NULL if there is none of that name. */
known_mod *lumat_find_mod(const mod_list *mods, const char *name, size_t length);
/* Reports each mod that is required and absent as "missing-mod", and returns how many there are. */
size_t lumat_report_missing_mods(const mod_list *mods, const lumat_reporter *report);

/* world.c */

/* Makes a temporary folder holding server.conf, home/, tmp/, world/ and, in originals/, a link for
 * each copy in world/worldmods/. Remove it even on failure. */
lumat_status lumat_make_world(const installed_game *game, const mod_list *mods, path_text *root,
                              lumat_error *error);

/* server_log.c */

/* What a server has said. Start it as {0}. */
typedef struct server_log {
    buffer line;    /* The one being received. */
    buffer planned; /* The mods to load, each followed by a space. */
    buffer order;   /* Likewise, those that have loaded. */
    buffer errors;  /* Its latest error lines. */
    buffer tail;    /* Its latest lines that are not routine. */
    buffer unmet;   /* Its words on the mods that it left out for want of another. */
    buffer called;  /* The mod whose callback it last began, if that is known. */
    buffer user;    /* Its user folder. */
    buffer engine;  /* Its name and version. */
    size_t mod_count, loaded;
    bool is_listing, finished;
} server_log;

void lumat_log_feed(server_log *log, const char *data, size_t size);
/* One name of `planned` or `order`; NULL past the last. */
const char *lumat_log_mod(const buffer *names, size_t index, size_t *length);
void lumat_log_free(server_log *log);

/* server_quote.c */

/* Reports, as "server-log", the lines that best say why the server in `root` gave this status. */
void lumat_quote_server(const server_log *log, const char *root, lumat_status status,
                        const lumat_reporter *report);

/* server.c */

/* Runs the server until the probe has finished, or lumat_seconds_now() passes `deadline`. */
lumat_status lumat_run_server(const lumat_scan_options *options, const char *server,
                              const char *root, double deadline, server_log *log,
                              lumat_error *error);

/* load_order.c */

/* After a mod has failed to load, has it wait for mods that it may need without saying so. Gives
 * that mod, or NULL if no later place is left for it. */
const known_mod *lumat_delay_failed_mod(mod_list *mods, const server_log *log);

#endif
