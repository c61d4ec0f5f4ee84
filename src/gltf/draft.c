/* Writing a declaration, on top of whatever it said before. */
#include "gltf/declaration.h"
#include "gltf/uri.h"
#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

/* The key is the string's own text, which lives as long as the document. */
static void remember(declaration_draft *draft, index_map *map, json_object *string, size_t index)
{
    const char *text = json_object_get_string(string);
    if (text && lumat_map_get(map, text, lumat_stem_length(text)) == NOT_IN_MAP)
        draft->document.failed |= !lumat_map_set(map, text, lumat_stem_length(text), index);
}

/* An update replaces what is of the wrong kind, and may remove a size, with all that they hold. */
static void guard_contents(place material)
{
    place companions = lumat_place_extension(material, EXT_COMPANIONS);
    for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT; plane++) {
        place size = place_object(companions, lumat_gltf_plane_key(plane));
        for (member m = lumat_members_of(size.value); lumat_next_member(&m);)
            if (lumat_is_declared_extension(m.key))
                lumat_place_fault(size, LUMAT_BAD_INPUT,
                                  "holds %s, which belongs beside " EXT_COMPANIONS, m.key);
    }
}

static lumat_status read_draft(declaration_draft *draft, lumat_error *error)
{
    static const char empty[] = "{\"asset\":" GLTF_ASSET "}";
    char *path = lumat_sink_locate(draft->sink, draft->name);
    lumat_status status = path ? lumat_sink_read(draft->sink, draft->name, &draft->before, error)
                               : OUT_OF_MEMORY(error);
    if (status == LUMAT_OK && draft->before.size > draft->options.max_file_bytes)
        status = FAIL(error, LUMAT_OVER_LIMIT, "%s is over the file size limit", path);
    draft->options.input = draft->before.data ? draft->before.data : (const uint8_t *)empty;
    draft->options.input_size = draft->before.data ? draft->before.size : sizeof empty - 1;
    if (status == LUMAT_OK)
        status = lumat_gltf_open(&draft->document, path, NULL, &draft->options, error);
    free(path);
    return status;
}

lumat_status lumat_draft_open(declaration_draft *draft, lumat_sink *sink, const char *name,
                              const lumat_gltf_options *options, lumat_error *error)
{
    *draft = (declaration_draft){*options, .sink = sink, .name = name};
    lumat_status status = read_draft(draft, error);
    if (status != LUMAT_OK)
        return status;
    gltf_document *d = &draft->document;
    const char *path = d->path;
    if (d->is_binary || count_in(d, "meshes"))
        return FAIL(error, LUMAT_BAD_INPUT, "%s is a model, not a declaration, and is left alone",
                    path);
    if (d->lost)
        return FAIL(error, LUMAT_BAD_INPUT,
                    "%s has %s, which an update would not keep, so it is left alone", path,
                    d->lost);
    gltf_faults faults = {0};
    for (size_t i = 0; i < count_in(d, "materials"); i++) {
        place material = element_of(d, &faults, "materials", i);
        guard_contents(material);
        remember(draft, &draft->materials_by_stem, member_of(material.value, "name"), i);
    }
    for (size_t i = 0; i < count_in(d, "textures"); i++) {
        size_t image =
            lumat_place_index(element_of(d, &faults, "textures", i), "source", d->root, "images");
        remember(draft, &draft->textures_by_uri,
                 member_of(item_of(member_of(d->root, "images"), image), "uri"), i);
    }
    return lumat_gltf_verdict(d, &faults, error);
}

json_object *lumat_draft_extensions(declaration_draft *draft, const char *name)
{
    gltf_document *d = &draft->document;
    size_t index = lumat_map_get(&draft->materials_by_stem, name, lumat_stem_length(name));
    json_object *material = item_of(member_of(d->root, "materials"), index);
    if (!material) {
        material = lumat_gltf_append(d, "materials", &index);
        remember(draft, &draft->materials_by_stem,
                 lumat_json_set(&d->failed, material, "name", lumat_json_text(name)), index);
    }
    return lumat_json_need(&d->failed, material, "extensions", json_type_object);
}

void lumat_draft_companions(declaration_draft *draft, const lumat_declared *entry)
{
    bool *failed = &draft->document.failed;
    json_object *companions = lumat_json_need(failed, lumat_draft_extensions(draft, entry->name),
                                              EXT_COMPANIONS, json_type_object);
    for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT; plane++) {
        const char *key = lumat_gltf_plane_key(plane);
        if (!entry->width[plane]) {
            lumat_json_remove(companions, key);
            continue;
        }
        json_object *size = lumat_json_need(failed, companions, key, json_type_object);
        set_whole(failed, size, "width", entry->width[plane]);
        set_whole(failed, size, "height", entry->height[plane]);
    }
}

static const char *text_of(json_object *value)
{
    const char *text = value ? json_object_to_json_string_ext(value, JSON_ONE_LINE) : NULL;
    return text ? text : "none";
}

