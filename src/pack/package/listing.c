/* The files from which ContentDB and Luanti's menu learn what a package is. */
#include "pack/package/package.h"

#include "base/json.h"
#include "pack/conf.h"
#include "pack/findings.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_TITLE = 100, LONGEST_DESCRIPTION = 200, LARGEST_CONF = 64 << 10 };

static const package_kind kinds[] = {
    {"game.conf", "game.conf", "GAME"},     {"modpack.conf", "modpack.conf", "MOD"},
    {"modpack.txt", "modpack.conf", "MOD"}, {"init.lua", "mod.conf", "MOD"},
    {"mod.conf", "mod.conf", "MOD"},        {NULL, "texture_pack.conf", "TXP"},
};

text_part lumat_package_setting(const package *p, const char *key)
{
    setting found;
    bool is_there = p->conf.data && lumat_find_setting((text_part){p->conf.data, p->conf.size},
                                                       (text_part){key, strlen(key)}, &found);
    return is_there ? found.value : (text_part){"", 0};
}

static void supply(package *p, const char *key, const char *given, const char *fallback)
{
    text_part there = lumat_package_setting(p, key);
    const char *value = given ? given : fallback;
    if (there.length && given && !lumat_same_text(there, (text_part){given, strlen(given)}))
        NOTE(&p->notes, LUMAT_WARNING, "bad-metadata", p->kind->conf,
             "it keeps its own %s, in place of \"%s\"", key, given);
    if (there.length || !value || !value[0])
        return;
    lumat_buffer_add(&p->conf, "\n", p->conf.size && p->conf.data[p->conf.size - 1] != '\n');
    lumat_buffer_print(&p->conf, "%s = ", key);
    lumat_add_conf_value(&p->conf, value, strlen(value));
    lumat_buffer_add(&p->conf, "\n", 1);
    NOTE(&p->notes, LUMAT_NOTE, "generated", p->kind->conf, "%s = %s", key, value);
}

static char *technical_name(text_part text)
{
    char *name = lumat_folded(text.start, text.length);
    size_t length = 0;
    for (const char *c = name; c && *c; c++)
        if (lumat_is_mod_name((char[]){*c, '\0'}))
            name[length++] = *c;
        else if (length && name[length - 1] != '_' && c[1])
            name[length++] = '_';
    if (name)
        name[length] = '\0';
    return name;
}

static void choose_name(package *p, const char *title)
{
    /* In a game.conf, `name` is an old word for the title. */
    bool is_game = p->kind == &kinds[0];
    text_part own = is_game ? (text_part){"", 0} : lumat_package_setting(p, "name");
    const char *other = p->options.name ? p->options.name : title;
    p->name = technical_name(own.length ? own : (text_part){other, strlen(other)});
    if (!p->name)
        return;
    if (!p->name[0] || strcmp(p->name, "base") == 0)
        NOTE(&p->notes, LUMAT_ERROR, "bad-metadata", p->kind->conf,
             "it needs a name of a-z, 0-9 and _, other than \"base\"");
    else if (own.length && !lumat_same_text(own, (text_part){p->name, strlen(p->name)}))
        NOTE(&p->notes, p->kind->marker ? LUMAT_ERROR : LUMAT_WARNING, "bad-metadata",
             p->kind->conf, "its name may hold only a-z, 0-9 and _, as %s does", p->name);
    if (!is_game)
        supply(p, "name", p->options.name, p->name);
}

static void review_length(package *p, const char *key, size_t most)
{
    text_part value = lumat_package_setting(p, key);
    size_t characters = 0;
    for (size_t i = 0; i < value.length; i++)
        characters += (value.start[i] & 0xC0) != 0x80;
    if (!characters)
        NOTE(&p->notes, LUMAT_WARNING, "bad-metadata", p->kind->conf, "it has no %s", key);
    else if (characters > most)
        NOTE(&p->notes, LUMAT_WARNING, "bad-metadata", p->kind->conf,
             "its %s is over the %zu characters that ContentDB takes", key, most);
}

static void list(package *p, json_object *listing, const char *key, text_part value)
{
    json_object *text = value.length ? lumat_json_bytes(value.start, value.length) : NULL;
    if (!value.length || (text && json_object_object_add(listing, key, text) == 0))
        return;
    json_object_put(text);
    p->notes.failed = true;
}

static void write_listing(package *p)
{
    json_object *listing = json_object_new_object();
    p->notes.failed |= !listing;
    if (!listing)
        return;
    const text_part licence = {p->licence, p->licence ? strlen(p->licence) : 0};
    list(p, listing, "type", (text_part){p->kind->type, strlen(p->kind->type)});
    list(p, listing, "name", (text_part){p->name, strlen(p->name)});
    list(p, listing, "title", lumat_package_setting(p, "title"));
    list(p, listing, "short_description", lumat_package_setting(p, "description"));
    list(p, listing, "license", licence);
    list(p, listing, "media_license", licence);
    const char *text = json_object_to_json_string_ext(listing, JSON_INDENTED);
    p->notes.failed |= !text;
    lumat_buffer_print(&p->listing, "%s\n", text ? text : "");
    json_object_put(listing);
    NOTE(&p->notes, LUMAT_NOTE, "generated", ".cdb.json", "it gives ContentDB %s%s",
         p->licence ? "the licence " : "no licence, so choose that on the package's page",
         p->licence ? p->licence : "");
}

