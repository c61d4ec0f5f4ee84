/* What makes the output a pack or a mod, and the files that give the source its due. */
#include "pack/import/import.h"

#include "pack/conf.h"
#include "pack/findings.h"
#include "pack/paths.h"

#include <lumat/gltf.h>
#include <stdlib.h>
#include <string.h>

/* A string, a list of such texts, or an object with `text` and `extra`. */
static void add_rich_text(buffer *out, json_object *text)
{
    if (json_object_is_type(text, json_type_string))
        lumat_add_conf_value(out, json_object_get_string(text),
                             (size_t)json_object_get_string_len(text));
    for (size_t i = 0;
         json_object_is_type(text, json_type_array) && i < json_object_array_length(text); i++)
        add_rich_text(out, json_object_array_get_idx(text, i));
    if (json_object_is_type(text, json_type_object)) {
        add_rich_text(out, json_object_object_get(text, "text"));
        add_rich_text(out, json_object_object_get(text, "extra"));
    }
}

static void describe(const layer *first, buffer *out)
{
    lumat_buffer_print(out, "title = ");
    lumat_add_conf_value(out, first->title, strlen(first->title));
    lumat_buffer_print(out, "\ndescription = ");
    size_t start = out->size;
    json_object *java = json_object_object_get(first->description, "pack");
    json_object *bedrock = json_object_object_get(first->description, "header");
    json_object *text = json_object_object_get(java ? java : bedrock, "description");
    /* That is the key of a translation. */
    if (!json_object_is_type(text, json_type_string) ||
        strcmp(json_object_get_string(text), "pack.description") != 0)
        add_rich_text(out, text);
    lumat_buffer_print(out, "%s\n", out->size == start ? "Textures with LabPBR materials" : "");
}

/* Without a game, the names come from Minetest Game, where each starts with its mod's. */
static const char *mod_of(const pack_import *import, const output *as)
{
    static const char *const mods[] = {"default", "carts", "doors", "farming",
                                       "flowers", "tnt",   "wool",  "xpanes"};
    if (import->options.game)
        return as->texture ? as->texture->mod : NULL;
    for (size_t i = 0; i < COUNT_OF(mods); i++)
        if (lumat_starts_folded(as->stem, mods[i]) && as->stem[strlen(mods[i])] == '_')
            return mods[i];
    return NULL;
}

/* Of two mods with a file of one name, the later wins, so this one must load after the game's. */
static void add_dependencies(pack_import *import, buffer *out)
{
    index_map listed = {0};
    size_t outranked = 0;
    for (size_t i = 0; i < import->material_count; i++)
        for (size_t j = 0; j < import->materials[i].output_count; j++) {
            const output *as = &import->materials[i].outputs[j];
            const char *mod = as->planes ? mod_of(import, as) : NULL;
            outranked += as->planes && as->texture && as->texture->outranks_mods &&
                         import->materials[i].maps[SLOT_COLOUR].file.tree;
            if (!mod || !lumat_is_mod_name(mod) || strcmp(mod, import->options.mod) == 0 ||
                lumat_map_get(&listed, mod, strlen(mod)) != NOT_IN_MAP)
                continue;
            lumat_buffer_print(out, "%s%s", listed.count ? ", " : "optional_depends = ", mod);
            out->failed |= !lumat_map_set(&listed, mod, strlen(mod), 0);
        }
    lumat_buffer_add(out, "\n", listed.count > 0);
    lumat_map_free(&listed);
    if (outranked)
        NOTE(&import->notes, LUMAT_WARNING, "mod-outranked", NULL,
             "the game has %zu of these textures in its own textures folder", outranked);
}

bool lumat_import_record(pack_import *import, lumat_status status, const lumat_error *error)
{
    if (import->write_status == LUMAT_OK)
        import->write_status = status;
    return !lumat_note_failure(&import->notes, status, "write-failed", NULL, error);
}

