/* Gives each material its names in Luanti's one flat namespace. */
#include "pack/import/import.h"

#include "pack/paths.h"
#include "store/catalogue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct naming {
    pack_import *import;
    char **keys;       /* Each material's, in lower case. */
    index_map by_name; /* The first material of each name. */
    index_map owners;  /* By name in the output: its material. */
    present_names present;
} naming;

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

/* The game's table and the built-in ones are for Java, whose skins are not laid out as Bedrock's.
 */
static size_t find_java_source(const naming *n, const char *source)
{
    size_t index = lumat_find_by_present_name(&n->present, source);
    index = index == NOT_IN_MAP ? find_source(n, source) : index;
    bool is_bedrock_skin = index != NOT_IN_MAP && n->import->materials[index].layer->is_bedrock &&
                           strstr(n->keys[index], "textures/entity/");
    return is_bedrock_skin ? NOT_IN_MAP : index;
}

/* Claims `name`, and says so if the result is not what was `wanted`. NULL when memory runs out. */
static output *give_name(naming *n, size_t index, const char *name, const char *wanted)
{
    material *m = &n->import->materials[index];
    /* Claiming drops one extension, which must not be a part of the name. */
    char *file_name = lumat_printed("%s.png", name);
    const char *stem = file_name ? lumat_claim_stem(&n->import->stems, file_name, "texture") : NULL;
    free(file_name);
    if (!stem || !GROW(m->outputs, m->output_count, m->output_capacity) ||
        !lumat_map_set(&n->owners, stem, strlen(stem), index)) {
        n->import->notes.failed = true;
        return NULL;
    }
    output *as = &m->outputs[m->output_count++];
    *as = (output){stem, .is_foreign = lumat_is_for_minecraft(m->layer),
                   .texture = lumat_target_find(&n->import->target, stem)};
    if (strcmp(stem, wanted) != 0)
        NOTE(&m->notes, lumat_is_safe_name(wanted) ? LUMAT_WARNING : LUMAT_NOTE, "name-changed",
             lumat_material_path(m), "it is %s.png, since %s", stem,
             lumat_is_safe_name(wanted) ? "another texture has the name"
                                        : "a server sends only names of A-Z a-z 0-9 _ . -");
    return as;
}

/* Companions follow their albedo, so a row of their own is not needed, but is no mistake. */
static bool names_companion(const naming *n, const char *source)
{
    size_t length = strlen(source);
    if (lumat_plane_by_suffix(source, length) == LUMAT_ALBEDO)
        return false;
    char *albedo = strndup(source, length - 2);
    n->import->notes.failed |= !albedo;
    bool found = albedo && find_source(n, albedo) != NOT_IN_MAP;
    free(albedo);
    return found;
}

/* Says which rows found no texture, and whether the table seems to be the wrong way round. */
static void report_unmatched(const naming *n)
{
    pack_import *import = n->import;
    for (size_t i = 0; i < import->own_rows; i++) {
        const name_row *row = &import->table.rows[i];
        if (row->skipped || find_source(n, row->source) != NOT_IN_MAP ||
            names_companion(n, row->source))
            continue;
        char *target = n->owners.count ? NULL : lumat_folded(row->target, strlen(row->target));
        bool is_swapped = target && find_source(n, target) != NOT_IN_MAP;
        free(target);
        NOTE(&import->notes, n->owners.count ? LUMAT_NOTE : LUMAT_WARNING, "row-unmatched",
             lumat_names_label(import), "line %zu: the input has no %s.png%s", row->line,
             row->source, is_swapped ? ", but has the target; are the columns swapped?" : "");
    }
}

/* Rows that cut one source for one target are its pieces. */
static bool add_piece(material *m, name_row *row)
{
    for (size_t i = 0; i < m->output_count; i++) {
        output *as = &m->outputs[i];
        if (as->crop && strcmp(as->stem, row->target) == 0) {
            row->next_piece = as->crop;
            as->crop = row;
            return true;
        }
    }
    return false;
}

