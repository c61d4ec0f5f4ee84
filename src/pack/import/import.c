#include "pack/import/import.h"

#include "core/context.h"
#include "pack/conf.h"
#include "pack/findings.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

static lumat_status open_layers(pack_import *import, lumat_tree *const *trees, size_t count,
                                lumat_error *error)
{
    import->layers = calloc(count, sizeof *import->layers);
    if (!import->layers)
        return OUT_OF_MEMORY(error);
    import->layer_count = count;
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < count && status == LUMAT_OK; i++) {
        import->layers[i] = (layer){trees[i], .title = lumat_title_of(trees[i])};
        status = import->layers[i].title
                     ? lumat_guard_pack(import->sink, trees[i],
                                        import->options.mod ? "/textures" : "", error)
                     : OUT_OF_MEMORY(error);
    }
    lumat_sources *media = import->options.game_sources;
    if (status == LUMAT_OK &&
        (!lumat_ledger_open(import) ||
         (media && lumat_sink_guard_sources(import->sink, media) != LUMAT_OK) ||
         (import->options.game &&
          !lumat_target_read(&import->target, import->options.game, media))))
        status = OUT_OF_MEMORY(error);
    return status;
}

/* A Minecraft pack may hold only models or settings. Anything else was the wrong input. */
static lumat_status report_no_textures(pack_import *import, lumat_error *error)
{
    const layer *first = &import->layers[0];
    const char *root = lumat_tree_root(first->tree);
    if (!first->is_minecraft)
        return FAIL(error, LUMAT_BAD_INPUT, "there are no textures in %s%s", root,
                    lumat_why_no_images(first->tree));
    NOTE(&import->notes, LUMAT_WARNING, "not-imported", NULL, "there are no textures in %s", root);
    return LUMAT_OK;
}

static lumat_status list_inputs(pack_import *import, lumat_error *error)
{
    for (size_t i = 0; i < import->layer_count; i++)
        lumat_read_manifest(import, &import->layers[i]);
    notes listing = {0};
    lumat_import_list_images(import, &listing);
    lumat_status status = lumat_import_choose_layout(import, error);
    if (status == LUMAT_OK && import->layers[0].layout == LUMAT_LAYOUT_LOOSE) {
        lumat_move_notes(&listing, NULL);
        for (size_t i = 0; i < import->ledger_count; i++)
            import->ledger[i].reason = NULL;
        lumat_import_list_images(import, &listing);
    }
    lumat_move_notes(&listing, &import->notes);
    import->notes.failed |= listing.failed;
    return status;
}

static bool needs_resolution(const pack_import *import)
{
    bool crops = false;
    for (size_t i = 0; i < import->material_count; i++)
        for (size_t j = 0; j < import->materials[i].output_count; j++)
            crops |= import->materials[i].outputs[j].crop != NULL;
    /* Loose maps are all tiles, and large. */
    return crops || ((import->options.size || import->options.texels_per_node) &&
                     (import->options.game || import->layers[0].layout != LUMAT_LAYOUT_LOOSE));
}

static lumat_status plan(pack_import *import, lumat_error *error)
{
    lumat_status status = list_inputs(import, error);
    if (status == LUMAT_OK)
        status = lumat_import_read_names(import, error);
    if (status != LUMAT_OK)
        return status;
    if (import->layers[0].layout < LUMAT_LAYOUT_BEDROCK)
        lumat_plan_companions(import);
    else if (import->layers[0].layout == LUMAT_LAYOUT_BEDROCK)
        lumat_plan_bedrock(import);
    else
        lumat_plan_loose(import);
    for (size_t i = 0; i < import->material_count; i++) {
        material *m = &import->materials[i];
        for (int j = 0; j < SLOT_COUNT && !m->layer; j++)
            if (m->maps[j].file.tree)
                m->layer = lumat_ledger_line(import, m->maps[j].file.entry)->layer;
        m->layer = m->layer ? m->layer : import->layers;
    }
    lumat_index_animations(import);
    lumat_import_name_materials(import);
    if (needs_resolution(import))
        lumat_measure_resolution(import);
    if (import->options.game)
        lumat_hold_sizes(import);
    if (import->notes.failed)
        return OUT_OF_MEMORY(error);
    return import->material_count ? LUMAT_OK : report_no_textures(import, error);
}

