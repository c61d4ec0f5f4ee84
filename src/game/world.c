/* The temporary world of a scan. It holds only links to the game and the mods. */
#include "game/scan.h"

#include "os/files.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LARGEST_MOD_CONF = 1 << 20 };

static const uint8_t probe[] = {
#include "scan_probe.inc"
};

static lumat_status system_failed(lumat_error *error, const char *action, const char *subject)
{
    return FAIL(error, LUMAT_IO_FAILED, "cannot %s %s: %s", action, subject, strerror(errno));
}

static lumat_status put(const char *root, const char *name, const void *data, size_t size,
                        lumat_error *error)
{
    path_text path = lumat_path_in(root, name);
    return lumat_write_file(path.text, data, size, error);
}

/* 0 on failure. The server cannot be asked to choose one. */
static unsigned free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    if (descriptor < 0)
        return 0;
    bool bound = bind(descriptor, (struct sockaddr *)&address, size) == 0 &&
                 getsockname(descriptor, (struct sockaddr *)&address, &size) == 0;
    close(descriptor);
    return bound ? ntohs(address.sin_port) : 0;
}

/* These outrank the game's own minetest.conf. */
static lumat_status put_settings(const char *root, lumat_error *error)
{
    unsigned port = free_port();
    if (!port)
        return system_failed(error, "find", "a free port on 127.0.0.1");
    char text[512];
    int length = snprintf(text, sizeof text,
                          "bind_address = 127.0.0.1\n"
                          "port = %u\n"
                          "ipv6_server = false\n"
                          "server_announce = false\n"
                          "serverlist_url = \n"
                          "prometheus_listener_address = 127.0.0.1:0\n"
                          "max_users = 0\n"
                          "secure.enable_security = true\n"
                          "secure.trusted_mods = \n"
                          "secure.http_mods = \n"
                          "random_mod_load_order = false\n"
                          "fixed_map_seed = 1\n",
                          port);
    return put(root, "server.conf", text, (size_t)length, error);
}

static lumat_status put_files(const char *root, lumat_error *error)
{
    static const char world[] = "gameid = scanned\nbackend = dummy\nplayer_backend = sqlite3\n"
                                "auth_backend = sqlite3\nmod_storage_backend = sqlite3\n";
    static const char mod[] = "name = " PROBE_MOD "\n";
    path_text home = lumat_path_in(root, "home");
    lumat_status status = lumat_make_folders(home.text, error);
    if (status == LUMAT_OK)
        status = put_settings(root, error);
    if (status == LUMAT_OK)
        status = put(root, "world/world.mt", world, sizeof world - 1, error);
    /* The folder that sorts last loads first. */
    if (status == LUMAT_OK)
        status = put(root, "world/worldmods/~probe/mod.conf", mod, sizeof mod - 1, error);
    if (status == LUMAT_OK)
        status = put(root, "world/worldmods/~probe/init.lua", probe, sizeof probe, error);
    return status;
}

typedef struct linker {
    const lumat_scan_options *options;
    path_text worldmods;
    bool *left_out; /* For each of options->without, whether it named something. */
    lumat_error *error;
    buffer linked; /* The names of the mods so far, each between slashes. */
} linker;

static bool is_modpack(const char *path)
{
    return lumat_folder_has(path, "modpack.conf") || lumat_folder_has(path, "modpack.txt");
}

static bool is_mod(const char *path)
{
    return !is_modpack(path) &&
           (lumat_folder_has(path, "init.lua") || lumat_folder_has(path, "mod.conf"));
}

static bool is_unwanted(const linker *l, const char *folder, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < l->options->without_count; i++)
        if (strcmp(l->options->without[i], folder) == 0 ||
            strcmp(l->options->without[i], name) == 0)
            found = l->left_out[i] = true;
    return found;
}