/* Returns why a row that matches a texture is of no use, or NULL. */
static const char *apply_row(naming *n, name_row *row, bool is_own)
{
    pack_import *import = n->import;
    if (row->crop.width && !import->options.game)
        return "it asks for a crop";
    size_t index = is_own ? find_source(n, row->source) : find_java_source(n, row->source);
    if (index == NOT_IN_MAP ||
        (!is_own && import->options.game && !lumat_target_find(&import->target, row->target)))
        return NULL;
    size_t owner = lumat_map_get(&n->owners, row->target, strlen(row->target));
    if (owner == index && (!row->crop.width || add_piece(&import->materials[index], row)))
        return NULL;
    if (owner != NOT_IN_MAP)
        return "an earlier row has the same target";
    output *as = give_name(n, index, row->target, row->target);
    if (!as)
        return NULL;
    as->crop = row->crop.width ? row : NULL;
    as->is_foreign = true;
    if (!is_own && !import->options.game)
        as->texture = lumat_minetest_game_texture(row->target);
    return NULL;
}

static void apply_own_rows(naming *n)
{
    pack_import *import = n->import;
    for (size_t i = 0; i < import->own_rows; i++) {
        name_row *row = &import->table.rows[i];
        const char *skipped = row->skipped ? row->skipped : apply_row(n, row, true);
        if (skipped)
            NOTE(&import->notes, LUMAT_WARNING, "row-skipped", lumat_names_label(import),
                 "line %zu, %s%s: %s", row->line, row->source,
                 row->source[0] ? ".png" : "no source", skipped);
    }
    report_unmatched(n);
}

/* Minecraft's map marker player.png is not the game's player.png. */
static bool is_named_by_chance(const pack_import *import, const material *m)
{
    return lumat_is_menu_art(m->key) && lumat_is_for_minecraft(m->layer) &&
           !import->options.keep_names;
}

static const game_texture *namesake_in_game(const pack_import *import, const material *m)
{
    char name[LONGEST_TEXTURE_NAME];
    (void)snprintf(name, sizeof name, "%.*s", (int)(m->key.length - m->key.name_offset),
                   m->key.text + m->key.name_offset);
    return is_named_by_chance(import, m) ? NULL : lumat_target_find(&import->target, name);
}

static bool is_free(const naming *n, const game_texture *texture)
{
    return texture && lumat_map_get(&n->owners, texture->stem, strlen(texture->stem)) == NOT_IN_MAP;
}

/* Art that was made for the game has the best claim to its names. */
static void keep_game_names(naming *n)
{
    for (size_t i = 0; i < n->import->material_count; i++) {
        const material *m = &n->import->materials[i];
        const game_texture *texture = namesake_in_game(n->import, m);
        if (!m->output_count && !lumat_is_for_minecraft(m->layer) && is_free(n, texture))
            give_name(n, i, texture->stem, texture->stem);
    }
}

/* The block tuff is likely to be MOD_tuff, if only one mod has that and no table speaks of it. */
static void guess_names(naming *n)
{
    pack_import *import = n->import;
    index_map spoken_for = {0};
    for (size_t i = 0; i < import->table.count; i++) {
        const char *target = import->table.rows[i].target;
        import->notes.failed |= !lumat_map_set(&spoken_for, target, strlen(target), i);
    }
    for (size_t i = 0; i < import->material_count; i++) {
        material *m = &import->materials[i];
        const game_texture *texture =
            lumat_target_guess(&import->target, n->keys[i] + m->key.name_offset);
        if (!texture && n->present.names[i])
            texture = lumat_target_guess(&import->target, strchr(n->present.names[i], '/') + 1);
        if (m->output_count || !is_free(n, texture) ||
            !(texture->is_on_node ? lumat_is_block(m->key) : lumat_is_item(m->key)) ||
            lumat_map_get(&spoken_for, texture->stem, strlen(texture->stem)) != NOT_IN_MAP)
            continue;
        give_name(n, i, texture->stem, texture->stem);
        NOTE(&m->notes, LUMAT_NOTE, "name-guessed", lumat_material_path(m), "it is %s.png",
             texture->stem);
    }
    lumat_map_free(&spoken_for);
}

