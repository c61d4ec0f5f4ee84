/* The layouts that keep companions beside an albedo: LabPBR and those before it. */
#include "pack/import/import.h"

#include "pack/old_layouts.h"
#include "pack/paths.h"
#include "pack/texels.h"
#include "store/catalogue.h"

#include <lumat/labpbr.h>
#include <stdlib.h>
#include <string.h>

typedef struct verdict {
    lumat_plane plane;
    texture_key base;
    lumat_layout layout;
} verdict;

typedef struct pairing {
    const pack_import *import;
    index_map by_name; /* Outside Minecraft, folders mean nothing. */
    char **folded;     /* Each image's key, in lower case. */
    index_map by_folded;
    verdict *verdicts;
} pairing;

static const input_image *relative(const pairing *p, texture_key base, const char *ending)
{
    return lumat_import_find_image(p->import, base.text, base.length, ending);
}

static const input_image *find_albedo(const pairing *p, const input_image *image, texture_key base)
{
    const input_image *beside = relative(p, base, "");
    if (beside || image->layer->is_minecraft)
        return beside;
    size_t index =
        lumat_map_get(&p->by_name, base.text + base.name_offset, base.length - base.name_offset);
    return index == NOT_IN_MAP ? NULL : &p->import->images[index];
}

/* Windows and macOS ignore case, so there Stone_N.png worked beside stone.png. */
static const input_image *albedo_but_for_case(const pairing *p, size_t index)
{
    size_t found = lumat_map_get(&p->by_folded, p->folded[index], strlen(p->folded[index]) - 2);
    return found == NOT_IN_MAP ? NULL : &p->import->images[found];
}

typedef struct folded_family {
    const pairing *pairing;
    const char *member;
} folded_family;

static bool has_folded_relative(const void *argument, const char *ending)
{
    const folded_family *f = argument;
    char *key = lumat_printed("%.*s%s", (int)strlen(f->member) - 2, f->member, ending);
    bool found = key && lumat_map_get(&f->pairing->by_folded, key, strlen(key)) != NOT_IN_MAP;
    free(key);
    return found;
}

/* For a suffix in capitals. Arrow_N.png among Arrow_E.png and Arrow_W.png is a direction. */
static void judge_capitals(const pairing *p, size_t index)
{
    const input_image *image = &p->import->images[index];
    const char *name = p->folded[index] + image->key.name_offset;
    lumat_plane plane = lumat_plane_by_suffix(name, strlen(name));
    const input_image *albedo = plane == LUMAT_ALBEDO ? NULL : albedo_but_for_case(p, index);
    lumat_layout layout = image->layer->layout;
    if (albedo && layout != LUMAT_LAYOUT_OLD_LUANTI &&
        !lumat_is_one_of_a_set(has_folded_relative, &(folded_family){p, p->folded[index]}))
        p->verdicts[index] = (verdict){plane, albedo->key, layout};
}

static void judge(void *argument, size_t index)
{
    const pairing *p = argument;
    const input_image *image = &p->import->images[index];
    const texture_key key = image->key;
    uint64_t limit = p->import->options.max_memory;
    lumat_layout layout = image->layer->layout;
    size_t name_length = key.length - key.name_offset;
    lumat_plane plane = lumat_plane_by_suffix(key.text + key.name_offset, name_length);
    texture_key base = {key.text, key.length - 2, key.name_offset};
    if (layout == LUMAT_LAYOUT_OLD_LUANTI && plane != LUMAT_ALBEDO) {
        layout = LUMAT_LAYOUT_LABPBR;
    } else if (layout == LUMAT_LAYOUT_OLD_LUANTI && name_length > strlen("_normal") &&
               lumat_ends_folded(key.text, key.length, "_normal") &&
               lumat_may_hold_normals(image->file, limit)) {
        plane = LUMAT_NORMAL;
        base.length = key.length - strlen("_normal");
    }
    if (plane == LUMAT_ALBEDO) {
        judge_capitals(p, index);
        return;
    }
    const input_image *albedo = find_albedo(p, image, base);
    if (!albedo && base.length == key.length - 2)
        albedo = albedo_but_for_case(p, index);
    const input_image *normal = albedo ? NULL : relative(p, base, "_n");
    if (albedo || (!lumat_is_letter(p->import, base) &&
                   (!normal || lumat_may_hold_normals(normal->file, limit))))
        p->verdicts[index] = (verdict){plane, albedo ? albedo->key : base, layout};
}

static void attach(pack_import *import, input_image *image, const verdict *v)
{
    material *m = lumat_import_material(import, v->base);
    image->taken = true;
    if (m && m->maps[v->plane].file.tree)
        NOTE(&import->notes, LUMAT_WARNING, "not-imported", image->file.entry->path,
             "%s is used instead", m->maps[v->plane].file.entry->path);
    else if (m)
        m->maps[v->plane] = (map_source){image->file, .layout = v->layout};
}

void lumat_plan_companions(pack_import *import)
{
    pairing p = {import, .folded = calloc(import->image_count + 1, sizeof *p.folded),
                 .verdicts = calloc(import->image_count + 1, sizeof *p.verdicts)};
    bool ready = p.folded && p.verdicts;
    for (size_t i = import->image_count; ready && i-- > 0;) {
        const texture_key *key = &import->images[i].key;
        p.folded[i] = lumat_folded(key->text, key->length);
        ready = p.folded[i] && lumat_map_set(&p.by_folded, p.folded[i], key->length, i) &&
                lumat_map_set(&p.by_name, key->text + key->name_offset,
                              key->length - key->name_offset, i);
    }
    import->notes.failed |= !ready;
    if (ready)
        lumat_run(import->options.runner, import->image_count, judge, &p);
    for (size_t i = 0; ready && i < import->image_count; i++)
        if (p.verdicts[i].plane != LUMAT_ALBEDO)
            attach(import, &import->images[i], &p.verdicts[i]);
    lumat_plan_glows(import);
    lumat_import_plain_images(import);
    lumat_map_free(&p.by_name);
    lumat_map_free(&p.by_folded);
    for (size_t i = 0; p.folded && i < import->image_count; i++)
        free(p.folded[i]);
    free(p.folded);
    free(p.verdicts);
}

void lumat_convert_companions(const pack_import *import, material *m, plane_set *out)
{
    for (int plane = 0; plane < PLANES_WITH_GLOW; plane++) {
        const map_source *map = &m->maps[plane];
        if (!map->file.tree)
            continue;
        /* Only Luanti applies a gAMA chunk, so only its own albedos were seen that way. */
        bool as_luanti = plane == LUMAT_ALBEDO && map->layout == LUMAT_LAYOUT_OLD_LUANTI;
        lumat_bitmap bitmap = lumat_import_decode(
            import, map->file, as_luanti ? LUMAT_DECODE_ALBEDO : LUMAT_DECODE_FOREIGN, NULL,
            &m->notes);
        texel *texels = (texel *)bitmap.rgba;
        texel_converter *convert = lumat_converter_of(map->layout, (lumat_plane)plane);
        for (size_t i = 0; convert && i < texel_count(bitmap); i++)
            texels[i] = convert(texels[i]);
        for (size_t i = 0;
             plane == LUMAT_NORMAL && m->green == LUMAT_GREEN_UP && i < texel_count(bitmap); i++)
            texels[i].g = (uint8_t)(255 - texels[i].g);
        out->bitmaps[plane] = bitmap;
    }
}
