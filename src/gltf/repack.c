/* Plans each material, makes each new image once, and then edits the document. */
#include "gltf/channels.h"
#include "gltf/slots.h"
#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

#define SURFACE_TEXTURE "metallicRoughnessTexture"
#define OCCLUSION_TEXTURE "occlusionTexture"

/* How a texture lies on the mesh. Two that differ in this cannot become one. */
typedef struct mapping {
    uint64_t uv_set, wrap_s, wrap_t;
    float transform[TRANSFORM_NUMBERS];
    bool transformed;
    size_t sampler, image;
} mapping;

typedef struct change {
    bool wanted;
    bool has_core; /* The recipe has all of the material's core textures. */
    recipe recipe;
    size_t maker;           /* The first material with this recipe; NO_INDEX if it needs none. */
    json_object *reference; /* The one that new references are modelled on. */
    mapping mapping;
    packed_image packed; /* These two are set in the maker alone. */
    size_t image;
    size_t texture_key[2];
    json_object *fresh[2]; /* New references, which still need an index. */
} change;

typedef struct repacker {
    lumat_gltf_options options;
    gltf_document document;
    gltf_faults faults;
    lumat_packing packing;
    change *changes;
    lumat_repacked counts;
    index_map by_recipe, by_texture;
    slots slots;
} repacker;

static mapping mapping_of(const gltf_document *d, place reference)
{
    mapping m = {lumat_gltf_uv_set(reference), GL_REPEAT, GL_REPEAT, .sampler = NO_INDEX,
                 .image = lumat_gltf_image_of(d, reference)};
    m.transformed = lumat_gltf_transform(reference, m.transform);
    size_t texture = lumat_place_index(reference, "index", d->root, "textures");
    if (texture != NO_INDEX)
        m.sampler = lumat_place_index(element_of(d, reference.faults, "textures", texture),
                                      "sampler", d->root, "samplers");
    if (m.sampler != NO_INDEX) {
        place sampler = element_of(d, reference.faults, "samplers", m.sampler);
        m.wrap_s = lumat_place_whole(sampler, "wrapS", GL_REPEAT);
        m.wrap_t = lumat_place_whole(sampler, "wrapT", GL_REPEAT);
    }
    return m;
}

/* What keeps two textures apart, or NULL. */
static const char *difference(const mapping *a, const mapping *b)
{
    if (a->image == NO_INDEX || b->image == NO_INDEX)
        return NULL;
    for (int i = 0; i < TRANSFORM_NUMBERS; i++)
        if (a->transform[i] != b->transform[i])
            return "its occlusion and metallic-roughness textures have different transforms";
    if (a->uv_set != b->uv_set)
        return "its occlusion and metallic-roughness textures have different texCoords";
    if (a->wrap_s != b->wrap_s || a->wrap_t != b->wrap_t)
        return "its occlusion and metallic-roughness textures wrap differently";
    return NULL;
}

/* Whether KHR_animation_pointer names something in the references that would be replaced. */
static bool is_animated(const gltf_document *d, size_t material)
{
    json_object *animations = member_of(d->root, "animations");
    for (size_t i = 0; i < length_of(animations); i++) {
        json_object *channels = member_of(item_of(animations, i), "channels");
        for (size_t j = 0; j < length_of(channels); j++) {
            json_object *extensions =
                member_of(member_of(item_of(channels, j), "target"), "extensions");
            const char *pointer = json_object_get_string(
                member_of(member_of(extensions, "KHR_animation_pointer"), "pointer"));
            if (pointer && strncmp(pointer, "/materials/", 11) == 0 &&
                strtoull(pointer + 11, NULL, 10) == material &&
                (strstr(pointer, SURFACE_TEXTURE) || strstr(pointer, OCCLUSION_TEXTURE) ||
                 strstr(pointer, EXT_RMO)))
                return true;
        }
    }
    return false;
}

