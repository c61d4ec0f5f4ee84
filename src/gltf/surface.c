#include "gltf/surface.h"

#include "gltf/declaration.h"

#include <inttypes.h>
#include <string.h>

typedef struct reader {
    const gltf_document *document;
    surface *out;
    notes *found;
    place
        mesh_uvs; /* The reference whose UVs the mesh will have; absent for the plain first set. */
    size_t path_start; /* Messages name the material already. */
} reader;

place lumat_base_colour_reference(place material)
{
    place spec_gloss = lumat_place_extension(material, EXT_SPEC_GLOSS);
    return spec_gloss.value
               ? place_object(spec_gloss, "diffuseTexture")
               : place_object(place_object(material, "pbrMetallicRoughness"), "baseColorTexture");
}

static bool same_transform(place first, place second)
{
    float a[TRANSFORM_NUMBERS];
    float b[TRANSFORM_NUMBERS];
    lumat_gltf_transform(first, a);
    lumat_gltf_transform(second, b);
    bool same = true;
    for (int i = 0; i < TRANSFORM_NUMBERS; i++)
        same &= a[i] == b[i];
    return same;
}

/* Says where a texture will not lie as it did. False if it has no image. */
static bool check_reference(const reader *r, place reference, size_t image)
{
    const char *path = reference.path + MIN(r->path_start, strlen(reference.path));
    if (reference.value && image == NO_INDEX && reference.faults->status == LUMAT_OK)
        NOTE(r->found, LUMAT_WARNING, "no-source", NULL,
             "%s has no source image, and counts as absent", path);
    if (image == NO_INDEX)
        return false;
    if (!same_transform(reference, r->mesh_uvs))
        NOTE(r->found, LUMAT_WARNING, "texture-transform", NULL,
             "the " EXT_TRANSFORM " of %s is left unapplied", path);
    if (lumat_gltf_uv_set(reference) != lumat_gltf_uv_set(r->mesh_uvs))
        NOTE(r->found, LUMAT_WARNING, "other-uv-set", NULL,
             "%s has texCoord %" PRIu64 ", but all of a LabPBR material shares one UV set", path,
             lumat_gltf_uv_set(reference));
    return true;
}

static bool read_map(const reader *r, place owner, const char *key, int map)
{
    surface *s = r->out;
    place reference = place_object(owner, key);
    size_t image = lumat_gltf_image_of(r->document, reference);
    if (!check_reference(r, reference, image) || owner.faults->status != LUMAT_OK)
        return false;
    s->images[map] = image;
    for (int i = 0; i < MAP_COUNT && !s->maps[map].rgba; i++)
        if (s->images[i] == image)
            s->maps[map] = s->maps[i];
    if (!s->maps[map].rgba) {
        lumat_bitmap bitmap = lumat_gltf_decode(r->document, owner.faults, image);
        s->owned[map] = bitmap.rgba;
        s->maps[map] = lumat_bitmap_image(bitmap);
    }
    return true;
}

static void read_spec_gloss(const reader *r, place extension)
{
    surface *s = r->out;
    float colour[3] = {1, 1, 1};
    s->layout = LAYOUT_GLOSS;
    s->metallic = 0;
    lumat_place_numbers(extension, "diffuseFactor", s->base, 4);
    lumat_place_numbers(extension, "specularFactor", colour, 3);
    lumat_place_numbers(extension, "glossinessFactor", &s->roughness, 1);
    s->reflectance = reflectance_of(true, 0, colour);
    read_map(r, extension, "diffuseTexture", MAP_BASE);
    read_map(r, extension, "specularGlossinessTexture", MAP_SURFACE);
    s->maps[MAP_SPECULAR_COLOUR] = s->maps[MAP_SURFACE];
}

