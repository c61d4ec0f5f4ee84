/* [inventorycube: three faces stamped into an isometric icon. */
#include "core/primitives.h"

#include <lumat/labpbr.h>
#include <string.h>

enum { FACE_COUNT = 3, STAMP_ROWS = 6 };

typedef struct face_layout {
    int shade;   /* In 256ths. */
    int tilt[4]; /* Takes a normal's x and y into the icon, in 256ths. */
    /* A stamp's corner is u * [0] + v * [1] + side * [2] + [3]. */
    int x[4], y[4];
    struct {
        uint8_t first, end;
    } stamp[STAMP_ROWS];
} face_layout;

static const face_layout layouts[FACE_COUNT] = {
    {256, {181, -181, 91, 91}, {4, -4, 4, -4}, {2, 2, 0, 0}, {{2, 6}, {0, 8}, {2, 6}}},
    {214,
     {181, 0, 91, 222},
     {4, 0, 0, 0},
     {2, 5, 2, 0},
     {{0, 2}, {0, 4}, {0, 4}, {0, 4}, {0, 4}, {2, 4}}},
    {171,
     {181, 0, -91, 222},
     {4, 0, 4, 0},
     {-2, 5, 4, -2},
     {{2, 4}, {0, 4}, {0, 4}, {0, 4}, {0, 4}, {0, 2}}},
};

static uint8_t tilted(const int *row, texel normal)
{
    int value = (row[0] * (2 * normal.r - 255) + row[1] * (2 * normal.g - 255) + 65536) / 512;
    return (uint8_t)CLAMP(value, 0, 255);
}

/* The shading is already in the albedo, so a flat normal stays flat and only its tilt turns. */
static inline texel project_texel(texel t, int index, const face_layout *layout)
{
    if (index == LUMAT_ALBEDO)
        return (texel){(uint8_t)(t.r * layout->shade >> 8), (uint8_t)(t.g * layout->shade >> 8),
                       (uint8_t)(t.b * layout->shade >> 8), t.a};
    if (index == LUMAT_NORMAL)
        return (texel){tilted(layout->tilt, t), tilted(layout->tilt + 2, t), t.b, t.a};
    return t;
}

static ALWAYS_INLINE void stamp_line(texel *corner, size_t stride, const face_layout *layout,
                                     size_t line, uint32_t word)
{
    for (size_t x = layout->stamp[line].first; x < layout->stamp[line].end; x++)
        memcpy(corner + line * stride + x, &word, sizeof word);
}

/* Written out, since compilers keep a loop here, whose stores then have no constant width. */
static ALWAYS_INLINE void stamp(texel *corner, size_t stride, const face_layout *layout,
                                texel colour)
{
    stamp_line(corner, stride, layout, 0, texel_word(colour));
    stamp_line(corner, stride, layout, 1, texel_word(colour));
    stamp_line(corner, stride, layout, 2, texel_word(colour));
    stamp_line(corner, stride, layout, 3, texel_word(colour));
    stamp_line(corner, stride, layout, 4, texel_word(colour));
    stamp_line(corner, stride, layout, 5, texel_word(colour));
}

static ALWAYS_INLINE void stamp_face(plane *icon, const lumat_material *face, int index,
                                     const face_layout *layout)
{
    int side = (int)face->planes[LUMAT_ALBEDO]->width;
    size_t k = material_scale(face, index);
    size_t stride = icon->width;
    texel *texels = icon->texels;
    for (int v = 0; v < side && k; v++) {
        const texel *row = plane_row(face->planes[index], (size_t)v * k + k / 2) + k / 2;
        for (int u = 0; u < side; u++) {
            texel colour = project_texel(row[(size_t)u * k], index, layout);
            int x = u * layout->x[0] + v * layout->x[1] + side * layout->x[2] + layout->x[3];
            int y = u * layout->y[0] + v * layout->y[1] + side * layout->y[2] + layout->y[3];
            stamp(texels + (size_t)y * stride + x + side / 2, stride, layout, colour);
        }
    }
}

/* The stamps tile a hexagon, so only what is outside that, and a little more, needs filling. */
static void fill_around_cube(plane *icon, texel background)
{
    size_t side = icon->width;
    for (size_t y = 0; y < side; y++) {
        size_t half = MIN(2 * MIN(y, side - 1 - y), side / ICON_SIDE_PER_TEXEL * 4);
        size_t margin = side / 2 - (half > 8 ? half - 8 : 0);
        lumat_fill_texels(plane_row(icon, y), margin, background);
        lumat_fill_texels(plane_row(icon, y) + side - margin, margin, background);
    }
}

bool lumat_project(lumat_material faces[3])
{
    assert(faces[1].planes[LUMAT_ALBEDO] && faces[2].planes[LUMAT_ALBEDO]);
    heap *heap = faces[0].planes[LUMAT_ALBEDO]->heap;
    uint32_t side = faces[0].planes[LUMAT_ALBEDO]->width * ICON_SIDE_PER_TEXEL;
    lumat_material icon = {{NULL}};
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        if (!faces[0].planes[i] && !faces[1].planes[i] && !faces[2].planes[i])
            continue;
        icon.planes[i] = lumat_plane_create(heap, side, side);
        if (!icon.planes[i]) {
            lumat_material_clear(&icon);
            return false;
        }
        bool has_gap = !faces[0].planes[i] || !faces[1].planes[i] || !faces[2].planes[i];
        texel background = i == LUMAT_ALBEDO ? (texel){0} : lumat_neutral((lumat_plane)i);
        if (has_gap)
            lumat_fill_texels(icon.planes[i]->texels, plane_area(icon.planes[i]), background);
        else
            fill_around_cube(icon.planes[i], background);
        /* Three calls with constant layouts, so that each stamp unrolls into plain stores. */
        stamp_face(icon.planes[i], &faces[0], i, &layouts[0]);
        stamp_face(icon.planes[i], &faces[1], i, &layouts[1]);
        stamp_face(icon.planes[i], &faces[2], i, &layouts[2]);
    }
    lumat_material_clear(&faces[0]);
    faces[0] = icon;
    return true;
}
