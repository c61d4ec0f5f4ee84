/* The images of all the layers, and the materials made of them. */
#include "pack/import/import.h"

#include "pack/findings.h"
#include "pack/paths.h"
#include "store/catalogue.h"

#include <inttypes.h>
#include <lumat/gltf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* assets/NAMESPACE/FOLDER/... */
static const char *minecraft_path(const lumat_tree_entry *entry)
{
    const char *path = lumat_from_assets(entry->path);
    const char *folder = path ? strchr(path + strlen("assets/"), '/') : NULL;
    static const char *const known[] = {"/textures/", "/optifine/", "/mcpatcher/"};
    for (size_t i = 0; folder && i < COUNT_OF(known); i++)
        if (lumat_starts_folded(folder, known[i]))
            return path;
    return NULL;
}

texture_key lumat_key_of(const lumat_tree_entry *entry, size_t ending_length)
{
    const char *text = minecraft_path(entry) ? minecraft_path(entry) : entry->path;
    return (texture_key){text, strlen(text) - ending_length, (size_t)(entry->name - text)};
}

/* d.png is no diffuse map where d_height.png is its own. */
static bool begins_other_names(const input_image *image)
{
    const char *stem = image->key.text + image->key.name_offset;
    size_t length = image->key.length - image->key.name_offset;
    const lumat_tree_entry *entry;
    for (size_t i = 0; length == 1 && (entry = lumat_tree_at(image->file.tree, i)); i++)
        if (entry->name[0] == stem[0] && entry->name[1] == '_')
            return true;
    return false;
}

/* Each download's albedo.png is another material's, and only the download's name says which. */
static void key_by_layer(pack_import *import, input_image *image)
{
    texture_key *key = &image->key;
    bool is_at_top = key->name_offset == 0 || (key->name_offset == strlen("textures/") &&
                                               lumat_starts_folded(key->text, "textures/"));
    if (image->layer->layout != LUMAT_LAYOUT_LOOSE || !is_at_top || !lumat_lacks_base(*key) ||
        begins_other_names(image))
        return;
    const char *title = image->layer->title;
    image->own_key = lumat_printed("%s/%.*s", title, (int)(key->length - key->name_offset),
                                   key->text + key->name_offset);
    import->notes.failed |= !image->own_key;
    if (image->own_key)
        *key = (texture_key){image->own_key, strlen(image->own_key), strlen(title) + 1};
}

static void choose_between(input_image *kept, const input_image *image, notes *list)
{
    const lumat_tree_entry *entry = image->file.entry;
    const lumat_tree_entry *rival = kept->file.entry;
    size_t rank = lumat_overlay_rank(image->layer, entry);
    size_t rival_rank = lumat_overlay_rank(image->layer, rival);
    const char *best = image->layer->is_bedrock ? ".tga" : ".png";
    bool wins = rank == rival_rank
                    ? lumat_ends_with(entry->name, best) && !lumat_ends_with(rival->name, best)
                    : rank > rival_rank;
    if (wins)
        kept->file = image->file;
    NOTE(list, LUMAT_NOTE, "not-imported", wins ? rival->path : entry->path, "%s is used instead",
         kept->file.entry->path);
}

static void add_image(pack_import *import, const layer *from, const lumat_tree_entry *entry,
                      notes *list)
{
    input_image image = {
        {from->tree, entry}, from, .key = lumat_key_of(entry, lumat_image_extension(entry->name))};
    key_by_layer(import, &image);
    size_t earlier = lumat_map_get(&import->images_by_key, image.key.text, image.key.length);
    if (earlier == NOT_IN_MAP) {
        if (GROW(import->images, import->image_count, import->image_capacity) &&
            lumat_map_set(&import->images_by_key, image.key.text, image.key.length,
                          import->image_count)) {
            import->images[import->image_count++] = image;
            return;
        }
        import->notes.failed = true;
    } else if (import->images[earlier].layer == from) {
        choose_between(&import->images[earlier], &image, list);
    } else {
        lumat_ledger_line(import, entry)->reason = "an earlier input has the same texture";
    }
    free(image.own_key);
}

