/* The draw types that are made of flat pictures. */
#include "mesh/draw.h"

/* The corners that show the tile's top left, top right, bottom right and bottom left. */
typedef struct quad {
    vector corners[4];
    double bottom_v;
} quad;

static void add_quad(mesh_builder *b, uint32_t tile, quad q, transform place)
{
    mesh_corner c[4];
    for (int i = 0; i < 4; i++)
        c[i] = lumat_corner(transform_point(&place, q.corners[i]), (vector){0, 0, 0},
                            i == 1 || i == 2, i < 2 ? 0 : q.bottom_v);
    lumat_add_triangle(b, tile, c[0], c[1], c[2]);
    lumat_add_triangle(b, tile, c[0], c[2], c[3]);
}

static quad upright(double half_width, double bottom, double top)
{
    double h = half_width;
    return (quad){{{-h, top, 0}, {h, top, 0}, {h, bottom, 0}, {-h, bottom, 0}}, 1};
}

static transform onto_wall(unsigned wall)
{
    static const transform moves[WALL_TURNED_CEILING] = {
        {{-1, 0, 0}, {0, -1, 0}, .z = {0, 0, 1}}, {{1, 0, 0}, {0, 1, 0}, .z = {0, 0, 1}},
        {{0, 1, 0}, {-1, 0, 0}, .z = {0, 0, 1}},  {{0, 1, 0}, {1, 0, 0}, .z = {0, 0, -1}},
        {{0, 1, 0}, {0, 0, -1}, .z = {-1, 0, 0}}, {{0, 1, 0}, {0, 0, 1}, .z = {1, 0, 0}}};
    return moves[wall < WALL_TURNED_CEILING ? wall : WALL_FLOOR];
}

static void add_plant(mesh_builder *b, const node_form *form, uint32_t tile, double raised)
{
    enum { STYLE_MASK = 7, ENLARGED = 16 };
    static const struct {
        unsigned blades;
        double degrees[4], push_top, push_bottom;
    } styles[STYLE_MASK + 1] = {{2, {46, -44}, 0, 0},
                                {2, {91, 1}, 0, 0},
                                {3, {121, 241, 1}, 0, 0},
                                {4, {1, 91, 181, 271}, 0.25, 0.25},
                                {4, {1, 91, 181, 271}, -0.5, 0}};
    const node_pose *pose = &form->pose;
    unsigned options = pose->kind == PARAM2_MESHOPTIONS ? pose->param2 : 0;
    unsigned style = options & STYLE_MASK;
    double width = form->scale * (options & ENLARGED ? 1.41421 : 1);
    double grown = pose->kind == PARAM2_LEVELED ? pose->param2 / 16.0 : 1;
    quad blade = upright(width / 2, raised - 0.5, raised - 0.5 + width * grown);
    blade.bottom_v = grown;
    for (int i = 0; i < 4; i++)
        blade.corners[i].z = i < 2 ? styles[style].push_top : styles[style].push_bottom;
    for (unsigned i = 0; i < styles[style].blades; i++)
        add_quad(b, tile, blade,
                 transform_then(lumat_yaw(styles[style].degrees[i] + pose->degrees),
                                onto_wall(pose->wall)));
}

void lumat_draw_plant(mesh_builder *b, const node_form *form)
{
    add_plant(b, form, 0, 0);
}

void lumat_draw_rooted(mesh_builder *b, const node_form *form)
{
    lumat_draw_cube(b, form);
    add_plant(b, form, FIRST_SPECIAL_TILE, 1);
}

void lumat_draw_fire(mesh_builder *b, const node_form *form)
{
    const double lean = 10 * M_PI / 180;
    const transform leaning = {
        {1, 0, 0}, {0, cos(lean), -sin(lean)}, {0, sin(lean), cos(lean)}, {0, 0, 0.4}};
    quad flame = upright(form->scale / 2, -0.5, form->scale - 0.5);
    add_quad(b, 0, flame, lumat_yaw(45));
    add_quad(b, 0, flame, lumat_yaw(-45));
    for (int side = 0; side < 4; side++)
        add_quad(b, 0, flame, transform_then(leaning, lumat_yaw(90 * side)));
}

static bool is_side(unsigned wall)
{
    return wall >= WALL_FIRST_SIDE && wall < WALL_TURNED_CEILING;
}

static bool is_ceiling(unsigned wall)
{
    return wall == WALL_CEILING || wall == WALL_TURNED_CEILING;
}

void lumat_draw_torch(mesh_builder *b, const node_form *form)
{
    enum { FLOOR_TILE, CEILING_TILE, WALL_TILE };
    unsigned wall = form->pose.wall;
    double h = form->scale / 2;
    double gap = 0.5 - h;
    if (is_side(wall)) {
        add_quad(b, WALL_TILE, upright(h, -h, h),
                 transform_then(transform_shift((vector){gap, 0, 0}), lumat_yaw_to_wall(wall)));
        return;
    }
    double middle = is_ceiling(wall) ? gap : -gap;
    add_quad(b, is_ceiling(wall) ? CEILING_TILE : FLOOR_TILE, upright(h, middle - h, middle + h),
             lumat_yaw(wall == WALL_FLOOR || wall == WALL_TURNED_CEILING ? 45 : -45));
}

void lumat_draw_sign(mesh_builder *b, const node_form *form)
{
    const double x = 7 / 16.0;
    unsigned wall = form->pose.wall;
    double h = form->scale / 2;
    double up = is_ceiling(wall) ? 1 : -1;
    transform place = {{0, up, 0}, {-up, 0, 0}, .z = {0, 0, 1}};
    if (is_side(wall))
        place = lumat_yaw_to_wall(wall);
    else if (wall >= WALL_TURNED_CEILING)
        place = transform_then(place, lumat_yaw(90 * up));
    add_quad(b, 0, (quad){{{x, h, h}, {x, h, -h}, {x, -h, -h}, {x, -h, h}}, 1}, place);
}

void lumat_draw_rail(mesh_builder *b, const node_form *form)
{
    (void)form;
    const double y = -31 / 64.0;
    add_quad(b, 0, (quad){{{-0.5, y, 0.5}, {0.5, y, 0.5}, {0.5, y, -0.5}, {-0.5, y, -0.5}}, 1},
             NO_TRANSFORM);
}