static void read_metallic_roughness(const reader *r, place material)
{
    surface *s = r->out;
    place core = place_object(material, "pbrMetallicRoughness");
    lumat_place_numbers(core, "baseColorFactor", s->base, 4);
    lumat_place_numbers(core, "metallicFactor", &s->metallic, 1);
    lumat_place_numbers(core, "roughnessFactor", &s->roughness, 1);
    read_map(r, core, "baseColorTexture", MAP_BASE);
    if (read_map(r, lumat_place_extension(material, EXT_RMO), EXT_RMO_TEXTURE, MAP_SURFACE)) {
        s->layout = LAYOUT_RMO;
        s->maps[MAP_OCCLUSION] = s->maps[MAP_SURFACE];
    } else {
        read_map(r, core, "metallicRoughnessTexture", MAP_SURFACE);
    }
    place specular = lumat_place_extension(material, EXT_SPECULAR);
    float ior = DEFAULT_IOR;
    float colour[3] = {1, 1, 1};
    lumat_place_numbers(lumat_place_extension(material, EXT_IOR), "ior", &ior, 1);
    lumat_place_numbers(specular, "specularColorFactor", colour, 3);
    lumat_place_numbers(specular, "specularFactor", &s->specular_weight, 1);
    s->reflectance = reflectance_of(specular.value != NULL, ior, colour);
    read_map(r, specular, "specularTexture", MAP_SPECULAR_WEIGHT);
    read_map(r, specular, "specularColorTexture", MAP_SPECULAR_COLOUR);
}

static void read_scattering(const reader *r, place material)
{
    surface *s = r->out;
    place extension = lumat_place_extension(material, EXT_SCATTERING);
    lumat_place_numbers(extension, "diffuseTransmissionFactor", &s->scattering, 1);
    read_map(r, extension, "diffuseTransmissionTexture", MAP_SCATTERING);
    float colour[3] = {1, 1, 1};
    lumat_place_numbers(extension, "diffuseTransmissionColorFactor", colour, 3);
    size_t image = lumat_gltf_image_of(r->document,
                                       place_object(extension, "diffuseTransmissionColorTexture"));
    bool is_albedo = image == s->images[MAP_BASE] && colour[0] == s->base[0] &&
                     colour[1] == s->base[1] && colour[2] == s->base[2];
    if (s->scattering > 0 && !is_albedo)
        NOTE(r->found, LUMAT_NOTE, "scattering-colour", NULL,
             "scattered light takes the albedo's colour, not its own");
}

static void read_labpbr(const reader *r, place material)
{
    surface *s = r->out;
    place extension = lumat_place_extension(material, EXT_LABPBR);
    s->recorded = extension.value != NULL;
    for (int plane = 0; plane < LUMAT_PLANE_COUNT; plane++) {
        place record = place_object(extension, lumat_gltf_plane_key(plane));
        s->width[plane] = lumat_place_whole(record, "width", 0);
        s->height[plane] = lumat_place_whole(record, "height", 0);
        if (plane == LUMAT_ALBEDO)
            continue;
        texel *kept = &s->kept[plane];
        float bytes[3] = {kept->r, kept->g, kept->b};
        lumat_place_numbers(record, "kept", bytes, 3);
        *kept = (texel){lumat_encode_share(bytes[0] / 255), lumat_encode_share(bytes[1] / 255),
                        lumat_encode_share(bytes[2] / 255), 255};
        int map = plane == LUMAT_NORMAL ? MAP_KEPT_NORMAL : MAP_KEPT_SPECULAR;
        if (!read_map(r, record, "keptTexture", map))
            s->maps[map] = (lumat_image){(const uint8_t *)kept, 1, 1};
    }
}

static void read_alpha(surface *s, place material)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    const char *mode = lumat_place_text(material, "alphaMode");
    for (int i = 0; i < 3; i++)
        if (strcmp(mode ? mode : "OPAQUE", modes[i]) == 0)
            s->alpha_mode = (lumat_alpha_mode)(LUMAT_ALPHA_OPAQUE + i);
    if (!s->alpha_mode)
        lumat_place_fault(lumat_place_member(material, "alphaMode", json_type_string),
                          LUMAT_BAD_INPUT, "must be OPAQUE, MASK or BLEND");
    lumat_place_numbers(material, "alphaCutoff", &s->cutoff, 1);
}

