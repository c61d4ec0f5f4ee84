/* A glTF material's texels as LabPBR planes. */
#include "gltf/stretch.h"
#include "gltf/surface.h"

#include <string.h>

/* A plane may have this many times the texels of the largest map, to fit the albedo exactly. */
enum { MOST_GROWTH = 16 };

/* Texels whose values LabPBR could only come near. */
typedef struct losses {
    size_t part_metal, coloured_f0, high_f0, dimmed, emission;
} losses;

typedef struct composer {
    const surface *s;
    losses lost;
    uint8_t table[256]; /* Occlusion or smoothness, by the byte of its map. */
    /* Neighbours mostly share their F0, which is slow to work out. */
    struct {
        bool known;
        texel colour;
        uint8_t weight, kept, green;
        bool coloured, high, dimmed;
    } last;
} composer;

typedef void (*row_maker)(composer *c, const texel *const *rows, texel *out, uint32_t width);

static void make_albedo(composer *c, const texel *const *rows, texel *out, uint32_t width)
{
    const surface *s = c->s;
    bool plain = s->base[0] == 1 && s->base[1] == 1 && s->base[2] == 1;
    for (uint32_t x = 0; x < width; x++) {
        texel in = rows[MAP_BASE][x];
        out[x] = in;
        if (!plain) {
            float light[3];
            linear_colour(in, s->base, light);
            out[x] = srgb_colour(light, 1);
        }
        out[x].a = c->table[in.a];
    }
}

static void make_normal(composer *c, const texel *const *rows, texel *out, uint32_t width)
{
    const surface *s = c->s;
    for (uint32_t x = 0; x < width; x++) {
        texel kept = rows[MAP_KEPT_NORMAL][x];
        texel packed = rows[MAP_OCCLUSION][x];
        out[x] = s->maps[MAP_NORMAL].rgba
                     ? restore_normal(kept, rows[MAP_NORMAL][x], s->normal_scale)
                     : lumat_neutral(LUMAT_NORMAL);
        out[x].b = c->table[s->layout == LAYOUT_RMO ? packed.b : packed.r];
        out[x].a = kept.b;
    }
}

static uint8_t dielectric_green(composer *c, uint8_t kept, texel colour, uint8_t weight_byte)
{
    if (!c->last.known || c->last.kept != kept || c->last.weight != weight_byte ||
        !same_rgb(c->last.colour, colour)) {
        float weight = c->s->specular_weight * ((float)weight_byte / 255);
        float f0[3];
        f0_of(&c->s->reflectance, colour, weight, f0);
        float most = MAX(f0[0], MAX(f0[1], f0[2]));
        c->last.known = true;
        c->last.colour = colour;
        c->last.weight = weight_byte;
        c->last.kept = kept;
        c->last.green = restore_f0(kept, &c->s->reflectance, colour, weight);
        c->last.coloured = (most - MIN(f0[0], MIN(f0[1], f0[2]))) * 255 > 2;
        c->last.high = lumat_encode_share(most) > LAST_DIELECTRIC;
        c->last.dimmed = weight < 1;
    }
    c->lost.coloured_f0 += c->last.coloured;
    c->lost.high_f0 += c->last.high;
    c->lost.dimmed += c->last.dimmed;
    return c->last.green;
}

static uint8_t emission_alpha(composer *c, uint8_t kept, texel base, texel emissive)
{
    enum { VISIBLE = 8 };
    float albedo[3];
    float light[3];
    linear_colour(emissive, c->s->emissive, light);
    if (light[0] + light[1] + light[2] <= 0 && (kept == 0 || kept == LUMAT_NO_EMISSION))
        return kept;
    linear_colour(base, c->s->base, albedo);
    uint8_t alpha = restore_emission(kept, albedo, light);
    texel wanted = srgb_colour(light, 1);
    texel got = srgb_colour(albedo, emission_of(alpha));
    c->lost.emission +=
        MAX(abs(wanted.r - got.r), MAX(abs(wanted.g - got.g), abs(wanted.b - got.b))) > VISIBLE;
    return alpha;
}

