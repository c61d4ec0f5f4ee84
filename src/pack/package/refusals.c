/* What makes ContentDB refuse an upload, and lumat cannot mend by itself. */
#include "pack/package/package.h"

#include "base/settings.h"
#include "pack/conf.h"

#include <stdlib.h>
#include <string.h>

#define REFUSAL(p, path, ...) NOTE(&(p)->notes, LUMAT_WARNING, "bad-metadata", path, __VA_ARGS__)

static void review_lines(package *p)
{
    text_part rest = {p->conf.data, p->conf.size};
    bool is_quoted = false;
    for (text_part line; lumat_take_line(&rest, &line);) {
        line = lumat_trimmed(line);
        bool is_setting = line.length && line.start[0] != '#' && !is_quoted;
        if (is_setting && (!memchr(line.start, '=', line.length) || line.start[0] == '='))
            REFUSAL(p, p->kind->conf, "\"%.*s\" is neither KEY = VALUE nor a comment",
                    (int)MIN(line.length, 40), line.start);
        else if ((is_setting || is_quoted) && lumat_ends_folded(line.start, line.length, "\"\"\""))
            is_quoted = !is_quoted;
    }
}

static void review_names(package *p, const char *key)
{
    text_part list = lumat_package_setting(p, key);
    char *names = strndup(list.start, list.length);
    p->notes.failed |= !names;
    for (char *next = names; next;) {
        char *name = next + strspn(next, " \t\r\n");
        size_t length = strcspn(name, ",");
        next = name[length] ? name + length + 1 : NULL;
        name[lumat_trimmed((text_part){name, length}).length] = '\0';
        if (name[0] && !lumat_is_mod_name(name) && strcmp(name, "*") != 0)
            REFUSAL(p, p->kind->conf, "%s has \"%s\"; write names of a-z, 0-9 and _ between commas",
                    key, name);
    }
    free(names);
}

static void review_mod_name(package *p)
{
    static const char *const reserved[] = {
        "assert", "builtin", "core",  "debug", "error",  "group",  "lua",   "luajit", "minetest",
        "next",   "pack",    "pairs", "print", "select", "string", "table", "type",   "unpack"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (strcmp(p->name, reserved[i]) == 0)
            REFUSAL(p, p->kind->conf, "a mod may not be named \"%s\"", p->name);
}

/* Returns a folder of Luanti's own that a path spells with capitals, or NULL. */
static const char *miscased_folder(const char *path)
{
    static const char *const folders[] = {"textures/", "media/", "sounds/", "models/", "locale/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (lumat_starts_folded(path, folders[i]) &&
            strncmp(path, folders[i], strlen(folders[i])) != 0)
            return folders[i];
    return NULL;
}

static void review_file(package *p, const lumat_tree_entry *entry, bool is_mod)
{
    if (strchr(entry->path, '\n'))
        REFUSAL(p, entry->path, "its path has a line break");
    if (is_mod && miscased_folder(entry->path))
        REFUSAL(p, entry->path, "its folder must be spelt %s", miscased_folder(entry->path));
    bool is_read = p->kind->marker || entry->name == entry->path;
    if (is_read &&
        (strcmp(entry->name, "depends.txt") == 0 || strcmp(entry->name, "description.txt") == 0))
        REFUSAL(p, entry->path, "a new package may not have it; move it into the .conf file");
}

void lumat_review_for_contentdb(package *p)
{
    static const char *const lists[] = {"depends", "optional_depends", "supported_games",
                                        "unsupported_games"};
    bool is_mod = strcmp(p->kind->conf, "mod.conf") == 0;
    review_lines(p);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        review_names(p, lists[i]);
    if (is_mod)
        review_mod_name(p);
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(p->tree, i)); i++)
        if (!lumat_package_omits(p, entry))
            review_file(p, entry, is_mod);
}
