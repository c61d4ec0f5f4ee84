/* Bedrock's texture sets. */
#include "pack/import/import.h"

#include "pack/findings.h"
#include "pack/import/descriptions.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

/* A set uses only the images of its own pack, from its own folder. A colour stays a texture in its
 * own right. */
static located take_image(pack_import *import, const layer *in, const lumat_tree_entry *set,
                          const char *name, bool is_colour)
{
    static const char *const extensions[] = {".tga", ".png", ".jpg", ".jpeg", ""};
    const lumat_tree_entry *entry = NULL;
    for (size_t i = 0; i < COUNT_OF(extensions) && !entry; i++) {
        char *path =
            lumat_printed("%.*s%s%s", (int)(set->name - set->path), set->path, name, extensions[i]);
        import->notes.failed |= !path;
        entry = path ? lumat_tree_find(in->tree, path) : NULL;
        free(path);
    }
    if (!entry)
        return (located){0};
    texture_key key = lumat_key_of(entry, lumat_image_extension(entry->name));
    input_image *image = lumat_import_find_image(import, key.text, key.length, "");
    if (image && !is_colour) {
        image->taken = true;
        lumat_ledger_line(import, entry)->reason = "its texture set is not used";
    }
    return (located){in->tree, entry};
}

static void fill_slots(material *m, const texture_set *set, const located files[SET_LAYERS])
{
    static const struct {
        set_layer from;
        uint8_t channel;
        slot to;
    } routes[] = {
        {SET_COLOUR, 0, SLOT_COLOUR},   {SET_NORMAL, 0, SLOT_NORMAL}, {SET_HEIGHT, 0, SLOT_HEIGHT},
        {SET_MER, 0, SLOT_METAL},       {SET_MER, 1, SLOT_EMISSION},  {SET_MER, 2, SLOT_ROUGHNESS},
        {SET_MERS, 0, SLOT_METAL},      {SET_MERS, 1, SLOT_EMISSION}, {SET_MERS, 2, SLOT_ROUGHNESS},
        {SET_MERS, 3, SLOT_SCATTERING},
    };
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        set_layer from = routes[i].from;
        if (files[from].tree || set->is_constant[from])
            m->maps[routes[i].to] =
                (map_source){files[from], LUMAT_LAYOUT_BEDROCK, set->is_constant[from],
                             set->constants[from], .channel = routes[i].channel};
    }
}

static void plan_set(pack_import *import, const layer *in, const lumat_tree_entry *entry)
{
    json_object *document = NULL;
    texture_set set = {0};
    located files[SET_LAYERS] = {{0}};
    lumat_error error;
    lumat_status status = lumat_read_description(in->tree, entry, &document, &error);
    if (status == LUMAT_OK)
        status = lumat_parse_texture_set(document, &set, &error);
    for (int i = 0; i < SET_LAYERS; i++) {
        if (set.images[i])
            files[i] = take_image(import, in, entry, set.images[i], i == SET_COLOUR);
        if (set.images[i] && !files[i].tree && status == LUMAT_OK)
            status = FAIL(&error, LUMAT_BAD_INPUT,
                          "it names the image \"%s\", which is not beside it", set.images[i]);
    }
    texture_key key = lumat_key_of(entry, strlen(TEXTURE_SET_ENDING));
    /* A higher pack's set replaces a lower one whole. */
    if (lumat_map_get(&import->materials_by_key, key.text, key.length) == NOT_IN_MAP) {
        material *m = status == LUMAT_OK ? lumat_import_material(import, key) : NULL;
        if (m) {
            m->layer = in;
            fill_slots(m, &set, files);
            lumat_ledger_claim(import, entry, USED);
        }
        if (m && set.unknown)
            NOTE(&import->notes, LUMAT_WARNING, "bad-texture-set", entry->path,
                 "\"%s\" is no layer of a texture set, and is passed over", set.unknown);
        lumat_note_failure(&import->notes, status, "bad-texture-set", entry->path, &error);
    } else {
        import->notes.failed |= status == LUMAT_NO_MEMORY;
        lumat_ledger_line(import, entry)->reason = "an earlier input has the same texture set";
    }
    json_object_put(document);
}

void lumat_plan_bedrock(pack_import *import)
{
    for (size_t i = 0; i < import->layer_count; i++) {
        const lumat_tree_entry *entry;
        for (size_t j = 0; (entry = lumat_tree_at(import->layers[i].tree, j)); j++)
            if (lumat_ends_with(entry->name, TEXTURE_SET_ENDING) && !entry->escapes &&
                !lumat_is_hidden(entry) && lumat_overlay_rank(&import->layers[i], entry))
                plan_set(import, &import->layers[i], entry);
    }
    lumat_import_plain_images(import);
}
