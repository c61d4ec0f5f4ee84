/* Carriers: a tile enlarged, with its companions in the low bits. spec/carrier.md is the format. */
#ifndef LUMAT_RELIGHT_CARRIER_H
#define LUMAT_RELIGHT_CARRIER_H

#include "base/support.h"

enum { CARRIER_LEAST_CELLS = 16 }; /* Along the shorter side of a frame. */

typedef enum carrier_kind { CARRIER_STEPS, CARRIER_MAPS } carrier_kind;

/* What a material needs. Its sizes are in cells, and of one frame. */
typedef struct carrier_plan {
    carrier_kind kind;
    lumat_frames frames;
    uint32_t width, height; /* With one cell to each of the albedo's texels. */
    uint32_t least, finest; /* The multiples of that which keep all the albedo, and all else. */
} carrier_plan;

/* The most cells along a frame's shorter side. */
typedef struct carrier_limits {
    uint32_t detail; /* Never takes the carrier below its albedo's size. */
    uint32_t art;
} carrier_limits;

typedef struct carrier_size {
    uint32_t width, height; /* In cells, of all frames. */
} carrier_size;

/* `frames` must divide the albedo. */
carrier_plan lumat_carrier_plan(const lumat_image planes[LUMAT_PLANE_COUNT], lumat_frames frames);
/* Empty if no client could load it. */
carrier_size lumat_carrier_size(const carrier_plan *plan, carrier_limits limits);
/* With `is_darkened`, it is a carrier only once a client has multiplied its colours by its alpha.
 */
lumat_status lumat_carrier_encode(const lumat_image planes[LUMAT_PLANE_COUNT], carrier_kind kind,
                                  carrier_size size, bool is_darkened, lumat_bitmap *out);

#endif
