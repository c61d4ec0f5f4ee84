/* Luanti takes a primitive's texture from its Lua list, at the index of its base colour texture.
 * So each material in use gets a texture of its own, with no image, in order of first use. */
#include "gltf/model.h"

#include "gltf/edit.h"
#include "store/sink.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* glTF's default material is white. */
#define NO_MATERIAL_TEXTURE "[fill:1x1:#ffffff"

typedef struct remodel {
    gltf_document *document;
    gltf_faults faults;
    const char *const *stems;
    size_t material_count;
    size_t *slots; /* Each material's place in the list, plus 1. The last is for none. */
    json_object *materials, *textures;
    char **list;
} remodel;

static bool concerns_materials(const char *name)
{
    return strstr(name, "_materials_") || strstr(name, "_texture_") || strstr(name, "_packing_");
}

static void drop_material_extensions(json_object *owner, const char *key)
{
    json_object *names = member_of(owner, key);
    for (size_t i = length_of(names); i-- > 0;)
        if (!item_of(names, i) || concerns_materials(json_object_get_string(item_of(names, i))))
            json_object_array_del_idx(names, i, 1);
    for (member m = lumat_members_of(names); lumat_next_member(&m);)
        if (concerns_materials(m.key))
            lumat_json_remove(names, m.key);
    lumat_json_remove_if_empty(owner, key);
}

static void copy_member(gltf_document *d, json_object *from, json_object *to, const char *key)
{
    if (member_of(from, key))
        lumat_json_set(&d->failed, to, key, json_object_get(member_of(from, key)));
}

static place base_colour_of(remodel *r, size_t index)
{
    if (index == r->material_count)
        return (place){NULL, &r->faults, ""};
    place material = element_of(r->document, &r->faults, "materials", index);
    place spec_gloss = lumat_place_extension(material, EXT_SPEC_GLOSS);
    return spec_gloss.value
               ? place_object(spec_gloss, "diffuseTexture")
               : place_object(place_object(material, "pbrMetallicRoughness"), "baseColorTexture");
}

static void add_slot(remodel *r, size_t index)
{
    gltf_document *d = r->document;
    size_t slot = length_of(r->materials);
    r->slots[index] = slot + 1;
    r->list[slot] = index < r->material_count ? lumat_printed("%s.png", r->stems[index])
                                              : strdup(NO_MATERIAL_TEXTURE);
    d->failed |= !r->list[slot];
    place old = base_colour_of(r, index);
    size_t texture = lumat_place_index(old, "index", d->root, "textures");
    copy_member(d, item_of(member_of(d->root, "textures"), texture),
                lumat_json_append(&d->failed, r->textures, json_object_new_object()), "sampler");

    static const char *const kept[] = {"name", "alphaMode", "doubleSided", "extras"};
    json_object *material = lumat_json_append(&d->failed, r->materials, json_object_new_object());
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        copy_member(d, item_of(member_of(d->root, "materials"), index), material, kept[i]);
    json_object *core =
        lumat_json_need(&d->failed, material, "pbrMetallicRoughness", json_type_object);
    json_object *reference =
        lumat_json_need(&d->failed, core, "baseColorTexture", json_type_object);
    set_whole(&d->failed, reference, "index", slot);
    const char *mode = json_object_get_string(member_of(material, "alphaMode"));
    if (mode && r->list[slot] && strcmp(mode, "OPAQUE") != 0)
        lumat_report(d->options->reporter, LUMAT_NOTE, "texture-alpha", d->path,
                     "%s is %s: a node needs use_texture_alpha = \"%s\"", r->list[slot], mode,
                     strcmp(mode, "MASK") == 0 ? "clip" : "blend");
}

/* Only the base colour texture remains, so the UVs that it lay on become the first set. */
static void choose_uvs(gltf_document *d, place primitive, uint64_t set)
{
    json_object *attributes = member_of(primitive.value, "attributes");
    char key[32];
    (void)snprintf(key, sizeof key, "TEXCOORD_%" PRIu64, set);
    if (set && member_of(attributes, key))
        lumat_json_set(&d->failed, attributes, "TEXCOORD_0",
                       lumat_json_copy(member_of(attributes, key)));
}