/* Material libraries offer some maps only in formats that hold more than 8 bits. */
static bool is_other_image(const char *name)
{
    static const char *const endings[] = {".exr", ".tif", ".tiff", ".webp", ".dds", ".bmp"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (lumat_ends_folded(name, strlen(name), endings[i]))
            return true;
    return false;
}

static bool is_model(const char *name)
{
    size_t length = strlen(name);
    return lumat_ends_folded(name, length, ".glb") ||
           (lumat_ends_folded(name, length, ".gltf") &&
            !lumat_ends_with(name, LUMAT_DECLARATION_SUFFIX));
}

static void list_layer(pack_import *import, layer *from, notes *list)
{
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(from->tree, i)); i++) {
        if (entry->escapes || lumat_is_hidden(entry))
            continue;
        from->is_minecraft |= minecraft_path(entry) || strcmp(entry->path, "pack.mcmeta") == 0;
        if (lumat_ends_with(entry->name, TEXTURE_SET_ENDING))
            from->texture_set = entry->path;
    }
    from->is_bedrock = from->texture_set || (from->manifest && from->manifest->name[0] == 'm');
    for (size_t i = 0; (entry = lumat_tree_at(from->tree, i)); i++) {
        if (entry->escapes) {
            NOTE(list, LUMAT_ERROR, "unreadable", entry->path,
                 "its path leaves the zip, so it is refused");
            continue;
        }
        if (lumat_layer_hides(from, entry) || lumat_is_menu_picture(entry))
            continue;
        if (is_other_image(entry->name))
            NOTE(list, LUMAT_WARNING, "not-imported", entry->path,
                 "only PNG, JPEG and TGA can be read; download or export it as PNG");
        if (lumat_is_archive(entry->name))
            NOTE(list, LUMAT_WARNING, "not-imported", entry->path,
                 "an archive inside the input is not opened; give it as an input of its own");
        if (is_model(entry->name))
            NOTE(list, LUMAT_WARNING, "not-imported", entry->path,
                 "a model's materials are read only when its file, unpacked, is the input");
        if (!lumat_image_extension(entry->name) || !lumat_overlay_rank(from, entry))
            continue;
        if (!from->is_minecraft || strstr(entry->path, "textures/"))
            add_image(import, from, entry, list);
        else if (strstr(entry->path, "/ctm/"))
            NOTE(list, LUMAT_NOTE, "not-imported", entry->path,
                 "it is one of OptiFine's connected tiles, which Luanti cannot show");
        else
            NOTE(list, LUMAT_NOTE, "not-imported", entry->path,
                 "it is not among the pack's textures");
    }
}

void lumat_import_free_images(pack_import *import)
{
    for (size_t i = 0; i < import->image_count; i++)
        free(import->images[i].own_key);
    free(import->images);
    import->images = NULL;
    import->image_count = import->image_capacity = 0;
    lumat_map_free(&import->images_by_key);
    import->images_by_key = (index_map){0};
}

void lumat_import_list_images(pack_import *import, notes *list)
{
    lumat_import_free_images(import);
    for (size_t i = 0; i < import->layer_count; i++)
        list_layer(import, &import->layers[i], list);
}

input_image *lumat_import_find_image(const pack_import *import, const char *key, size_t length,
                                     const char *ending)
{
    char text[4 * LONGEST_TEXTURE_NAME];
    size_t total = (size_t)snprintf(text, sizeof text, "%.*s%s", (int)length, key, ending);
    size_t index =
        total < sizeof text ? lumat_map_get(&import->images_by_key, text, total) : NOT_IN_MAP;
    return index == NOT_IN_MAP ? NULL : &import->images[index];
}

material *lumat_import_material(pack_import *import, texture_key key)
{
    size_t index = lumat_map_get(&import->materials_by_key, key.text, key.length);
    if (index != NOT_IN_MAP)
        return &import->materials[index];
    if (!GROW(import->materials, import->material_count, import->material_capacity) ||
        !lumat_map_set(&import->materials_by_key, key.text, key.length, import->material_count)) {
        import->notes.failed = true;
        return NULL;
    }
    material *fresh = &import->materials[import->material_count++];
    *fresh = (material){.key = key, .green = import->options.green};
    return fresh;
}

