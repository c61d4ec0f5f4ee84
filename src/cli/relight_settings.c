#include "cli/relight_settings.h"

#include "os/files.h"
#include "os/process.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_SETTINGS = 16 << 20 };

/* `out->data` is NULL if there is no such file. */
static int read_settings(const char *path, lumat_bytes *out)
{
    lumat_error error;
    *out = (lumat_bytes){0};
    if (lumat_file_facts(path).kind == FILE_ABSENT)
        return EXIT_OK;
    if (lumat_read_file(path, LARGEST_SETTINGS, out, &error) != LUMAT_OK)
        return cli_error("%s", error.message);
    if (memchr(out->data, '\0', out->size))
        return cli_error("%s holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8", path);
    return EXIT_OK;
}

/* A link, as from a folder of dotfiles, stays one. */
static int write_settings(const char *path, lumat_bytes text)
{
    lumat_error error;
    char *real = lumat_future_path(path);
    lumat_status status = lumat_write_file(real ? real : path, text.data, text.size, &error);
    free(real);
    return status == LUMAT_OK ? EXIT_OK : cli_error("%s", error.message);
}

/* The player's settings with `added` in force. */
static int combine(const cli_player *player, const char *added, lumat_bytes *out)
{
    lumat_bytes own;
    lumat_error error;
    *out = (lumat_bytes){0};
    int code = read_settings(player->path, &own);
    if (code == EXIT_OK && lumat_settings_install((char *)own.data, added, out, &error) != LUMAT_OK)
        code = cli_error("cannot edit %s: %s", player->path, error.message);
    free(own.data);
    return code;
}

static int write_combined(const cli_player *player, const char *folder, const char *path)
{
    lumat_bytes added;
    lumat_bytes both = {0};
    int code = read_settings(lumat_path_in(folder, "settings.conf").text, &added);
    if (code == EXIT_OK)
        code = added.data ? combine(player, (char *)added.data, &both)
                          : cli_error("%s has lost its settings.conf", folder);
    if (code == EXIT_OK)
        code = write_settings(path, both);
    free(added.data);
    free(both.data);
    return code;
}

static bool is_relit(const char *folder)
{
    return lumat_folder_has(folder, "../files.txt") && lumat_folder_has(folder, "../settings.conf");
}

/* Of settings that have been combined, so only memory can fail. */
static lumat_bytes own_value(lumat_bytes text, const char *name)
{
    lumat_bytes value;
    lumat_status status = lumat_settings_get((char *)text.data, name, &value, NULL);
    cli_need(status == LUMAT_OK ? &value : NULL);
    return value;
}

int cli_read_player(cli_player *player)
{
    if (!player->path)
        return cli_error("HOME is not set; name your minetest.conf with --config");
    lumat_bytes text;
    int code = combine(player, "", &text);
    if (code != EXIT_OK)
        return code;
    player->pack = own_value(text, "texture_path");
    lumat_bytes shaders = own_value(text, "shader_path");
    const char *pack = (char *)player->pack.data;
    if (pack && !lumat_is_folder(pack)) {
        lumat_report(&cli_reporter, LUMAT_WARNING, "missing-pack", player->path,
                     "its texture_path, %s, is not a folder", pack);
    } else if (pack && !is_relit(pack)) {
        cli_need(GROW(cli.packs.items, cli.packs.count, cli.packs.capacity) ? player : NULL);
        cli.packs.items[cli.packs.count++] = pack;
    }
    if (shaders.data && !is_relit((char *)shaders.data))
        lumat_report(&cli_reporter, LUMAT_WARNING, "shaders-set-aside", player->path,
                     "its shader_path, %s, is not used while the game is relit", shaders.data);
    free(shaders.data);
    free(text.data);
    return EXIT_OK;
}

void cli_free_player(cli_player *player)
{
    free(player->pack.data);
}

int cli_install(const cli_player *player, const char *folder)
{
    int code = write_combined(player, folder, player->path);
    if (code == EXIT_OK)
        cli_summary("installed in %s; lumat relight --remove undoes it. If Luanti is open, close "
                    "it and run this again: it rewrites its settings as it exits",
                    player->path);
    return code;
}

static void outlive(int number)
{
    (void)number;
}

int cli_play(const cli_player *player, const char *folder, const char *program, int count,
             char **arguments)
{
    /* The copy may hold a password, so it goes where only this user can read it. */
    path_text temporary;
    lumat_error error;
    if (lumat_make_temporary("lumat-play", &temporary, &error) != LUMAT_OK)
        return cli_error("%s", error.message);
    path_text copy = lumat_path_in(temporary.text, "minetest.conf");
    const char **words = cli_need(calloc((size_t)count + 4, sizeof *words));
    words[0] = program;
    words[1] = "--config";
    words[2] = copy.text;
    for (int i = 0; i < count; i++)
        words[3 + i] = arguments[i];
    int code = write_combined(player, folder, copy.text);
    child_end end = {0};
    /* Ctrl-C reaches the client too, which must have time to save the world. */
    (void)signal(SIGINT, outlive);
    (void)fflush(stdout);
    if (code == EXIT_OK &&
        lumat_run_child(&(child_job){.arguments = words}, &end, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    else if (end.signal || end.code)
        code = cli_error("%s ended with %s %d", program, end.signal ? "signal" : "exit code",
                         end.signal ? end.signal : end.code);
    lumat_remove_temporary(temporary.text);
    free(words);
    return code;
}

static int restore(const char *path)
{
    lumat_bytes text;
    lumat_bytes own = {0};
    lumat_error error;
    int code = read_settings(path, &text);
    if (code == EXIT_OK && lumat_settings_remove((char *)text.data, &own, &error) != LUMAT_OK)
        code = cli_error("cannot edit %s: %s", path, error.message);
    bool was_installed = own.size != text.size;
    if (code == EXIT_OK && was_installed && own.data)
        code = write_settings(path, own);
    else if (code == EXIT_OK && was_installed && unlink(path) != 0)
        code = cli_error("cannot remove %s", path);
    if (code == EXIT_OK)
        cli_summary(was_installed ? "removed from %s" : "not installed in %s", path);
    if (code == EXIT_OK && cli.json) {
        json_object *line = cli_need(json_object_new_object());
        json_object_object_add(line, "file", lumat_json_text(path));
        json_object_object_add(line, "removed", json_object_new_boolean(was_installed));
        cli_print_json(line);
    }
    free(text.data);
    free(own.data);
    return code;
}

int cli_uninstall(const char *path, const char *client)
{
    lumat_bytes found = {0};
    lumat_error error;
    if (!path && lumat_client_settings(client, &found, &error) != LUMAT_OK)
        return cli_error("%s; name your minetest.conf with --config", error.message);
    int code = restore(path ? path : (char *)found.data);
    free(found.data);
    return code;
}
