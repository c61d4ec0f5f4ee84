/* Finds the server and the game on this computer. */
#include "game/scan.h"

#include "os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static path_text joined(const char *folder, size_t folder_length, const char *name)
{
    path_text path;
    int length = snprintf(path.text, sizeof path.text, "%.*s/%s", (int)folder_length, folder, name);
    if (length < 0 || (size_t)length >= sizeof path.text)
        path.text[0] = '\0';
    return path;
}

path_text lumat_path_in(const char *folder, const char *name)
{
    return joined(folder, strlen(folder), name);
}

bool lumat_folder_has(const char *folder, const char *name)
{
    path_text path = lumat_path_in(folder, name);
    return access(path.text, F_OK) == 0;
}

static bool is_program(const char *path)
{
    return access(path, X_OK) == 0 && !lumat_is_folder(path);
}

static bool is_game(const char *path)
{
    return lumat_folder_has(path, "game.conf");
}

/* Looks in folders separated by colons, which may be NULL. */
static bool search(const char *folders, const char *name, bool (*accept)(const char *path),
                   path_text *out)
{
    while (folders && *folders) {
        size_t length = strcspn(folders, ":");
        *out = joined(folders, length, name);
        if (length && accept(out->text))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

static bool search_programs(const char *name, path_text *out)
{
    /* Debian keeps games off the path of root and of services. */
    return search(getenv("PATH"), name, is_program, out) ||
           search("/usr/local/games:/usr/games", name, is_program, out);
}

/* Links are not followed, since a launcher may go by the name that it is called by. */
static bool make_absolute(const char *path, path_text *out)
{
    char here[PATH_MAX] = "";
    if (path[0] != '/' && !getcwd(here, sizeof here))
        return false;
    *out = lumat_path_in(here, path + (path[0] == '/'));
    return is_program(out->text);
}

lumat_status lumat_find_server(const char *wanted, path_text *out, lumat_error *error)
{
    static const char names[][16] = {"luantiserver", "minetestserver", "luanti", "minetest"};
    path_text found;
    if (wanted) {
        bool is_name = !strchr(wanted, '/') && search_programs(wanted, &found);
        return make_absolute(is_name ? found.text : wanted, out)
                   ? LUMAT_OK
                   : FAIL(error, LUMAT_IO_FAILED, "the server %s is missing, or is not a program",
                          wanted);
    }
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (search_programs(names[i], &found) && make_absolute(found.text, out))
            return LUMAT_OK;
    return FAIL(
        error, LUMAT_IO_FAILED,
        "found no Luanti server (luantiserver, minetestserver or luanti); install one, such "
        "as Debian's minetest-server or luanti-server, or name it with --server");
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
        if (search(getenv(variables[i]), name, is_game, out))
            return true;
    const char *home = getenv("HOME");
    for (size_t i = 0; home && i < COUNT_OF(in_home); i++) {
        path_text folder = lumat_path_in(home, in_home[i]);
        if (search(folder.text, name, is_game, out))
            return true;
    }
    for (size_t i = 0; i < COUNT_OF(by_server); i++) {
        path_text folder = joined(server, (size_t)(strrchr(server, '/') - server), by_server[i]);
        if (search(folder.text, name, is_game, out))
            return true;
    }
    return search("/usr/share/luanti/games:/usr/share/games/minetest/games", name, is_game, out);
}

lumat_status lumat_find_game(const char *wanted, const char *server, path_text *out,
                             lumat_error *error)
{
    path_text found;
    if (is_game(wanted) && realpath(wanted, out->text))
        return LUMAT_OK;
    if (!strchr(wanted, '/') && search_games(wanted, server, &found) &&
        realpath(found.text, out->text))
        return LUMAT_OK;
    if (lumat_is_folder(wanted))
        return FAIL(error, LUMAT_BAD_INPUT,
                    "%s is not a game: it has no game.conf. To scan mods, name a game and add them "
                    "with --mods",
                    wanted);
    return FAIL(error, LUMAT_BAD_INPUT, "%s is neither a game's folder nor an installed game",
                wanted);
}
