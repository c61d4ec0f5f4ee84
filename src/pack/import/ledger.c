/* Every input file is used, carried along, or named in a finding that says why not. */
#include "pack/import/import.h"

#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

bool lumat_ledger_open(pack_import *import)
{
    size_t count = 0;
    for (size_t i = 0; i < import->layer_count; i++)
        count += lumat_tree_count(import->layers[i].tree);
    import->ledger = calloc(count + 1, sizeof *import->ledger);
    for (size_t i = 0; import->ledger && i < import->layer_count; i++) {
        const layer *in = &import->layers[i];
        const lumat_tree_entry *entry;
        for (size_t j = 0; (entry = lumat_tree_at(in->tree, j)); j++) {
            import->ledger[import->ledger_count].file = (located){in->tree, entry};
            import->ledger[import->ledger_count].layer = in;
            if (!lumat_map_set(&import->ledger_by_path, (const void *)&entry->path,
                               sizeof entry->path, import->ledger_count++))
                return false;
        }
    }
    return import->ledger != NULL;
}

/* Layers share paths, but not their addresses. NULL for the name of anything else. */
static ledger_line *line_at(const pack_import *import, const char *path)
{
    size_t index = lumat_map_get(&import->ledger_by_path, (const void *)&path, sizeof path);
    return index == NOT_IN_MAP ? NULL : &import->ledger[index];
}

ledger_line *lumat_ledger_line(const pack_import *import, const lumat_tree_entry *entry)
{
    return &import->ledger[lumat_map_get(&import->ledger_by_path, (const void *)&entry->path,
                                         sizeof entry->path)];
}

void lumat_ledger_claim(const pack_import *import, const lumat_tree_entry *entry, fate how)
{
    lumat_ledger_line(import, entry)->fate = how;
}

static void enter_material(const pack_import *import, const material *m)
{
    for (int i = 0; i < SLOT_COUNT; i++) {
        ledger_line *line =
            m->maps[i].file.tree ? lumat_ledger_line(import, m->maps[i].file.entry) : NULL;
        if (line && m->files_written)
            line->fate = USED;
        else if (line)
            line->reason = m->left_out ? m->left_out : "its texture could not be written";
    }
}

static void enter_notes(const pack_import *import, const notes *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const note *n = &list->items[i];
        ledger_line *line = line_at(import, n->file);
        bool is_refusal = n->severity == LUMAT_ERROR || strcmp(n->code, "not-imported") == 0;
        if (line && (strcmp(n->code, "unreadable") == 0 || (is_refusal && line->fate == UNCLAIMED)))
            line->fate = REPORTED;
    }
}

static const char *reason_for(const ledger_line *line)
{
    static const struct {
        const char *ending, *reason;
    } kinds[] = {
        {".png.mcmeta", "the image that it describes is not used"},
        {".mcmeta", "Minecraft reads it only as pack.mcmeta, or as NAME.png.mcmeta"},
        {".json", "Luanti has no use for Minecraft's models and settings"},
        {".properties", "Luanti has no use for OptiFine's settings"},
        {".ogg", "it is a sound"},
    };
    const lumat_tree_entry *entry = line->file.entry;
    if (lumat_layer_hides(line->layer, entry))
        return "its name or its folder's marks it as hidden";
    if (!lumat_overlay_rank(line->layer, entry))
        return line->layer->is_minecraft
                   ? "its folder is not among the overlays of pack.mcmeta"
                   : "it is in a subpack; to use that, give its folder as the first input";
    if (line->reason)
        return line->reason;
    if (lumat_is_menu_picture(entry))
        return "it is a picture for a menu";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (lumat_ends_folded(entry->name, strlen(entry->name), kinds[i].ending))
            return kinds[i].reason;
    return "it is no texture, licence or credit";
}

void lumat_ledger_close(pack_import *import, notes *list)
{
    for (size_t i = 0; i < import->material_count; i++)
        enter_material(import, &import->materials[i]);
    for (size_t i = 0; i < import->material_count; i++)
        enter_notes(import, &import->materials[i].notes);
    enter_notes(import, &import->notes);
    for (size_t i = 0; i < import->ledger_count; i++) {
        const ledger_line *line = &import->ledger[i];
        fate how = line->fate;
        import->census.used += how == USED;
        import->census.carried += how == CARRIED;
        import->census.left_out += how == UNCLAIMED || how == REPORTED;
        if (how == UNCLAIMED)
            NOTE(list, LUMAT_NOTE, "not-used", line->file.entry->path, "%s", reason_for(line));
    }
}
