/* Runs the server in the temporary world. */
#include "game/scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct watch {
    const lumat_scan_options *options;
    server_log *log;
    bool interrupted;
} watch;

/* The client's program runs as a server only when asked to. */
static bool is_client(const char *server)
{
    path_text name = {""};
    const char *letters = strrchr(server, '/') + 1;
    for (size_t i = 0; letters[i]; i++)
        name.text[i] = ascii_lower(letters[i]);
    return !strstr(name.text, "server") &&
           (strstr(name.text, "luanti") || strstr(name.text, "minetest"));
}

static void heard(void *user, const char *data, size_t size)
{
    lumat_log_feed(((watch *)user)->log, data, size);
}

/* The world is thrown away, so there is no reason to wait for a clean shutdown. An old server goes
 * on without the mods that lack another. */
static bool goes_on(void *user)
{
    watch *w = user;
    w->interrupted = w->options->progress &&
                     !w->options->progress(w->options->user, w->log->loaded, w->log->mod_count);
    return !w->interrupted && !w->log->finished && !(w->log->unmet.size && w->log->mod_count);
}

static lumat_status judge(const watch *w, child_end end, lumat_error *error)
{
    const server_log *log = w->log;
    size_t length = 0;
    const char *mod = lumat_log_mod(&log->planned, log->loaded, &length);
    char during[128] = "";
    if (mod)
        (void)snprintf(during, sizeof during, " while loading the mod %.*s", (int)length, mod);
    else if (end.was_late && log->called.size)
        (void)snprintf(during, sizeof during, " after calling the mod %.*s", (int)log->called.size,
                       log->called.data);
    if (w->interrupted)
        return FAIL(error, LUMAT_HOST_FAILED, "the scan was interrupted");
    if (log->unmet.size)
        return FAIL(error, LUMAT_BAD_INPUT, "a mod cannot load without another");
    if (log->finished)
        return LUMAT_OK;
    if (end.was_late)
        return FAIL(error, LUMAT_OVER_LIMIT, "the server passed the time limit of %u s%s",
                    w->options->seconds, during);
    if (end.signal)
        return FAIL(error, LUMAT_BAD_INPUT, "the server was ended by signal %d%s", end.signal,
                    during);
    return FAIL(error, LUMAT_BAD_INPUT, "the server stopped with exit code %d%s", end.code,
                mod ? during : " before it gave the game's definitions");
}

lumat_status lumat_run_server(const lumat_scan_options *options, const char *server,
                              const char *root, double deadline, server_log *log,
                              lumat_error *error)
{
    path_text settings = lumat_path_in(root, "server.conf");
    path_text world = lumat_path_in(root, "world");
    const char *const arguments[] = {
        // clang-format off
        server, "--config", settings.text, "--world", world.text, "--color", "never",
        "--logfile", "", "--info", is_client(server) ? "--server" : NULL, NULL
        // clang-format on
    };
    /* These would lead the server to files outside the temporary folder. */
    const char *const dropped[] = {"HOME=", "TMPDIR=", "XDG_", "MINETEST_", "LUANTI_", NULL};
    char *home = lumat_printed("HOME=%s/home", root);
    char *temporary = lumat_printed("TMPDIR=%s/tmp", root);
    const char *const added[] = {home, temporary, NULL};
    watch w = {options, log, false};
    double left = deadline - lumat_seconds_now();
    const child_job job = {arguments, root, dropped, added, heard, goes_on, &w, MAX(left, 0.01)};
    child_end end;
    lumat_status status =
        home && temporary ? lumat_run_child(&job, &end, error) : OUT_OF_MEMORY(error);
    free(home);
    free(temporary);
    lumat_log_feed(log, "\n", 1);
    return status == LUMAT_OK ? judge(&w, end, error) : status;
}
