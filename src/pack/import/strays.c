/* A map whose name follows no known pattern would become a colour texture without a word. */
#include "pack/import/import.h"

#include "store/catalogue.h"

static bool name_has(texture_key key, const char *word)
{
    for (size_t at = key.name_offset; at < key.length; at++)
        if (lumat_starts_folded(key.text + at, word))
            return true;
    return false;
}

static bool seems_to_be_map(const pack_import *import, const input_image *image)
{
    static const char *const words[] = {"roughness",    "glossiness", "metalness", "occlusion",
                                        "displacement", "heightmap",  "specular",  "translucency"};
    texture_key key = image->key;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (name_has(key, words[i]))
            return true;
    if (image->layer->is_bedrock && (lumat_ends_folded(key.text, key.length, "_mer") ||
                                     lumat_ends_folded(key.text, key.length, "_mers")))
        return true;
    /* Bedrock has a grey rail_normal, and its menus many a pale blue button_normal. */
    return (name_has(key, "normal") || name_has(key, "nrm")) && !lumat_is_menu_art(key) &&
           !lumat_ends_folded(key.text, key.length, "/rail_normal") &&
           lumat_may_hold_normals(image->file, import->options.max_memory);
}

void lumat_warn_of_stray_map(pack_import *import, const input_image *image)
{
    if (image->is_doubted || image->layer->is_minecraft || !seems_to_be_map(import, image))
        return;
    NOTE(&import->notes, LUMAT_WARNING, "unknown-map", image->file.entry->path,
         "it seems to be a map, but %s, so it is a texture of its own",
         image->layer->is_bedrock ? "no texture set names it" : "its name ties it to no colour");
}