static void check_textures(const gltf_document *d, place owner)
{
    for (member m = lumat_members_of(owner.value); lumat_next_member(&m);) {
        if (!json_object_is_type(m.value, json_type_object) || strcmp(m.key, "extras") == 0)
            continue;
        place inner = place_object(owner, m.key);
        if (lumat_ends_with(m.key, "Texture"))
            lumat_place_index(inner, "index", d->root, "textures");
        else if (!strchr(m.key, '_') || strncmp(m.key, "KHR_", 4) == 0)
            check_textures(d, inner);
    }
}

/* Returns why the material is left alone, or NULL. */
static const char *plan(repacker *r, size_t index, change *c)
{
    const gltf_document *d = &r->document;
    place material = element_of(d, &r->faults, "materials", index);
    check_textures(d, material);
    if (lumat_place_extension(material, EXT_SPEC_GLOSS).value)
        return "it is spec-gloss (" EXT_SPEC_GLOSS ")";
    place surface = place_object(place_object(material, "pbrMetallicRoughness"), SURFACE_TEXTURE);
    place occlusion = place_object(material, OCCLUSION_TEXTURE);
    place rmo = place_object(lumat_place_extension(material, EXT_RMO), EXT_RMO_TEXTURE);
    const mapping s = mapping_of(d, surface);
    const mapping o = mapping_of(d, occlusion);
    c->mapping = mapping_of(d, rmo);
    c->recipe = (recipe){s.image, o.image, c->mapping.image, .strength = 1};
    lumat_place_numbers(occlusion, "strength", &c->recipe.strength, 1);
    c->has_core =
        (s.image != NO_INDEX || !surface.value) && (o.image != NO_INDEX || !occlusion.value);
    if (c->recipe.rmo != NO_INDEX) {
        c->reference = rmo.value;
        c->wanted = r->packing != LUMAT_PACKING_RMO || surface.value || occlusion.value;
        c->has_core &= !difference(&c->mapping, &s) && !difference(&c->mapping, &o);
        if (!c->has_core)
            c->recipe.surface = c->recipe.occlusion = NO_INDEX;
    } else if (!c->has_core) {
        return "one of its textures has no source image";
    } else if (difference(&s, &o)) {
        return difference(&s, &o);
    } else {
        c->reference = surface.value ? surface.value : occlusion.value;
        c->mapping = surface.value ? s : o;
        c->recipe.to_rmo = r->packing != LUMAT_PACKING_ORM;
        c->recipe.strength = c->recipe.to_rmo ? c->recipe.strength : 1;
        c->wanted = c->recipe.to_rmo ? c->reference != NULL
                                     : surface.value && occlusion.value && s.image != o.image;
    }
    return c->wanted && is_animated(d, index) ? "an animation points into its textures" : NULL;
}

static void plan_all(repacker *r)
{
    gltf_document *d = &r->document;
    for (size_t i = 0; i < r->counts.materials && r->faults.status == LUMAT_OK; i++) {
        change *c = &r->changes[i];
        const char *reason = plan(r, i, c);
        c->maker = NO_INDEX;
        if (reason && r->faults.status == LUMAT_OK) {
            lumat_error label = lumat_gltf_material_label(d, i);
            lumat_report(r->options.reporter, LUMAT_WARNING, "left-alone", d->path,
                         "%s is left alone: %s", label.message, reason);
            r->counts.left_alone++;
            c->wanted = false;
        }
        if (!c->wanted || (r->packing == LUMAT_PACKING_RMO && c->recipe.rmo != NO_INDEX))
            continue;
        c->maker = MIN(lumat_map_get(&r->by_recipe, &c->recipe, sizeof c->recipe), i);
        d->failed |= !lumat_map_set(&r->by_recipe, &c->recipe, sizeof c->recipe, c->maker);
    }
}

static void make_image(void *argument, size_t index)
{
    repacker *r = argument;
    change *c = &r->changes[index];
    if (c->maker == index)
        lumat_pack_channels(&r->document, &c->recipe, &c->packed);
}

