/* The temporary world of a scan. It holds links to the game and the mods, and never changes them.
 */
#include "game/scan.h"

#include "game/spans.h"
#include "os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The folder that sorts last loads first. */
#define PROBE_FOLDER "worldmods/~probe"

static const uint8_t probe[] = {
#include "scan_probe.inc"
};

static lumat_status put(const char *root, const char *name, const void *data, size_t size,
                        lumat_error *error)
{
    path_text path = lumat_path_in(root, name);
    return lumat_write_file(path.text, data, size, error);
}

/* These outrank the game's own minetest.conf. */
static lumat_status put_settings(const char *root, lumat_error *error)
{
    unsigned port = 0; /* The server cannot be asked to choose one. */
    lumat_status status = lumat_find_free_port(&port, error);
    if (status != LUMAT_OK)
        return status;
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

static lumat_status put_files(const char *root, const char *game_id, lumat_error *error)
{
    static const char folders[][12] = {"home", "tmp", "originals"};
    static const char mod[] = "name = " PROBE_MOD "\n";
    char world[512];
    int length = snprintf(world, sizeof world,
                          "gameid = %.*s\nbackend = dummy\nplayer_backend = sqlite3\n"
                          "auth_backend = sqlite3\nmod_storage_backend = sqlite3\n",
                          (int)strcspn(game_id, "\r\n\""), game_id);
    lumat_status status = put_settings(root, error);
    for (size_t i = 0; i < COUNT_OF(folders) && status == LUMAT_OK; i++)
        status = lumat_make_folders(lumat_path_in(root, folders[i]).text, error);
    if (status == LUMAT_OK)
        status = put(root, "world/world.mt", world, (size_t)length, error);
    if (status == LUMAT_OK)
        status = put(root, "world/" PROBE_FOLDER "/mod.conf", mod, sizeof mod - 1, error);
    if (status == LUMAT_OK)
        status = put(root, "world/" PROBE_FOLDER "/init.lua", probe, sizeof probe, error);
    return status;
}

/* A mod keeps its folder's name if it can, since the order of loading depends on it. */
static path_text place_for(const char *root, const char *path)
{
    path_text worldmods = lumat_path_in(root, "world/worldmods");
    const char *folder = strrchr(path, '/') + 1;
    path_text name;
    (void)snprintf(name.text, sizeof name.text, "%s%s", (uint8_t)folder[0] >= '~' ? "}" : "",
                   folder);
    for (unsigned number = 2; lumat_folder_has(worldmods.text, name.text); number++)
        (void)snprintf(name.text, sizeof name.text, "%u-%s", number, folder);
    return lumat_path_in(worldmods.text, name.text);
}

/* A game's first_mod loads before the probe, so it calls the probe, on its own first line. */
static void add_init(buffer *out, const lumat_bytes *original)
{
    span text = span_of((const char *)original->data, original->size);
    span_take_prefix(&text, "\xEF\xBB\xBF");
    lumat_buffer_print(out, "dofile(core.get_worldpath() .. '/" PROBE_FOLDER "/init.lua'); %s",
                       span_take_prefix(&text, "#") ? "--" : "");
    lumat_buffer_add(out, text.text, text.length);
}

static lumat_status put_changed(const known_mod *mod, const char *copy, lumat_error *error)
{
    const char *name = mod->is_first ? "init.lua" : "mod.conf";
    lumat_bytes original = {0};
    lumat_status status = LUMAT_OK;
    if (lumat_folder_has(mod->path, name))
        status = lumat_read_file(lumat_path_in(mod->path, name).text, 0, &original, error);
    buffer text = {0};
    if (mod->is_first)
        add_init(&text, &original);
    else
        lumat_buffer_print(&text, "%s\nname = %s\noptional_depends = %s,%s\n",
                           original.data ? (const char *)original.data : "", mod->name, mod->needs,
                           mod->after.data);
    if (status == LUMAT_OK)
        status = text.failed ? OUT_OF_MEMORY(error) : put(copy, name, text.data, text.size, error);
    free(original.data);
    free(text.data);
    return status;
}

/* Links to its files would not do: the engine lets a mod read only what really lies in a mod. The
 * copy takes the place of the original, as any mod of a world does. */
static lumat_status copy_mod(const known_mod *mod, const char *root, lumat_error *error)
{
    path_text copy = place_for(root, mod->path);
    path_text originals = lumat_path_in(root, "originals");
    path_text link = lumat_path_in(originals.text, strrchr(copy.text, '/') + 1);
    lumat_tree *tree = NULL;
    lumat_status status = lumat_make_link(mod->path, link.text, error);
    if (status == LUMAT_OK)
        status = lumat_tree_open(mod->path, NULL, &tree, error);
    for (size_t i = 0; status == LUMAT_OK && i < lumat_tree_count(tree); i++) {
        const lumat_tree_entry *entry = lumat_tree_at(tree, i);
        lumat_bytes bytes = {0};
        if (strncmp(entry->path, ".git/", strlen(".git/")) != 0)
            status = lumat_tree_read(tree, entry, &bytes, error);
        if (bytes.data)
            status = put(copy.text, entry->path, bytes.data, bytes.size, error);
        free(bytes.data);
    }
    lumat_tree_close(tree);
    return status == LUMAT_OK ? put_changed(mod, copy.text, error) : status;
}

static bool has_copy(const mod_list *mods, const char *path)
{
    for (size_t i = 0; i < mods->count; i++)
        if (mod_is_copied(&mods->items[i]) && strcmp(mods->items[i].path, path) == 0)
            return true;
    return false;
}

lumat_status lumat_make_world(const installed_game *game, const mod_list *mods, path_text *root,
                              lumat_error *error)
{
    lumat_status status = lumat_make_temporary("lumat-scan", root, error);
    if (status == LUMAT_OK)
        status = put_files(root->text, game->id, error);
    /* A world's own game is the only one that the server then looks for. */
    if (status == LUMAT_OK)
        status =
            lumat_make_link(game->path.text, lumat_path_in(root->text, "world/game").text, error);
    for (size_t i = 0; i < mods->linked_count && status == LUMAT_OK; i++)
        if (!has_copy(mods, mods->linked[i]))
            status = lumat_make_link(mods->linked[i], place_for(root->text, mods->linked[i]).text,
                                     error);
    for (size_t i = 0; i < mods->count && status == LUMAT_OK; i++)
        if (mod_is_copied(&mods->items[i]))
            status = copy_mod(&mods->items[i], root->text, error);
    return status;
}
