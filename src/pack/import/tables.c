/* Which tables give the textures their names. Of two rows for one target, the earlier wins. */
#include "pack/import/import.h"

#include "game/game.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

static const unsigned char minetest_game_names[] = {
#include "minetest_game_names.inc"
};

/* Textures that need a tint or another layout, which only a scan can tell. */
static const unsigned char fitted_names[] = {
#include "fitted_names.inc"
};

const char *lumat_names_label(const pack_import *import)
{
    return import->options.names_label ? import->options.names_label : "the names table";
}

static const lumat_tree_entry *find_table(const lumat_tree *tree)
{
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(tree, i)); i++)
        if (lumat_ends_folded(entry->name, strlen(entry->name), "conversion_table.csv"))
            break;
    return entry;
}

/* A game that has no table, or has gone from where it was scanned, is no fault. */
static lumat_status read_games_table(pack_import *import, lumat_error *error)
{
    const char *folder = import->options.game->path;
    const lumat_tree_options options = {sizeof options, .max_file_bytes = LARGEST_NAME_TABLE,
                                        .skip_hidden = true};
    lumat_tree *tree = NULL;
    lumat_bytes text = {0};
    lumat_status status =
        folder && folder[0] ? lumat_tree_open(folder, &options, &tree, error) : LUMAT_OK;
    const lumat_tree_entry *entry = tree ? find_table(tree) : NULL;
    if (entry)
        status = lumat_tree_read(tree, entry, &text, error);
    if (text.data)
        status = lumat_name_table_parse((const char *)text.data, text.size, &import->table, error);
    if (entry && status == LUMAT_OK)
        NOTE(&import->notes, LUMAT_NOTE, "game-table", NULL, "%s/%s", folder, entry->path);
    else if (entry && status != LUMAT_NO_MEMORY)
        NOTE(&import->notes, LUMAT_WARNING, "row-skipped", NULL, "%s/%s: %s", folder, entry->path,
             error->message);
    free(text.data);
    lumat_tree_close(tree);
    return status == LUMAT_NO_MEMORY ? status : LUMAT_OK;
}

lumat_status lumat_import_read_names(pack_import *import, lumat_error *error)
{
    const lumat_pack_import_options *o = &import->options;
    name_table *table = &import->table;
    lumat_error cause;
    lumat_status status =
        o->names ? lumat_name_table_parse(o->names, o->names_size, table, &cause) : LUMAT_OK;
    if (status != LUMAT_OK)
        return FAIL(error, status, "%s: %s", lumat_names_label(import), cause.message);
    import->own_rows = table->count;
    bool is_minecraft = false;
    for (size_t i = 0; i < import->layer_count; i++)
        is_minecraft |= import->layers[i].is_minecraft;
    if (o->keep_names || (!o->game && (o->names || !is_minecraft)))
        return LUMAT_OK;
    if (o->game)
        status = read_games_table(import, &cause);
    if (status == LUMAT_OK)
        status = lumat_name_table_parse((const char *)minetest_game_names,
                                        sizeof minetest_game_names, table, &cause);
    if (status == LUMAT_OK && o->game)
        status =
            lumat_name_table_parse((const char *)fitted_names, sizeof fitted_names, table, &cause);
    return status == LUMAT_OK ? status : OUT_OF_MEMORY(error);
}
