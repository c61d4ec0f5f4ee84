/* Which kind of carrier a material needs, and how large. */
#include "relight/carrier.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_STEP_SCALE = 3, /* A smaller _n has no room for a flat middle between two chamfers. */
    MOST_FLAT_LEAN = 2,
    LARGEST_CARRIER = 16384 /* Along either side: what drivers commonly take. */
};

static const uint8_t *texel_at(lumat_image image, size_t x, size_t y)
{
    return image.rgba + (y * image.width + x) * 4;
}

static bool is_flat(const uint8_t *normal)
{
    return abs(normal[0] - 128) <= MOST_FLAT_LEAN && abs(normal[1] - 128) <= MOST_FLAT_LEAN;
}

static bool is_featureless(lumat_image normal)
{
    for (size_t i = 0; i < (size_t)normal.width * normal.height; i++)
        if (!is_flat(normal.rgba + i * 4) || normal.rgba[i * 4 + 2] != normal.rgba[2] ||
            normal.rgba[i * 4 + 3] != normal.rgba[3])
            return false;
    return true;
}

/* Sums for the correlation of a chamfer's lean with the drop across it. */
typedef struct agreement {
    double leans, drops, both;
} agreement;

static void add_edge(agreement *sums, int lean, int drop)
{
    sums->leans += lean * lean;
    sums->drops += drop * drop;
    sums->both += lean * drop;
}

/* Whether each of the albedo's texels is flat in the middle, and leans at its edges as the heights
 * say. The planes tell, since overlays mix files and a game may ship what it once derived. */
static bool has_steps(lumat_image albedo, lumat_image normal)
{
    size_t scale = normal.width / albedo.width;
    if (scale < LEAST_STEP_SCALE)
        return false;
    agreement sums = {0};
    for (size_t y = 0; y < albedo.height; y++)
        for (size_t x = 0; x < albedo.width; x++) {
            if (!texel_at(albedo, x, y)[3])
                continue;
            size_t mid_x = x * scale + scale / 2;
            size_t mid_y = y * scale + scale / 2;
            const uint8_t *middle = texel_at(normal, mid_x, mid_y);
            if (!is_flat(middle))
                return false;
            if (x + 1 < albedo.width && texel_at(albedo, x + 1, y)[3])
                add_edge(&sums, texel_at(normal, (x + 1) * scale - 1, mid_y)[0] - 128,
                         middle[3] - texel_at(normal, mid_x + scale, mid_y)[3]);
            if (y + 1 < albedo.height && texel_at(albedo, x, y + 1)[3])
                add_edge(&sums, texel_at(normal, mid_x, (y + 1) * scale - 1)[1] - 128,
                         middle[3] - texel_at(normal, mid_x, mid_y + scale)[3]);
        }
    if (sums.leans == 0 && sums.drops == 0)
        return true;
    return sums.both > 0 && sums.both * sums.both > 0.16 * sums.leans * sums.drops;
}

/* A plane's multiple of the albedo's size, or 1 if it has no more detail than the albedo. */
static uint32_t true_scale(lumat_image albedo, lumat_image plane)
{
    uint32_t scale = plane.rgba ? plane.width / albedo.width : 1;
    for (size_t y = 0; scale > 1 && y < plane.height; y++)
        for (size_t x = 0; x < plane.width; x += scale)
            for (size_t i = 0; i < scale; i++)
                if (memcmp(texel_at(plane, x + i, y), texel_at(plane, x, y - y % scale), 4) != 0)
                    return scale;
    return 1;
}

carrier_plan lumat_carrier_plan(const lumat_image planes[LUMAT_PLANE_COUNT], lumat_frames frames)
{
    lumat_image albedo = planes[LUMAT_ALBEDO];
    lumat_image normal = planes[LUMAT_NORMAL];
    carrier_plan plan = {.kind = CARRIER_STEPS,
                         .frames = frames,
                         .width = albedo.width / frames.columns,
                         .height = albedo.height / frames.rows};
    plan.least = (uint32_t)divide_up(CARRIER_LEAST_CELLS, MIN(plan.width, plan.height));
    uint32_t wanted = true_scale(albedo, planes[LUMAT_SPECULAR]);
    if (normal.rgba && !is_featureless(normal) && !has_steps(albedo, normal)) {
        /* Four cells share one finish, and a frame holds whole groups of them. */
        plan.kind = CARRIER_MAPS;
        wanted = MAX(2 * wanted, true_scale(albedo, normal));
        if ((plan.width | plan.height) & 1)
            plan.least += plan.least & 1;
    }
    plan.finest = (uint32_t)divide_up(wanted, plan.least) * plan.least;
    if (plan.kind == CARRIER_MAPS && plan.finest & 1)
        plan.finest *= 2;
    return plan;
}

static bool is_too_large(const carrier_plan *plan, uint64_t width, uint64_t height, uint32_t limit)
{
    return MIN(width, height) > limit || 2 * width > LARGEST_CARRIER ||
           2 * height > LARGEST_CARRIER ||
           2 * MAX(width * plan->frames.columns, height * plan->frames.rows) > LUMAT_MAX_SIDE;
}

carrier_size lumat_carrier_size(const carrier_plan *plan, carrier_limits limits)
{
    uint64_t scale = plan->finest;
    while (scale > plan->least &&
           is_too_large(plan, plan->width * scale, plan->height * scale, limits.detail))
        scale = MAX(scale / 2 / plan->least, 1) * plan->least;
    uint64_t width = plan->width * scale;
    uint64_t height = plan->height * scale;
    while (is_too_large(plan, width, height, limits.art) && (width | height) % 4 == 0 &&
           MIN(width, height) / 2 >= CARRIER_LEAST_CELLS) {
        width /= 2;
        height /= 2;
    }
    if (is_too_large(plan, width, height, UINT32_MAX))
        return (carrier_size){0, 0};
    return (carrier_size){(uint32_t)width * plan->frames.columns,
                          (uint32_t)height * plan->frames.rows};
}
