/* Finds a server and a game on this computer, and reads their settings. */
#ifndef LUMAT_GAME_INSTALLED_H
#define LUMAT_GAME_INSTALLED_H

#include "game/game.h"
#include "os/process.h"

typedef struct installed_game {
    path_text path; /* Absolute. */
    char id[256];
} installed_game;

/* Both give an absolute path. `wanted` is NULL for whichever server is installed. */
lumat_status lumat_find_server(const char *wanted, path_text *out, lumat_error *error);
lumat_status lumat_find_game(const char *wanted, const char *server, installed_game *out,
                             lumat_error *error);
/* The user's folder, if a variable moves it out of the home folder; else NULL. */
const char *lumat_user_folder(void);
/* The value of a key in FOLDER/FILE, such as a mod.conf, as a new string. NULL if there is none. */
char *lumat_read_setting(const char *folder, const char *file, const char *key);

#endif
