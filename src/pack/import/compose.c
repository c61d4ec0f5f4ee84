/* LabPBR's planes from maps that hold one property each, or several in other channels. */
#include "pack/import/import.h"

#include "pack/evidence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct composer {
    const pack_import *import;
    material *material;
    lumat_bitmap maps[SLOT_COUNT]; /* Slots that share a file share its bitmap. */
    bool owns[SLOT_COUNT];
    lumat_bitmap out; /* The plane being made. */
    size_t dim_glows; /* Texels that emit more than their albedo can carry. */
} composer;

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
    c->maps[s] =
        lumat_import_decode(c->import, map->file, LUMAT_DECODE_FOREIGN, &c->material->notes);
    c->owns[s] = true;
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

static texel normalised(double x, double y, double z, uint8_t alpha)
{
    double length = sqrt(x * x + y * y + z * z);
    return (texel){slope_byte(x / length), slope_byte(y / length), 255, alpha};
}

texel lumat_from_xyz(texel t)
{
    if (is_filler(t))
        return (texel){128, 128, 255, t.a};
    if (is_outside_disc(t))
        return normalised(t.r - 127.5, t.g - 127.5, fmax(t.b - 127.5, 0), t.a);
    return (texel){t.r, t.g, 255, t.a};
}

/* Tiles wrap, as does each frame of a strip. In a large map one level of height is a steep step
 * between neighbours, so the difference is taken further apart. */
static texel normal_from_height(const composer *c, uint32_t x, uint32_t y)
{
    uint32_t width = c->out.width;
    uint32_t frame = c->out.height % width ? c->out.height : width;
    uint32_t top = y - y % frame;
    uint32_t reach = MAX(MIN(width, frame) / 256, 1);
    uint32_t relief = c->import->options.relief ? c->import->options.relief : LUMAT_DEFAULT_RELIEF;
    double gain = relief / 1000.0 * width / (255 * 2 * reach);
    int left = value_of(c, SLOT_HEIGHT, (x + width - reach) % width, y, 0);
    int right = value_of(c, SLOT_HEIGHT, (x + reach) % width, y, 0);
    int above = value_of(c, SLOT_HEIGHT, x, top + (y + frame - reach) % frame, 0);
    int below = value_of(c, SLOT_HEIGHT, x, top + (y + reach) % frame, 0);
    return normalised((left - right) * gain, (above - below) * gain, 1, 255);
}

static texel normal_at(composer *c, uint32_t x, uint32_t y)
{
    texel t = {128, 128, 255, 255};
    if (has(c, SLOT_NORMAL)) {
        t = lumat_from_xyz(texel_of(c, SLOT_NORMAL, x, y));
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

static texel specular_at(composer *c, uint32_t x, uint32_t y)
{
    uint8_t metalness = value_of(c, SLOT_METAL, x, y, 0);
    uint8_t scattering = value_of(c, SLOT_SCATTERING, x, y, 0);
    double emission =
        has(c, SLOT_GLOW) ? share_of_albedo(c, x, y) : value_of(c, SLOT_EMISSION, x, y, 0) / 255.0;
    texel t = {(uint8_t)(255 - value_of(c, SLOT_ROUGHNESS, x, y, 255)), metal_byte(metalness), 0,
               emission_byte(emission)};
    /* Bedrock's rule: of the two, the larger wins, and a tie scatters. */
    if (scattering && scattering >= metalness) {
        t.g = LUMAT_DEFAULT_F0;
        t.b = (uint8_t)(LUMAT_MAX_POROSITY + 1 + (scattering * 190 + 127) / 255);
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
    if (has(&c, SLOT_COLOUR))
        out->bitmaps[LUMAT_ALBEDO] =
            make_plane(&c, SLOT_COLOUR, SLOT_OPACITY, SLOT_OPACITY, albedo_at);
    out->bitmaps[LUMAT_NORMAL] =
        make_plane(&c, SLOT_NORMAL, SLOT_HEIGHT, SLOT_OCCLUSION, normal_at);
    out->bitmaps[LUMAT_SPECULAR] =
        make_plane(&c, SLOT_GLOW, SLOT_ROUGHNESS, SLOT_SCATTERING, specular_at);
    if (c.dim_glows)
        NOTE(&m->notes, LUMAT_WARNING, "emission-approximated", m->maps[SLOT_GLOW].file.entry->path,
             "%zu texels glow brighter than their colour, or in another hue", c.dim_glows);
    for (slot s = 0; s < SLOT_COUNT; s++)
        if (c.owns[s])
            free(c.maps[s].rgba);
}