static void count_results(pack_import *import)
{
    lumat_import_census *census = &import->census;
    for (size_t i = 0; i < import->target.count; i++) {
        const game_texture *texture = &import->target.textures[i];
        census->node_textures += texture->is_on_node;
        census->item_textures += texture->is_shown && !texture->is_on_node;
    }
    size_t given = 0;
    for (size_t i = 0; i < import->material_count; i++) {
        const material *m = &import->materials[i];
        import->totals.files += m->files_written;
        for (size_t j = 0; j < m->output_count; j++) {
            const game_texture *texture = m->outputs[j].texture;
            import->totals.textures += m->outputs[j].planes != 0;
            if (!m->outputs[j].planes || !texture || !import->options.game)
                continue;
            given++;
            census->node_textures_given += texture->is_on_node;
            census->item_textures_given += texture->is_shown && !texture->is_on_node;
        }
    }
    if (import->options.game && import->material_count && !given)
        NOTE(&import->notes, LUMAT_WARNING, "unmapped", NULL,
             "none of the textures in %s has a name that the game uses",
             lumat_tree_root(import->layers[0].tree));
}

/* Sends the findings, the planning's first. Returns the status of the writing. */
static lumat_status send_findings(pack_import *import, notes *last, const lumat_reporter *report,
                                  lumat_error *error)
{
    lumat_status status = lumat_fail_as_noted(&import->notes, import->write_status, error);
    bool complete = lumat_notes_send(&import->notes, report, NULL);
    for (size_t i = 0; i < import->material_count; i++) {
        material *m = &import->materials[i];
        if (status == LUMAT_OK)
            status = lumat_fail_as_noted(&m->notes, m->write_status, error);
        complete &= lumat_notes_send(&m->notes, report, NULL);
    }
    complete &= lumat_notes_send(last, report, NULL);
    return complete ? status : OUT_OF_MEMORY(error);
}

static void free_import(pack_import *import)
{
    for (size_t i = 0; i < import->material_count; i++)
        free(import->materials[i].outputs);
    for (size_t i = 0; i < import->layer_count; i++) {
        json_object_put(import->layers[i].description);
        lumat_map_free(&import->layers[i].overlays);
        free(import->layers[i].title);
    }
    lumat_import_free_images(import);
    lumat_map_free(&import->materials_by_key);
    lumat_map_free(&import->descriptions_by_key);
    lumat_map_free(&import->ledger_by_path);
    lumat_name_table_free(&import->table);
    lumat_name_set_free(&import->stems);
    lumat_target_free(&import->target);
    json_object_put(import->flipbooks);
    free(import->ledger);
    free(import->materials);
    free(import->layers);
}

static bool take_options(lumat_pack_import_options *o, const lumat_pack_import_options *given)
{
    *o = (lumat_pack_import_options){.png_level = LUMAT_DEFAULT_PNG_LEVEL};
    return (!given || lumat_copy_options(o, sizeof *o, given)) &&
           (unsigned)o->layout <= LUMAT_LAYOUT_LOOSE && (unsigned)o->green <= LUMAT_GREEN_UP &&
           (unsigned)o->png_level <= LUMAT_MAX_PNG_LEVEL && o->size <= LUMAT_MAX_SIDE &&
           o->texels_per_node <= (o->size ? 0 : LUMAT_MAX_SIDE) &&
           (!o->mod || lumat_is_mod_name(o->mod)) && (o->game || !o->only_used);
}

lumat_status lumat_import_trees(lumat_tree *const *trees, size_t tree_count, lumat_sink *sink,
                                const lumat_pack_import_options *options,
                                const lumat_reporter *report, lumat_pack_import_totals *totals,
                                lumat_error *error)
{
    pack_import import = {.sink = sink, .resolution = 1};
    if (!trees || !tree_count || !sink || !take_options(&import.options, options))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    notes unused = {0};
    lumat_status status = open_layers(&import, trees, tree_count, error);
    if (status == LUMAT_OK)
        status = plan(&import, error);
    if (status == LUMAT_OK) {
        lumat_run(import.options.runner, import.material_count, lumat_convert_material, &import);
        lumat_review_dressing(&import);
        lumat_import_write_metadata(&import);
        count_results(&import);
        lumat_ledger_close(&import, &unused);
    }
    lumat_status sent = send_findings(&import, &unused, report, error);
    free_import(&import);
    if (totals)
        *totals = import.totals;
    lumat_import_census *census = import.options.census;
    if (census) {
        import.census.struct_size = census->struct_size;
        memcpy(census, &import.census, MIN(census->struct_size, sizeof *census));
    }
    return sent == LUMAT_OK ? status : sent;
}
