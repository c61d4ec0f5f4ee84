#include "mesh/draw.h"

#include <string.h>

static param2_kind kind_named(const char *name)
{
    static const char names[][24] = {"",          "facedir", "4dir",        "wallmounted",
                                     "degrotate", "leveled", "meshoptions", "glasslikeliquidlevel"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i], name) == 0)
            return (param2_kind)i;
    return PARAM2_OTHER;
}

node_pose lumat_pose(const char *paramtype2, uint8_t param2)
{
    static const uint8_t wall_facings[8] = {20, 0, 17, 15, 8, 6, 21, 1};
    bool has_colour = strncmp(paramtype2, "color", 5) == 0;
    node_pose pose = {kind_named(paramtype2 + (has_colour ? 5 : 0)), param2, .wall = WALL_FLOOR};
    if (pose.kind == PARAM2_FACEDIR)
        pose.facing = param2 % 32U % 24;
    if (pose.kind == PARAM2_4DIR)
        pose.facing = param2 % 4U;
    if (pose.kind == PARAM2_WALLMOUNTED) {
        pose.wall = param2 % 8U;
        pose.facing = wall_facings[pose.wall];
    }
    if (pose.kind == PARAM2_DEGROTATE)
        pose.degrees = has_colour ? 15 * (param2 % 32 % 24) : 1.5 * (param2 % 240);
    return pose;
}

transform lumat_facing(unsigned facing)
{
    /* These take the top to +Y, +Z, -Z, +X, -X and -Y. */
    static const transform tilts[6] = {
        {{1, 0, 0}, {0, 1, 0}, .z = {0, 0, 1}},  {{1, 0, 0}, {0, 0, 1}, .z = {0, -1, 0}},
        {{1, 0, 0}, {0, 0, -1}, .z = {0, 1, 0}}, {{0, -1, 0}, {1, 0, 0}, .z = {0, 0, 1}},
        {{0, 1, 0}, {-1, 0, 0}, .z = {0, 0, 1}}, {{-1, 0, 0}, {0, -1, 0}, .z = {0, 0, 1}}};
    return transform_then(lumat_yaw(-90.0 * (facing % 4)), tilts[facing / 4]);
}

transform lumat_yaw_to_wall(unsigned wall)
{
    static const double degrees[4] = {0, 180, 90, -90};
    return lumat_yaw(degrees[(wall - WALL_FIRST_SIDE) % 4]);
}

static void draw_model(mesh_builder *b, const node_form *form)
{
    size_t first = b->count;
    for (size_t i = 0; i < form->model->part_count; i++) {
        const lumat_mesh_part *part = &form->model->parts[i];
        lumat_add_part(b, part, MIN(part->tile, NODE_TILES - 1));
    }
    transform turn = transform_then(lumat_facing(form->pose.facing), lumat_yaw(form->pose.degrees));
    transform whole = transform_then(transform_scale(form->scale), turn);
    lumat_move_triangles(b, first, b->count, &whole);
}

const draw_type *lumat_draw_type(const char *name)
{
    static const draw_type types[] = {
        {"normal", lumat_draw_cube, BACKS_NEVER, DRAWN_AS_CUBE},
        {"nodebox", lumat_draw_node_box, BACKS_CULLED, DRAWN_SCALED | DRAWN_FROM_BOXES},
        {"mesh", draw_model, BACKS_DRAWN, DRAWN_SCALED | DRAWN_FROM_MODEL},
        {"liquid", lumat_draw_cube, BACKS_DRAWN, DRAWN_AS_CUBE},
        {"flowingliquid", lumat_draw_film, BACKS_CULLED, 0},
        {"allfaces", lumat_draw_cube, BACKS_CULLED, DRAWN_AS_CUBE | DRAWN_SCALED},
        {"allfaces_optional", lumat_draw_cube, BACKS_CULLED, DRAWN_AS_CUBE},
        {"glasslike", lumat_draw_glass, BACKS_CULLED, DRAWN_AS_CUBE},
        {"glasslike_framed_optional", lumat_draw_glass, BACKS_CULLED, DRAWN_AS_CUBE},
        {"glasslike_framed", lumat_draw_framed_glass, BACKS_CULLED, 0},
        {"fencelike", lumat_draw_fence, BACKS_CULLED, 0},
        {"plantlike", lumat_draw_plant, BACKS_DRAWN, DRAWN_SCALED | DRAWN_CLAMPED},
        {"plantlike_rooted", lumat_draw_rooted, BACKS_CULLED, DRAWN_WITH_PLANT},
        {"firelike", lumat_draw_fire, BACKS_DRAWN, DRAWN_SCALED | DRAWN_CLAMPED},
        {"torchlike", lumat_draw_torch, BACKS_ALWAYS, DRAWN_SCALED},
        {"signlike", lumat_draw_sign, BACKS_ALWAYS, DRAWN_SCALED},
        {"raillike", lumat_draw_rail, BACKS_ALWAYS, 0}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}
