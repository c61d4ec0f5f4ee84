/* A subject's images as the renderer reads them: one frame, nearest texel, with parallax. */
#include "preview/scene.h"

#include "core/primitives.h"

#include <stdlib.h>
#include <string.h>

/* In thousandths of a tile. Sunk further than a third of a 16 px texel on average, a tile slides
 * out of its own face. */
enum { GREATEST_MEAN_DEPTH = 20, DEPTH_SAMPLES = 4096 };

uint32_t lumat_layer_depth(const lumat_preview_layer *layer)
{
    lumat_image heights = lumat_material_plane(layer->material, LUMAT_NORMAL);
    size_t area = (size_t)heights.width * heights.height;
    uint64_t sunk = 0;
    uint64_t count = 0;
    for (size_t i = 0; i < area; i += area / DEPTH_SAMPLES | 1, count++)
        sunk += 255U - heights.rgba[4 * i + 3];
    return sunk ? (uint32_t)MIN(count * 255 * GREATEST_MEAN_DEPTH / sunk, FULL_DEPTH) : FULL_DEPTH;
}

lumat_frames lumat_layer_frames(const lumat_preview_layer *layer)
{
    lumat_image albedo = lumat_material_plane(layer->material, LUMAT_ALBEDO);
    return (lumat_frames){CLAMP(layer->frames.columns, 1, albedo.width),
                          CLAMP(layer->frames.rows, 1, albedo.height)};
}

lumat_colour lumat_layer_tint(const lumat_preview_layer *layer)
{
    return layer->tinted ? layer->tint : lumat_neutral(LUMAT_ALBEDO);
}

/* These two replace *image, and *owned if they need memory of their own. */
static lumat_status cut(lumat_image *image, uint8_t **owned, rectangle area)
{
    size_t row = (size_t)area.width * sizeof(texel);
    size_t stride = (size_t)image->width * sizeof(texel);
    const uint8_t *first = image->rgba + area.y * stride + area.x * sizeof(texel);
    if (row != stride) {
        *owned = malloc(row * area.height);
        if (!*owned)
            return LUMAT_NO_MEMORY;
        for (size_t y = 0; y < area.height; y++)
            memcpy(*owned + y * row, first + y * stride, row);
        first = *owned;
    }
    *image = (lumat_image){first, area.width, area.height};
    return LUMAT_OK;
}

static lumat_status shrink(lumat_image *image, uint8_t **owned, lumat_plane which, uint32_t most)
{
    uint32_t width = (uint32_t)divide_up(image->width, divide_up(image->width, most));
    uint32_t height = (uint32_t)divide_up(image->height, divide_up(image->height, most));
    if (width == image->width && height == image->height)
        return LUMAT_OK;
    uint8_t *smaller = malloc((size_t)width * height * 4);
    if (!smaller)
        return LUMAT_NO_MEMORY;
    lumat_status status = lumat_resample(which, *image, smaller, width, height);
    free(*owned);
    *owned = smaller;
    *image = (lumat_image){smaller, width, height};
    return status;
}

static lumat_status take_planes(const lumat_preview_layer *layer, uint32_t frame, uint32_t most,
                                tile *out)
{
    lumat_image albedo = lumat_material_plane(layer->material, LUMAT_ALBEDO);
    lumat_frames grid = lumat_layer_frames(layer);
    rectangle cell = lumat_grid_cell(albedo.width, albedo.height, grid, frame % grid.columns,
                                     frame / grid.columns % grid.rows);
    lumat_status status = LUMAT_OK;
    for (int i = 0; i < LUMAT_PLANE_COUNT && status == LUMAT_OK; i++) {
        lumat_image *image = &out->planes[i];
        *image = lumat_material_plane(layer->material, (lumat_plane)i);
        if (!image->rgba) {
            out->neutral[i] = lumat_neutral((lumat_plane)i);
            *image = (lumat_image){(const uint8_t *)&out->neutral[i], 1, 1};
            continue;
        }
        uint32_t k = image->width / albedo.width;
        status = cut(image, &out->owned[i],
                     (rectangle){cell.x * k, cell.y * k, cell.width * k, cell.height * k});
        if (status == LUMAT_OK)
            status = shrink(image, &out->owned[i], (lumat_plane)i, most);
    }
    return status;
}

static bool same_images(const lumat_preview_layer *a, const lumat_preview_layer *b)
{
    return a->material == b->material && a->frames.columns == b->frames.columns &&
           a->frames.rows == b->frames.rows;
}

/* Leaves and glass reach all four edges of the first frame, along a third of its border or more. */
static bool is_open(const lumat_preview_layer *layer)
{
    lumat_image albedo = lumat_material_plane(layer->material, LUMAT_ALBEDO);
    rectangle cell = lumat_grid_cell(albedo.width, albedo.height, lumat_layer_frames(layer), 0, 0);
    const texel *texels = (const texel *)albedo.rgba;
    size_t top = 0;
    size_t bottom = 0;
    size_t left = 0;
    size_t right = 0;
    for (size_t x = 0; x < cell.width; x++) {
        top += texels[x].a > 0;
        bottom += texels[(size_t)(cell.height - 1) * albedo.width + x].a > 0;
    }
    for (size_t y = 0; y < cell.height; y++) {
        left += texels[y * albedo.width].a > 0;
        right += texels[y * albedo.width + cell.width - 1].a > 0;
    }
    return !top || !bottom || !left || !right ||
           3 * (top + bottom + left + right) < 2 * ((size_t)cell.width + cell.height);
}

