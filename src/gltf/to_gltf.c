#include "gltf/to_gltf.h"

#include "gltf/mapping.h"
#include "gltf/place.h"
#include "gltf/stretch.h"

#include <string.h>

static const float no_tint[3] = {1, 1, 1};

/* The bytes that occur in one channel. */
typedef struct range {
    bool has[256];
} range;

typedef struct conversion {
    lumat_image base, albedo, normal, specular; /* The base is the albedo with metals' colours. */
    const lumat_export *what;
    const lumat_gltf_options *options;
    range smoothness, green, blue, alpha;
    reflectance reflectance;
    converted *out;
    gltf_faults faults;
} conversion;

static int least_in(const range *r, int first, int last)
{
    while (first <= last && !r->has[first])
        first++;
    return first;
}

static int most_in(const range *r, int first, int last)
{
    while (last >= first && !r->has[last])
        last--;
    return last;
}

static bool any_in(const range *r, int first, int last)
{
    return least_in(r, first, last) <= last;
}

static bool is_constant(const range *r)
{
    return least_in(r, 0, 255) == most_in(r, 0, 255);
}

static bool start_image(conversion *c, uint64_t width, uint64_t height, lumat_bitmap *out)
{
    *out = (lumat_bitmap){0};
    if (c->faults.status == LUMAT_OK)
        c->faults.status = lumat_gltf_bitmap(c->options, width, height, out, &c->faults.error);
    return out->rgba != NULL;
}

static void finish_image(conversion *c, lumat_bitmap *bitmap, int slot)
{
    if (c->faults.status == LUMAT_OK)
        c->faults.status =
            lumat_gltf_encode(c->options, bitmap, &c->out->images[slot], &c->faults.error);
    free(bitmap->rgba);
}

static bool start_rows(conversion *c, stretcher *s, const lumat_image *images, size_t count,
                       lumat_bitmap size)
{
    *s = (stretcher){0};
    if (size.rgba && !lumat_stretch_start(s, images, count, size.width, size.height))
        c->faults.status = OUT_OF_MEMORY(&c->faults.error);
    return c->faults.status == LUMAT_OK;
}

/* Kept bytes that are the same everywhere need no image. */
static void finish_kept(conversion *c, lumat_bitmap *kept, int plane)
{
    size_t size = area_of(lumat_bitmap_image(*kept)) * sizeof(texel);
    if (kept->rgba && memcmp(kept->rgba, kept->rgba + sizeof(texel), size - sizeof(texel)) == 0) {
        c->out->kept[plane] = *row_of(*kept, 0);
        free(kept->rgba);
    } else {
        finish_image(c, kept, plane == LUMAT_NORMAL ? IMAGE_KEPT_NORMAL : IMAGE_KEPT_SPECULAR);
    }
}

static lumat_alpha_mode alpha_mode_of(lumat_image albedo)
{
    const texel *in = (const texel *)albedo.rgba;
    uint8_t least = 255;
    uint8_t partial = 0;
    for (size_t i = 0, count = area_of(albedo); i < count; i++) {
        least = MIN(least, in[i].a);
        partial |= (uint8_t)(in[i].a + 1) & 0xFE;
    }
    if (partial)
        return LUMAT_ALPHA_BLEND;
    return least == 255 ? LUMAT_ALPHA_OPAQUE : LUMAT_ALPHA_MASK;
}

static void convert_normal(conversion *c)
{
    const texel *in = (const texel *)c->normal.rgba;
    size_t count = area_of(c->normal);
    lumat_bitmap bitmap;
    if (!start_image(c, c->normal.width, c->normal.height, &bitmap))
        return;
    texel *out = row_of(bitmap, 0);
    for (size_t i = 0; i < count; i++)
        out[i] = normal_to_gltf(in[i].r, in[i].g);
    finish_image(c, &bitmap, IMAGE_NORMAL);

    if (!start_image(c, c->normal.width, c->normal.height, &bitmap))
        return;
    out = row_of(bitmap, 0);
    uint8_t least_open = 255;
    for (size_t i = 0; i < count; i++) {
        bool exact = in_unit_disc(in[i].r, in[i].g);
        out[i] = (texel){exact ? 128 : in[i].r, exact ? 128 : in[i].g, in[i].a, 255};
        least_open = MIN(least_open, in[i].b);
    }
    c->out->occluded = least_open < 255;
    finish_kept(c, &bitmap, LUMAT_NORMAL);
}

