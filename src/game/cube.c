#include "game/cube.h"

#include <math.h>

/* In a face's own frame: x to the tile's right, y to its top, z outwards. */
typedef struct vector {
    double x, y, z;
} vector;

/* One line of a face's grid. */
typedef struct grid_line {
    double inner; /* Its place on the box that the chamfer wraps, from the centre. */
    double lean;  /* From 0 where the chamfer starts to 1 halfway round the edge; signed. */
    double tile;  /* Its place on the tile, from -0.5 to 0.5. */
} grid_line;

typedef struct corner {
    const grid_line *x, *y;
} corner;

static vector unit(vector v)
{
    double length = sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    return (vector){v.x / length, v.y / length, v.z / length};
}

static double sign_of(double value)
{
    return (value > 0) - (value < 0);
}

/* Returns how many lines there are. Their leans give even steps along a curve. */
static size_t make_grid(cube_shape shape, grid_line lines[2 * CHAMFER_STEPS + 2])
{
    size_t steps = shape.profile == LUMAT_FLAT ? 1 : CHAMFER_STEPS;
    if (shape.chamfer == 0)
        steps = 0;
    for (size_t i = 0; i <= steps; i++) {
        double share = i ? (double)i / (double)steps : 0;
        double angle = share * M_PI / 4;
        double lean =
            shape.profile == LUMAT_COVE ? (1 - cos(angle)) / (1 - sin(angle)) : tan(angle);
        double inner = 0.5 - shape.chamfer;
        grid_line line = {inner, i && i == steps ? 1 : lean, inner + shape.chamfer * share};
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
        return unit((vector){sign_of(middle.x), sign_of(middle.y), 1});
    if (fabs(middle.x) > fabs(middle.y))
        return unit((vector){sign_of(middle.x) - point.x, 0, 1 - point.z});
    return unit((vector){0, sign_of(middle.y) - point.y, 1 - point.z});
}

static void store(lumat_slot face, vector v, double scale, float *out)
{
    /* Each face's right, top and outward directions. */
    static const int8_t frames[LUMAT_FACE_COUNT][3][3] = {
        {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},  {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
        {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},  {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
        {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const int8_t(*frame)[3] = frames[face];
    /* Adding 0 turns -0 into 0, so that equal vertices have equal bytes. */
    for (int i = 0; i < 3; i++)
        out[i] =
            (float)((v.x * frame[0][i] + v.y * frame[1][i] + v.z * frame[2][i]) * scale) + 0.0F;
}

static bool same_numbers(const float *a, const float *b, size_t count)
{
    while (count > 0 && a[count - 1] == b[count - 1])
        count--;
    return count == 0;
}

static void add_vertex(cube_shape shape, lumat_slot face, corner at, vector middle, cube_face *out)
{
    vector point = chamfer_point(shape.profile, at.x->lean, at.y->lean);
    vector normal = normal_at(shape.profile, point, middle);
    double width = shape.chamfer;
    vector position = {at.x->inner + width * point.x, at.y->inner + width * point.y,
                       0.5 - width + width * point.z};
    vector tangent = normal.x == 0 ? (vector){1, 0, 0} : unit((vector){normal.z, 0, -normal.x});
    size_t fresh = out->vertex_count;
    store(face, position, shape.side, out->positions[fresh]);
    store(face, normal, 1, out->normals[fresh]);
    store(face, tangent, 1, out->tangents[fresh]);
    out->tangents[fresh][3] = 1;
    out->uvs[fresh][0] = (float)(0.5 + at.x->tile);
    out->uvs[fresh][1] = (float)(0.5 - at.y->tile);
    size_t index = 0;
    while (!same_numbers(out->uvs[index], out->uvs[fresh], 2) ||
           !same_numbers(out->normals[index], out->normals[fresh], 3))
        index++;
    out->vertex_count += index == fresh;
    out->indices[out->index_count++] = (uint32_t)index;
}

static void add_triangle(cube_shape shape, lumat_slot face, corner a, corner b, corner c,
                         cube_face *out)
{
    vector middle = {a.x->lean + b.x->lean + c.x->lean, a.y->lean + b.y->lean + c.y->lean, 3};
    add_vertex(shape, face, a, middle, out);
    add_vertex(shape, face, b, middle, out);
    add_vertex(shape, face, c, middle, out);
}

void lumat_chamfered_face(cube_shape shape, lumat_slot face, cube_face *out)
{
    grid_line lines[2 * CHAMFER_STEPS + 2];
    size_t count = make_grid(shape, lines);
    out->vertex_count = out->index_count = 0;
    for (const grid_line *y = lines; y + 1 < lines + count; y++)
        for (const grid_line *x = lines; x + 1 < lines + count; x++) {
            /* The widest chamfer leaves no flat middle. */
            if (x[0].tile == x[1].tile || y[0].tile == y[1].tile)
                continue;
            const corner cell[] = {{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}, {x, y}};
            /* The diagonal runs towards the cube's corner, along a cove's crease. */
            const corner *c = (x->tile < 0) == (y->tile < 0) ? cell : cell + 1;
            add_triangle(shape, face, c[0], c[1], c[2], out);
            add_triangle(shape, face, c[0], c[2], c[3], out);
        }
}
