#include "pack/conf.h"

#include "os/files.h"
#include "pack/paths.h"

#include <lumat/pack.h>
#include <stdlib.h>
#include <string.h>

bool lumat_is_mod_name(const char *name)
{
    return name[0] && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

/* A value is one line. Quotes could open a longer one, and § starts one of Minecraft's colours. */
void lumat_add_conf_value(buffer *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (length - i >= 3 && memcmp(text + i, "\xC2\xA7", 2) == 0 && text[i + 2] > ' ')
            i += 2;
        else
            lumat_buffer_add(out,
                             (uint8_t)text[i] < ' ' ? " "
                             : text[i] == '"'       ? "'"
                                                    : text + i,
                             1);
    }
}

lumat_status lumat_write_mod(lumat_sink *sink, const char *name, const char *more,
                             lumat_error *error)
{
    static const char code[] = "-- This mod is only textures, which Luanti sends by itself.\n";
    char *conf = lumat_printed("name = %s\n%s", name, more);
    if (!conf)
        return OUT_OF_MEMORY(error);
    lumat_batch *batch = lumat_batch_begin(sink);
    lumat_batch_merge(batch, "mod.conf", LUMAT_MERGE_SETTINGS, conf, strlen(conf));
    lumat_batch_merge(batch, "init.lua", LUMAT_MERGE_KEEP, code, strlen(code));
    free(conf);
    return lumat_batch_commit(batch, error);
}

lumat_status lumat_make_mod(lumat_sink *sink, const char *name, lumat_error *error)
{
    if (!sink || !name || !lumat_is_mod_name(name))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    return lumat_write_mod(sink, name, "", error);
}

char *lumat_title_of(const lumat_tree *tree)
{
    char *real = lumat_future_path(lumat_tree_root(tree));
    if (!real)
        return NULL;
    const char *name = strrchr(real, '/') + 1;
    char *title =
        strndup(name, lumat_is_archive(name) ? (size_t)(strrchr(name, '.') - name) : strlen(name));
    free(real);
    return title;
}

static bool is_document(const char *name)
{
    static const char *const endings[] = {".txt", ".md", ".rst", ".html", ".pdf", ".rtf", ".csv"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (lumat_ends_folded(name, strlen(name), endings[i]))
            return true;
    /* Such as COPYING.LESSER and LICENSE-CC-BY-4.0. */
    return !strchr(name, '.') || lumat_starts_folded(name, "copying") ||
           strstr(name, "LICEN") == name;
}

bool lumat_gives_credit(const lumat_tree_entry *entry)
{
    static const char *const words[] = {"licen",   "copying",     "copyright",   "credit",
                                        "author",  "attribution", "contributor", "notice",
                                        "legal",   "terms",       "readme",      "read me",
                                        "read_me", "read-me",     "permission",  "eula"};
    const char *name = entry->name;
    if (entry->escapes || lumat_is_hidden(entry) || !is_document(name) ||
        lumat_image_extension(name))
        return false;
    for (const char *at = name; *at; at++)
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (lumat_starts_folded(at, words[i]))
                return true;
    return lumat_starts_folded(name, "source") || lumat_starts_folded(entry->path, "licen");
}
