/* A Minecraft pack may hold several versions of a file, in folders beside its own assets. */
#include "pack/import/import.h"

#include "pack/import/descriptions.h"
#include "pack/paths.h"

#include <string.h>

enum { NEVER_READ, FILLS_GAPS, OWN_ASSETS, FIRST_OVERLAY };

static size_t root_length(const lumat_tree_entry *manifest)
{
    return (size_t)(manifest->name - manifest->path);
}

/* A download of several packs side by side has none. A folder's files come before its folders. */
static const lumat_tree_entry *find_manifest(const layer *in)
{
    const lumat_tree_entry *first = NULL;
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(in->tree, i)); i++) {
        if (entry->escapes || lumat_is_hidden(entry) ||
            (strcmp(entry->name, "pack.mcmeta") != 0 && strcmp(entry->name, "manifest.json") != 0))
            continue;
        if (first && strncmp(first->path, entry->path, root_length(first)) != 0)
            return NULL;
        if (!first || (root_length(entry) == root_length(first) && entry->name[0] == 'p'))
            first = entry;
    }
    return first;
}

static bool list_overlays(layer *in)
{
    json_object *pack = json_object_object_get(in->description, "pack");
    json_object *entries =
        json_object_object_get(json_object_object_get(in->description, "overlays"), "entries");
    size_t count =
        json_object_is_type(entries, json_type_array) ? json_object_array_length(entries) : 0;
    for (size_t i = 0; i < count; i++) {
        json_object *entry = json_object_array_get_idx(entries, i);
        json_object *folder = json_object_object_get(entry, "directory");
        size_t length = (size_t)json_object_get_string_len(folder);
        if (!length)
            continue;
        const char *name = json_object_get_string(folder);
        bool applies = lumat_overlay_applies(pack, entry);
        if ((applies || lumat_map_get(&in->overlays, name, length) == NOT_IN_MAP) &&
            !lumat_map_set(&in->overlays, name, length, applies ? FIRST_OVERLAY + i : FILLS_GAPS))
            return false;
    }
    return true;
}

void lumat_read_manifest(pack_import *import, layer *in)
{
    const lumat_tree_entry *entry = find_manifest(in);
    if (!entry)
        return;
    lumat_error error;
    lumat_status status = lumat_read_description(in->tree, entry, &in->description, &error);
    bool is_java = entry->name[0] == 'p';
    /* Other programs write a manifest.json too. */
    if (is_java || json_object_object_get(in->description, "header"))
        in->manifest = entry;
    if (status == LUMAT_OK && in->manifest)
        lumat_ledger_claim(import, entry, USED);
    import->notes.failed |= status == LUMAT_NO_MEMORY || !list_overlays(in);
    if (status != LUMAT_OK && status != LUMAT_NO_MEMORY)
        NOTE(&import->notes, LUMAT_WARNING, "not-imported", entry->path,
             "%s; its description and any overlays are unknown", error.message);
    if (in + 1 < import->layers + import->layer_count &&
        json_object_object_get(in->description, "filter"))
        NOTE(&import->notes, LUMAT_WARNING, "not-followed", entry->path,
             "its filter would hide files of the packs beneath it, and they are kept");
    if (in->manifest && json_object_object_get(in->description, "subpacks"))
        NOTE(&import->notes, LUMAT_WARNING, "not-followed", entry->path,
             "it offers subpacks; to use one, give its folder as the first input");
}

size_t lumat_overlay_rank(const layer *in, const lumat_tree_entry *entry)
{
    size_t root = in->manifest ? root_length(in->manifest) : 0;
    bool is_inside = in->manifest && strncmp(entry->path, in->manifest->path, root) == 0;
    const char *path = entry->path + (is_inside ? root : 0);
    if (is_inside && lumat_starts_folded(path, "subpacks/"))
        return NEVER_READ;
    const char *assets = lumat_from_assets(path);
    if (!in->is_minecraft || !assets || assets == path)
        return OWN_ASSETS;
    if (!is_inside || !in->description)
        return FILLS_GAPS;
    size_t rank = lumat_map_get(&in->overlays, path, (size_t)(assets - 1 - path));
    return rank == NOT_IN_MAP ? NEVER_READ : rank;
}

bool lumat_layer_hides(const layer *in, const lumat_tree_entry *entry)
{
    if (!lumat_is_hidden(entry))
        return false;
    if (lumat_overlay_rank(in, entry) < FIRST_OVERLAY)
        return true;
    lumat_tree_entry inner = *entry;
    inner.path = lumat_from_assets(entry->path);
    return lumat_is_hidden(&inner);
}
