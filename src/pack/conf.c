#include "pack/conf.h"

#include "base/settings.h"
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

/* A line of depends.txt that ends in ? is optional. */
static void add_old_dependencies(buffer *out, lumat_bytes list, bool optional)
{
    const char *before = optional ? "optional_depends = " : "depends = ";
    text_part rest = lumat_after_bom((text_part){(const char *)list.data, list.size});
    size_t start = out->size;
    for (text_part line; lumat_take_line(&rest, &line);) {
        line = lumat_trimmed(line);
        if (line.length && (line.start[line.length - 1] == '?') == optional)
            lumat_buffer_print(out, "%s%.*s", out->size == start ? before : ", ",
                               (int)line.length - optional, line.start);
    }
    lumat_buffer_add(out, "\n", out->size > start);
}

static bool lists_dependencies(lumat_bytes conf)
{
    text_part text = {(const char *)conf.data, conf.size};
    for (setting s; lumat_take_setting(&text, &s);)
        if (lumat_ends_folded(s.key.start, s.key.length, "depends"))
            return true;
    return false;
}

/* Luanti stops reading depends.txt once mod.conf lists any dependency. */
static lumat_status keep_old_dependencies(lumat_sink *sink, lumat_error *error)
{
    lumat_bytes list = {0};
    lumat_bytes conf = {0};
    buffer lines = {0};
    lumat_status status = lumat_sink_read(sink, "depends.txt", &list, error);
    if (list.data)
        status = lumat_sink_read(sink, "mod.conf", &conf, error);
    if (status == LUMAT_OK && list.data && !lists_dependencies(conf)) {
        add_old_dependencies(&lines, list, false);
        add_old_dependencies(&lines, list, true);
    }
    if (lines.failed) {
        status = OUT_OF_MEMORY(error);
    } else if (lines.size) {
        lumat_batch *batch = lumat_batch_begin(sink);
        lumat_batch_merge(batch, "mod.conf", LUMAT_MERGE_SETTINGS, lines.data, lines.size);
        status = lumat_batch_commit(batch, error);
    }
    free(lines.data);
    free(conf.data);
    free(list.data);
    return status;
}

lumat_status lumat_write_mod(lumat_sink *sink, const char *name, const char *more,
                             const lumat_reporter *report, lumat_error *error)
{
    lumat_status status = strstr(more, "depends") ? keep_old_dependencies(sink, error) : LUMAT_OK;
    if (status != LUMAT_OK)
        return status;
    static const char code[] = "-- This mod is only textures, which Luanti sends by itself.\n";
    char *conf = lumat_printed("name = %s\n%s", name, more);
    if (!conf)
        return OUT_OF_MEMORY(error);
    lumat_batch *batch = lumat_batch_begin(sink);
    lumat_batch_report_to(batch, report);
    lumat_batch_merge(batch, "mod.conf", LUMAT_MERGE_SETTINGS, conf, strlen(conf));
    lumat_batch_merge(batch, "init.lua", LUMAT_MERGE_KEEP, code, strlen(code));
    free(conf);
    return lumat_batch_commit(batch, error);
}

lumat_status lumat_make_mod(lumat_sink *sink, const char *name, lumat_error *error)
{
    if (!sink || !name || !lumat_is_mod_name(name))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    return lumat_write_mod(sink, name, "", NULL, error);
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
