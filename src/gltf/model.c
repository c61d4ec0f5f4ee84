/* Luanti takes a primitive's texture from its Lua list, at the index of its base colour texture.
 * So each material in use gets a texture of its own, with no image, in order of first use. */
#include "gltf/model.h"

#include "gltf/model_fit.h"
#include "gltf/surface.h"
#include "store/sink.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODE_TILES = 6 };

/* glTF's default material is white. */
#define NO_MATERIAL_TEXTURE "[fill:1x1:#ffffff"

typedef struct remodel {
    gltf_document *document;
    gltf_faults faults;
    fitter fit;
    const char *const *stems;
    size_t material_count;
    size_t *slots; /* Each material's place in the list, plus 1. The last is for none. */
    json_object *materials, *textures;
    char **list;
    bool wrap_is_lost;
} remodel;

static void copy_member(gltf_document *d, json_object *from, json_object *to, const char *key)
{
    if (member_of(from, key))
        lumat_json_set(&d->failed, to, key, json_object_get(member_of(from, key)));
}

static place base_colour_of(remodel *r, size_t index)
{
    if (index == r->material_count)
        return (place){NULL, &r->faults, ""};
    return lumat_base_colour_reference(element_of(r->document, &r->faults, "materials", index));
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

static bool repeats(remodel *r, place reference)
{
    gltf_document *d = r->document;
    json_object *texture =
        root_item(&r->fit, "textures", lumat_place_index(reference, "index", d->root, "textures"));
    json_object *sampler = lumat_model_element(
        d->root, "samplers", lumat_model_whole(member_of(texture, "sampler"), -1));
    return lumat_model_whole(member_of(sampler, "wrapS"), GL_REPEAT) == GL_REPEAT &&
           lumat_model_whole(member_of(sampler, "wrapT"), GL_REPEAT) == GL_REPEAT;
}

/* Luanti has no KHR_texture_transform, so the UVs themselves move. */
static void move_uvs(remodel *r, place primitive, place reference)
{
    place attributes = place_object(primitive, "attributes");
    float by[TRANSFORM_NUMBERS];
    bool moves = lumat_gltf_transform(reference, by);
    bool is_bounded = !repeats(r, reference);
    if (!(moves || is_bounded) || !member_of(attributes.value, "TEXCOORD_0"))
        return;
    accessor uvs = lumat_fitter_read(&r->fit, attributes, "TEXCOORD_0", 2);
    double cosine = cos((double)by[4]);
    double sine = sin((double)by[4]);
    for (size_t i = 0; i < uvs.count; i++) {
        double *uv = uvs.values + 2 * i;
        double u = uv[0] * (double)by[2];
        double v = uv[1] * (double)by[3];
        uv[0] = (double)by[0] + u * cosine + v * sine;
        uv[1] = (double)by[1] - u * sine + v * cosine;
        r->wrap_is_lost |= is_bounded && MAX(fabs(uv[0] - 0.5), fabs(uv[1] - 0.5)) > 0.51;
    }
    if (moves)
        lumat_fitter_write(&r->fit, attributes.value, "TEXCOORD_0", uvs, USE_ATTRIBUTE);
    free(uvs.values);
}

static size_t material_of(const remodel *r, place primitive)
{
    size_t index = lumat_place_index(primitive, "material", r->document->root, "materials");
    return MIN(index, r->material_count);
}

static void settle_uvs(remodel *r, place primitive)
{
    place reference = base_colour_of(r, material_of(r, primitive));
    choose_uvs(r->document, primitive, lumat_gltf_uv_set(reference));
    move_uvs(r, primitive, reference);
}

static void settle_texture(remodel *r, place primitive)
{
    size_t index = material_of(r, primitive);
    if (!r->slots[index])
        add_slot(r, index);
    set_whole(&r->document->failed, primitive.value, "material", r->slots[index] - 1);
    supply_uvs(r->document, primitive);
}

static void each_primitive(remodel *r, void (*visit)(remodel *r, place primitive))
{
    gltf_document *d = r->document;
    for (size_t i = 0; i < count_in(d, "meshes"); i++) {
        place primitives = place_array(element_of(d, &r->faults, "meshes", i), "primitives");
        for (size_t j = 0; j < lumat_place_count(primitives) && fitter_goes_on(&r->fit); j++)
            visit(r, lumat_place_item(primitives, j));
    }
}

static void replace_materials(remodel *r)
{
    gltf_document *d = r->document;
    each_primitive(r, settle_texture);
    size_t count = length_of(r->materials);
    if (!count)
        lumat_place_fault(root_of(d, &r->faults), LUMAT_BAD_INPUT,
                          "no model is written, since it has no meshes of triangles");
    if (count > NODE_TILES)
        FITTER_REPORT(&r->fit, LUMAT_NOTE, "too-many-tiles",
                      "it has %zu textures. An entity takes them all, but a node has six tiles, "
                      "and shows the sixth in place of the rest",
                      count);
    if (r->wrap_is_lost)
        FITTER_REPORT(
            &r->fit, LUMAT_NOTE, "wrap-ignored",
            "a texture is clamped or mirrored past its edge, but on a node it will repeat");
    lumat_json_set(&d->failed, d->root, "materials", json_object_get(r->materials));
    lumat_json_set(&d->failed, d->root, "textures", json_object_get(r->textures));
    lumat_json_remove(d->root, "images");
}

static void convert(remodel *r)
{
    fitter *f = &r->fit;
    lumat_check_required_extensions(r->document, &r->faults);
    lumat_fitter_start(f, r->document, &r->faults);
    if (fitter_goes_on(f))
        lumat_fit_scene(f);
    each_primitive(r, settle_uvs);
    if (fitter_goes_on(f))
        lumat_fit_meshes(f);
    if (fitter_goes_on(f))
        replace_materials(r);
    if (fitter_goes_on(f))
        lumat_fit_animations(f);
    if (fitter_goes_on(f))
        lumat_fit_transforms(f);
    if (fitter_goes_on(f))
        lumat_drop_extensions(f);
    lumat_fitter_finish(f);
}

/* Base64 makes a .gltf a third larger, which may be too much for a server to send. */
static const char *ending_for(const gltf_document *d)
{
    size_t size = d->buffer_count ? d->buffers[0].bytes.size : 0;
    if (d->is_binary || size / 3 * 4 < LARGEST_MEDIA_FILE - LARGEST_MEDIA_FILE / 20)
        return d->is_binary ? "glb" : "gltf";
    lumat_report(
        d->options->reporter, LUMAT_NOTE, "made-binary", d->path,
        "it is written as a .glb, which is smaller, since a server sends no file over 16.7 MB");
    return "glb";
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
    d->failed |= !r.slots || !r.materials || !r.textures || !r.list;
    if (!d->failed)
        convert(&r);
    char *name = lumat_printed("%s.%s", model_stem,
                               !d->failed && r.faults.status == LUMAT_OK ? ending_for(d) : "");
    char *path = name ? lumat_sink_locate(sink, name) : NULL;
    d->failed |= !path;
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