/* A constant channel is left to its factor: roughness is then 255, and metallic stays itself. */
static void pack_surface(conversion *c, int slot)
{
    const converted *m = c->out;
    const lumat_image none = {0};
    const lumat_image images[] = {m->occluded ? c->normal : none,
                                  m->surface_varies ? c->specular : none};
    uint64_t scale = lumat_common_multiple(MAX(images[0].width / c->albedo.width, 1),
                                           MAX(images[1].width / c->albedo.width, 1));
    uint8_t rough_mask = is_constant(&c->smoothness) ? 0 : 255;
    lumat_bitmap bitmap;
    stretcher s;
    start_image(c, scale * c->albedo.width, scale * c->albedo.height, &bitmap);
    bool ready = start_rows(c, &s, images, COUNT_OF(images), bitmap);
    for (uint32_t y = 0; ready && y < bitmap.height; y++) {
        lumat_stretch_row(&s, y);
        const texel *restrict normal = s.rows[0];
        const texel *restrict specular = s.rows[1];
        texel *restrict out = row_of(bitmap, y);
        for (uint32_t x = 0; x < bitmap.width; x++) {
            uint8_t rough = (uint8_t)(255 - (specular[x].r & rough_mask));
            uint8_t metal = specular[x].g >= LUMAT_FIRST_METAL ? 255 : 0;
            out[x] = slot == IMAGE_ORM ? (texel){normal[x].b, rough, metal, 255}
                                       : (texel){rough, metal, normal[x].b, 255};
        }
    }
    lumat_stretch_end(&s);
    finish_image(c, &bitmap, slot);
}

static void convert_surface(conversion *c)
{
    converted *m = c->out;
    bool metals = any_in(&c->green, LUMAT_FIRST_METAL, 255);
    bool even = is_constant(&c->smoothness);
    m->roughness = even ? (float)(255 - least_in(&c->smoothness, 0, 255)) / 255 : 1;
    m->metallic = metals ? 1 : 0;
    m->surface_varies = !even || (metals && any_in(&c->green, 0, LAST_DIELECTRIC));
    if (!m->surface_varies && !m->occluded)
        return;
    if (c->what->packing != LUMAT_PACKING_RMO)
        pack_surface(c, IMAGE_ORM);
    if (c->what->packing != LUMAT_PACKING_ORM)
        pack_surface(c, IMAGE_RMO);
}

/* An image in which each texel follows from one channel of _s. */
static void look_up(conversion *c, size_t channel, const texel table[256], int slot)
{
    lumat_bitmap bitmap;
    if (!start_image(c, c->specular.width, c->specular.height, &bitmap))
        return;
    texel *out = row_of(bitmap, 0);
    for (size_t i = 0, count = area_of(c->specular); i < count; i++)
        out[i] = table[c->specular.rgba[4 * i + channel]];
    finish_image(c, &bitmap, slot);
}