static void review_listing(package *p, const lumat_tree_entry *entry)
{
    lumat_bytes text = lumat_read_or_note((located){p->tree, entry}, &p->notes);
    json_object *listing = NULL;
    bool is_lenient = false;
    lumat_error error;
    lumat_status status = text.data ? lumat_json_parse(text.data, text.size, DEFAULT_JSON_DEPTH,
                                                       &listing, &is_lenient, &error)
                                    : LUMAT_OK;
    if (text.data && status == LUMAT_OK &&
        (is_lenient || !json_object_is_type(listing, json_type_object)))
        status = FAIL(&error, LUMAT_BAD_INPUT, "it must be one object, in strict JSON");
    lumat_note_failure(&p->notes, status, "bad-metadata", entry->path, &error);
    json_object_put(listing);
    free(text.data);
}

static lumat_bytes read_file(package *p, const char *path)
{
    return lumat_read_or_note((located){p->tree, lumat_tree_find(p->tree, path)}, &p->notes);
}

/* ContentDB refuses a key that is there twice, and keeps `release` for itself. Returns why a
 * setting stays out, or NULL. */
static const char *reason_to_drop(setting s, text_part later)
{
    static const char *const supplied[] = {"name", "title", "description", "author"};
    if (lumat_find_setting(later, s.key, &(setting){0}))
        return "a later line replaces it";
    if (lumat_same_text(s.key, (text_part){"release", strlen("release")}))
        return "only ContentDB may set it";
    for (size_t i = 0; i < COUNT_OF(supplied) && !s.value.length; i++)
        if (lumat_same_text(s.key, (text_part){supplied[i], strlen(supplied[i])}))
            return "it is empty";
    return NULL;
}

static void copy_settings(package *p, text_part text)
{
    const char *copied = text.start;
    for (setting s; lumat_take_setting(&text, &s);) {
        const char *reason = reason_to_drop(s, text);
        if (!reason)
            continue;
        NOTE(&p->notes, LUMAT_NOTE, "not-used", p->kind->conf, "%.*s is left out, as %s",
             (int)s.key.length, s.key.start, reason);
        lumat_buffer_add(&p->conf, copied, (size_t)(s.whole.start - copied));
        copied = text.start;
    }
    lumat_buffer_add(&p->conf, copied, (size_t)(text.start + text.length - copied));
}

static void read_conf(package *p)
{
    lumat_bytes text = read_file(p, p->kind->conf);
    if (text.data && memchr(text.data, 0, text.size))
        NOTE(&p->notes, LUMAT_ERROR, "bad-metadata", p->kind->conf,
             "it is not UTF-8; save it as that");
    /* Luanti would take a byte order mark for a part of the first key. */
    if (text.size > LARGEST_CONF)
        NOTE(&p->notes, LUMAT_ERROR, "bad-metadata", p->kind->conf,
             "it is over the limit of 64 KiB");
    else if (text.data)
        copy_settings(p, lumat_after_bom((text_part){(const char *)text.data, text.size}));
    free(text.data);
}

/* Cuts the text short where only space is left. */
static const char *as_value(lumat_bytes file)
{
    if (!file.data)
        return NULL;
    text_part text =
        lumat_trimmed(lumat_after_bom((text_part){(const char *)file.data, file.size}));
    file.data[(const uint8_t *)text.start + text.length - file.data] = '\0';
    return text.start;
}

void lumat_describe_package(package *p)
{
    for (p->kind = kinds; p->kind->marker && !lumat_tree_find(p->tree, p->kind->marker);)
        p->kind++;
    if (p->kind->marker && strcmp(p->kind->marker, "mod.conf") == 0)
        NOTE(&p->notes, LUMAT_ERROR, "bad-metadata", "init.lua",
             "a mod needs this file, even if empty");
    read_conf(p);
    char *title = lumat_title_of(p->tree);
    lumat_bytes old_description = read_file(p, "description.txt");
    if (title)
        choose_name(p, title);
    if (p->name) {
        supply(p, "title", p->options.title, title);
        supply(p, "description", p->options.description, as_value(old_description));
        supply(p, "author", p->options.author, NULL);
        review_length(p, "title", LONGEST_TITLE);
        review_length(p, "description", LONGEST_DESCRIPTION);
        lumat_review_for_contentdb(p);
        lumat_review_licence(p, lumat_package_setting(p, "author").length > 0);
        if (lumat_tree_find(p->tree, ".cdb.json"))
            review_listing(p, lumat_tree_find(p->tree, ".cdb.json"));
        else
            write_listing(p);
    }
    p->notes.failed |= !p->name || p->conf.failed || p->listing.failed;
    free(old_description.data);
    free(title);
}
