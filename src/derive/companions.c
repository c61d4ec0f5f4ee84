/* lumat_derive(): reads the art, follows the rules, chooses sizes, and runs each stage. */
#include "core/context.h"
#include "derive/maps.h"
#include "derive/painted.h"
#include "derive/reasons.h"

#include <lumat/labpbr.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_ENLARGEMENT = 2048 * 2048 };
/* What deriving holds at most for each texel of the albedo, and of a smooth _n beside its own. */
enum { WORKING_BYTES = 12, SLOPE_BYTES = 6 };

typedef struct result {
    lumat_derived shown;
    arena memory;
    texel *planes[LUMAT_PLANE_COUNT];
} result;

typedef struct job {
    lumat_art art;
    result *result;
    arena scratch;
    uint64_t budget;
    picture picture;
    recipe recipe;
    masker masker;
} job;

static lumat_status charge(job *j, uint64_t bytes)
{
    if (bytes > j->budget || bytes > SIZE_MAX / 2)
        return LUMAT_OVER_LIMIT;
    j->budget -= bytes;
    return LUMAT_OK;
}

static uint64_t area_at(const job *j, uint32_t scale)
{
    return (uint64_t)j->art.albedo.width * scale * j->art.albedo.height * scale;
}

static bool fits_side(const job *j, uint64_t scale)
{
    return MAX(j->art.albedo.width, j->art.albedo.height) * scale <= LUMAT_MAX_SIDE;
}

/* An image of `scale` times the albedo's size. */
static lumat_status new_plane(job *j, uint32_t scale, texel **out)
{
    if (!fits_side(j, scale) || charge(j, area_at(j, scale) * sizeof(texel)) != LUMAT_OK)
        return LUMAT_OVER_LIMIT;
    *out = malloc((size_t)area_at(j, scale) * sizeof(texel));
    return *out ? LUMAT_OK : LUMAT_NO_MEMORY;
}

/* Lays any painted channels over a derived image, at a size that suits both, and takes it over. */
static lumat_status publish(job *j, lumat_plane plane, texel *texels, uint32_t width,
                            uint32_t height)
{
    lumat_image albedo = j->art.albedo;
    uint32_t own = (uint32_t)divide_up(width, albedo.width);
    uint32_t painted = lumat_painted_scale(&j->art, plane);
    uint32_t scale = (uint32_t)divide_up(own, painted) * painted;
    j->result->planes[plane] = texels;
    if (albedo.width * (uint64_t)scale != width) {
        texel *larger = NULL;
        lumat_status status = new_plane(j, scale, &larger);
        if (status != LUMAT_OK)
            return status;
        for (uint64_t y = 0, i = 0; y < (uint64_t)albedo.height * scale; y++) {
            const texel *row = texels + y * height / (albedo.height * scale) * width;
            for (uint32_t x = 0; x < albedo.width * scale; x++)
                larger[i++] = row[x * width / (albedo.width * scale)];
        }
        free(texels);
        j->result->planes[plane] = texels = larger;
    }
    lumat_lay_painted(&j->art, plane, lumat_painted_channels(&j->art, plane), scale, texels);
    j->result->shown.planes[plane] =
        (lumat_image){(const uint8_t *)texels, albedo.width * scale, albedo.height * scale};
    return LUMAT_OK;
}

static lumat_status make_specular(job *j)
{
    texel *texels = malloc(j->picture.area * sizeof *texels);
    if (!texels || !lumat_draw_surface(&j->recipe, &j->masker, &j->scratch, texels)) {
        free(texels);
        return LUMAT_NO_MEMORY;
    }
    return publish(j, LUMAT_SPECULAR, texels, j->picture.width, j->picture.height);
}