/* Fills `kept` with the byte to keep for each green. */
static void convert_f0(conversion *c, float ior, uint8_t kept[256])
{
    converted *m = c->out;
    int least = least_in(&c->green, 0, LAST_DIELECTRIC);
    int most = most_in(&c->green, 0, LAST_DIELECTRIC);
    reflectance *r = &c->reflectance;
    *r = reflectance_of(false, ior, no_tint);
    m->f0_unset = most == 0;
    bool implied = least == most && most == restore_f0(LUMAT_DEFAULT_F0, r, WHITE, 1);
    if (most > 0 && !implied && r->top[0] > 0) {
        m->specular = (float)most / 255 / r->top[0];
        *r = reflectance_of(true, ior, (float[3]){m->specular, m->specular, m->specular});
    }
    uint8_t filler = m->f0_unset ? 0 : NOTHING_KEPT_OF_SPECULAR.r;
    bool varies = r->stated && least != most;
    texel table[256];
    for (int i = 0; i < 256; i++) {
        uint8_t green = (uint8_t)i;
        if (!c->green.has[green])
            continue;
        bool metal = green >= LUMAT_FIRST_METAL;
        uint8_t grey = varies && !metal ? f0_to_gltf(r, green) : 255;
        table[green] = (texel){grey, grey, grey, 255};
        uint8_t restored = metal ? restore_metal(filler) : restore_f0(filler, r, table[green], 1);
        kept[green] = restored == green ? filler : green;
    }
    if (varies)
        look_up(c, 1, table, IMAGE_SPECULAR);
}

static void convert_scattering(conversion *c)
{
    if (!any_in(&c->blue, FIRST_SCATTERING + 1, 255))
        return;
    if (is_constant(&c->blue)) {
        c->out->scattering = scattering_of((uint8_t)most_in(&c->blue, 0, 255));
        return;
    }
    c->out->scattering = 1;
    texel table[256];
    for (int blue = 0; blue < 256; blue++)
        table[blue] = (texel){255, 255, 255, lumat_encode_share(scattering_of((uint8_t)blue))};
    look_up(c, 2, table, IMAGE_SCATTERING);
}

/* Returns the alpha to keep. Without an image, the light is a factor times the base colour. */
static uint8_t convert_glow(texel albedo, texel base, uint8_t alpha, texel *image)
{
    float colour[3];
    float light[3];
    float share = emission_of(alpha);
    if (image) {
        linear_colour(albedo, no_tint, colour);
        *image = srgb_colour(colour, share);
        linear_colour(*image, no_tint, light);
    } else {
        linear_colour(base, (float[3]){share, share, share}, light);
    }
    linear_colour(base, no_tint, colour);
    return restore_emission(LUMAT_NO_EMISSION, colour, light) == alpha ? LUMAT_NO_EMISSION : alpha;
}

/* The emissive image and the kept bytes come from one pass, since each needs the other's work. */
static void convert_emission(conversion *c, const uint8_t kept_green[256])
{
    bool glows = any_in(&c->alpha, 1, 254);
    bool has_image = glows && (!is_constant(&c->alpha) || c->base.rgba != c->albedo.rgba);
    if (glows)
        c->out->emission = has_image ? 1 : emission_of((uint8_t)most_in(&c->alpha, 0, 255));
    const lumat_image images[] = {c->specular, c->albedo, c->base};
    lumat_bitmap emissive = {0};
    lumat_bitmap kept;
    stretcher s;
    if (has_image)
        start_image(c, c->specular.width, c->specular.height, &emissive);
    start_image(c, c->specular.width, c->specular.height, &kept);
    bool ready = start_rows(c, &s, images, glows ? 3 : 1, kept);
    for (uint32_t y = 0; ready && y < kept.height; y++) {
        lumat_stretch_row(&s, y);
        const texel *in = s.rows[0];
        texel *out = row_of(kept, y);
        texel *light = has_image ? row_of(emissive, y) : NULL;
        for (uint32_t x = 0; x < kept.width; x++)
            out[x] = (texel){kept_green[in[x].g], restore_blue(in[x].b, 0), in[x].a, 255};
        for (uint32_t x = 0; glows && x < kept.width; x++) {
            if (in[x].a != 0 && in[x].a != LUMAT_NO_EMISSION)
                out[x].b =
                    convert_glow(s.rows[1][x], s.rows[2][x], in[x].a, light ? &light[x] : NULL);
            else if (light)
                light[x] = (texel){0, 0, 0, 255};
        }
    }
    lumat_stretch_end(&s);
    if (has_image)
        finish_image(c, &emissive, IMAGE_EMISSIVE);
    if (ready)
        finish_kept(c, &kept, LUMAT_SPECULAR);
    else
        free(kept.rgba);
}