static bool merge(pack_import *import, const char *path, lumat_merge how, const void *text,
                  size_t size)
{
    lumat_error error;
    const lumat_reporter kept_lines = {lumat_notes_keep, &import->notes};
    lumat_batch *batch = lumat_batch_begin(import->sink);
    lumat_batch_report_to(batch, &kept_lines);
    lumat_batch_merge(batch, path, how, text, size);
    return lumat_import_record(import, lumat_batch_commit(batch, &error), &error);
}

/* The title and description are only lumat's suggestions, so a mod's own prevail unremarked. */
static void note_kept_name(void *list, const lumat_diagnostic *diagnostic)
{
    if (strstr(diagnostic->message, "to get \"name = "))
        lumat_notes_keep(list, diagnostic);
}

/* A pack that is there keeps the title and description that it has, or has chosen to lack. */
static void write_conf(pack_import *import)
{
    const char *mod = import->options.mod;
    buffer text = {0};
    lumat_error error;
    const lumat_reporter kept_name = {note_kept_name, &import->notes};
    describe(&import->layers[0], &text);
    if (mod)
        add_dependencies(import, &text);
    if (text.failed)
        import->notes.failed = true;
    else if (mod)
        lumat_import_record(
            import, lumat_write_mod(import->sink, mod, text.data, &kept_name, &error), &error);
    else
        merge(import, "texture_pack.conf", LUMAT_MERGE_KEEP, text.data, text.size);
    free(text.data);
}

/* The credits of this run, by name and by content. */
typedef struct credits {
    index_map numbers; /* The last that each name was given. */
    index_map contents;
} credits;

/* No credit replaces another, even one from an earlier import: the later gets a number. */
static char *free_path(pack_import *import, index_map *numbers, const char *name, lumat_bytes bytes)
{
    const char *dot = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    size_t last = lumat_map_get(numbers, name, strlen(name));
    size_t number = last == NOT_IN_MAP ? 0 : last;
    char *path = NULL;
    do {
        free(path);
        path = ++number == 1 ? strdup(name)
                             : lumat_printed("%.*s_%zu%s", (int)(dot - name), name, number, dot);
    } while (path && lumat_sink_differs(import->sink, path, bytes, &import->notes));
    import->notes.failed |= !path || !lumat_map_set(numbers, name, strlen(name), number);
    return path;
}

/* `hash` becomes a key of the map, so it must outlast it. */
static void carry_credit(pack_import *import, credits *given, size_t line, uint64_t *hash)
{
    const lumat_tree_entry *entry = import->ledger[line].file.entry;
    lumat_bytes bytes = lumat_read_or_note(import->ledger[line].file, &import->notes);
    if (!bytes.data)
        return;
    *hash = lumat_hash(bytes.data, bytes.size, lumat_hash(entry->name, strlen(entry->name), 0));
    bool is_there = lumat_map_get(&given->contents, hash, sizeof *hash) != NOT_IN_MAP;
    char *path = is_there ? NULL : free_path(import, &given->numbers, entry->name, bytes);
    import->notes.failed |= !lumat_map_set(&given->contents, hash, sizeof *hash, line);
    lumat_error error;
    if (is_there ||
        (path &&
         lumat_import_record(
             import, lumat_sink_write(import->sink, path, bytes.data, bytes.size, &error), &error)))
        lumat_ledger_claim(import, entry, CARRIED);
    if (path && strcmp(path, entry->name) != 0)
        NOTE(&import->notes, LUMAT_NOTE, "credit-numbered", entry->path, "it is %s", path);
    free(path);
    free(bytes.data);
}

static void carry_credits(pack_import *import)
{
    credits given = {0};
    uint64_t *hashes = calloc(import->ledger_count + 1, sizeof *hashes);
    import->notes.failed |= !hashes;
    for (size_t i = 0; hashes && i < import->ledger_count; i++)
        if (lumat_gives_credit(import->ledger[i].file.entry))
            carry_credit(import, &given, i, &hashes[i]);
    lumat_map_free(&given.numbers);
    lumat_map_free(&given.contents);
    free(hashes);
}

