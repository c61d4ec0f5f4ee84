/* Lists the mods that a scan will load, as the engine finds them. */
#include "game/scan.h"

#include "os/files.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_MODPACK = 16, LARGEST_DEPENDS = 1 << 20 };

typedef struct lister {
    const lumat_scan_options *options;
    mod_list *mods;
    bool *left_out; /* For each of options->without, whether it named something. */
    buffer linked;  /* The names of the added mods and modpacks so far, each between slashes. */
    lumat_error *error;
} lister;

static bool is_modpack(const char *path)
{
    return lumat_folder_has(path, "modpack.conf") || lumat_folder_has(path, "modpack.txt");
}

static bool is_mod(const char *path)
{
    return !is_modpack(path) &&
           (lumat_folder_has(path, "init.lua") || lumat_folder_has(path, "mod.conf"));
}

/* A mod.conf may give a mod another name than its folder's. */
static char *name_of(const char *path)
{
    char *name = lumat_read_setting(path, "mod.conf", "name");
    return name ? name : lumat_printed("%s", strrchr(path, '/') + 1);
}

/* Makes a comma of whatever is no part of a name. It takes and returns the text, or NULL. */
static char *as_names(char *text)
{
    for (char *letter = text; letter && *letter; letter++)
        if (!strchr(MOD_LETTERS, *letter))
            *letter = ',';
    return text;
}

/* In a depends.txt, a name that ends in "?" is optional. */
static void blank_optional(char *lines)
{
    for (char *mark = strchr(lines, '?'); mark; mark = strchr(mark + 1, '?'))
        for (char *letter = mark; letter > lines && letter[-1] != '\n'; letter--)
            letter[-1] = ' ';
}

static void read_needs(known_mod *mod, const char *path)
{
    char *hard = lumat_read_setting(path, "mod.conf", "depends");
    char *soft = lumat_read_setting(path, "mod.conf", "optional_depends");
    lumat_bytes file = {0};
    if (!hard && !soft)
        (void)lumat_read_file(lumat_path_in(path, "depends.txt").text, LARGEST_DEPENDS, &file,
                              NULL);
    char *old = (char *)file.data;
    mod->needs =
        as_names(lumat_printed("%s,%s,%s", hard ? hard : "", soft ? soft : "", old ? old : ""));
    if (old)
        blank_optional(old);
    mod->required = as_names(lumat_printed("%s,%s", hard ? hard : "", old ? old : ""));
    free(hard);
    free(soft);
    free(old);
}

known_mod *lumat_find_mod(const mod_list *mods, const char *name, size_t length)
{
    size_t index = lumat_map_get(&mods->by_name, name, length);
    return index == NOT_IN_MAP ? NULL : &mods->items[index];
}

static lumat_status list_mod(lister *l, const char *path)
{
    mod_list *mods = l->mods;
    if (!GROW(mods->items, mods->count, mods->capacity))
        return OUT_OF_MEMORY(l->error);
    known_mod *mod = &mods->items[mods->count++];
    *mod = (known_mod){name_of(path), .path = lumat_printed("%s", path)};
    read_needs(mod, path);
    if (!mod->name || !mod->path || !mod->needs || !mod->required)
        return OUT_OF_MEMORY(l->error);
    size_t length = strlen(mod->name);
    return lumat_find_mod(mods, mod->name, length) ||
                   lumat_map_set(&mods->by_name, mod->name, length, mods->count - 1)
               ? LUMAT_OK
               : OUT_OF_MEMORY(l->error);
}

typedef lumat_status visitor(lister *l, const char *path, unsigned depth);

/* Visits each mod and modpack in a folder. `found` may be NULL. */
static lumat_status visit_each(lister *l, const char *folder, visitor *visit, unsigned depth,
                               size_t *found)
{
    lumat_names names;
    lumat_status status = lumat_folder_names(folder, &names, l->error);
    for (size_t i = 0; i < names.count && status == LUMAT_OK; i++) {
        path_text path = lumat_path_in(folder, names.names[i]);
        if (names.names[i][0] == '.' || !(is_mod(path.text) || is_modpack(path.text)))
            continue;
        status = visit(l, path.text, depth);
        if (found)
            ++*found;
    }
    free(names.names);
    return status;
}

static lumat_status list_mod_or_pack(lister *l, const char *path, unsigned depth)
{
    if (!is_modpack(path))
        return list_mod(l, path);
    return depth < DEEPEST_MODPACK
               ? visit_each(l, path, list_mod_or_pack, depth + 1, NULL)
               : FAIL(l->error, LUMAT_BAD_INPUT, "%s lies within too many modpacks", path);
}

