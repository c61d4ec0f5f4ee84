/* LabPBR's planes from maps that hold one property each, or several in other channels. */
#include "pack/import/import.h"

#include "image/png_deep.h"
#include "pack/evidence.h"
#include "pack/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct composer {
    const pack_import *import;
    material *material;
    lumat_bitmap maps[SLOT_COUNT]; /* Slots that share a file share its bitmap. */
    bool owns[SLOT_COUNT];
    deep_bitmap fine_height; /* Empty unless the height has 16 bits. */
    bool glow_is_mask;
    lumat_bitmap out;      /* The plane being made. */
    size_t wet_scatterers; /* Texels that are both porous and scattering. */
    size_t dim_glows;      /* Texels that emit more than their albedo can carry. */
} composer;

/* Normals that are computed from 8 bits of a smooth height show terraces. */
static void load_fine_height(composer *c, located file)
{
    lumat_bytes bytes = lumat_read_or_note(file, &c->material->notes);
    if (bytes.data && lumat_png_is_deep(bytes.data, bytes.size))
        c->material->notes.failed |=
            lumat_decode_deep_png(bytes.data, bytes.size, c->import->options.max_memory,
                                  &c->fine_height) == LUMAT_NO_MEMORY;
    free(bytes.data);
}

/* Without it every texel would scatter in full, and no metal would be left. */
static void require_alpha(composer *c, const lumat_tree_entry *entry)
{
    map_source *scattering = &c->material->maps[SLOT_SCATTERING];
    if (scattering->file.entry != entry || scattering->channel != 3)
        return;
    *scattering = (map_source){0};
    NOTE(&c->material->notes, LUMAT_WARNING, "bad-texture-set", entry->path,
         "a MERS image needs an alpha channel, so this one is read as MER");
}

static void load(composer *c, slot s)
{
    map_source *map = &c->material->maps[s];
    if (map->is_constant)
        c->maps[s] = (lumat_bitmap){(uint8_t *)&map->constant, 1, 1};
    if (!map->file.tree)
        return;
    for (slot earlier = 0; earlier < s; earlier++)
        if (c->material->maps[earlier].file.entry == map->file.entry) {
            c->maps[s] = c->maps[earlier];
            return;
        }
    lumat_image_facts facts = {0};
    c->maps[s] = lumat_import_decode(c->import, map->file, LUMAT_DECODE_FOREIGN, &facts,
                                     &c->material->notes);
    c->owns[s] = true;
    if (c->maps[s].rgba && !facts.has_alpha)
        require_alpha(c, map->file.entry);
    if (c->maps[s].rgba && s == SLOT_HEIGHT && !c->maps[SLOT_NORMAL].rgba)
        load_fine_height(c, map->file);
}

static bool has(const composer *c, slot s)
{
    return c->maps[s].rgba != NULL;
}

/* The plane is as large as its largest map, so this only ever repeats texels. */
static texel texel_of(const composer *c, slot s, uint32_t x, uint32_t y)
{
    const lumat_bitmap *map = &c->maps[s];
    if (map->width != c->out.width || map->height != c->out.height) {
        x = x * map->width / c->out.width;
        y = y * map->height / c->out.height;
    }
    return ((const texel *)map->rgba)[(size_t)y * map->width + x];
}

static uint8_t value_of(const composer *c, slot s, uint32_t x, uint32_t y, uint8_t absent)
{
    if (!has(c, s))
        return absent;
    texel t = texel_of(c, s, x, y);
    const map_source *map = &c->material->maps[s];
    uint8_t value = ((const uint8_t *)&t)[map->channel];
    return map->inverted ? (uint8_t)(255 - value) : value;
}

static texel albedo_at(composer *c, uint32_t x, uint32_t y)
{
    texel t = texel_of(c, SLOT_COLOUR, x, y);
    t.a = value_of(c, SLOT_OPACITY, x, y, t.a);
    return t;
}

/* From 0 to 255. */
static double height_at(const composer *c, uint32_t x, uint32_t y)
{
    const deep_bitmap *fine = &c->fine_height;
    if (!fine->rgba)
        return value_of(c, SLOT_HEIGHT, x, y, 0);
    size_t row = y * fine->height / c->out.height;
    const uint8_t *red = fine->rgba + (row * fine->width + x * fine->width / c->out.width) * 8;
    return (red[0] << 8 | red[1]) / 257.0;
}

