/* The few operations that every modifier lowers to. Only these touch companions.
 * Each changes a material value, and returns false when memory runs out. */
#ifndef LUMAT_CORE_PRIMITIVES_H
#define LUMAT_CORE_PRIMITIVES_H

#include "core/kernels/kernels.h"
#include "core/plane.h"

typedef struct recolouring {
    enum { RECOLOUR_AFFINE, RECOLOUR_MAKE_ALPHA, RECOLOUR_CONTRAST, RECOLOUR_HSL } kind;
    union {
        affine affine;
        texel key;
        struct {
            float slope, offset;
        } contrast;
        hsl_shift hsl;
    };
} recolouring;

typedef enum blend_mode { BLEND_MASK, BLEND_OVERLAY, BLEND_HARD_LIGHT } blend_mode;

/* In albedo texels. */
typedef struct rectangle {
    uint32_t x, y, width, height;
} rectangle;

/* One of the eight symmetries: rows and columns are swapped first, then the result is flipped. */
typedef struct orientation {
    bool swap, flip_x, flip_y;
} orientation;

/* What paint with no companion does to the one beneath. */
typedef enum cover { COVER_NOTHING, COVER_IF_OPAQUE, COVER_BY_ALPHA } cover;

typedef struct drawing {
    int32_t x, y;           /* Where the top image's corner goes. */
    uint32_t width, height; /* Its size. */
    uint32_t first_row;     /* Its rows above this are left out. */
    /* It is repeated tiles x tiles times in each band. */
    uint32_t tiles, bands, band_height;
    texel colour; /* What is drawn when there is no top material. */
    bool only_on_opaque;
    cover cover;
} drawing;

recolouring lumat_multiplying(texel colour);
bool lumat_recolour(const kernels *kernels, lumat_material *material, const recolouring *how);
/* The two albedos have the same size. */
bool lumat_blend(const kernels *kernels, lumat_material *material, const lumat_material *argument,
                 blend_mode mode);

/* The cell of a grid, as [sheet and [verticalframe choose it. */
rectangle lumat_grid_cell(uint32_t width, uint32_t height, lumat_frames grid, uint32_t column,
                          uint32_t row);
bool lumat_cut(lumat_material *material, rectangle area);
bool lumat_turn(const kernels *kernels, lumat_material *material, orientation how);

/* The scale that a plane has after its albedo is scaled. */
uint32_t lumat_scale_after(uint32_t scale, uint32_t old_width, uint32_t old_height, uint32_t width,
                           uint32_t height);
bool lumat_scale(lumat_material *material, uint32_t width, uint32_t height);
/* Spreads `rows` rows of a plane, repeating it downwards if it has fewer, evenly over a new one. */
plane *lumat_stretch(const plane *source, uint32_t rows, uint32_t width, uint32_t height);

/* `top` is NULL to draw a plain colour. */
bool lumat_draw(const kernels *kernels, lumat_material *bottom, const lumat_material *top,
                const drawing *how);

enum { ICON_SIDE_PER_TEXEL = 9 };
/* The top, left and right faces are squares of one size. The icon replaces the first. */
bool lumat_project(lumat_material faces[3]);

#endif
