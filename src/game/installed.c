#include "game/installed.h"

#include "base/settings.h"
#include "os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SETTINGS = 1 << 20 };

lumat_status lumat_find_server(const char *wanted, path_text *out, lumat_error *error)
{
    static const char names[][16] = {"luantiserver", "minetestserver", "luanti", "minetest"};
    if (wanted)
        return lumat_find_program(wanted, out) ||
                       (wanted[0] != '/' &&
                        lumat_find_program(lumat_path_in(".", wanted).text, out))
                   ? LUMAT_OK
                   : FAIL(error, LUMAT_IO_FAILED, "the server %s is missing, or is not a program",
                          wanted);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (lumat_find_program(names[i], out))
            return LUMAT_OK;
    return FAIL(error, LUMAT_IO_FAILED,
                "found no Luanti server (luantiserver, minetestserver or luanti); install one, "
                "such as Debian's minetest-server or luanti-server");
}

const char *lumat_user_folder(void)
{
    const char *folder = getenv("LUANTI_USER_PATH");
    folder = folder && folder[0] ? folder : getenv("MINETEST_USER_PATH");
    return folder && folder[0] ? folder : NULL;
}

static bool is_game(const char *path)
{
    return lumat_folder_has(path, "game.conf");
}

static bool search_games(const char *name, const char *server, path_text *out)
{
    static const char variables[][24] = {"LUANTI_GAME_PATH", "MINETEST_GAME_PATH",
                                         "MINETEST_SUBGAME_PATH"};
    static const char in_home[][20] = {".luanti/games", ".minetest/games"};
    /* These start from the folder of the server's program. */
    static const char by_server[][32] = {"../games", "../share/luanti/games",
                                         "../share/minetest/games", "../share/games/luanti/games",
                                         "../share/games/minetest/games"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (lumat_search_folders(getenv(variables[i]), name, is_game, out))
            return true;
    const char *user = lumat_user_folder();
    if (user && lumat_search_folders(lumat_path_in(user, "games").text, name, is_game, out))
        return true;
    const char *home = getenv("HOME");
    for (size_t i = 0; home && i < COUNT_OF(in_home); i++) {
        path_text folder = lumat_path_in(home, in_home[i]);
        if (lumat_search_folders(folder.text, name, is_game, out))
            return true;
    }
    path_text programs;
    (void)snprintf(programs.text, sizeof programs.text, "%.*s",
                   (int)(strrchr(server, '/') - server), server);
    for (size_t i = 0; i < COUNT_OF(by_server); i++) {
        path_text folder = lumat_path_in(programs.text, by_server[i]);
        if (lumat_search_folders(folder.text, name, is_game, out))
            return true;
    }
    return lumat_search_folders("/usr/share/luanti/games:/usr/share/games/minetest/games", name,
                                is_game, out);
}

/* The name by which the game was found counts, even if that is a link's. */
static void identify(const char *found, installed_game *game)
{
    size_t end = strlen(found);
    while (end && found[end - 1] == '/')
        end--;
    size_t start = end;
    while (start && found[start - 1] != '/')
        start--;
    if (start + strspn(found + start, ".") >= end)
        (void)snprintf(game->id, sizeof game->id, "%.255s", strrchr(game->path.text, '/') + 1);
    else
        (void)snprintf(game->id, sizeof game->id, "%.*s", (int)(end - start), found + start);
    game->id[lumat_game_id_length(game->id)] = '\0';
}

lumat_status lumat_find_game(const char *wanted, const char *server, installed_game *out,
                             lumat_error *error)
{
    assert(wanted);
    path_text found;
    path_text longer;
    (void)snprintf(longer.text, sizeof longer.text, "%s_game", wanted);
    const char *path = is_game(wanted) ? wanted : NULL;
    if (!path && !strchr(wanted, '/') &&
        (search_games(wanted, server, &found) || search_games(longer.text, server, &found)))
        path = found.text;
    if (path && lumat_real_path(path, &out->path)) {
        identify(path, out);
        return LUMAT_OK;
    }
    if (lumat_is_folder(wanted))
        return FAIL(error, LUMAT_BAD_INPUT, "%s is not a game: it has no game.conf", wanted);
    return FAIL(error, LUMAT_BAD_INPUT, "%s is neither a game's folder nor an installed game",
                wanted);
}

char *lumat_read_setting(const char *folder, const char *file, const char *key)
{
    lumat_bytes bytes;
    if (lumat_read_file(lumat_path_in(folder, file).text, LARGEST_SETTINGS, &bytes, NULL) !=
        LUMAT_OK)
        return NULL;
    setting found;
    bool is_set = lumat_find_setting((text_part){(const char *)bytes.data, bytes.size},
                                     (text_part){key, strlen(key)}, &found) &&
                  found.value.length;
    char *copy = is_set ? lumat_printed("%.*s", (int)found.value.length, found.value.start) : NULL;
    free(bytes.data);
    return copy;
}
