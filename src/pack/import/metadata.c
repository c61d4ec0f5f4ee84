/* What makes the output a pack or a mod, and the files that give the source its due. */
#include "pack/import/import.h"

#include "pack/import/descriptions.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_CONF = 1 << 20 };

static const char init_lua[] = "-- This mod is only textures, which Luanti sends by itself.\n";

bool lumat_is_mod_name(const char *name)
{
    return name[0] && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static lumat_status write_text(const char *folder, const char *name, const char *text,
                               lumat_error *error)
{
    char *path = lumat_printed("%s/%s", folder, name);
    lumat_status status =
        path && text ? lumat_write_file(path, text, strlen(text), error) : OUT_OF_MEMORY(error);
    free(path);
    return status;
}

lumat_status lumat_write_mod_files(const char *folder, const char *name, const char *more,
                                   lumat_error *error)
{
    char *path = lumat_printed("%s/init.lua", folder);
    if (!path)
        return OUT_OF_MEMORY(error);
    lumat_bytes code = {0};
    bool is_ours = access(path, F_OK) != 0 ||
                   (lumat_read_file(path, sizeof init_lua, &code, NULL) == LUMAT_OK &&
                    strcmp((const char *)code.data, init_lua) == 0);
    free(code.data);
    free(path);
    if (!is_ours)
        return LUMAT_OK;
    char *conf = lumat_printed("name = %s\n%s", name, more);
    lumat_status status = write_text(folder, "mod.conf", conf, error);
    free(conf);
    return status == LUMAT_OK ? write_text(folder, "init.lua", init_lua, error) : status;
}

/* A value is one line. Quotes could open a longer one, and § starts one of Minecraft's colours. */
static void add_value(buffer *out, const char *text, size_t length)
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

/* A string, a list of such texts, or an object with `text` and `extra`. */
static void add_rich_text(buffer *out, json_object *text)
{
    if (json_object_is_type(text, json_type_string))
        add_value(out, json_object_get_string(text), (size_t)json_object_get_string_len(text));
    for (size_t i = 0;
         json_object_is_type(text, json_type_array) && i < json_object_array_length(text); i++)
        add_rich_text(out, json_object_array_get_idx(text, i));
    if (json_object_is_type(text, json_type_object)) {
        add_rich_text(out, json_object_object_get(text, "text"));
        add_rich_text(out, json_object_object_get(text, "extra"));
    }
}

static void describe(const pack_import *import, buffer *out)
{
    lumat_tree *tree = import->layers[0].tree;
    lumat_buffer_print(out, "title = ");
    add_value(out, import->layers[0].title, strlen(import->layers[0].title));
    const lumat_tree_entry *entry = lumat_tree_find(tree, "pack.mcmeta");
    json_object *document = NULL;
    json_object *description = NULL;
    lumat_buffer_print(out, "\ndescription = ");
    if (entry && lumat_read_description(tree, entry, &document, NULL) == LUMAT_OK &&
        json_pointer_get(document, "/pack/description", &description) == 0)
        add_rich_text(out, description);
    else
        lumat_buffer_print(out, "Textures with LabPBR materials");
    lumat_buffer_add(out, "\n", 1);
    json_object_put(document);
}

static bool has_texture_of(const pack_import *import, const char *mod)
{
    for (size_t i = 0; i < import->material_count; i++)
        for (size_t j = 0; j < import->materials[i].stem_count; j++) {
            const char *stem = import->materials[i].stems[j];
            if (lumat_starts_folded(stem, mod) && stem[strlen(mod)] == '_')
                return true;
        }
    return false;
}

/* Of two mods with a file of one name, the later wins, so this one must load after the game's. */
static void add_dependencies(const pack_import *import, buffer *out)
{
    static const char *const mods[] = {"default", "carts", "doors", "farming",
                                       "flowers", "tnt",   "wool",  "xpanes"};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(mods); i++)
        if (strcmp(mods[i], import->options.mod) != 0 && has_texture_of(import, mods[i]))
            lumat_buffer_print(out, "%s%s", count++ ? ", " : "optional_depends = ", mods[i]);
    lumat_buffer_add(out, "\n", count > 0);
}

/* A texture_pack.conf with a setting that importing never writes is somebody's own. */
static bool has_own_conf(const char *folder)
{
    char *path = lumat_printed("%s/texture_pack.conf", folder);
    lumat_bytes text = {0};
    bool is_own = false;
    if (path && lumat_read_file(path, LARGEST_CONF, &text, NULL) == LUMAT_OK)
        for (const char *line = (const char *)text.data; *line && !is_own;) {
            size_t length = strcspn(line, "\n");
            is_own = memchr(line, '=', length) && !lumat_starts_folded(line, "title = ") &&
                     !lumat_starts_folded(line, "description = ");
            line += length + (line[length] == '\n');
        }
    free(text.data);
    free(path);
    return is_own;
}