static bool is_named(const ledger_line *line, const char *name)
{
    const lumat_tree_entry *entry = line->file.entry;
    return !entry->escapes && !lumat_is_hidden(entry) && strcmp(entry->name, name) == 0;
}

static void carry(pack_import *import, ledger_line *line, const char *path, lumat_merge how)
{
    lumat_bytes bytes = lumat_read_or_note(line->file, &import->notes);
    if (!bytes.data)
        return;
    if (how == LUMAT_MERGE_KEEP && lumat_sink_differs(import->sink, path, bytes, &import->notes))
        NOTE(&import->notes, LUMAT_WARNING, "not-imported", line->file.entry->path,
             "the output has another %s, which stays; remove that to get this one", path);
    else if (merge(import, path, how, bytes.data, bytes.size))
        line->fate = CARRIED;
    free(bytes.data);
}

/* Carries the first file of this name, at any depth. Returns whether there is one. */
static bool carry_first(pack_import *import, const char *name, lumat_merge how)
{
    bool found = false;
    for (size_t i = 0; i < import->ledger_count; i++) {
        ledger_line *line = &import->ledger[i];
        if (!is_named(line, name))
            continue;
        line->reason = "the output takes this file from elsewhere";
        if (!found)
            carry(import, line, name, how);
        found = true;
    }
    return found;
}

/* A later line wins, so the first input's come last. */
static void carry_overrides(pack_import *import)
{
    buffer text = {0};
    for (size_t i = import->ledger_count; i-- > 0;) {
        ledger_line *line = &import->ledger[i];
        if (!is_named(line, "override.txt"))
            continue;
        if (import->options.mod) {
            NOTE(&import->notes, LUMAT_WARNING, "not-imported", line->file.entry->path,
                 "only a texture pack can override a node's textures, and this is a mod");
            continue;
        }
        lumat_bytes bytes = lumat_read_or_note(line->file, &import->notes);
        if (bytes.data) {
            lumat_buffer_add(&text, "\n", text.size && text.data[text.size - 1] != '\n');
            lumat_buffer_add(&text, bytes.data, bytes.size);
            line->fate = CARRIED;
        }
        free(bytes.data);
    }
    import->notes.failed |= text.failed;
    if (text.data && !text.failed)
        merge(import, "override.txt", LUMAT_MERGE_LINES, text.data, text.size);
    free(text.data);
}

/* A declaration gives names and sizes, so it stays true only while those do. */
static void carry_declarations(pack_import *import)
{
    const lumat_pack_import_options *o = &import->options;
    bool stays_true = !o->game && !import->table.count && !o->size && !o->texels_per_node;
    for (size_t i = 0; i < import->ledger_count; i++) {
        ledger_line *line = &import->ledger[i];
        const lumat_tree_entry *entry = line->file.entry;
        if (!lumat_ends_with(entry->name, LUMAT_DECLARATION_SUFFIX) || !is_named(line, entry->name))
            continue;
        char *path = lumat_printed("%s%s", o->mod ? "textures/" : "", entry->name);
        import->notes.failed |= !path;
        if (!stays_true)
            NOTE(&import->notes, LUMAT_WARNING, "not-imported", entry->path,
                 "names or sizes may have changed; copy it to the output, and declare that again");
        else if (path)
            carry(import, line, path, LUMAT_MERGE_KEEP);
        free(path);
    }
}

void lumat_import_write_metadata(pack_import *import)
{
    if (import->options.mod || !carry_first(import, "texture_pack.conf", LUMAT_MERGE_SETTINGS))
        write_conf(import);
    carry_first(import, "screenshot.png", LUMAT_MERGE_KEEP);
    carry_overrides(import);
    carry_declarations(import);
    carry_credits(import);
}