static void apply_tables(naming *n)
{
    pack_import *import = n->import;
    apply_own_rows(n);
    keep_game_names(n);
    for (size_t i = import->own_rows; i < import->table.count; i++)
        if (!import->table.rows[i].skipped)
            apply_row(n, &import->table.rows[i], false);
    if (import->options.game && !import->options.keep_names)
        guess_names(n);
}

/* In the last round, a name that is taken gets its folder's in front. */
static void keep_name(naming *n, size_t index, bool last_round)
{
    const texture_key *key = &n->import->materials[index].key;
    char *name = strndup(key->text + key->name_offset, key->length - key->name_offset);
    char *longer = NULL;
    n->import->notes.failed |= !name;
    bool is_taken = name && (lumat_map_get(&n->owners, name, strlen(name)) != NOT_IN_MAP ||
                             (is_named_by_chance(n->import, &n->import->materials[index]) &&
                              lumat_target_find(&n->import->target, name)));
    if (is_taken && last_round && key->name_offset) {
        size_t length = key->name_offset;
        size_t part_length;
        const char *part = last_part(key->text, &length, &part_length);
        longer = lumat_printed("%.*s_%s", (int)part_length, part, name);
        n->import->notes.failed |= !longer;
    }
    if (name && (last_round || (!is_taken && lumat_is_safe_name(name))))
        give_name(n, index, longer ? longer : name, name);
    free(longer);
    free(name);
}

static const char *reason_to_leave_out(const naming *n, const material *m)
{
    const pack_import *import = n->import;
    if (!import->options.game || is_free(n, namesake_in_game(import, m)))
        return NULL;
    if (import->options.only_used)
        return "the game has no use for it";
    return lumat_has_colour(m) ? NULL
                               : "neither the pack nor the game has a texture for it to dress";
}

static void name_the_rest(naming *n)
{
    pack_import *import = n->import;
    bool has_table = import->options.names || import->table.count;
    for (size_t i = 0; i < import->material_count; i++) {
        material *m = &import->materials[i];
        if (!m->output_count)
            m->left_out = reason_to_leave_out(n, m);
        bool is_mapped = m->output_count || is_free(n, namesake_in_game(import, m));
        if (has_table)
            ++*(is_mapped ? &import->totals.renamed : &import->totals.unmapped);
        if (has_table && !is_mapped && !m->left_out)
            NOTE(&m->notes, LUMAT_NOTE, "unmapped", lumat_material_path(m), "no row names it");
    }
    for (int round = 0; round < 3; round++)
        for (size_t i = 0; i < import->material_count; i++) {
            material *m = &import->materials[i];
            if (m->output_count || m->left_out || (round == 0 && !is_block(n, i)))
                continue;
            /* Another texture of the same name may just have taken the game's. */
            m->left_out = reason_to_leave_out(n, m);
            if (!m->left_out)
                keep_name(n, i, round == 2);
        }
}

void lumat_import_name_materials(pack_import *import)
{
    naming n = {import, .keys = calloc(import->material_count + 1, sizeof *n.keys)};
    if (n.keys && index_materials(&n) &&
        (!import->options.game || lumat_list_present_names(import, &n.present))) {
        apply_tables(&n);
        name_the_rest(&n);
    } else {
        import->notes.failed = true;
    }
    for (size_t i = 0; n.keys && i < import->material_count; i++)
        free(n.keys[i]);
    free(n.keys);
    lumat_free_present_names(&n.present);
    lumat_map_free(&n.by_name);
    lumat_map_free(&n.owners);
}