static void note_extension(const reader *r, place material, const char *name)
{
    static const char *const mapped[] = {EXT_RMO,        EXT_LABPBR,     EXT_SPECULAR,
                                         EXT_SCATTERING, EXT_SPEC_GLOSS, EXT_COMPANIONS};
    for (size_t i = 0; i < COUNT_OF(mapped); i++)
        if (strcmp(name, mapped[i]) == 0)
            return;
    if (!lumat_is_declared_extension(name)) {
        NOTE(r->found, LUMAT_WARNING, "not-held", NULL, "LabPBR cannot hold %s; it is dropped",
             name);
        return;
    }
    NOTE(r->found, LUMAT_NOTE, "declared", NULL,
         "LabPBR cannot hold %s; it is kept in the declaration", name);
    place extension = lumat_place_extension(material, name);
    for (member m = lumat_members_of(extension.value); lumat_next_member(&m);) {
        if (!lumat_ends_with(m.key, "Texture"))
            continue;
        place reference = place_object(extension, m.key);
        check_reference(r, reference, lumat_gltf_image_of(r->document, reference));
    }
}

/* All else in an unlit material is only for viewers that lack the extension. */
static void read_unlit(const reader *r, place material)
{
    place core = place_object(material, "pbrMetallicRoughness");
    r->out->metallic = 0;
    r->out->reflectance = reflectance_of(false, DEFAULT_IOR, (const float[]){1, 1, 1});
    lumat_place_numbers(core, "baseColorFactor", r->out->base, 4);
    read_map(r, core, "baseColorTexture", MAP_BASE);
}

static void read_lit(const reader *r, place material)
{
    surface *out = r->out;
    place spec_gloss = lumat_place_extension(material, EXT_SPEC_GLOSS);
    if (spec_gloss.value)
        read_spec_gloss(r, spec_gloss);
    else
        read_metallic_roughness(r, material);
    if (out->layout != LAYOUT_RMO && read_map(r, material, "occlusionTexture", MAP_OCCLUSION))
        lumat_place_numbers(place_object(material, "occlusionTexture"), "strength",
                            &out->occlusion_strength, 1);
    read_map(r, material, "normalTexture", MAP_NORMAL);
    lumat_place_numbers(place_object(material, "normalTexture"), "scale", &out->normal_scale, 1);
    lumat_place_numbers(material, "emissiveFactor", out->emissive, 3);
    read_map(r, material, "emissiveTexture", MAP_EMISSIVE);
    read_scattering(r, material);
}

void lumat_surface_read(const gltf_document *d, place material, bool for_model, surface *out,
                        notes *found)
{
    *out = (surface){.base = {1, 1, 1, 1},
                     .cutoff = 0.5F,
                     .normal_scale = 1,
                     .occlusion_strength = 1,
                     .roughness = 1,
                     .metallic = 1,
                     .specular_weight = 1,
                     .kept = {WHITE, NOTHING_KEPT_OF_NORMAL, NOTHING_KEPT_OF_SPECULAR}};
    for (int i = 0; i < MAP_COUNT; i++)
        out->images[i] = NO_INDEX;
    const reader r = {d, out, found,
                      for_model ? lumat_base_colour_reference(material)
                                : (place){NULL, material.faults, ""},
                      strlen(material.path) + 1};
    if (lumat_place_extension(material, "KHR_materials_unlit").value &&
        !lumat_place_extension(material, EXT_SPEC_GLOSS).value)
        read_unlit(&r, material);
    else
        read_lit(&r, material);
    read_alpha(out, material);
    read_labpbr(&r, material);
    for (member m = lumat_members_of(member_of(material.value, "extensions"));
         lumat_next_member(&m);)
        note_extension(&r, material, m.key);
    if (json_object_get_boolean(
            lumat_place_member(material, "doubleSided", json_type_boolean).value))
        NOTE(found, LUMAT_NOTE, "double-sided", NULL,
             "doubleSided is backface_culling = false in Lua, not part of a texture");
}

void lumat_surface_free(surface *s)
{
    for (int i = 0; i < MAP_COUNT; i++)
        free(s->owned[i]);
    free(s->glowing_base);
    free(s->gloss_base);
    free(s->gloss_surface);
}