static void make_specular(composer *c, const texel *const *rows, texel *out, uint32_t width)
{
    const surface *s = c->s;
    bool glows = s->emissive[0] > 0 || s->emissive[1] > 0 || s->emissive[2] > 0;
    for (uint32_t x = 0; x < width; x++) {
        texel kept = rows[MAP_KEPT_SPECULAR][x];
        texel packed = rows[MAP_SURFACE][x];
        uint8_t rough = s->layout == LAYOUT_RMO ? packed.r : packed.g;
        float metallic = s->metallic * (float)(s->layout == LAYOUT_RMO ? packed.g : packed.b) / 255;
        c->lost.part_metal += metallic > 0.1F && metallic < 0.9F;
        out[x].r = c->table[s->layout == LAYOUT_GLOSS ? packed.a : rough];
        out[x].g = metallic >= 0.5F ? restore_metal(kept.r)
                                    : dielectric_green(c, kept.r, rows[MAP_SPECULAR_COLOUR][x],
                                                       rows[MAP_SPECULAR_WEIGHT][x].a);
        out[x].b = restore_blue(kept.g, s->scattering * (float)rows[MAP_SCATTERING][x].a / 255);
        out[x].a = glows || kept.b != LUMAT_NO_EMISSION
                       ? emission_alpha(c, kept.b, rows[MAP_BASE][x], rows[MAP_EMISSIVE][x])
                       : LUMAT_NO_EMISSION;
    }
}

static uint8_t table_entry(const surface *s, int plane, float value)
{
    if (plane == LUMAT_NORMAL)
        return lumat_encode_share(1 + s->occlusion_strength * (value - 1));
    if (plane == LUMAT_SPECULAR) {
        uint8_t byte = lumat_encode_share(value * s->roughness);
        return s->layout == LAYOUT_GLOSS ? byte : (uint8_t)(255 - byte);
    }
    if (s->alpha_mode == LUMAT_ALPHA_BLEND)
        return lumat_encode_share(value * s->base[3]);
    return s->alpha_mode == LUMAT_ALPHA_MASK && value * s->base[3] < s->cutoff ? 0 : 255;
}

static const struct {
    int first, last;
    row_maker make;
} recipes[LUMAT_PLANE_COUNT] = {{MAP_BASE, MAP_BASE, make_albedo},
                                {MAP_NORMAL, MAP_KEPT_NORMAL, make_normal},
                                {MAP_BASE, MAP_KEPT_SPECULAR, make_specular}};

typedef struct sizes {
    uint64_t width, height;
    uint64_t scale[LUMAT_PLANE_COUNT];
} sizes;

static uint64_t recorded_scale(const surface *s, const sizes *z, int plane)
{
    uint64_t scale = s->width[plane] / z->width;
    bool current = s->width[LUMAT_ALBEDO] == z->width && s->height[LUMAT_ALBEDO] == z->height;
    return current && scale && scale <= LUMAT_MAX_SIDE / MAX(z->width, z->height) &&
                   s->width[plane] == scale * z->width && s->height[plane] == scale * z->height
               ? scale
               : 0;
}

static bool is_affordable(const sizes *z, uint64_t scale, uint64_t largest_area)
{
    return scale * MAX(z->width, z->height) <= LUMAT_MAX_SIDE &&
           scale * scale * z->width * z->height <= MOST_GROWTH * largest_area;
}

/* A whole multiple of the albedo's size that loses no map's detail; 0 if that is out of reach. */
static uint64_t scale_for(const surface *s, const sizes *z, int plane)
{
    uint64_t common = MAX(recorded_scale(s, z, plane), 1);
    uint64_t greatest = common;
    uint64_t area = common * common * z->width * z->height;
    for (int i = recipes[plane].first; i <= recipes[plane].last; i++) {
        lumat_image map = s->maps[i];
        uint64_t scale = MAX(divide_up(map.width, z->width), divide_up(map.height, z->height));
        common = MIN(lumat_common_multiple(common, MAX(scale, 1)), UINT32_MAX);
        greatest = MAX(greatest, scale);
        area = MAX(area, area_of(map));
    }
    if (is_affordable(z, common, area))
        return common;
    return is_affordable(z, greatest, area) ? greatest : 0;
}

/* The albedo keeps its own size if it can. A companion of another shape would be read as a strip.
 */
static sizes choose_sizes(const surface *s)
{
    sizes z = {s->maps[MAP_BASE].width, s->maps[MAP_BASE].height, {1}};
    for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT && z.width; plane++)
        z.scale[plane] = scale_for(s, &z, plane);
    if (z.scale[LUMAT_NORMAL] && z.scale[LUMAT_SPECULAR])
        return z;
    z = (sizes){1, 1, {1, 1, 1}};
    for (int i = 0; i < MAP_COUNT; i++) {
        z.width = MAX(z.width, s->maps[i].width);
        z.height = MAX(z.height, s->maps[i].height);
    }
    return z;
}