static void make_images(repacker *r)
{
    lumat_run(r->options.runner, r->counts.materials, make_image, r);
    for (size_t i = 0; i < r->counts.materials && r->faults.status == LUMAT_OK; i++) {
        const packed_image *packed = &r->changes[i].packed;
        r->faults = packed->faults;
        if (!packed->was_deep || !packed->png.data)
            continue;
        lumat_error label = lumat_gltf_material_label(&r->document, i);
        lumat_report(r->options.reporter, LUMAT_NOTE, "reduced-to-8-bits", r->document.path,
                     "%s: its new image has 8 bits a channel, where the old had 16", label.message);
    }
}

/* A copy of the model reference with no index yet, and nothing that only says the default. */
static json_object *fresh_reference(const change *c)
{
    json_object *reference = lumat_json_copy(c->reference);
    json_object *extensions = member_of(reference, "extensions");
    lumat_json_remove(reference, "index");
    lumat_json_remove(reference, "strength");
    if (json_object_get_int(member_of(reference, "texCoord")) == 0)
        lumat_json_remove(reference, "texCoord");
    if (!c->mapping.transformed && !member_of(member_of(extensions, EXT_TRANSFORM), "texCoord"))
        lumat_json_remove(extensions, EXT_TRANSFORM);
    lumat_json_remove_if_empty(reference, "extensions");
    return reference;
}

static void remove_core(json_object *material)
{
    lumat_json_remove(member_of(material, "pbrMetallicRoughness"), SURFACE_TEXTURE);
    lumat_json_remove(material, OCCLUSION_TEXTURE);
}

/* Returns whether anything changed. */
static bool edit_from_rmo(repacker *r, json_object *material, change *c)
{
    bool *failed = &r->document.failed;
    const packed_image *packed = c->maker == NO_INDEX ? NULL : &r->changes[c->maker].packed;
    bool replaces = !packed || packed->png.data || !c->has_core;
    if (replaces)
        remove_core(material);
    if (replaces && packed && packed->has_surface)
        c->fresh[0] = lumat_json_set(
            failed, lumat_json_need(failed, material, "pbrMetallicRoughness", json_type_object),
            SURFACE_TEXTURE, fresh_reference(c));
    if (replaces && packed && packed->has_occlusion)
        c->fresh[1] = lumat_json_set(failed, material, OCCLUSION_TEXTURE, fresh_reference(c));
    if (r->packing == LUMAT_PACKING_ORM) {
        lumat_json_remove(member_of(material, "extensions"), EXT_RMO);
        lumat_json_remove_if_empty(material, "extensions");
    }
    return replaces || r->packing == LUMAT_PACKING_ORM;
}

static void edit_from_core(repacker *r, json_object *material, change *c)
{
    bool *failed = &r->document.failed;
    if (r->packing == LUMAT_PACKING_ORM) {
        c->fresh[0] = c->reference;
        c->fresh[1] = member_of(material, OCCLUSION_TEXTURE);
        lumat_json_remove(c->fresh[0], "index");
        lumat_json_remove(c->fresh[1], "index");
        return;
    }
    json_object *extensions = lumat_json_need(failed, material, "extensions", json_type_object);
    c->fresh[0] =
        lumat_json_set(failed, lumat_json_need(failed, extensions, EXT_RMO, json_type_object),
                       EXT_RMO_TEXTURE, fresh_reference(c));
    if (r->packing == LUMAT_PACKING_RMO)
        remove_core(material);
}