/* A painted height is read like art, since it too may be pixel art that was enlarged. */
static lumat_status read_painted_height(job *j, picture *out)
{
    uint32_t scale = lumat_painted_scale(&j->art, LUMAT_NORMAL);
    if (!fits_side(j, scale) || charge(j, area_at(j, scale) * WORKING_BYTES) != LUMAT_OK)
        return LUMAT_OVER_LIMIT;
    size_t area = (size_t)area_at(j, scale);
    texel *greys = lumat_arena_take(&j->scratch, area, sizeof *greys);
    if (!greys)
        return LUMAT_NO_MEMORY;
    lumat_lay_painted(&j->art, LUMAT_NORMAL, LUMAT_CHANNEL_HEIGHT, scale, greys);
    for (size_t i = 0; i < area; i++)
        greys[i] = (texel){greys[i].a, greys[i].a, greys[i].a, 255};
    const lumat_image image = {(const uint8_t *)greys, j->art.albedo.width * scale,
                               j->art.albedo.height * scale};
    return lumat_read_picture(image, j->art.frames, &j->scratch, out) ? LUMAT_OK : LUMAT_NO_MEMORY;
}

/* Texels of _n for each of the picture's, were the art not enlarged. Below 2 there is no room for
 * a chamfer. */
static uint32_t natural_scale(const job *j, const picture *p, uint32_t across)
{
    uint32_t side = MAX(MIN(p->frame_width, p->frame_height), 8);
    /* A skin's size says nothing of how large its texels are. */
    uint32_t scale = MAX(across / (j->art.use == LUMAT_USE_SKIN ? MIN(side, 32) : side), 1);
    while (scale > 1 && ((uint64_t)p->area * scale * scale > LARGEST_ENLARGEMENT ||
                         (uint64_t)MAX(p->width, p->height) * scale > LUMAT_MAX_SIDE))
        scale /= 2;
    return scale;
}

static lumat_relief choose_relief(const job *j, const picture *p, bool painted)
{
    uint32_t asked = j->recipe.whole[KEY_RELIEF]->choice;
    if (asked == RELIEF_AUTO || (asked == LUMAT_RELIEF_NONE && painted))
        asked = lumat_is_pixel_art(p, j->art.use == LUMAT_USE_SKIN) ? LUMAT_RELIEF_STEPS
                                                                    : LUMAT_RELIEF_SMOOTH;
    bool has_room = MAX(p->width, p->height) * 2 <= LUMAT_MAX_SIDE;
    return asked == LUMAT_RELIEF_STEPS && !has_room ? LUMAT_RELIEF_SMOOTH : (lumat_relief)asked;
}

static lumat_status publish_heights(job *j, const relief_map *relief)
{
    const picture *p = relief->picture;
    lumat_image albedo = j->art.albedo;
    if (albedo.width % p->width) /* A painted height is finer than the albedo. */
        return LUMAT_OK;
    uint32_t grid = albedo.width / p->width;
    uint8_t *heights = lumat_arena_take(&j->result->memory, (size_t)area_at(j, 1), 1);
    if (!heights)
        return LUMAT_NO_MEMORY;
    j->result->shown.heights = heights;
    j->result->shown.grid = grid;
    for (size_t y = 0; y < albedo.height; y++)
        for (size_t x = 0; x < p->width; x++)
            for (uint32_t copy = 0; copy < grid; copy++)
                *heights++ = height_byte(relief->sinks[y / grid * p->width + x]);
    return LUMAT_OK;
}

