/* The primitives that move texels without resampling them. */
#include "core/primitives.h"

#include <string.h>

rectangle lumat_grid_cell(uint32_t width, uint32_t height, lumat_frames grid, uint32_t column,
                          uint32_t row)
{
    rectangle cell = {0, 0, MAX(width / grid.columns, 1), MAX(height / grid.rows, 1)};
    cell.x = MIN(column * cell.width, width - 1);
    cell.y = MIN(row * cell.height, height - 1);
    return cell;
}

bool lumat_cut(lumat_material *material, rectangle area)
{
    const plane *albedo = material->planes[LUMAT_ALBEDO];
    if (area.width == albedo->width && area.height == albedo->height)
        return true;
    /* The albedo goes last, since the others' scales are measured against it. */
    for (int i = LUMAT_PLANE_COUNT - 1; i >= 0; i--) {
        const plane *in = material->planes[i];
        if (!in)
            continue;
        uint32_t k = material_scale(material, i);
        plane *out = lumat_plane_create(in->heap, area.width * k, area.height * k);
        if (!out)
            return false;
        for (size_t y = 0; y < out->height; y++)
            memcpy(plane_row(out, y), plane_row(in, (size_t)area.y * k + y) + (size_t)area.x * k,
                   out->width * sizeof(texel));
        plane_replace(&material->planes[i], out);
    }
    return true;
}

/* A normal is a direction in the image, so it swaps and flips just as the image does. */
static void turn_normals(const kernels *kernels, texel *texels, size_t count, orientation how)
{
    kernels->turn_normals(texels, count, how.swap,
                          (texel){how.flip_x ? 255 : 0, how.flip_y ? 255 : 0, 0, 0});
}

static void swap_axes(const kernels *kernels, plane *out, const plane *in, orientation how,
                      bool normals)
{
    ptrdiff_t in_stride = how.flip_x ? -(ptrdiff_t)in->width : (ptrdiff_t)in->width;
    ptrdiff_t out_stride = how.flip_y ? -(ptrdiff_t)out->width : (ptrdiff_t)out->width;
    kernels->transpose(plane_row(out, how.flip_y ? out->height - 1 : 0), out_stride,
                       plane_row(in, how.flip_x ? in->height - 1 : 0), in_stride, in->width,
                       in->height);
    if (normals)
        turn_normals(kernels, out->texels, plane_area(out), how);
}

/* In the input's order, since that is likelier than the output to be out of the cache. */
static void flip_rows(const kernels *kernels, plane *out, const plane *in, orientation how,
                      bool normals)
{
    for (size_t y = 0; y < in->height; y++) {
        texel *row = plane_row(out, how.flip_y ? in->height - 1 - y : y);
        if (how.flip_x)
            kernels->reverse(row, plane_row(in, y), in->width);
        else
            memcpy(row, plane_row(in, y), in->width * sizeof(texel));
        if (normals)
            turn_normals(kernels, row, in->width, how);
    }
}

bool lumat_turn(const kernels *kernels, lumat_material *material, orientation how)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        const plane *in = material->planes[i];
        if (!in)
            continue;
        plane *out = lumat_plane_create(in->heap, how.swap ? in->height : in->width,
                                        how.swap ? in->width : in->height);
        if (!out)
            return false;
        (how.swap ? swap_axes : flip_rows)(kernels, out, in, how, i == LUMAT_NORMAL);
        plane_replace(&material->planes[i], out);
    }
    return true;
}
