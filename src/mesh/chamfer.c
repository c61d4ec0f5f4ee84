#include "mesh/chamfer.h"

/* One line of a face's grid. */
typedef struct grid_line {
    double inner; /* Its place on the box that the chamfer wraps, from the centre. */
    double lean;  /* From 0 where the chamfer starts to 1 halfway round the edge; signed. */
    double tile;  /* Its place on the tile, from -0.5 to 0.5. */
} grid_line;

typedef struct corner {
    const grid_line *x, *y;
} corner;

static double sign_of(double value)
{
    return (value > 0) - (value < 0);
}

/* Returns how many lines there are. Their leans give even steps along a curve. */
static size_t make_grid(chamfer edge, grid_line lines[2 * CHAMFER_STEPS + 2])
{
    size_t steps = edge.profile == LUMAT_FLAT ? 1 : CHAMFER_STEPS;
    if (edge.width == 0)
        steps = 0;
    for (size_t i = 0; i <= steps; i++) {
        double share = i ? (double)i / (double)steps : 0;
        double angle = share * M_PI / 4;
        double lean = edge.profile == LUMAT_COVE ? (1 - cos(angle)) / (1 - sin(angle)) : tan(angle);
        double inner = 0.5 - edge.width;
        grid_line line = {inner, i && i == steps ? 1 : lean, inner + edge.width * share};
        lines[steps + 1 + i] = line;
        lines[steps - i] = (grid_line){-line.inner, -line.lean, -line.tile};
    }
    return 2 * steps + 2;
}

/* Where the ray (x, y, 1) from the inner box meets a chamfer of width 1. */
static vector chamfer_point(lumat_profile profile, double x, double y)
{
    double reach = 1 / (1 + fabs(x) + fabs(y));
    double lean = fmax(fabs(x), fabs(y));
    if (profile == LUMAT_ROUND)
        reach = 1 / sqrt(1 + x * x + y * y);
    /* A cove is what remains when a cylinder about each of the cube's edges is cut away. */
    if (profile == LUMAT_COVE)
        reach = (1 + lean - sqrt(2 * lean)) / (1 + lean * lean);
    return (vector){x * reach, y * reach, reach};
}

/* `middle` is the triangle's lean, which says on which side of a crease the point counts. */
static vector normal_at(lumat_profile profile, vector point, vector middle)
{
    if (profile == LUMAT_ROUND)
        return point;
    if (profile == LUMAT_FLAT || (middle.x == 0 && middle.y == 0))
        return vector_unit((vector){sign_of(middle.x), sign_of(middle.y), 1});
    if (fabs(middle.x) > fabs(middle.y))
        return vector_unit((vector){sign_of(middle.x) - point.x, 0, 1 - point.z});
    return vector_unit((vector){0, sign_of(middle.y) - point.y, 1 - point.z});
}

static void add_corner(chamfer edge, corner at, vector middle, chamfer_face *out)
{
    vector point = chamfer_point(edge.profile, at.x->lean, at.y->lean);
    vector inner = {at.x->inner, at.y->inner, 0.5 - edge.width};
    out->corners[out->count++] =
        (chamfer_corner){vector_sum(inner, vector_times(point, edge.width)),
                         normal_at(edge.profile, point, middle),
                         {at.x->tile, at.y->tile, 0.5}};
}

static void add_triangle(chamfer edge, corner a, corner b, corner c, chamfer_face *out)
{
    vector middle = {a.x->lean + b.x->lean + c.x->lean, a.y->lean + b.y->lean + c.y->lean, 3};
    add_corner(edge, a, middle, out);
    add_corner(edge, b, middle, out);
    add_corner(edge, c, middle, out);
}

void lumat_chamfer_face(chamfer edge, chamfer_face *out)
{
    grid_line lines[2 * CHAMFER_STEPS + 2];
    size_t count = make_grid(edge, lines);
    out->count = 0;
    for (const grid_line *y = lines; y + 1 < lines + count; y++)
        for (const grid_line *x = lines; x + 1 < lines + count; x++) {
            /* The widest chamfer leaves no flat middle. */
            if (x[0].tile == x[1].tile || y[0].tile == y[1].tile)
                continue;
            const corner cell[] = {{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}, {x, y}};
            /* The diagonal runs towards the cube's corner, along a cove's crease. */
            const corner *c = (x->tile < 0) == (y->tile < 0) ? cell : cell + 1;
            add_triangle(edge, c[0], c[1], c[2], out);
            add_triangle(edge, c[0], c[2], c[3], out);
        }
}