/* Sharing a texture may have enlarged a plane. It goes back unless an edit has used the room. */
static void shrink(lumat_bitmap *plane, uint32_t by)
{
    for (uint32_t y = 0; y < plane->height; y++) {
        const texel *row = row_of(*plane, y);
        const texel *first = row_of(*plane, y - y % by);
        for (uint32_t x = 0; x < plane->width; x += by)
            for (uint32_t i = 0; i < by; i++)
                if (memcmp(&row[x + i], &first[x], sizeof(texel)) != 0)
                    return;
    }
    lumat_bitmap small = {plane->rgba, plane->width / by, plane->height / by};
    for (uint32_t y = 0; y < small.height; y++)
        for (uint32_t x = 0; x < small.width; x++)
            row_of(small, y)[x] = row_of(*plane, y * by)[(size_t)x * by];
    *plane = small;
}

/* Without a stated F0, an exported material's green came from a declared ior, not from a plane. */
static bool says_nothing(const surface *s, lumat_bitmap bitmap, int plane)
{
    const texel neutral = lumat_neutral((lumat_plane)plane);
    bool any_f0 = plane == LUMAT_SPECULAR && s->recorded && !s->reflectance.stated;
    for (size_t i = 0; i < area_of(lumat_bitmap_image(bitmap)); i++) {
        texel t = row_of(bitmap, 0)[i];
        t.g = any_f0 && t.g <= LAST_DIELECTRIC ? neutral.g : t.g;
        if (memcmp(&t, &neutral, sizeof t) != 0)
            return false;
    }
    return true;
}

static bool is_wanted(const surface *s, lumat_bitmap bitmap, int plane)
{
    bool has_own_map = plane == LUMAT_NORMAL ? s->maps[MAP_NORMAL].rgba != NULL
                                             : s->maps[MAP_SURFACE].rgba && s->layout != LAYOUT_RMO;
    return plane == LUMAT_ALBEDO || s->width[plane] || has_own_map ||
           !says_nothing(s, bitmap, plane);
}

static lumat_status make_plane(composer *c, const sizes *z, int plane,
                               const lumat_gltf_options *options, lumat_bitmap *out,
                               lumat_error *error)
{
    uint64_t scale = z->scale[plane];
    lumat_status status =
        lumat_gltf_bitmap(options, z->width * scale, z->height * scale, out, error);
    if (status != LUMAT_OK)
        return status;
    lumat_image maps[MAP_COUNT] = {0};
    for (int i = recipes[plane].first; i <= recipes[plane].last; i++)
        maps[i] = c->s->maps[i];
    stretcher rows;
    if (!lumat_stretch_start(&rows, maps, MAP_COUNT, out->width, out->height))
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < 256; i++)
        c->table[i] = table_entry(c->s, plane, (float)i / 255);
    for (uint32_t y = 0; y < out->height; y++) {
        lumat_stretch_row(&rows, y);
        recipes[plane].make(c, rows.rows, row_of(*out, y), out->width);
    }
    lumat_stretch_end(&rows);
    uint64_t recorded = recorded_scale(c->s, z, plane);
    if (!is_wanted(c->s, *out, plane)) {
        free(out->rgba);
        *out = (lumat_bitmap){0};
    } else if (recorded && recorded < scale && scale % recorded == 0) {
        shrink(out, (uint32_t)(scale / recorded));
    }
    return LUMAT_OK;
}

static void note_losses(const losses *lost, uint64_t area, notes *found)
{
    const struct {
        size_t count;
        const char *code, *text;
    } kinds[] = {
        {lost->part_metal, "part-metal", "are partly metallic, and are now metal or not"},
        {lost->coloured_f0, "coloured-f0", "have a coloured F0, and now have its mean"},
        {lost->high_f0, "f0-too-high", "have an F0 above LabPBR's 0.9"},
        {lost->dimmed, "specular-weight",
         "have a specularFactor below 1, which now dims F0 but not grazing reflections"},
        {lost->emission, "emission-colour",
         "have an emissive colour that their albedo cannot carry, and now have the best fit"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].count)
            NOTE(found, LUMAT_WARNING, kinds[i].code, NULL, "%u%% of the texels %s",
                 (unsigned)divide_up(kinds[i].count * 100, area), kinds[i].text);
}

static float brightest(const float light[3])
{
    return MAX(light[0], MAX(light[1], light[2]));
}

/* A metal reflects more than it diffuses. A grey that reflects no more than a gem is left as it is,
 * since an F0 holds that exactly. */
static bool is_gloss_metal(const float diffuse[3], const float specular[3])
{
    float most = brightest(specular);
    float least = MIN(specular[0], MIN(specular[1], specular[2]));
    return most > 2 * brightest(diffuse) * (1 - most) &&
           most > (most - least > 0.02F ? 0.08F : 0.25F);
}