static void give_indices(repacker *r, change *c)
{
    change *maker = &r->changes[c->maker];
    if (maker->packed.png.data)
        maker->image = lumat_slots_take_image(&r->slots, maker->packed.png);
    maker->packed.png.data = NULL;
    c->texture_key[0] = maker->image;
    c->texture_key[1] = c->mapping.sampler;
    size_t texture = lumat_map_get(&r->by_texture, c->texture_key, sizeof c->texture_key);
    if (texture == NOT_IN_MAP) {
        texture = lumat_slots_take_texture(&r->slots, maker->image, c->mapping.sampler);
        r->document.failed |=
            !lumat_map_set(&r->by_texture, c->texture_key, sizeof c->texture_key, texture);
    }
    for (size_t i = 0; i < COUNT_OF(c->fresh); i++)
        if (c->fresh[i])
            set_whole(&r->document.failed, c->fresh[i], "index", texture);
}

static void edit(repacker *r)
{
    gltf_document *d = &r->document;
    bool has_rmo = false;
    lumat_slots_start(&r->slots, d);
    for (size_t i = 0; i < r->counts.materials; i++) {
        json_object *material = item_of(member_of(d->root, "materials"), i);
        change *c = &r->changes[i];
        if (c->wanted && c->recipe.rmo == NO_INDEX)
            edit_from_core(r, material, c);
        else if (c->wanted)
            c->wanted = edit_from_rmo(r, material, c);
        r->counts.changed += c->wanted;
        has_rmo |= member_of(member_of(material, "extensions"), EXT_RMO) != NULL;
    }
    lumat_gltf_list_extension(&d->failed, d->root, "extensionsUsed", EXT_RMO, has_rmo);
    lumat_gltf_list_extension(&d->failed, d->root, "extensionsRequired", EXT_RMO, false);
    lumat_slots_find_vacant(&r->slots);
    for (change *c = r->changes; c < r->changes + r->counts.materials && !d->failed; c++)
        if (c->fresh[0] || c->fresh[1])
            give_indices(r, c);
    if (!d->failed)
        lumat_slots_finish(&r->slots);
    if (has_rmo && r->packing == LUMAT_PACKING_RMO)
        lumat_gltf_warn_of_rmo(&r->options, d->path);
}

static lumat_status repack(repacker *r, lumat_sink *sink, const char *to, lumat_error *error)
{
    gltf_document *d = &r->document;
    r->counts.materials = count_in(d, "materials");
    r->changes = calloc(r->counts.materials + 1, sizeof *r->changes);
    lumat_status status =
        r->changes ? lumat_gltf_guard_inputs(d, sink, error) : OUT_OF_MEMORY(error);
    if (status == LUMAT_OK)
        status = lumat_sink_require_free(sink, to, false, error);
    if (status != LUMAT_OK)
        return status;
    lumat_gltf_check_rmo_listed(d);
    plan_all(r);
    if (r->faults.status == LUMAT_OK)
        make_images(r);
    if (r->faults.status == LUMAT_OK)
        edit(r);
    status = lumat_gltf_verdict(d, &r->faults, error);
    return status == LUMAT_OK ? lumat_gltf_save(d, sink, to, false, error) : status;
}

lumat_status lumat_gltf_repack_to(const char *from, lumat_sink *sink, const char *to,
                                  lumat_packing packing, const lumat_gltf_options *options,
                                  lumat_repacked *counts, lumat_error *error)
{
    if (!from || !sink || !to || (unsigned)packing > LUMAT_PACKING_BOTH)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a repack needs two paths and a packing");
    repacker r = {.packing = packing};
    lumat_status status = lumat_gltf_settle(options, &r.options, error);
    if (status == LUMAT_OK)
        status = lumat_gltf_open(&r.document, from, r.options.tree, &r.options, error);
    if (status == LUMAT_OK)
        status = repack(&r, sink, to, error);
    if (counts)
        *counts = r.counts;
    for (size_t i = 0; r.changes && i < r.counts.materials; i++)
        free(r.changes[i].packed.png.data);
    free(r.changes);
    lumat_map_free(&r.by_recipe);
    lumat_map_free(&r.by_texture);
    lumat_slots_free(&r.slots);
    lumat_gltf_close(&r.document);
    return status;
}