/* A material of factors alone needed no UVs, but its texture does. Any will do, so all are 0. */
static void supply_uvs(gltf_document *d, place primitive)
{
    place attributes = place_object(primitive, "attributes");
    size_t positions = lumat_place_index(attributes, "POSITION", d->root, "accessors");
    if (member_of(attributes.value, "TEXCOORD_0") || positions == NO_INDEX)
        return;
    size_t index = 0;
    json_object *zeros = lumat_gltf_append(d, "accessors", &index);
    copy_member(d, item_of(member_of(d->root, "accessors"), positions), zeros, "count");
    set_whole(&d->failed, zeros, "componentType", GL_FLOAT);
    lumat_json_set(&d->failed, zeros, "type", json_object_new_string("VEC2"));
    set_whole(&d->failed, attributes.value, "TEXCOORD_0", index);
}

static void convert_primitive(remodel *r, place primitive)
{
    gltf_document *d = r->document;
    size_t index = lumat_place_index(primitive, "material", d->root, "materials");
    index = MIN(index, r->material_count);
    if (!r->slots[index])
        add_slot(r, index);
    set_whole(&d->failed, primitive.value, "material", r->slots[index] - 1);
    drop_material_extensions(primitive.value, "extensions");
    choose_uvs(d, primitive, lumat_gltf_uv_set(base_colour_of(r, index)));
    supply_uvs(d, primitive);
}

static void check_animations(remodel *r)
{
    gltf_document *d = r->document;
    for (size_t i = 0; i < count_in(d, "animations"); i++) {
        place samplers = place_array(element_of(d, &r->faults, "animations", i), "samplers");
        bool cubic = false;
        for (size_t j = 0; j < lumat_place_count(samplers); j++) {
            const char *kind = lumat_place_text(lumat_place_item(samplers, j), "interpolation");
            cubic |= kind && strcmp(kind, "CUBICSPLINE") == 0;
        }
        if (cubic)
            lumat_report(d->options->reporter, LUMAT_WARNING, "cubic-spline", d->path,
                         "animations[%zu]: Luanti does not support CUBICSPLINE; save it again "
                         "with sampled animations",
                         i);
    }
}

static void convert(remodel *r)
{
    gltf_document *d = r->document;
    for (size_t i = 0; i < count_in(d, "meshes"); i++) {
        place primitives = place_array(element_of(d, &r->faults, "meshes", i), "primitives");
        for (size_t j = 0; j < lumat_place_count(primitives) && !d->failed; j++)
            convert_primitive(r, lumat_place_item(primitives, j));
    }
    check_animations(r);
    if (!length_of(r->materials))
        lumat_place_fault(root_of(d, &r->faults), LUMAT_BAD_INPUT,
                          "no model is written, since it has no meshes");
    lumat_json_set(&d->failed, d->root, "materials", json_object_get(r->materials));
    lumat_json_set(&d->failed, d->root, "textures", json_object_get(r->textures));
    drop_material_extensions(d->root, "extensions");
    drop_material_extensions(d->root, "extensionsUsed");
    drop_material_extensions(d->root, "extensionsRequired");
    place required = place_array(root_of(d, &r->faults), "extensionsRequired");
    if (required.value)
        lumat_place_fault(required, LUMAT_BAD_INPUT,
                          "no model is written, since Luanti cannot load %s; save it again "
                          "without that extension",
                          json_object_get_string(item_of(required.value, 0)));
    bool *all = malloc(count_in(d, "images") + 1);
    d->failed |= !all;
    if (all)
        lumat_remove_images(d, memset(all, true, count_in(d, "images") + 1));
    free(all);
}

lumat_status lumat_gltf_write_model(gltf_document *d, lumat_sink *sink, const char *model_stem,
                                    const char *const *stems, const lumat_import *how,
                                    lumat_error *error)
{
    size_t count = count_in(d, "materials");
    remodel r = {d,
                 .stems = stems,
                 .material_count = count,
                 .slots = calloc(count + 1, sizeof *r.slots),
                 .materials = json_object_new_array(),
                 .textures = json_object_new_array(),
                 .list = calloc(count + 1, sizeof *r.list)};
    char *name = lumat_printed("%s.%s", model_stem, d->is_binary ? "glb" : "gltf");
    char *path = name ? lumat_sink_locate(sink, name) : NULL;
    d->failed |= !r.slots || !r.materials || !r.textures || !r.list || !path;
    if (!d->failed)
        convert(&r);
    lumat_status status = lumat_gltf_verdict(d, &r.faults, error);
    if (status == LUMAT_OK)
        status = lumat_gltf_save(d, sink, name, true, error);
    if (status == LUMAT_OK && how->model_written)
        how->model_written(how->user, path, (const char *const *)r.list, length_of(r.materials));
    for (size_t i = 0; r.list && i <= count; i++)
        free(r.list[i]);
    free(r.list);
    free(r.slots);
    free(path);
    free(name);
    json_object_put(r.materials);
    json_object_put(r.textures);
    return status;
}
