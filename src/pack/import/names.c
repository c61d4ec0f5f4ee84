/* Gives each material its names in Luanti's one flat namespace. */
#include "pack/import/import.h"

#include "pack/paths.h"
#include "store/catalogue.h"

#include <stdlib.h>
#include <string.h>

static const unsigned char game_names[] = {
#include "minetest_game_names.inc"
};

typedef struct naming {
    pack_import *import;
    char **keys;       /* Each material's, in lower case. */
    index_map by_name; /* The first material of each name. */
    index_map owners;  /* By name in the output: its material. */
} naming;

static const char *label_of(const pack_import *import)
{
    return import->options.names_label ? import->options.names_label : "the names table";
}

lumat_status lumat_import_read_names(pack_import *import, lumat_error *error)
{
    const lumat_pack_import_options *o = &import->options;
    for (size_t i = 0; i < import->layer_count && !o->names && !o->keep_names; i++)
        import->uses_game_names |= import->layers[i].is_minecraft;
    if (import->uses_game_names)
        return lumat_name_table_parse((const char *)game_names, sizeof game_names, &import->table,
                                      error);
    lumat_error cause;
    lumat_status status =
        o->names ? lumat_name_table_parse(o->names, o->names_size, &import->table, &cause)
                 : LUMAT_OK;
    return status == LUMAT_OK ? status
                              : FAIL(error, status, "%s: %s", label_of(import), cause.message);
}

/* Steps back over the last part of a folder's path, which ends in a slash. */
static const char *last_part(const char *path, size_t *length, size_t *part_length)
{
    size_t end = --*length;
    while (*length && path[*length - 1] != '/')
        --*length;
    const char *part = path + *length;
    *part_length = end - *length;
    /* Before Minecraft 1.13, these two were plural. */
    if (lumat_starts_folded(part, "blocks/") || lumat_starts_folded(part, "items/"))
        --*part_length;
    return part;
}

/* Whether the shorter of two folders is the end of the other. */
static bool folders_agree(const char *a, size_t a_length, const char *b, size_t b_length)
{
    while (a_length > 1 && b_length > 1) {
        size_t a_part;
        size_t b_part;
        const char *x = last_part(a, &a_length, &a_part);
        const char *y = last_part(b, &b_length, &b_part);
        if (a_part != b_part || memcmp(x, y, a_part) != 0)
            return false;
    }
    return true;
}

static bool is_in(const naming *n, size_t index, const char *folder)
{
    return folders_agree(n->keys[index], n->import->materials[index].key.name_offset, folder,
                         strlen(folder));
}

/* Of textures with one name, Minecraft's own block has the best claim. */
static bool is_block(const naming *n, size_t index)
{
    return is_in(n, index, "minecraft/textures/block/");
}

static bool index_materials(naming *n)
{
    for (size_t i = 0; i < n->import->material_count; i++) {
        const texture_key *key = &n->import->materials[i].key;
        n->keys[i] = lumat_folded(key->text, key->length);
        if (!n->keys[i])
            return false;
    }
    for (int blocks = 0; blocks < 2; blocks++)
        for (size_t i = n->import->material_count; i-- > 0;) {
            material *m = &n->import->materials[i];
            const char *name = n->keys[i] + m->key.name_offset;
            if (is_block(n, i) != blocks)
                continue;
            m->next_of_name = lumat_map_get(&n->by_name, name, strlen(name));
            if (!lumat_map_set(&n->by_name, name, strlen(name), i))
                return false;
        }
    return true;
}

static size_t find_source(const naming *n, const char *source)
{
    const char *slash = strrchr(source, '/');
    const char *name = slash ? slash + 1 : source;
    size_t index = lumat_map_get(&n->by_name, name, strlen(name));
    while (index != NOT_IN_MAP &&
           !folders_agree(n->keys[index], n->import->materials[index].key.name_offset, source,
                          (size_t)(name - source)))
        index = n->import->materials[index].next_of_name;
    return index;
}

/* Claims `name`, and says so if the result is not what was `wanted`. */
static void give_name(naming *n, size_t index, const char *name, const char *wanted)
{
    material *m = &n->import->materials[index];
    /* Claiming drops one extension, which must not be a part of the name. */
    char *file_name = lumat_printed("%s.png", name);
    const char *stem = file_name ? lumat_claim_stem(&n->import->stems, file_name, "texture") : NULL;
    free(file_name);
    if (!stem || !GROW(m->stems, m->stem_count, m->stem_capacity) ||
        !lumat_map_set(&n->owners, stem, strlen(stem), index)) {
        n->import->notes.failed = true;
        return;
    }
    m->stems[m->stem_count++] = stem;
    if (strcmp(stem, wanted) != 0)
        NOTE(&m->notes, lumat_is_safe_name(wanted) ? LUMAT_WARNING : LUMAT_NOTE, "name-changed",
             lumat_material_path(m), "it is %s.png, since %s", stem,
             lumat_is_safe_name(wanted) ? "another texture has the name"
                                        : "a server sends only names of A-Z a-z 0-9 _ . -");
}