bool lumat_is_sprite(const lumat_preview_subject *subject)
{
    const lumat_preview_layer *front = &subject->faces[FRONT_FACE][0];
    for (int face = 0; face < LUMAT_PREVIEW_FACES; face++)
        if (!same_images(&subject->faces[face][0], front) || subject->faces[face][1].material)
            return false;
    return front->material && front->alpha != LUMAT_PREVIEW_OPAQUE && is_open(front);
}

lumat_status lumat_tiles_prepare(const lumat_preview_model *model,
                                 const lumat_preview_options *options, float pixels, tiles *out)
{
    *out = (tiles){.surfaces = calloc(model->surface_count + 1, sizeof *out->surfaces)};
    if (!out->surfaces)
        return LUMAT_NO_MEMORY;
    out->count = model->surface_count;
    /* A pixel's four samples resolve two texels each way. */
    uint32_t most = (uint32_t)CLAMP(2 * pixels, 1.0F, (float)LUMAT_MAX_SIDE);
    uint32_t depth = options->no_parallax ? 0 : FULL_DEPTH;
    lumat_status status = LUMAT_OK;
    for (size_t surface = 0; surface < out->count; surface++)
        for (int i = 0; i < LUMAT_PREVIEW_LAYERS && status == LUMAT_OK; i++) {
            const lumat_preview_layer *layer = &model->surfaces[surface].layers[i];
            if (!layer->material)
                continue;
            tile *t = &out->surfaces[surface][i];
            *t = (tile){.tint = lumat_layer_tint(layer), .alpha = layer->alpha};
            size_t twin = 0;
            while (!same_images(&model->surfaces[twin].layers[i], layer))
                twin++;
            if (twin < surface) {
                memcpy(t->planes, out->surfaces[twin][i].planes, sizeof t->planes);
                continue;
            }
            status = take_planes(layer, options->frame, most, t);
            uint32_t own = options->limit_depth ? lumat_layer_depth(layer) : FULL_DEPTH;
            depth = MIN(depth, own);
        }
    out->depth = (float)depth / 1000;
    return status;
}

void lumat_tiles_free(tiles *set)
{
    for (size_t surface = 0; surface < set->count; surface++)
        for (int layer = 0; layer < LUMAT_PREVIEW_LAYERS; layer++)
            for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
                free(set->surfaces[surface][layer].owned[i]);
    free(set->surfaces);
}

/* A place on a tile, in 2^32 parts each way, so that overflow is what repeats the tile. */
typedef struct place {
    uint32_t u, v;
} place;

static inline place place_of(float u, float v)
{
    return (place){(uint32_t)(int64_t)(u * 0x1p32F), (uint32_t)(int64_t)(v * 0x1p32F)};
}

static inline const texel *fetch(const lumat_image *image, place at)
{
    uint64_t row = (uint64_t)at.v * image->height >> 32;
    return (const texel *)image->rgba + row * image->width + ((uint64_t)at.u * image->width >> 32);
}

static inline place moved(place from, place step, uint32_t count)
{
    return (place){from.u + step.u * count, from.v + step.v * count};
}

/* lumat_parallax() of the shader, with depth counted in sixteenths of a stride. */
static place follow_into_heights(const lumat_image *heights, place start, const hit *at, vec3 ray,
                                 float full_depth)
{
    enum { STRIDE = 16 };
    vec3 inwards = into(&at->frame, ray);
    float steepness = MAX(-inwards.z, 0.2F * sqrtf(dot(ray, ray)));
    vec3 travel = scaled(times(inwards, (vec3){at->deep_u, at->deep_v, 0}), full_depth / steepness);
    vec3 texels = {travel.x * (float)heights->width, travel.y * (float)heights->height, 0};
    uint32_t strides = (uint32_t)(2 * sqrtf(dot(texels, texels))) + 1;
    uint32_t bottom = STRIDE * CLAMP(strides, 4, 64);
    place step = place_of(travel.x / (float)bottom, travel.y / (float)bottom);
    uint32_t below = STRIDE;
    while (below * 255 < (255U - fetch(heights, moved(start, step, below))->a) * bottom)
        below += STRIDE;
    for (uint32_t half = STRIDE / 2; half > 0; half /= 2) {
        uint32_t middle = below - half;
        uint32_t depth = 255U - fetch(heights, moved(start, step, middle))->a;
        below -= half * (middle * 255 >= depth * bottom);
    }
    return moved(start, step, below);
}

reading lumat_tile_read(const tile *layer, const hit *at, vec3 ray, float depth)
{
    place uv = place_of(at->u, at->v);
    if (depth * at->deep_u > 0 && fetch(&layer->planes[LUMAT_NORMAL], uv)->a < 255)
        uv = follow_into_heights(&layer->planes[LUMAT_NORMAL], uv, at, ray, depth);
    return (reading){{*fetch(&layer->planes[LUMAT_ALBEDO], uv),
                      *fetch(&layer->planes[LUMAT_NORMAL], uv),
                      *fetch(&layer->planes[LUMAT_SPECULAR], uv)}};
}
