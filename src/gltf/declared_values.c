/* What the extensions of a declaration may hold. People write these by hand, and a slip that was
 * passed on would make an invalid glTF file. */
#include "gltf/declaration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EXT_CLEARCOAT "KHR_materials_clearcoat"
#define EXT_SHEEN "KHR_materials_sheen"
#define EXT_ANISOTROPY "KHR_materials_anisotropy"

typedef enum value_kind { TEXTURE, SHARE, COLOUR, AMOUNT, DISTANCE, ANGLE, REFRACTION } value_kind;

static const char *const kind_texts[] = {
    [TEXTURE] = "an object with an index",  [SHARE] = "a number from 0 to 1",
    [COLOUR] = "three numbers from 0 to 1", [AMOUNT] = "a number from 0",
    [DISTANCE] = "a number above 0",        [ANGLE] = "a number",
    [REFRACTION] = "a number from 1, or 0"};

static const struct property {
    const char *extension, *key;
    value_kind kind;
} properties[] = {{EXT_TRANSMISSION, "transmissionFactor", SHARE},
                  {EXT_TRANSMISSION, "transmissionTexture", TEXTURE},
                  {EXT_IOR, "ior", REFRACTION},
                  {EXT_VOLUME, "thicknessFactor", AMOUNT},
                  {EXT_VOLUME, "thicknessTexture", TEXTURE},
                  {EXT_VOLUME, "attenuationDistance", DISTANCE},
                  {EXT_VOLUME, "attenuationColor", COLOUR},
                  {EXT_CLEARCOAT, "clearcoatFactor", SHARE},
                  {EXT_CLEARCOAT, "clearcoatTexture", TEXTURE},
                  {EXT_CLEARCOAT, "clearcoatRoughnessFactor", SHARE},
                  {EXT_CLEARCOAT, "clearcoatRoughnessTexture", TEXTURE},
                  {EXT_CLEARCOAT, "clearcoatNormalTexture", TEXTURE},
                  {EXT_SHEEN, "sheenColorFactor", COLOUR},
                  {EXT_SHEEN, "sheenColorTexture", TEXTURE},
                  {EXT_SHEEN, "sheenRoughnessFactor", SHARE},
                  {EXT_SHEEN, "sheenRoughnessTexture", TEXTURE},
                  {EXT_ANISOTROPY, "anisotropyStrength", SHARE},
                  {EXT_ANISOTROPY, "anisotropyRotation", ANGLE},
                  {EXT_ANISOTROPY, "anisotropyTexture", TEXTURE},
                  {EXT_STRENGTH, "emissiveStrength", AMOUNT}};

bool lumat_is_declared_extension(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (strcmp(name, properties[i].extension) == 0)
            return true;
    return false;
}

const char *lumat_suggest_declared_extension(const char *name)
{
    near_miss search = {.word = name, .length = strlen(name)};
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        lumat_near_miss_offer(&search, properties[i].extension);
    return search.best;
}

static double number_of(json_object *value)
{
    return json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int)
               ? json_object_get_double(value)
               : NAN;
}

static bool is_share(json_object *value)
{
    return number_of(value) >= 0 && number_of(value) <= 1;
}

static bool fits(json_object *value, value_kind kind)
{
    double number = number_of(value);
    if (kind == TEXTURE)
        return member_of(value, "index") != NULL;
    if (kind == COLOUR)
        return length_of(value) == 3 && is_share(item_of(value, 0)) &&
               is_share(item_of(value, 1)) && is_share(item_of(value, 2));
    if (kind == SHARE)
        return is_share(value);
    if (kind == REFRACTION)
        return isfinite(number) && (number == 0 || number >= 1);
    return isfinite(number) && (kind == ANGLE || number > 0 || (kind == AMOUNT && number == 0));
}

static void vet_property(const char *name, json_object *extension, member m, bool remove,
                         notes *warnings)
{
    const struct property *found = NULL;
    buffer keys = {0};
    for (const struct property *p = properties; p < properties + COUNT_OF(properties); p++) {
        if (strcmp(p->extension, name) != 0)
            continue;
        found = strcmp(p->key, m.key) == 0 ? p : found;
        lumat_buffer_print(&keys, "%s%s", keys.size ? ", " : "", p->key);
    }
    bool sound = found && fits(m.value, found->kind);
    if (!found)
        NOTE(warnings, LUMAT_WARNING, "bad-value", NULL,
             "%s.%.100s is ignored, since that extension has only %s", name, m.key,
             keys.data ? keys.data : "");
    else if (!sound)
        NOTE(warnings, LUMAT_WARNING, "bad-value", NULL, "%s.%s is ignored, since it must be %s",
             name, m.key, kind_texts[found->kind]);
    if (!sound && remove)
        lumat_json_remove(extension, m.key);
    free(keys.data);
}

void lumat_vet_declared_values(json_object *material, bool remove, notes *found)
{
    for (member e = lumat_members_of(member_of(material, "extensions")); lumat_next_member(&e);) {
        if (!lumat_is_declared_extension(e.key))
            continue;
        if (!json_object_is_type(e.value, json_type_object)) {
            NOTE(found, LUMAT_WARNING, "bad-value", NULL,
                 "%s is ignored, since it must be an object of properties", e.key);
            if (remove)
                lumat_json_remove(member_of(material, "extensions"), e.key);
            continue;
        }
        for (member m = lumat_members_of(e.value); lumat_next_member(&m);)
            if (strcmp(m.key, "extras") != 0 && strcmp(m.key, "extensions") != 0)
                vet_property(e.key, e.value, m, remove, found);
    }
}
