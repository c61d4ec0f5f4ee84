/* The cube's faces, and the draw types that are made of boxes. */
#include "mesh/draw.h"

enum { TOP, BOTTOM, RIGHT, LEFT, BACK, FRONT };

static const lumat_box whole_node = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};

static const lumat_face faces[NODE_TILES] = {
    {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},  {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},  {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
    {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

const lumat_face *lumat_cube_face(uint32_t tile)
{
    return tile < NODE_TILES ? &faces[tile] : NULL;
}

/* From a face's own frame to Luanti's axes. */
static transform frame_of(uint32_t side)
{
    const lumat_face *face = &faces[side];
    return (transform){other_hand(vector_of(face->right)), other_hand(vector_of(face->up)),
                       .z = other_hand(vector_of(face->out))};
}

static uint32_t side_facing(vector direction)
{
    uint32_t side = TOP;
    while (side < FRONT && vector_dot(frame_of(side).z, direction) < 0.5)
        side++;
    return side;
}

/* How the faces of a box get their tiles. */
typedef struct painting {
    transform turn;        /* Of the textures. */
    const uint32_t *spans; /* NULL to ignore alignment to the world. */
    bool has_one_tile, is_post;
    uint32_t tile;
} painting;

static painting with_turned_tiles(const node_form *form)
{
    return (painting){lumat_facing(form->pose.facing), .spans = form->spans};
}

static painting with_one_tile(uint32_t tile, const uint32_t *spans)
{
    return (painting){NO_TRANSFORM, spans, .has_one_tile = true, .tile = tile};
}

/* A face's tile, and its UVs, as x and y, for any point on it. */
typedef struct face_paint {
    uint32_t tile;
    transform uv;
} face_paint;

static transform projection(uint32_t side)
{
    transform f = frame_of(side);
    return (transform){{f.x.x, -f.y.x, 0}, {f.x.y, -f.y.y, 0}, {f.x.z, -f.y.z, 0}, {0.5, 0.5, 0}};
}

/* Where, in a tile of `span` nodes each way, the node at the world's origin falls. */
static transform share_of_world(uint32_t side, uint32_t span)
{
    double last = span - 1;
    vector corner = {side == LEFT || side == BACK ? last : 0, side == BOTTOM ? 0 : last, 0};
    return transform_then(transform_shift(corner), transform_scale(1.0 / span));
}

/* A post shows its tile on its side, and each of its four sides another quarter of it. */
static transform along_post(uint32_t side)
{
    double shift = side < RIGHT ? 0 : (side - RIGHT) / 4.0 - 0.375;
    return (transform){{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}, {1, shift, 0}};
}

static face_paint paint_of(const painting *p, uint32_t side)
{
    const transform back = {transform_back(&p->turn, (vector){1, 0, 0}),
                            transform_back(&p->turn, (vector){0, 1, 0}),
                            .z = transform_back(&p->turn, (vector){0, 0, 1})};
    uint32_t unturned = side_facing(transform_direction(&back, frame_of(side).z));
    face_paint paint = {p->has_one_tile ? p->tile : unturned,
                        transform_then(back, projection(unturned))};
    uint32_t span = p->spans ? p->spans[paint.tile] : 0;
    if (span)
        paint.uv = projection(side);
    if (p->is_post)
        paint.uv = transform_then(paint.uv, along_post(side));
    if (span)
        paint.uv = transform_then(paint.uv, share_of_world(side, span));
    return paint;
}

/* A chamfer is only right on the whole node. */
static void add_face(mesh_builder *b, const lumat_box *box, uint32_t side, face_paint paint,
                     const chamfer_face *face)
{
    const double *low = box->low;
    const double *high = box->high;
    const transform to_box = {
        {high[0] - low[0], 0, 0},
        {0, high[1] - low[1], 0},
        {0, 0, high[2] - low[2]},
        {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2}};
    const transform frame = frame_of(side);
    const transform place = transform_then(frame, to_box);
    for (size_t i = 0; i < face->count; i += 3) {
        mesh_corner corners[3];
        for (size_t j = 0; j < 3; j++) {
            const chamfer_corner *c = &face->corners[i + j];
            vector uv = transform_point(&paint.uv, transform_point(&place, c->flat));
            corners[j] = lumat_corner(transform_point(&place, c->position),
                                      transform_direction(&frame, c->normal), uv.x, uv.y);
        }
        lumat_add_triangle(b, paint.tile, corners[0], corners[2], corners[1]);
    }
}

static void add_chamfered_box(mesh_builder *b, lumat_box box, painting p, chamfer edge)
{
    chamfer_face face;
    lumat_chamfer_face(edge, &face);
    for (uint32_t side = 0; side < NODE_TILES; side++)
        add_face(b, &box, side, paint_of(&p, side), &face);
}

static void add_box(mesh_builder *b, lumat_box box, painting p)
{
    add_chamfered_box(b, box, p, (chamfer){0, LUMAT_FLAT});
}

static void scale_since(mesh_builder *b, size_t first, double factor)
{
    const transform scale = transform_scale(factor);
    if (factor != 1)
        lumat_move_triangles(b, first, b->count, &scale);
}

void lumat_draw_cube(mesh_builder *b, const node_form *form)
{
    size_t first = b->count;
    add_chamfered_box(b, whole_node, with_turned_tiles(form), form->chamfer);
    scale_since(b, first, form->scale);
}

lumat_status lumat_mesh_cube(double chamfer, lumat_profile profile, lumat_mesh **out)
{
    if (!out || !(chamfer >= 0 && chamfer <= 0.5))
        return LUMAT_BAD_ARGUMENT;
    bool is_curved = chamfer > 0 && (profile == LUMAT_ROUND || profile == LUMAT_COVE);
    mesh_builder b = {0};
    lumat_draw_cube(
        &b, &(node_form){.scale = 1, .chamfer = {chamfer, is_curved ? profile : LUMAT_FLAT}});
    return lumat_builder_finish(&b, out, NULL);
}

/* Like any cube, it has a part for each face. */
void lumat_draw_glass(mesh_builder *b, const node_form *form)
{
    const painting p = with_one_tile(0, NULL);
    chamfer_face face;
    lumat_chamfer_face(form->chamfer, &face);
    for (uint32_t side = 0; side < NODE_TILES; side++, b->piece++)
        add_face(b, &whole_node, side, paint_of(&p, side), &face);
}

static void add_one_face(mesh_builder *b, lumat_box box, uint32_t side, uint32_t tile)
{
    const painting p = with_one_tile(tile, NULL);
    chamfer_face face;
    lumat_chamfer_face((chamfer){0, LUMAT_FLAT}, &face);
    add_face(b, &box, side, paint_of(&p, side), &face);
}

void lumat_draw_framed_glass(mesh_builder *b, const node_form *form)
{
    const double inner = 0.438;
    const double pane = 0.497;
    for (int i = 0; i < 12; i++) {
        lumat_box bar = whole_node;
        for (int j = 0; j < 2; j++) {
            int axis = (i / 4 + 1 + j) % 3;
            if (i >> j & 1)
                bar.low[axis] = inner;
            else
                bar.high[axis] = -inner;
        }
        add_box(b, bar, with_one_tile(0, form->spans));
    }
    for (uint32_t side = 0; side < NODE_TILES; side++) {
        lumat_box box = whole_node;
        int axis = side < RIGHT ? 1 : side < BACK ? 0 : 2;
        box.low[axis] = -pane;
        box.high[axis] = pane;
        add_one_face(b, box, side, 1);
    }
    unsigned level = form->pose.kind == PARAM2_LIQUID_LEVEL ? form->pose.param2 % 64 : 0;
    if (level)
        add_box(
            b,
            (lumat_box){{-inner, -inner, -inner}, {inner, inner * (level * 2 / 63.0 - 1), inner}},
            with_one_tile(FIRST_SPECIAL_TILE, form->spans));
}

void lumat_draw_fence(mesh_builder *b, const node_form *form)
{
    painting p = with_one_tile(0, form->spans);
    p.is_post = true;
    add_box(b, (lumat_box){{-0.125, -0.5, -0.125}, {0.125, 0.5, 0.125}}, p);
}

void lumat_draw_film(mesh_builder *b, const node_form *form)
{
    (void)form;
    for (uint32_t side = 0; side < NODE_TILES; side++)
        add_one_face(b, (lumat_box){{-0.5, -0.5, -0.5}, {0.5, -0.48, 0.5}}, side,
                     side < RIGHT ? FIRST_SPECIAL_TILE : FIRST_SPECIAL_TILE + 1);
}

static lumat_box turned_box(lumat_box box, transform turn)
{
    vector a = transform_point(&turn, (vector){box.low[0], box.low[1], box.low[2]});
    vector b = transform_point(&turn, (vector){box.high[0], box.high[1], box.high[2]});
    return (lumat_box){{MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z)},
                       {MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z)}};
}

static lumat_box wall_box(const node_form *form)
{
    static const lumat_box plates[3] = {{{-0.5, 0.4375, -0.5}, {0.5, 0.5, 0.5}},
                                        {{-0.5, -0.5, -0.5}, {0.5, -0.4375, 0.5}},
                                        {{-0.5, -0.5, -0.5}, {-0.4375, 0.5, 0.5}}};
    static const struct {
        uint8_t plate;
        int16_t degrees;
    } walls[8] = {{0, 0}, {1, 0}, {2, 180}, {2, 0}, {2, -90}, {2, 90}, {0, 90}, {1, -90}};
    unsigned wall = form->pose.kind == PARAM2_WALLMOUNTED ? form->pose.wall : WALL_CEILING;
    const lumat_boxes *given = &form->boxes->fields[LUMAT_BOXES_WALL_TOP + walls[wall].plate];
    return turned_box(given->count ? given->items[0] : plates[walls[wall].plate],
                      lumat_yaw(walls[wall].degrees));
}

static void add_fixed_boxes(mesh_builder *b, const node_form *form, painting p)
{
    unsigned level = form->pose.kind == PARAM2_LEVELED ? form->pose.param2 % 128 : 0;
    const lumat_boxes *fixed = &form->boxes->fields[LUMAT_BOXES_FIXED];
    for (size_t i = 0; i < fixed->count && b->status == LUMAT_OK; i++) {
        lumat_box box = fixed->items[i];
        if (form->boxes->type == LUMAT_BOX_LEVELED)
            box.high[1] = (level ? level : form->level) / 64.0 - 0.5;
        add_box(b, turned_box(box, p.turn), p);
    }
}

static void add_unconnected_boxes(mesh_builder *b, const node_form *form, painting p)
{
    for (int field = 0; field < LUMAT_BOX_FIELD_COUNT; field++) {
        const lumat_boxes *boxes = &form->boxes->fields[field];
        bool is_shown = field == LUMAT_BOXES_FIXED || field >= LUMAT_BOXES_DISCONNECTED;
        for (size_t i = 0; is_shown && i < boxes->count && b->status == LUMAT_OK; i++)
            add_box(b, boxes->items[i], p);
    }
}

void lumat_draw_node_box(mesh_builder *b, const node_form *form)
{
    size_t first = b->count;
    painting p = with_turned_tiles(form);
    lumat_box_type type = form->boxes ? form->boxes->type : LUMAT_BOX_REGULAR;
    if (type == LUMAT_BOX_FIXED || type == LUMAT_BOX_LEVELED)
        add_fixed_boxes(b, form, p);
    else if (type == LUMAT_BOX_CONNECTED)
        add_unconnected_boxes(b, form, p);
    else
        add_box(b, type == LUMAT_BOX_WALLMOUNTED ? wall_box(form) : whole_node, p);
    scale_since(b, first, form->scale);
}
