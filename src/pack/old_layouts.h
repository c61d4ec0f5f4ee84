/* Texels of the layouts that came before LabPBR 1.3. */
#ifndef LUMAT_PACK_OLD_LAYOUTS_H
#define LUMAT_PACK_OLD_LAYOUTS_H

#include "base/support.h"

#include <lumat/pack.h>

typedef texel texel_converter(texel t);

/* NULL if that plane needs no converting. */
texel_converter *lumat_converter_of(lumat_layout layout, lumat_plane plane);

#endif