static lumat_status draw_normal(job *j, const relief_map *relief)
{
    const picture *p = relief->picture;
    const lumat_derived *shown = &j->result->shown;
    bool as_steps = shown->relief == LUMAT_RELIEF_STEPS;
    uint32_t natural = natural_scale(j, p, as_steps ? j->art.detail : j->art.detail / 2);
    natural = shown->relief == LUMAT_RELIEF_NONE ? 1 : MAX(natural, as_steps ? 2 : 1);
    /* If the grid divides it, enlarged art gets exactly its original's map, enlarged. */
    uint32_t scale = p->grid % natural ? (uint32_t)divide_up(natural, p->grid) * p->grid : natural;
    uint64_t area = (uint64_t)p->area * scale * scale;
    if (charge(j, area * (sizeof(texel) + (as_steps ? 0 : SLOPE_BYTES))) != LUMAT_OK)
        return LUMAT_OVER_LIMIT;
    texel *texels = malloc((size_t)area * sizeof *texels);
    if (!texels ||
        (shown->relief == LUMAT_RELIEF_SMOOTH && !lumat_draw_slopes(relief, scale, texels))) {
        free(texels);
        return LUMAT_NO_MEMORY;
    }
    if (as_steps)
        lumat_draw_steps(relief, scale, MAX(scale / natural, 1), shown->chamfer, texels);
    const texel flat = lumat_neutral(LUMAT_NORMAL);
    for (size_t i = 0; shown->relief == LUMAT_RELIEF_NONE && i < area; i++)
        texels[i] = flat;
    return publish(j, LUMAT_NORMAL, texels, p->width * scale, p->height * scale);
}

static lumat_status make_normal(job *j)
{
    const float least_painted_depth = 0.04F;
    lumat_derived *shown = &j->result->shown;
    picture painted_height;
    bool painted = lumat_painted_channels(&j->art, LUMAT_NORMAL) & LUMAT_CHANNEL_HEIGHT;
    lumat_status status = painted ? read_painted_height(j, &painted_height) : LUMAT_OK;
    if (status != LUMAT_OK)
        return status;
    const picture *p = painted ? &painted_height : &j->picture;
    float depth = j->recipe.whole[KEY_DEPTH]->dark;
    relief_map relief = {p, lumat_arena_take(&j->scratch, p->area, sizeof(uint16_t)), shown->wraps,
                         painted ? MAX(depth, least_painted_depth) : depth, 1};
    if (!relief.sinks)
        return LUMAT_NO_MEMORY;
    shown->relief = choose_relief(j, p, painted);
    if (painted)
        lumat_sink_painted(&relief);
    else if (shown->relief != LUMAT_RELIEF_NONE &&
             !lumat_sink_texels(&j->recipe, &j->masker, shown->relief == LUMAT_RELIEF_STEPS,
                                &relief))
        return LUMAT_NO_MEMORY;
    uint16_t deepest = 0;
    for (size_t i = 0; i < p->area; i++)
        deepest = MAX(deepest, relief.sinks[i]);
    shown->depth = (float)(255 - height_byte(deepest)) * FULL_DEPTH / 255;
    if (height_byte(deepest) == 255)
        shown->relief = LUMAT_RELIEF_NONE;
    if (shown->relief == LUMAT_RELIEF_STEPS) {
        shown->chamfer = 2.0F / (float)j->art.detail;
        status = publish_heights(j, &relief);
    }
    return status != LUMAT_OK || j->art.skip >> LUMAT_NORMAL & 1 ? status : draw_normal(j, &relief);
}

static bool wraps(const job *j)
{
    uint32_t asked = j->recipe.whole[KEY_WRAP]->choice;
    if (asked != SWITCH_AUTO)
        return asked == SWITCH_YES;
    return j->art.use != LUMAT_USE_SPRITE && j->art.use != LUMAT_USE_SKIN;
}

/* A user's line whose `where` finds no texel has not matched. */
static size_t count_matches(job *j, const lumat_rules *rules)
{
    size_t count = 0;
    for (size_t i = 0; i < j->recipe.matched_count; i++) {
        const rule *r = &rules->items[j->recipe.matched[i]];
        const rule_value *where = r->about.built_in ? NULL : r->values[KEY_WHERE];
        if (!where || memchr(lumat_mask_of(&j->masker, &where->texels), 1, j->picture.area))
            j->recipe.matched[count++] = r->about.index;
    }
    return count;
}

