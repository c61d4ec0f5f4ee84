#include "pack/derive_painted.h"

#include "pack/import/map_names.h"
#include "store/catalogue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t channel_of(slot s)
{
    switch (s) {
    case SLOT_NORMAL:
        return LUMAT_CHANNEL_NORMAL;
    case SLOT_HEIGHT:
        return LUMAT_CHANNEL_HEIGHT;
    case SLOT_OCCLUSION:
        return LUMAT_CHANNEL_OCCLUSION;
    case SLOT_ROUGHNESS:
        return LUMAT_CHANNEL_SMOOTHNESS;
    case SLOT_METAL:
    case SLOT_REFLECTANCE:
        return LUMAT_CHANNEL_METAL;
    case SLOT_SCATTERING:
    case SLOT_POROSITY:
        return LUMAT_CHANNEL_POROSITY;
    case SLOT_GLOW:
    case SLOT_EMISSION:
        return LUMAT_CHANNEL_EMISSION;
    default:
        return 0;
    }
}

static uint32_t channels_of(const map_kind *kind)
{
    uint32_t channels = 0;
    for (int i = 0; i < 4; i++)
        channels |= channel_of(kind->channels[i]);
    return channels;
}

/* The highest tier that has the image; tier_count if none does. */
static size_t tier_of(const lumat_sources *sources, const char *name)
{
    size_t index = 0;
    while (index < sources->tier_count &&
           !lumat_tier_find(&sources->tiers[index], name, LUMAT_ALBEDO).tree)
        index++;
    return index;
}

typedef struct base_name {
    const lumat_sources *sources;
    texture_key key;
} base_name;

static bool has_relative(const void *base, const char *ending)
{
    static const char *const extensions[] = {"png", "jpg", "tga"};
    const base_name *b = base;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        char name[LONGEST_TEXTURE_NAME];
        (void)snprintf(name, sizeof name, "%.*s%s.%s", (int)b->key.length, b->key.text, ending,
                       extensions[i]);
        if (lumat_sources_find(b->sources, name, LUMAT_ALBEDO).tree)
            return true;
    }
    return false;
}

/* stone_rough.png and door_metal.png may as well be art. A map of one value is grey and has no
 * holes; in a packed one, metal is all or nothing. */
static bool looks_like_map(const map_kind *kind, lumat_image image)
{
    if (kind->channels[0] == SLOT_NORMAL)
        return lumat_looks_like_normals(image);
    const texel *texels = (const texel *)image.rgba;
    size_t count = (size_t)image.width * image.height;
    size_t unlike = 0;
    for (size_t i = 0; i < count; i++) {
        texel t = texels[i];
        if (kind->channels[2] == SLOT_METAL)
            unlike += t.a < 255 || (t.b > 16 && t.b < 240);
        else
            unlike += t.a < 255 || t.r != t.g || t.g != t.b;
    }
    return unlike * 20 <= count;
}

static bool is_map(const base_name *base, const map_name *name, located file)
{
    if (name->strength == TELLING_WORD)
        return true;
    if (name->strength == FAINT_WORD && has_relative(base, "_w")) /* A compass. */
        return false;
    if (channels_of(name->kind) & LUMAT_CHANNEL_EMISSION) /* These may have any colours. */
        return true;
    lumat_bitmap bitmap;
    if (lumat_located_decode(file, LUMAT_NORMAL, base->sources->options.max_memory, &bitmap,
                             NULL) != LUMAT_OK)
        return false;
    bool verdict = looks_like_map(name->kind, lumat_bitmap_image(bitmap));
    free(bitmap.rgba);
    return verdict;
}

bool lumat_list_painted(const lumat_sources *sources, const lumat_names *images,
                        const file_roles *roles, painted_maps *out)
{
    for (size_t i = 0; i < images->count; i++) {
        const char *text = images->names[i];
        if (lumat_role_of(roles, text))
            continue;
        const map_name name = lumat_read_map_name((texture_key){text, lumat_stem_length(text), 0});
        const base_name base = {sources, name.base};
        if (!name.kind || !channels_of(name.kind) || !name.base.length || !has_relative(&base, ""))
            continue;
        located file = lumat_sources_find(sources, text, LUMAT_ALBEDO);
        if (!is_map(&base, &name, file))
            continue;
        size_t earlier = lumat_map_get(&out->by_stem, text, name.base.length);
        if (!GROW(out->items, out->count, out->capacity) ||
            !lumat_map_set(&out->by_stem, text, name.base.length, out->count) ||
            !lumat_map_set(&out->by_name, text, strlen(text), out->count))
            return false;
        out->items[out->count++] = (painted_map){file, name.kind, tier_of(sources, text), earlier};
    }
    return true;
}

void lumat_free_painted(painted_maps *maps)
{
    free(maps->items);
    lumat_map_free(&maps->by_name);
    lumat_map_free(&maps->by_stem);
    *maps = (painted_maps){0};
}

bool lumat_is_painted_map(const painted_maps *maps, const char *name)
{
    return lumat_map_get(&maps->by_name, name, strlen(name)) != NOT_IN_MAP;
}

void lumat_compose_painted(const painted_maps *maps, const lumat_sources *sources, lumat_art *art,
                           notes *list)
{
    size_t stem = lumat_stem_length(art->name);
    size_t index = lumat_map_get(&maps->by_stem, art->name, stem);
    if (index == NOT_IN_MAP)
        return;
    material m = {.key = {art->name, stem, 0}, .notes = *list};
    /* As with a companion, a map from beneath the art's own tier was made for other art. */
    size_t own_tier = tier_of(sources, art->name);
    for (; index != NOT_IN_MAP; index = maps->items[index].next) {
        const painted_map *map = &maps->items[index];
        if (map->tier > own_tier)
            continue;
        lumat_offer_map(&m, map->file, map->kind);
        art->painted_channels |= channels_of(map->kind);
    }
    /* Emitted colour is stored as a share of the albedo. */
    if (m.maps[SLOT_GLOW].file.tree)
        m.maps[SLOT_COLOUR].file = lumat_sources_find(sources, art->name, LUMAT_ALBEDO);
    const pack_import import = {.options.max_memory = art->max_memory};
    plane_set planes = {0};
    lumat_compose_maps(&import, &m, &planes);
    free(planes.bitmaps[LUMAT_ALBEDO].rgba);
    for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT; plane++)
        art->painted[plane] = lumat_bitmap_image(planes.bitmaps[plane]);
    *list = m.notes;
}