/* A mod.conf may give a mod another name than its folder's. */
static void read_mod_name(const char *path, char name[NAME_MAX + 1])
{
    (void)snprintf(name, NAME_MAX + 1, "%s", strrchr(path, '/') + 1);
    path_text conf = lumat_path_in(path, "mod.conf");
    lumat_bytes bytes;
    if (lumat_read_file(conf.text, LARGEST_MOD_CONF, &bytes, NULL) != LUMAT_OK)
        return;
    for (char *rest = (char *)bytes.data, *line; (line = strtok_r(rest, "\n", &rest));)
        if (sscanf(line, " name = %200s", name) == 1)
            break;
    free(bytes.data);
}

/* Of two mods of one name, the first given wins. The link keeps the folder's name if it can,
 * since the order of loading depends on it. */
static lumat_status link_mod(linker *l, const char *path)
{
    const char *folder = strrchr(path, '/') + 1;
    char name[NAME_MAX + 1];
    read_mod_name(path, name);
    char key[sizeof name + 2];
    (void)snprintf(key, sizeof key, "/%s/", name);
    if (is_unwanted(l, folder, name) || (l->linked.data && strstr(l->linked.data, key)))
        return LUMAT_OK;
    lumat_buffer_add(&l->linked, key, strlen(key));
    path_text link = lumat_path_in(l->worldmods.text, folder);
    if (access(link.text, F_OK) == 0 && !strchr(name, '/'))
        link = lumat_path_in(l->worldmods.text, name);
    return symlink(path, link.text) == 0 ? LUMAT_OK : system_failed(l->error, "link to", path);
}

static lumat_status link_mods(linker *l, const char *given)
{
    char folder[PATH_MAX];
    if (!realpath(given, folder))
        return system_failed(l->error, "read", given);
    if (is_mod(folder))
        return link_mod(l, folder);
    DIR *listing = opendir(folder);
    if (!listing)
        return system_failed(l->error, "read", given);
    lumat_status status = LUMAT_OK;
    size_t found = 0;
    for (const struct dirent *item; status == LUMAT_OK && (item = readdir(listing));) {
        path_text path = lumat_path_in(folder, item->d_name);
        if (item->d_name[0] != '.' && (is_mod(path.text) || is_modpack(path.text))) {
            status = link_mod(l, path.text);
            found++;
        }
    }
    closedir(listing);
    return found ? status
                 : FAIL(l->error, LUMAT_BAD_INPUT,
                        "%s holds no mod: neither it nor a folder in it has an init.lua", given);
}

static lumat_status link_all(const lumat_scan_options *options, const char *root,
                             lumat_error *error)
{
    linker l = {options, lumat_path_in(root, "world/worldmods"),
                calloc(options->without_count + 1, sizeof *l.left_out), .error = error};
    if (!l.left_out)
        return OUT_OF_MEMORY(error);
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < options->mods_count && status == LUMAT_OK; i++)
        status = link_mods(&l, options->mods[i]);
    for (size_t i = 0; i < options->without_count && status == LUMAT_OK; i++)
        if (!l.left_out[i])
            status = FAIL(error, LUMAT_BAD_INPUT,
                          "cannot leave out %s: none of the added mods has that name",
                          options->without[i]);
    free(l.left_out);
    free(l.linked.data);
    return status;
}

lumat_status lumat_make_world(const lumat_scan_options *options, const char *game, path_text *root,
                              lumat_error *error)
{
    const char *wanted = getenv("TMPDIR");
    wanted = wanted && wanted[0] ? wanted : "/tmp";
    char parent[PATH_MAX];
    *root = realpath(wanted, parent) ? lumat_path_in(parent, "lumat-scan-XXXXXX") : (path_text){""};
    if (!root->text[0] || !mkdtemp(root->text)) {
        root->text[0] = '\0';
        return system_failed(error, "make a temporary folder in", wanted);
    }
    lumat_status status = put_files(root->text, error);
    /* A world's own game is the only one that the server then looks for. */
    path_text link = lumat_path_in(root->text, "world/game");
    if (status == LUMAT_OK && symlink(game, link.text) != 0)
        status = system_failed(error, "link to", game);
    return status == LUMAT_OK ? link_all(options, root->text, error) : status;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void lumat_remove_world(const char *root)
{
    enum { OPEN_FOLDERS = 16 };
    /* FTW_PHYS removes the links, and never what they lead to. */
    if (root[0])
        nftw(root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