static void write_conf(pack_import *import)
{
    const char *mod = import->options.mod;
    buffer text = {0};
    describe(import, &text);
    if (mod)
        add_dependencies(import, &text);
    char *path = lumat_printed("%s/%s.conf", import->folder, mod ? "mod" : "texture_pack");
    lumat_error error;
    if (!path || text.failed)
        import->notes.failed = true;
    else if (lumat_import_may_write(import, path, &import->notes) &&
             (mod ? lumat_write_mod_files(import->folder, mod, text.data, &error)
                  : lumat_write_file(path, text.data, text.size, &error)) != LUMAT_OK)
        NOTE(&import->notes, LUMAT_ERROR, "write-failed", NULL, "%s", error.message);
    free(path);
    free(text.data);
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

static bool gives_credit(const lumat_tree_entry *entry)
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

static void copy_to(pack_import *import, const char *path, lumat_bytes bytes)
{
    lumat_error error;
    import->notes.failed |= !path;
    if (path && lumat_import_may_write(import, path, &import->notes) &&
        lumat_write_file(path, bytes.data, bytes.size, &error) != LUMAT_OK)
        NOTE(&import->notes, LUMAT_ERROR, "write-failed", NULL, "%s", error.message);
}

static bool holds_other_bytes(const char *path, lumat_bytes bytes)
{
    lumat_bytes there = {0};
    bool differs = access(path, F_OK) == 0 &&
                   (lumat_read_file(path, bytes.size + 1, &there, NULL) != LUMAT_OK ||
                    there.size != bytes.size || memcmp(there.data, bytes.data, bytes.size) != 0);
    free(there.data);
    return differs;
}

/* No credit replaces another, even one from an earlier import: the later gets a number. `numbers`
 * holds the last that each name was given. */
static char *free_path(pack_import *import, index_map *numbers, const char *name, lumat_bytes bytes)
{
    const char *dot = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    size_t last = lumat_map_get(numbers, name, strlen(name));
    size_t number = last == NOT_IN_MAP ? 1 : last;
    char *path = NULL;
    do {
        free(path);
        path = number == 1 ? lumat_printed("%s/%s", import->folder, name)
                           : lumat_printed("%s/%.*s_%zu%s", import->folder, (int)(dot - name), name,
                                           number, dot);
        number++;
    } while (path && holds_other_bytes(path, bytes));
    import->notes.failed |= !lumat_map_set(numbers, name, strlen(name), number - 1);
    return path;
}

/* With no `numbers`, it replaces a file of its name. */
static void carry(pack_import *import, located file, index_map *numbers)
{
    lumat_bytes bytes;
    lumat_error error;
    if (lumat_tree_read(file.tree, file.entry, &bytes, &error) != LUMAT_OK) {
        NOTE(&import->notes, LUMAT_ERROR, "unreadable", file.entry->path, "%s", error.message);
        return;
    }
    char *path = numbers ? free_path(import, numbers, file.entry->name, bytes)
                         : lumat_printed("%s/%s", import->folder, file.entry->name);
    copy_to(import, path, bytes);
    free(bytes.data);
    free(path);
}

/* From the first layer that has it. A mod has no use for a texture pack's own files. */
static bool carry_luanti_file(pack_import *import, const char *name)
{
    located file = {0};
    for (size_t i = 0; i < import->layer_count && !file.entry && !import->options.mod; i++)
        file = (located){import->layers[i].tree, lumat_tree_find(import->layers[i].tree, name)};
    if (file.entry)
        carry(import, file, NULL);
    return file.entry != NULL;
}

void lumat_import_write_metadata(pack_import *import)
{
    if (!carry_luanti_file(import, "texture_pack.conf") &&
        (import->options.mod || !has_own_conf(import->folder)))
        write_conf(import);
    carry_luanti_file(import, "override.txt");
    index_map numbers = {0};
    for (size_t i = 0; i < import->layer_count; i++) {
        located file = {.tree = import->layers[i].tree};
        for (size_t j = 0; (file.entry = lumat_tree_at(file.tree, j)); j++)
            if (gives_credit(file.entry))
                carry(import, file, &numbers);
    }
    lumat_map_free(&numbers);
}