void lumat_import_plain_images(pack_import *import)
{
    for (size_t i = 0; i < import->image_count; i++) {
        const input_image *image = &import->images[i];
        material *m = image->taken ? NULL : lumat_import_material(import, image->key);
        map_source *colour = m ? &m->maps[SLOT_COLOUR] : NULL;
        if (m && !lumat_has_colour(m)) {
            if (!m->maps[SLOT_NORMAL].file.tree && !m->maps[SLOT_SPECULAR].file.tree)
                lumat_warn_of_stray_map(import, image);
            *colour = (map_source){image->file, .layout = image->layer->layout};
        } else if (m && colour->file.entry != image->file.entry) {
            NOTE(&import->notes, LUMAT_NOTE, "not-imported", image->file.entry->path,
                 "its material has another colour map");
        }
    }
}

lumat_bitmap lumat_import_decode(const pack_import *import, located file, lumat_decoding decoding,
                                 lumat_image_facts *facts, notes *list)
{
    lumat_bytes bytes;
    lumat_bitmap bitmap = {0};
    lumat_error error;
    lumat_status status = lumat_tree_read(file.tree, file.entry, &bytes, &error);
    if (status == LUMAT_OK)
        status = lumat_decode_image(bytes.data, bytes.size, decoding, import->options.max_memory,
                                    &bitmap, facts, &error);
    lumat_note_failure(list, status, "unreadable", file.entry->path, &error);
    free(bytes.data);
    return bitmap;
}

const lumat_tree_entry *lumat_layer_find(const layer *in, const char *ending)
{
    const lumat_tree_entry *best = NULL;
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(in->tree, i)); i++)
        if (lumat_ends_with(entry->name, ending) && !entry->escapes &&
            !lumat_layer_hides(in, entry) &&
            lumat_overlay_rank(in, entry) > (best ? lumat_overlay_rank(in, best) : 0))
            best = entry;
    return best;
}

/* Before Minecraft 1.13, and in Bedrock, the folders' names are plural. */
static bool lies_in(texture_key key, const char *folder)
{
    const char *found = strstr(key.text, folder);
    const char *rest = found ? found + strlen(folder) : "";
    return rest[rest[0] == 's'] == '/';
}

bool lumat_is_block(texture_key key)
{
    return lies_in(key, "textures/block");
}

bool lumat_is_item(texture_key key)
{
    return lies_in(key, "textures/item");
}

bool lumat_is_menu_art(texture_key key)
{
    return lies_in(key, "textures/gui") || lies_in(key, "textures/ui") ||
           lies_in(key, "textures/map") || lies_in(key, "textures/particle");
}

bool lumat_is_for_minecraft(const layer *in)
{
    return in->is_minecraft || in->is_bedrock || in->manifest;
}

lumat_bitmap lumat_import_bitmap(const pack_import *import, material *m, uint64_t width,
                                 uint64_t height)
{
    uint64_t limit =
        import->options.max_memory ? import->options.max_memory : LUMAT_DEFAULT_MAX_MEMORY;
    bool too_long = MAX(width, height) > LUMAT_MAX_SIDE;
    if (too_long || width * height * sizeof(texel) > limit) {
        NOTE(&m->notes, LUMAT_ERROR, "too-large", lumat_material_path(m),
             "it would be %" PRIu64 "x%" PRIu64 ", over %s", width, height,
             too_long ? "Luanti's limit of 23000 a side" : "the memory limit");
        return (lumat_bitmap){0};
    }
    texel *texels = malloc(MAX((size_t)(width * height), 1) * sizeof *texels);
    m->notes.failed |= !texels;
    return texels ? (lumat_bitmap){(uint8_t *)texels, (uint32_t)width, (uint32_t)height}
                  : (lumat_bitmap){0};
}

bool lumat_has_colour(const material *m)
{
    return m->maps[SLOT_COLOUR].file.tree || m->maps[SLOT_COLOUR].is_constant;
}

typedef struct family {
    const pack_import *import;
    texture_key base;
} family;

static bool has_relative(const void *argument, const char *ending)
{
    const family *f = argument;
    return lumat_import_find_image(f->import, f->base.text, f->base.length, ending) != NULL;
}

bool lumat_is_letter(const pack_import *import, texture_key base)
{
    const family f = {import, base};
    return !has_relative(&f, "") && lumat_is_one_of_a_set(has_relative, &f);
}

const char *lumat_material_path(const material *m)
{
    for (int i = 0; i < SLOT_COUNT; i++)
        if (m->maps[i].file.tree)
            return m->maps[i].file.entry->path;
    return m->key.text;
}