static lumat_status derive(job *j, const lumat_rules *rules)
{
    lumat_derived *shown = &j->result->shown;
    if (charge(j, area_at(j, 1) * WORKING_BYTES) != LUMAT_OK)
        return LUMAT_OVER_LIMIT;
    if (!lumat_read_picture(j->art.albedo, j->art.frames, &j->scratch, &j->picture))
        return LUMAT_NO_MEMORY;
    texture_facts facts;
    lumat_gather_facts(&j->art, j->picture.traits, &facts);
    j->masker = (masker){&j->picture, .mask = lumat_arena_take(&j->scratch, j->picture.area, 1)};
    if (!j->masker.mask || !lumat_make_recipe(rules, &facts, &j->result->memory, &j->recipe) ||
        !lumat_find_joints(&j->recipe, &j->masker, &j->scratch))
        return LUMAT_NO_MEMORY;
    *shown = (lumat_derived){.class_name = lumat_class_name(j->recipe.class),
                             .wraps = wraps(j),
                             .frames = j->art.frames,
                             .grid = j->picture.grid,
                             .matched = j->recipe.matched,
                             .matched_count = count_matches(j, rules)};
    bool wanted = j->recipe.class != CLASS_NONE;
    lumat_status status = wanted ? make_normal(j) : LUMAT_OK;
    if (status == LUMAT_OK && wanted && !(j->art.skip >> LUMAT_SPECULAR & 1))
        status = make_specular(j);
    if (status == LUMAT_OK && !lumat_give_reasons(&j->recipe, &facts, j->masker.joints != NULL,
                                                  &j->result->memory, shown))
        return LUMAT_NO_MEMORY;
    return status;
}

/* Frames that do not divide the art cannot be kept apart, so it counts as one. */
static lumat_frames frames_of(const lumat_art *art)
{
    lumat_image albedo = art->albedo;
    lumat_frames frames = art->frames;
    if (!frames.columns && !frames.rows && art->use != LUMAT_USE_SKIN)
        frames = lumat_square_frames(albedo.width, albedo.height);
    return (lumat_frames){frames.columns && albedo.width % frames.columns == 0 ? frames.columns : 1,
                          frames.rows && albedo.height % frames.rows == 0 ? frames.rows : 1};
}

lumat_status lumat_derive(const lumat_rules *rules, const lumat_art *art, lumat_derived **out)
{
    if (out)
        *out = NULL;
    job j = {0};
    if (!rules || !art || !out || !lumat_copy_options(&j.art, sizeof j.art, art))
        return LUMAT_BAD_ARGUMENT;
    j.art.detail = j.art.detail ? j.art.detail : LUMAT_DEFAULT_DETAIL;
    if (!j.art.albedo.rgba || !j.art.albedo.width || !j.art.albedo.height ||
        (j.art.node_count && !j.art.nodes) || j.art.detail < LUMAT_LEAST_DETAIL ||
        j.art.detail > LUMAT_MOST_DETAIL)
        return LUMAT_BAD_ARGUMENT;
    if (!fits_side(&j, 1))
        return LUMAT_OVER_LIMIT;
    j.art.frames = frames_of(&j.art);
    j.budget = j.art.max_memory ? j.art.max_memory : LUMAT_DEFAULT_MAX_MEMORY;
    j.result = calloc(1, sizeof *j.result);
    if (!j.result)
        return LUMAT_NO_MEMORY;
    lumat_status status = derive(&j, rules);
    lumat_arena_free(&j.scratch);
    if (status == LUMAT_OK)
        *out = &j.result->shown;
    else
        lumat_derived_free(&j.result->shown);
    return status;
}

uint8_t *lumat_derived_take(lumat_derived *derived, lumat_plane plane)
{
    result *whole = (result *)derived;
    if (!whole || (unsigned)plane >= LUMAT_PLANE_COUNT)
        return NULL;
    texel *texels = whole->planes[plane];
    whole->planes[plane] = NULL;
    derived->planes[plane].rgba = NULL;
    return (uint8_t *)texels;
}

void lumat_derived_free(lumat_derived *derived)
{
    result *whole = (result *)derived;
    if (!whole)
        return;
    for (int plane = 0; plane < LUMAT_PLANE_COUNT; plane++)
        free(whole->planes[plane]);
    lumat_arena_free(&whole->memory);
    free(whole);
}