/* 1 and 1.0 are one value. */
static bool is_same_value(json_object *a, json_object *b)
{
    if (json_object_is_type(a, json_type_array) && length_of(a) == length_of(b)) {
        size_t same = 0;
        while (same < length_of(a) && is_same_value(item_of(a, same), item_of(b, same)))
            same++;
        return same == length_of(a);
    }
    bool is_number =
        json_object_is_type(a, json_type_double) || json_object_is_type(a, json_type_int);
    return is_number && b ? json_object_get_double(a) == json_object_get_double(b)
                          : json_object_equal(a, b);
}

/* An embedded texture is no edit, so it follows the model. */
static void merge_values(bool *failed, member ours, json_object *theirs, notes *found)
{
    for (member m = lumat_members_of(theirs); lumat_next_member(&m);)
        if (!member_of(ours.value, m.key) || lumat_ends_with(m.key, "Texture"))
            lumat_json_set(failed, ours.value, m.key, json_object_get(m.value));
    for (member m = lumat_members_of(ours.value); lumat_next_member(&m);)
        if (!is_same_value(m.value, member_of(theirs, m.key)))
            NOTE(found, LUMAT_WARNING, "declaration-kept", NULL,
                 "the declaration keeps its %s.%s of %.60s, where the model has %.60s", ours.key,
                 m.key, text_of(m.value), text_of(member_of(theirs, m.key)));
}

void lumat_draft_merge(declaration_draft *draft, const char *name, json_object *declared,
                       notes *found)
{
    bool *failed = &draft->document.failed;
    json_object *extensions = lumat_draft_extensions(draft, name);
    for (member m = lumat_members_of(extensions); lumat_next_member(&m);) {
        if (!lumat_is_declared_extension(m.key))
            continue;
        if (draft->sink->force || !json_object_is_type(m.value, json_type_object))
            lumat_json_remove(extensions, m.key);
        else
            merge_values(failed, m, member_of(declared, m.key), found);
    }
    for (member m = lumat_members_of(declared); lumat_next_member(&m);)
        if (!member_of(extensions, m.key))
            lumat_json_set(failed, extensions, m.key, json_object_get(m.value));
}

/* Embedded, since a file of its own would pass for one more albedo of the pack. */
size_t lumat_draft_texture(void *user, gltf_bytes image, const char *key)
{
    (void)key;
    declaration_draft *draft = user;
    gltf_document *d = &draft->document;
    json_object *uri = lumat_uri_of_data(lumat_gltf_media_type(image), image.data, image.size);
    const char *text = json_object_get_string(uri);
    size_t texture = text ? lumat_map_get(&draft->textures_by_uri, text, strlen(text)) : NOT_IN_MAP;
    if (texture != NOT_IN_MAP) {
        json_object_put(uri);
        return texture;
    }
    size_t source = 0;
    uri = lumat_json_set(&d->failed, lumat_gltf_append(d, "images", &source), "uri", uri);
    set_whole(&d->failed, lumat_gltf_append(d, "textures", &texture), "source", source);
    remember(draft, &draft->textures_by_uri, uri, texture);
    return texture;
}

static void make_valid(gltf_document *d, json_object *material)
{
    json_object *extensions = member_of(material, "extensions");
    for (member m = lumat_members_of(extensions); lumat_next_member(&m);)
        lumat_gltf_list_extension(&d->failed, d->root, "extensionsUsed", m.key, true);
    /* No reader of declarations looks at this, but validators warn of a strength without it. */
    if (member_of(extensions, EXT_STRENGTH) && !member_of(material, "emissiveFactor"))
        lumat_json_set(&d->failed, material, "emissiveFactor", json_tokener_parse("[1,1,1]"));
}

lumat_status lumat_draft_save(declaration_draft *draft, lumat_error *error)
{
    gltf_document *d = &draft->document;
    json_object *materials = member_of(d->root, "materials");
    for (size_t i = 0; i < length_of(materials); i++)
        make_valid(d, item_of(materials, i));
    lumat_json_remove_if_empty(d->root, "materials");
    buffer text = {0};
    lumat_print_json(&text, d->root, JSON_INDENTED);
    lumat_buffer_add(&text, "\n", 1);
    lumat_batch *batch = lumat_batch_begin(draft->sink);
    lumat_batch_fail(batch, text.failed || d->failed ? LUMAT_NO_MEMORY : LUMAT_OK, NULL);
    lumat_batch_add_with(batch, draft->name, RIGHT_MERGED, text.data, text.size);
    lumat_status status = lumat_batch_commit(batch, error);
    lumat_gltf_check_media_size(&draft->options, d->path, text.size);
    free(text.data);
    return status;
}

void lumat_draft_close(declaration_draft *draft)
{
    lumat_gltf_close(&draft->document);
    free(draft->before.data);
    lumat_map_free(&draft->materials_by_stem);
    lumat_map_free(&draft->textures_by_uri);
}
