/* Laying what an artist painted over what was derived. */
#ifndef LUMAT_DERIVE_PAINTED_H
#define LUMAT_DERIVE_PAINTED_H

#include "derive/rules.h"

/* The LUMAT_CHANNEL bits that the art has painted in a plane. */
uint32_t lumat_painted_channels(const lumat_art *art, lumat_plane plane);
/* The multiple of the albedo's size that holds a painted plane's detail. */
uint32_t lumat_painted_scale(const lumat_art *art, lumat_plane plane);
/* Copies these channels into `out`, which is `scale` times the albedo's size. */
void lumat_lay_painted(const lumat_art *art, lumat_plane plane, uint32_t channels, uint32_t scale,
                       texel *out);

#endif