static void survey_specular(conversion *c)
{
    const texel neutral = lumat_neutral(LUMAT_SPECULAR);
    const texel *in = c->specular.rgba ? (const texel *)c->specular.rgba : &neutral;
    for (size_t i = 0, count = MAX(area_of(c->specular), 1); i < count; i++) {
        texel t = in[i];
        c->smoothness.has[t.r] = c->green.has[t.g] = c->blue.has[t.b] = c->alpha.has[t.a] = true;
    }
}

/* The albedo times each named metal's reflectance, at the size of _s. */
static lumat_bitmap colour_metals(conversion *c)
{
    const lumat_image images[] = {c->albedo, c->specular};
    lumat_bitmap base;
    stretcher s;
    start_image(c, c->specular.width, c->specular.height, &base);
    bool ready = start_rows(c, &s, images, COUNT_OF(images), base);
    for (uint32_t y = 0; ready && y < base.height; y++) {
        lumat_stretch_row(&s, y);
        for (uint32_t x = 0; x < base.width; x++) {
            const lumat_metal *metal = lumat_named_metal(s.rows[1][x].g);
            float light[3];
            linear_colour(s.rows[0][x], metal ? metal->f0 : no_tint, light);
            row_of(base, y)[x] = srgb_colour(light, 1);
            row_of(base, y)[x].a = s.rows[0][x].a;
        }
    }
    lumat_stretch_end(&s);
    return base;
}

lumat_status lumat_to_gltf(const lumat_image planes[LUMAT_PLANE_COUNT], const lumat_export *what,
                           float ior, const lumat_gltf_options *options, converted *out,
                           lumat_error *error)
{
    *out = (converted){.alpha_mode = alpha_mode_of(planes[LUMAT_ALBEDO]),
                       .specular = -1,
                       .kept = {WHITE, NOTHING_KEPT_OF_NORMAL, NOTHING_KEPT_OF_SPECULAR}};
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        out->width[i] = planes[i].rgba ? planes[i].width : 0;
        out->height[i] = planes[i].rgba ? planes[i].height : 0;
    }
    conversion c = {planes[LUMAT_ALBEDO],
                    planes[LUMAT_ALBEDO],
                    planes[LUMAT_NORMAL],
                    planes[LUMAT_SPECULAR],
                    what,
                    options,
                    .out = out};
    survey_specular(&c);
    lumat_bitmap coloured = {0};
    bool recolour = what->metal_colours && any_in(&c.green, LUMAT_FIRST_METAL, 237);
    if (recolour) {
        coloured = colour_metals(&c);
        c.base = lumat_bitmap_image(coloured);
    }
    if (c.faults.status == LUMAT_OK &&
        lumat_encode_png(c.base, options->png_level, &out->images[IMAGE_BASE]) != LUMAT_OK)
        c.faults.status = OUT_OF_MEMORY(&c.faults.error);
    if (c.normal.rgba)
        convert_normal(&c);
    convert_surface(&c);
    if (c.specular.rgba) {
        uint8_t kept_green[256];
        convert_f0(&c, ior, kept_green);
        /* The base colour now holds the metal's colour, so its number must not add that again. */
        for (uint8_t metal = LUMAT_FIRST_METAL; recolour && lumat_named_metal(metal); metal++)
            kept_green[metal] = 255;
        convert_scattering(&c);
        convert_emission(&c, kept_green);
    }
    free(coloured.rgba);
    if (c.faults.status != LUMAT_OK)
        *error = c.faults.error;
    return c.faults.status;
}

void lumat_converted_free(converted *c)
{
    for (int i = 0; i < IMAGE_COUNT; i++)
        free(c->images[i].data);
}
