/* OptiFine draws NAME_e.png over NAME.png at full brightness. */
#include "pack/import/import.h"

#include "pack/evidence.h"
#include "pack/findings.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

static bool read_suffix(pack_import *import, char suffix[LONGEST_FORMAT])
{
    bool found = false;
    for (size_t i = 0; i < import->layer_count && !found; i++) {
        const layer *in = &import->layers[i];
        const lumat_tree_entry *entry = lumat_layer_find(in, "emissive.properties");
        lumat_bytes text = lumat_read_or_note((located){in->tree, entry}, &import->notes);
        found =
            text.data && lumat_read_property((const char *)text.data, "suffix.emissive", suffix);
        if (found)
            lumat_ledger_claim(import, entry, USED);
        free(text.data);
    }
    return found;
}

void lumat_plan_glows(pack_import *import)
{
    char declared[LONGEST_FORMAT];
    bool is_declared = read_suffix(import, declared);
    const char *suffix = is_declared ? declared : "_e";
    for (size_t i = 0; i < import->image_count; i++) {
        input_image *image = &import->images[i];
        texture_key base = image->key;
        if (image->taken || !(is_declared || image->layer->is_minecraft) ||
            base.length - base.name_offset <= strlen(suffix) ||
            !lumat_ends_folded(base.text, base.length, suffix))
            continue;
        base.length -= strlen(suffix);
        /* An add-on may leave the setting to another pack. Then only a pair that is no compass
         * counts. */
        bool has_base =
            lumat_import_find_image(import, base.text, base.length, "") ||
            lumat_map_get(&import->materials_by_key, base.text, base.length) != NOT_IN_MAP;
        if (is_declared
                ? lumat_is_letter(import, base)
                : !has_base || lumat_import_find_image(import, base.text, base.length, "_w"))
            continue;
        material *m = lumat_import_material(import, base);
        image->taken = true;
        if (m)
            m->maps[SLOT_GLOW] = (map_source){image->file, .layout = LUMAT_LAYOUT_LABPBR};
    }
}

/* The texel of a plane that lies under x and y of another strip. */
static texel sample(const plane_set *planes, int plane, lumat_bitmap over, uint64_t frames,
                    uint64_t x, uint64_t y)
{
    lumat_bitmap image = planes->bitmaps[plane];
    uint64_t own_frames = MAX(planes->frames[plane], 1);
    uint64_t height = image.height / own_frames;
    uint64_t over_height = over.height / frames;
    uint64_t row =
        y / over_height * own_frames / frames * height + y % over_height * height / over_height;
    return ((const texel *)image.rgba)[row * image.width + x * image.width / over.width];
}

static bool has_emission(lumat_bitmap specular)
{
    for (size_t i = 0; i < texel_count(specular); i++)
        if (emits(((const texel *)specular.rgba)[i]))
            return true;
    return false;
}

static uint8_t mixed(unsigned below, unsigned above, unsigned alpha)
{
    return (uint8_t)((below * (255 - alpha) + above * alpha + 127) / 255);
}

/* LabPBR glows in the albedo's colour, so the albedo must be what OptiFine shows. */
static void paint_albedo(plane_set *planes)
{
    lumat_bitmap albedo = planes->bitmaps[LUMAT_ALBEDO];
    texel *t = (texel *)albedo.rgba;
    for (uint32_t y = 0; y < albedo.height; y++)
        for (uint32_t x = 0; x < albedo.width; x++, t++) {
            texel glow =
                sample(planes, SLOT_GLOW, albedo, MAX(planes->frames[LUMAT_ALBEDO], 1), x, y);
            unsigned cover = t->a || !glow.a ? glow.a : 255;
            *t = (texel){mixed(t->r, glow.r, cover), mixed(t->g, glow.g, cover),
                         mixed(t->b, glow.b, cover), mixed(t->a, 255, glow.a)};
        }
}

static void make_emission(const pack_import *import, material *m, plane_set *planes)
{
    lumat_bitmap old = planes->bitmaps[LUMAT_SPECULAR];
    int leader = planes->bitmaps[LUMAT_ALBEDO].rgba ? LUMAT_ALBEDO : SLOT_GLOW;
    lumat_bitmap shape = planes->bitmaps[leader];
    uint32_t frames = MAX(planes->frames[leader], 1);
    uint64_t scale = MAX(MAX(old.width, planes->bitmaps[SLOT_GLOW].width) / shape.width, 1);
    lumat_bitmap fresh = lumat_import_bitmap(import, m, shape.width * scale, shape.height * scale);
    texel *t = (texel *)fresh.rgba;
    for (uint32_t y = 0; y < fresh.height; y++)
        for (uint32_t x = 0; x < fresh.width; x++, t++) {
            texel glow = sample(planes, SLOT_GLOW, fresh, frames, x, y);
            *t = old.rgba ? sample(planes, LUMAT_SPECULAR, fresh, frames, x, y)
                          : lumat_neutral(LUMAT_SPECULAR);
            t->a = lumat_encode_emission(glow.r | glow.g | glow.b ? glow.a / 255.0 : 0);
        }
    if (!fresh.rgba)
        return;
    free(old.rgba);
    planes->bitmaps[LUMAT_SPECULAR] = fresh;
    planes->frames[LUMAT_SPECULAR] = planes->frames[leader];
}

/* A still that lies under a moving glow moves too, and coarse art makes room for a finer glow. */
static bool fit_albedo_to_glow(const pack_import *import, material *m, plane_set *planes)
{
    lumat_bitmap albedo = planes->bitmaps[LUMAT_ALBEDO];
    if (!albedo.rgba)
        return true;
    uint32_t own_frames = MAX(planes->frames[LUMAT_ALBEDO], 1);
    uint32_t frames = MAX(own_frames, planes->frames[SLOT_GLOW]);
    uint32_t scale = MAX(planes->bitmaps[SLOT_GLOW].width / albedo.width, 1);
    return lumat_reshape(import, m, planes, LUMAT_ALBEDO, (lumat_frames){1, frames},
                         albedo.width * scale, albedo.height / own_frames * scale);
}

void lumat_merge_glow(const pack_import *import, material *m, plane_set *planes)
{
    if (!planes->bitmaps[SLOT_GLOW].rgba)
        return;
    if (has_emission(planes->bitmaps[LUMAT_SPECULAR])) {
        NOTE(&m->notes, LUMAT_NOTE, "not-imported", m->maps[SLOT_GLOW].file.entry->path,
             "%s has emission of its own", m->maps[SLOT_SPECULAR].file.entry->name);
        m->maps[SLOT_GLOW] = (map_source){0};
    } else if (fit_albedo_to_glow(import, m, planes)) {
        make_emission(import, m, planes);
        paint_albedo(planes);
    }
    free(planes->bitmaps[SLOT_GLOW].rgba);
    planes->bitmaps[SLOT_GLOW] = (lumat_bitmap){0};
}