/* Tiles wrap, as does each frame of a strip. In a large map one level of height is a steep step
 * between neighbours, so the difference is taken further apart. */
static texel normal_from_height(const composer *c, uint32_t x, uint32_t y)
{
    uint32_t width = c->out.width;
    uint32_t frame = c->out.height / lumat_square_frames(width, c->out.height).rows;
    uint32_t top = y - y % frame;
    uint32_t reach = MAX(MIN(width, frame) / 256, 1);
    uint32_t relief = c->import->options.relief ? c->import->options.relief : LUMAT_DEFAULT_RELIEF;
    double gain = relief / 1000.0 * width / (255 * 2 * reach);
    double left = height_at(c, (x + width - reach) % width, y);
    double right = height_at(c, (x + reach) % width, y);
    double above = height_at(c, x, top + (y + frame - reach) % frame);
    double below = height_at(c, x, top + (y + reach) % frame);
    return unit_normal((left - right) * gain, (above - below) * gain, 1, 255);
}

static texel normal_at(composer *c, uint32_t x, uint32_t y)
{
    texel t = {128, 128, 255, 255};
    if (has(c, SLOT_NORMAL)) {
        t = from_xyz(texel_of(c, SLOT_NORMAL, x, y));
        t.g = c->material->green == LUMAT_GREEN_UP ? (uint8_t)(255 - t.g) : t.g;
    } else if (has(c, SLOT_HEIGHT)) {
        t = normal_from_height(c, x, y);
    }
    t.b = value_of(c, SLOT_OCCLUSION, x, y, 255);
    t.a = value_of(c, SLOT_HEIGHT, x, y, 255);
    return t;
}

/* The multiple of the albedo that is nearest to the emitted colour, in linear light. */
static double share_of_albedo(composer *c, uint32_t x, uint32_t y)
{
    texel glow = texel_of(c, SLOT_GLOW, x, y);
    if (!(glow.r | glow.g | glow.b))
        return 0;
    texel colour =
        has(c, SLOT_COLOUR) ? texel_of(c, SLOT_COLOUR, x, y) : lumat_neutral(LUMAT_ALBEDO);
    double along = 0;
    double colour_square = 0;
    double glow_square = 0;
    for (int i = 0; i < 3; i++) {
        double emitted = lumat_srgb_to_linear(((const uint8_t *)&glow)[i]);
        double albedo = lumat_srgb_to_linear(((const uint8_t *)&colour)[i]);
        along += emitted * albedo;
        colour_square += albedo * albedo;
        glow_square += emitted * emitted;
    }
    double share = colour_square > 0 ? fmin(along / colour_square, 1) : 0;
    double missed = glow_square - 2 * share * along + share * share * colour_square;
    c->dim_glows += missed > 0.01 && missed > glow_square / 16;
    return share;
}

static double emission_at(composer *c, uint32_t x, uint32_t y)
{
    if (!has(c, SLOT_GLOW))
        return value_of(c, SLOT_EMISSION, x, y, 0) / 255.0;
    texel glow = texel_of(c, SLOT_GLOW, x, y);
    if (!glow.a)
        return 0;
    return (c->glow_is_mask ? glow.g / 255.0 : share_of_albedo(c, x, y)) * glow.a / 255;
}

static uint8_t reflectance_at(const composer *c, uint32_t x, uint32_t y)
{
    if (has(c, SLOT_REFLECTANCE))
        return lumat_encode_f0(value_of(c, SLOT_REFLECTANCE, x, y, 0) / 255.0);
    if (has(c, SLOT_SPECULAR_LEVEL))
        return lumat_encode_f0(0.08 * value_of(c, SLOT_SPECULAR_LEVEL, x, y, 0) / 255);
    return LUMAT_DEFAULT_F0;
}

/* A loose map may hold the colour of the light that comes through. */
static uint8_t scattering_at(const composer *c, uint32_t x, uint32_t y)
{
    if (!has(c, SLOT_SCATTERING) || c->material->maps[SLOT_SCATTERING].channel)
        return value_of(c, SLOT_SCATTERING, x, y, 0);
    texel t = texel_of(c, SLOT_SCATTERING, x, y);
    return MAX(t.r, MAX(t.g, t.b));
}