/* Companions follow their albedo, so a row of their own is not needed, but is no mistake. */
static bool names_companion(const naming *n, const char *source)
{
    size_t length = strlen(source);
    if (lumat_plane_by_suffix(source, length) == LUMAT_ALBEDO)
        return false;
    char *albedo = strndup(source, length - 2);
    bool found = albedo && find_source(n, albedo) != NOT_IN_MAP;
    free(albedo);
    return found;
}

/* Says which rows found no texture, and whether the table seems to be the wrong way round. */
static void report_unmatched(const naming *n)
{
    pack_import *import = n->import;
    for (size_t i = 0; i < import->table.count; i++) {
        const name_row *row = &import->table.rows[i];
        if (row->skipped || find_source(n, row->source) != NOT_IN_MAP ||
            names_companion(n, row->source))
            continue;
        char *target = n->owners.count ? NULL : lumat_folded(row->target, strlen(row->target));
        bool is_swapped = target && find_source(n, target) != NOT_IN_MAP;
        free(target);
        NOTE(&import->notes, n->owners.count ? LUMAT_NOTE : LUMAT_WARNING, "row-unmatched",
             label_of(import), "line %zu: the input has no %s.png%s", row->line, row->source,
             is_swapped ? ", but has the target; are the columns swapped?" : "");
    }
}

static void apply_table(naming *n)
{
    pack_import *import = n->import;
    for (size_t i = 0; i < import->table.count; i++) {
        const name_row *row = &import->table.rows[i];
        const char *skipped = row->skipped;
        size_t index = skipped ? NOT_IN_MAP : find_source(n, row->source);
        size_t owner = lumat_map_get(&n->owners, row->target, strlen(row->target));
        if (index != NOT_IN_MAP && owner == NOT_IN_MAP)
            give_name(n, index, row->target, row->target);
        else if (index != NOT_IN_MAP && owner != index)
            skipped = "an earlier row has the same target";
        if (skipped && !import->uses_game_names)
            NOTE(&import->notes, LUMAT_WARNING, "row-skipped", label_of(import),
                 "line %zu, %s%s: %s", row->line, row->source,
                 row->source[0] ? ".png" : "no source", skipped);
    }
    if (!import->uses_game_names)
        report_unmatched(n);
}

/* In the last round, a name that is taken gets its folder's in front. */
static void keep_name(naming *n, size_t index, bool last_round)
{
    const texture_key *key = &n->import->materials[index].key;
    char *name = strndup(key->text + key->name_offset, key->length - key->name_offset);
    char *longer = NULL;
    n->import->notes.failed |= !name;
    bool is_taken = name && lumat_map_get(&n->owners, name, strlen(name)) != NOT_IN_MAP;
    if (is_taken && last_round && key->name_offset) {
        size_t length = key->name_offset;
        size_t part_length;
        const char *part = last_part(key->text, &length, &part_length);
        longer = lumat_printed("%.*s_%s", (int)part_length, part, name);
    }
    if (name && (last_round || (!is_taken && lumat_is_safe_name(name))))
        give_name(n, index, longer ? longer : name, name);
    free(longer);
    free(name);
}

static void name_the_rest(naming *n)
{
    pack_import *import = n->import;
    for (size_t i = 0;
         i < import->material_count && (import->options.names || import->uses_game_names); i++) {
        material *m = &import->materials[i];
        ++*(m->stem_count ? &import->totals.renamed : &import->totals.unmapped);
        if (!m->stem_count)
            NOTE(&m->notes, LUMAT_NOTE, "unmapped", lumat_material_path(m), "no row names it");
    }
    for (int round = 0; round < 3; round++)
        for (size_t i = 0; i < import->material_count; i++)
            if (!import->materials[i].stem_count && (round > 0 || is_block(n, i)))
                keep_name(n, i, round == 2);
}

void lumat_import_name_materials(pack_import *import)
{
    naming n = {import, .keys = calloc(import->material_count + 1, sizeof *n.keys)};
    if (n.keys && index_materials(&n)) {
        apply_table(&n);
        name_the_rest(&n);
    } else {
        import->notes.failed = true;
    }
    for (size_t i = 0; n.keys && i < import->material_count; i++)
        free(n.keys[i]);
    free(n.keys);
    lumat_map_free(&n.by_name);
    lumat_map_free(&n.owners);
}
