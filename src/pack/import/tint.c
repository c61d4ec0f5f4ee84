/* Minecraft stores its foliage and water grey, and tints them by biome. */
#include "pack/import/import.h"

#include "pack/evidence.h"

#include <stdio.h>
#include <string.h>

/* The colours of its plains, unless the texture is to be dry grass. Alpha is 0 for no tint. */
static texel tint_for(const char *name, const char *target)
{
    static const struct {
        const char *word;
        texel colour;
    } tints[] = {
        {"pale", {0}},
        {"birch_leaves", {0x80, 0xA7, 0x55, 255}},
        {"leaves_birch", {0x80, 0xA7, 0x55, 255}},
        {"spruce_leaves", {0x61, 0x99, 0x61, 255}},
        {"leaves_spruce", {0x61, 0x99, 0x61, 255}},
        {"leaves", {0x77, 0xAB, 0x2F, 255}},
        {"vine", {0x77, 0xAB, 0x2F, 255}},
        {"lily_pad", {0x20, 0x80, 0x30, 255}},
        {"waterlily", {0x20, 0x80, 0x30, 255}},
        {"water_", {0x3F, 0x76, 0xE4, 255}},
        {"snow", {0}},
        {"grass", {0x91, 0xBD, 0x59, 255}},
        {"fern", {0x91, 0xBD, 0x59, 255}},
        {"sugar_cane", {0x91, 0xBD, 0x59, 255}},
        {"reeds", {0x91, 0xBD, 0x59, 255}},
    };
    if (strstr(name, "grass") && strstr(target, "dry_"))
        return (texel){0xBF, 0xB7, 0x55, 255};
    for (size_t i = 0; i < COUNT_OF(tints); i++)
        if (strstr(name, tints[i].word))
            return tints[i].colour;
    return (texel){0};
}

void lumat_tint_foliage(material *m, const output *as, lumat_bitmap original, lumat_bitmap albedo)
{
    char name[LONGEST_TEXTURE_NAME];
    (void)snprintf(name, sizeof name, "%.*s", (int)(m->key.length - m->key.name_offset),
                   m->key.text + m->key.name_offset);
    texel tint = tint_for(name, as->stem);
    /* Where only code uses a texture, the game's own art shows whether the code tints it. */
    bool game_tints =
        as->texture->is_shown ? as->texture->is_tinted : lumat_colourfulness(original) < GREY_ART;
    if (!tint.a || !albedo.rgba || !as->is_foreign || lumat_is_item(m->key) || game_tints ||
        lumat_colourfulness(albedo) >= GREY_ART)
        return;
    texel *texels = (texel *)albedo.rgba;
    for (size_t i = 0; i < texel_count(albedo); i++) {
        texel t = texels[i];
        texels[i] =
            (texel){(uint8_t)((t.r * tint.r + 127) / 255), (uint8_t)((t.g * tint.g + 127) / 255),
                    (uint8_t)((t.b * tint.b + 127) / 255), t.a};
    }
    NOTE(&m->notes, LUMAT_NOTE, "tinted", lumat_material_path(m), "%s.png is tinted #%02X%02X%02X",
         as->stem, tint.r, tint.g, tint.b);
}