static bool is_unwanted(const lister *l, const char *folder, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < l->options->without_count; i++)
        if (strcmp(l->options->without[i], folder) == 0 ||
            strcmp(l->options->without[i], name) == 0)
            found = l->left_out[i] = true;
    return found;
}

/* Of two mods of one name, the first given wins. */
static lumat_status add_mod_or_pack(lister *l, const char *path, unsigned depth)
{
    mod_list *mods = l->mods;
    char *name = name_of(path);
    char *key = name ? lumat_printed("/%s/", name) : NULL;
    bool is_wanted = key && !is_unwanted(l, strrchr(path, '/') + 1, name) &&
                     !(l->linked.data && strstr(l->linked.data, key));
    char *copy = is_wanted && GROW(mods->linked, mods->linked_count, mods->linked_capacity)
                     ? lumat_printed("%s", path)
                     : NULL;
    if (copy) {
        mods->linked[mods->linked_count++] = copy;
        lumat_buffer_add(&l->linked, key, strlen(key));
    }
    bool failed = !key || (is_wanted && !copy) || l->linked.failed;
    free(name);
    free(key);
    if (failed)
        return OUT_OF_MEMORY(l->error);
    return is_wanted ? list_mod_or_pack(l, path, depth) : LUMAT_OK;
}

static lumat_status add_given(lister *l, const char *given)
{
    path_text folder;
    if (!lumat_real_path(given, &folder))
        return FAIL(l->error, LUMAT_IO_FAILED, "cannot read %s: there is no such folder", given);
    if (is_mod(folder.text))
        return add_mod_or_pack(l, folder.text, 0);
    size_t found = 0;
    lumat_status status = visit_each(l, folder.text, add_mod_or_pack, 0, &found);
    return found || status != LUMAT_OK
               ? status
               : FAIL(l->error, LUMAT_BAD_INPUT,
                      "%s holds no mod: neither it nor a folder in it has an init.lua", given);
}

static known_mod *mod_of_setting(const mod_list *mods, const char *game, const char *key)
{
    char *name = lumat_read_setting(game, "game.conf", key);
    known_mod *mod = name ? lumat_find_mod(mods, name, strlen(name)) : NULL;
    free(name);
    return mod;
}

lumat_status lumat_list_mods(const lumat_scan_options *options, const char *game, mod_list *out,
                             lumat_error *error)
{
    lister l = {options, out, calloc(options->without_count + 1, sizeof *l.left_out),
                .error = error};
    if (!l.left_out)
        return OUT_OF_MEMORY(error);
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < options->mods_count && status == LUMAT_OK; i++)
        status = add_given(&l, options->mods[i]);
    for (size_t i = 0; i < options->without_count && status == LUMAT_OK; i++)
        if (!l.left_out[i])
            status = FAIL(error, LUMAT_BAD_INPUT,
                          "cannot leave out %s: none of the added mods has that name",
                          options->without[i]);
    path_text own = lumat_path_in(game, "mods");
    if (status == LUMAT_OK && lumat_is_folder(own.text))
        status = visit_each(&l, own.text, list_mod_or_pack, 0, NULL);
    known_mod *first = mod_of_setting(out, game, "first_mod");
    known_mod *last = mod_of_setting(out, game, "last_mod");
    if (first)
        first->is_first = true;
    if (last)
        last->is_last = true;
    free(l.left_out);
    free(l.linked.data);
    return status;
}

size_t lumat_report_missing_mods(const mod_list *mods, const lumat_reporter *report)
{
    size_t count = 0;
    for (const known_mod *mod = mods->items; mod < mods->items + mods->count; mod++) {
        if (lumat_find_mod(mods, mod->name, strlen(mod->name)) != mod)
            continue; /* Another of its name takes its place. */
        for (const char *name = mod->required; *(name += strspn(name, ","));) {
            size_t length = strcspn(name, ",");
            if (!lumat_find_mod(mods, name, length)) {
                lumat_report(report, LUMAT_ERROR, "missing-mod", mod->path,
                             "the mod %s depends on %.*s, which is not there", mod->name,
                             (int)length, name);
                count++;
            }
            name += length;
        }
    }
    return count;
}

void lumat_free_mods(mod_list *mods)
{
    for (size_t i = 0; i < mods->count; i++) {
        free(mods->items[i].name);
        free(mods->items[i].path);
        free(mods->items[i].needs);
        free(mods->items[i].required);
        free(mods->items[i].after.data);
    }
    for (size_t i = 0; i < mods->linked_count; i++)
        free(mods->linked[i]);
    free(mods->items);
    free(mods->linked);
    lumat_map_free(&mods->by_name);
}