static texel specular_at(composer *c, uint32_t x, uint32_t y)
{
    uint8_t metalness = value_of(c, SLOT_METAL, x, y, 0);
    uint8_t scattering = scattering_at(c, x, y);
    uint8_t porosity = value_of(c, SLOT_POROSITY, x, y, 0);
    texel t = {(uint8_t)(255 - value_of(c, SLOT_ROUGHNESS, x, y, 255)), reflectance_at(c, x, y),
               lumat_encode_porosity(porosity / 255.0),
               lumat_encode_emission(emission_at(c, x, y))};
    /* Bedrock's rule: of the two, the larger wins, and a tie scatters. */
    if (scattering && scattering >= metalness) {
        t.b = lumat_encode_scattering(scattering / 255.0);
        c->wet_scatterers += porosity != 0;
    } else if (is_metal_enough(metalness)) {
        t.g = ALBEDO_METAL;
    }
    return t;
}

/* Nothing is made unless one of the slots from `first` to `last`, or `extra`, has a map. */
static lumat_bitmap make_plane(composer *c, slot extra, slot first, slot last,
                               texel (*texel_at)(composer *, uint32_t, uint32_t))
{
    lumat_bitmap size = c->maps[extra];
    for (slot s = first; s <= last; s++)
        size = texel_count(c->maps[s]) > texel_count(size) ? c->maps[s] : size;
    if (!size.rgba)
        return (lumat_bitmap){0};
    /* Constants take the size of the material's first file. */
    for (slot s = 0; s < SLOT_COUNT && texel_count(size) == 1; s++)
        size = has(c, s) ? c->maps[s] : size;
    c->out = lumat_import_bitmap(c->import, c->material, size.width, size.height);
    texel *next = (texel *)c->out.rgba;
    for (uint32_t y = 0; y < c->out.height; y++)
        for (uint32_t x = 0; x < c->out.width; x++)
            *next++ = texel_at(c, x, y);
    return c->out;
}

/* Where neither the name nor an option says, the slopes may. */
static void settle_green(composer *c)
{
    material *m = c->material;
    if (m->green || !has(c, SLOT_NORMAL) || m->maps[SLOT_NORMAL].layout != LUMAT_LAYOUT_LOOSE)
        return;
    orientation o = lumat_orientation_of(c->maps[SLOT_NORMAL]);
    bool measured = o.certain && (o.verdict == Y_UP || o.verdict == Y_DOWN);
    m->green = measured && o.verdict == Y_UP ? LUMAT_GREEN_UP : LUMAT_GREEN_DOWN;
    NOTE(&m->notes, measured ? LUMAT_NOTE : LUMAT_WARNING, "green-assumed",
         m->maps[SLOT_NORMAL].file.entry->path, "taken as %s, %s",
         m->green == LUMAT_GREEN_UP ? "up" : "down",
         measured ? "which its slopes show"
                  : "as Substance writes by default; its slopes do not tell");
}

void lumat_compose_maps(const pack_import *import, material *m, plane_set *out)
{
    composer c = {import, .material = m};
    for (slot s = 0; s < SLOT_COUNT; s++)
        load(&c, s);
    settle_green(&c);
    c.glow_is_mask = has(&c, SLOT_GLOW) && lumat_colourfulness(c.maps[SLOT_GLOW]) < GREY_MAP;
    if (has(&c, SLOT_COLOUR))
        out->bitmaps[LUMAT_ALBEDO] =
            make_plane(&c, SLOT_COLOUR, SLOT_OPACITY, SLOT_OPACITY, albedo_at);
    out->bitmaps[LUMAT_NORMAL] =
        make_plane(&c, SLOT_NORMAL, SLOT_HEIGHT, SLOT_OCCLUSION, normal_at);
    out->bitmaps[LUMAT_SPECULAR] =
        make_plane(&c, SLOT_GLOW, SLOT_ROUGHNESS, SLOT_SPECULAR_LEVEL, specular_at);
    if (c.dim_glows)
        NOTE(&m->notes, LUMAT_WARNING, "emission-approximated", m->maps[SLOT_GLOW].file.entry->path,
             "%zu texels glow brighter than their colour, or in another hue", c.dim_glows);
    if (c.wet_scatterers)
        NOTE(&m->notes, LUMAT_WARNING, "porosity-lost", m->maps[SLOT_POROSITY].file.entry->path,
             "%zu of its texels also scatter", c.wet_scatterers);
    free(c.fine_height.rgba);
    for (slot s = 0; s < SLOT_COUNT; s++)
        if (c.owns[s])
            free(c.maps[s].rgba);
}
