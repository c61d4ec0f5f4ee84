#include "gltf/material_json.h"

#include "gltf/mapping.h"

#include <string.h>

typedef struct printer {
    gltf_writer *writer;
    buffer *out;
    const converted *c;
    size_t textures[IMAGE_COUNT];
    float tint[4];
} printer;

static void start_member(printer *p, const char *key)
{
    bool first = p->out->failed || p->out->data[p->out->size - 1] == '{';
    lumat_buffer_print(p->out, "%s\"%s\":", first ? "" : ",", key);
}

static void start_object(printer *p, const char *key)
{
    start_member(p, key);
    lumat_buffer_add(p->out, "{", 1);
}

static void end_object(printer *p)
{
    lumat_buffer_add(p->out, "}", 1);
}

static void start_extension(printer *p, const char *name)
{
    lumat_writer_use(p->writer, name);
    start_object(p, name);
}

static void print_numbers(printer *p, const char *key, const float *values, size_t count)
{
    start_member(p, key);
    lumat_print_numbers(p->out, values, count);
}

/* Nothing is printed for an image that the material lacks. */
static void print_texture(printer *p, const char *key, int slot)
{
    if (!p->c->images[slot].data)
        return;
    start_member(p, key);
    lumat_buffer_print(p->out, "{\"index\":%zu}", p->textures[slot]);
}

static void print_tint(printer *p, const char *key, size_t count)
{
    if (p->tint[0] * p->tint[1] * p->tint[2] != 1)
        print_numbers(p, key, p->tint, count);
}

static void print_core(printer *p, const lumat_export_material *given)
{
    const converted *c = p->c;
    start_object(p, "pbrMetallicRoughness");
    print_texture(p, "baseColorTexture", IMAGE_BASE);
    print_tint(p, "baseColorFactor", 4);
    if (c->surface_varies)
        print_texture(p, "metallicRoughnessTexture", IMAGE_ORM);
    print_numbers(p, "metallicFactor", &c->metallic, 1);
    print_numbers(p, "roughnessFactor", &c->roughness, 1);
    end_object(p);
    print_texture(p, "normalTexture", IMAGE_NORMAL);
    if (c->occluded)
        print_texture(p, "occlusionTexture", IMAGE_ORM);
    if (c->emission > 0) {
        const float factor[3] = {p->tint[0] * c->emission, p->tint[1] * c->emission,
                                 p->tint[2] * c->emission};
        print_texture(p, "emissiveTexture",
                      c->images[IMAGE_EMISSIVE].data ? IMAGE_EMISSIVE : IMAGE_BASE);
        print_numbers(p, "emissiveFactor", factor, 3);
    }
    lumat_alpha_mode mode = given->alpha_mode ? given->alpha_mode : c->alpha_mode;
    if (mode != LUMAT_ALPHA_OPAQUE)
        lumat_buffer_print(p->out, ",\"alphaMode\":\"%s\"",
                           mode == LUMAT_ALPHA_MASK ? "MASK" : "BLEND");
    if (given->double_sided)
        lumat_buffer_print(p->out, ",\"doubleSided\":true");
}

static void print_labpbr(printer *p)
{
    const converted *c = p->c;
    start_extension(p, EXT_LABPBR);
    for (int plane = 0; plane < LUMAT_PLANE_COUNT; plane++) {
        if (!c->width[plane])
            continue;
        start_object(p, lumat_gltf_plane_key(plane));
        lumat_buffer_print(p->out, "\"width\":%u,\"height\":%u", c->width[plane], c->height[plane]);
        bool is_normal = plane == LUMAT_NORMAL;
        texel kept = c->kept[plane];
        if (plane != LUMAT_ALBEDO) {
            print_texture(p, "keptTexture", is_normal ? IMAGE_KEPT_NORMAL : IMAGE_KEPT_SPECULAR);
            if (!same_rgb(kept, is_normal ? NOTHING_KEPT_OF_NORMAL : NOTHING_KEPT_OF_SPECULAR))
                lumat_buffer_print(p->out, ",\"kept\":[%u,%u,%u]", kept.r, kept.g, kept.b);
        }
        end_object(p);
    }
    end_object(p);
}

static void print_mapped_extensions(printer *p)
{
    const converted *c = p->c;
    if (c->images[IMAGE_RMO].data) {
        start_extension(p, EXT_RMO);
        print_texture(p, EXT_RMO_TEXTURE, IMAGE_RMO);
        end_object(p);
    }
    if (c->specular >= 0) {
        start_extension(p, EXT_SPECULAR);
        print_numbers(p, "specularColorFactor", (float[3]){c->specular, c->specular, c->specular},
                      3);
        print_texture(p, "specularColorTexture", IMAGE_SPECULAR);
        end_object(p);
    }
    if (c->scattering > 0) {
        start_extension(p, EXT_SCATTERING);
        print_numbers(p, "diffuseTransmissionFactor", &c->scattering, 1);
        print_texture(p, "diffuseTransmissionTexture", IMAGE_SCATTERING);
        print_texture(p, "diffuseTransmissionColorTexture", IMAGE_BASE);
        print_tint(p, "diffuseTransmissionColorFactor", 3);
        end_object(p);
    }
}

/* A strength with nothing to strengthen would draw a validator's warning. */
static void print_declared(printer *p, const material_parts *parts)
{
    bool glows = p->c->emission * (p->tint[0] + p->tint[1] + p->tint[2]) > 0;
    if (glows && parts->emissive_strength > 0 && parts->emissive_strength != 1 &&
        !member_of(parts->declared, EXT_STRENGTH)) {
        start_extension(p, EXT_STRENGTH);
        print_numbers(p, "emissiveStrength", &parts->emissive_strength, 1);
        end_object(p);
    }
    for (member m = lumat_members_of(parts->declared); lumat_next_member(&m);) {
        if (!glows && strcmp(m.key, EXT_STRENGTH) == 0)
            continue;
        lumat_writer_use(p->writer, m.key);
        start_member(p, m.key);
        lumat_print_json(p->out, m.value, JSON_ONE_LINE);
    }
}

size_t lumat_writer_material(gltf_writer *w, const material_parts *parts)
{
    static const char *const roles[IMAGE_COUNT] = {"base",       "normal",      "orm",
                                                   "rmo",        "emissive",    "specular",
                                                   "scattering", "kept-normal", "kept-specular"};
    const lumat_export_material *given = parts->given;
    size_t index = 0;
    printer p = {w, lumat_writer_next(w, LIST_MATERIALS, &index), parts->converted,
                 .tint = {1, 1, 1, 1}};
    if (given->tinted)
        linear_colour(given->tint, (float[3]){1, 1, 1}, p.tint);
    for (int slot = 0; slot < IMAGE_COUNT; slot++) {
        lumat_bytes png = p.c->images[slot];
        char name[256];
        (void)snprintf(name, sizeof name, "%s.%s", parts->stem, roles[slot]);
        if (png.data)
            p.textures[slot] =
                lumat_writer_texture(w, (byte_span){png.data, png.size}, name, parts->sampling);
    }
    lumat_buffer_print(p.out, "{\"name\":");
    lumat_print_string(p.out, given->name ? given->name : given->expression);
    print_core(&p, given);
    start_object(&p, "extensions");
    print_mapped_extensions(&p);
    print_declared(&p, parts);
    print_labpbr(&p);
    end_object(&p);
    end_object(&p);
    return index;
}