/* Returns how many of the row's texels are metal. */
static size_t find_metals_in_row(const surface *s, const texel *const *rows, texel *base,
                                 texel *packed, uint32_t width)
{
    size_t metals = 0;
    for (uint32_t x = 0; x < width; x++) {
        float diffuse[3];
        float specular[3];
        linear_colour(rows[0][x], s->base, diffuse);
        f0_of(&s->reflectance, rows[1][x], 1, specular);
        bool is_metal = is_gloss_metal(diffuse, specular);
        base[x] = srgb_colour(is_metal ? specular : diffuse, 1);
        base[x].a = rows[0][x].a;
        packed[x] = (texel){0, 0, is_metal ? 255 : 0, rows[1][x].a};
        metals += is_metal;
    }
    return metals;
}

lumat_status lumat_find_gloss_metals(surface *s, const lumat_gltf_options *options,
                                     lumat_error *error)
{
    const lumat_image maps[] = {s->maps[MAP_BASE], s->maps[MAP_SPECULAR_COLOUR]};
    uint32_t width = MAX(MAX(maps[0].width, maps[1].width), 1);
    uint32_t height = MAX(MAX(maps[0].height, maps[1].height), 1);
    lumat_bitmap base = {0};
    lumat_bitmap packed = {0};
    lumat_status status = lumat_gltf_bitmap(options, width, height, &base, error);
    if (status == LUMAT_OK)
        status = lumat_gltf_bitmap(options, width, height, &packed, error);
    s->gloss_base = base.rgba;
    s->gloss_surface = packed.rgba;
    stretcher rows;
    if (status != LUMAT_OK || !lumat_stretch_start(&rows, maps, COUNT_OF(maps), width, height))
        return status != LUMAT_OK ? status : OUT_OF_MEMORY(error);
    size_t metals = 0;
    for (uint32_t y = 0; y < height; y++) {
        lumat_stretch_row(&rows, y);
        metals += find_metals_in_row(s, rows.rows, row_of(base, y), row_of(packed, y), width);
    }
    lumat_stretch_end(&rows);
    if (metals) {
        s->maps[MAP_BASE] = lumat_bitmap_image(base);
        s->maps[MAP_SURFACE] = lumat_bitmap_image(packed);
        s->base[0] = s->base[1] = s->base[2] = s->metallic = 1;
    }
    return LUMAT_OK;
}

static void keep_glow_in_row(const surface *s, const texel *const *rows, texel *out, uint32_t width)
{
    for (uint32_t x = 0; x < width; x++) {
        float albedo[3];
        float light[3];
        linear_colour(rows[0][x], s->base, albedo);
        linear_colour(rows[1][x], s->emissive, light);
        out[x] = srgb_colour(brightest(light) >= brightest(albedo) ? light : albedo, 1);
        out[x].a = rows[0][x].a;
    }
}

lumat_status lumat_keep_glow(surface *s, const lumat_gltf_options *options, lumat_error *error)
{
    const lumat_image maps[] = {s->maps[MAP_BASE], s->maps[MAP_EMISSIVE]};
    bool constant = !maps[0].rgba && !maps[1].rgba;
    if (constant && brightest(s->emissive) >= brightest(s->base))
        memcpy(s->base, s->emissive, sizeof s->emissive);
    if (constant || brightest(s->emissive) <= 0)
        return LUMAT_OK;
    lumat_bitmap base;
    lumat_status status = lumat_gltf_bitmap(options, MAX(maps[0].width, maps[1].width),
                                            MAX(maps[0].height, maps[1].height), &base, error);
    if (status != LUMAT_OK)
        return status;
    s->glowing_base = base.rgba;
    stretcher rows;
    if (!lumat_stretch_start(&rows, maps, COUNT_OF(maps), base.width, base.height))
        return OUT_OF_MEMORY(error);
    for (uint32_t y = 0; y < base.height; y++) {
        lumat_stretch_row(&rows, y);
        keep_glow_in_row(s, rows.rows, row_of(base, y), base.width);
    }
    lumat_stretch_end(&rows);
    s->maps[MAP_BASE] = lumat_bitmap_image(base);
    s->base[0] = s->base[1] = s->base[2] = 1;
    return LUMAT_OK;
}

lumat_status lumat_from_gltf(const surface *s, const lumat_gltf_options *options,
                             lumat_bitmap planes[LUMAT_PLANE_COUNT], notes *found,
                             lumat_error *error)
{
    composer c = {.s = s};
    const sizes z = choose_sizes(s);
    lumat_status status = LUMAT_OK;
    for (int plane = 0; plane < LUMAT_PLANE_COUNT && status == LUMAT_OK; plane++)
        status = make_plane(&c, &z, plane, options, &planes[plane], error);
    uint64_t scale = z.scale[LUMAT_SPECULAR];
    note_losses(&c.lost, z.width * z.height * scale * scale, found);
    return status;
}
