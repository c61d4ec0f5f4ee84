/* The findings in one image's texels, and the repairs that are safe. */
#ifndef LUMAT_PACK_CHECK_TEXELS_H
#define LUMAT_PACK_CHECK_TEXELS_H

#include "base/notes.h"

#include <lumat/pack.h>

typedef struct texel_review {
    const lumat_check_options *options;
    notes *notes; /* It must start empty. */
    const char *path;
    lumat_plane plane;
    bool may_repair;
    bool is_labpbr, is_declared_old; /* What its pack says of itself. */
} texel_review;

bool lumat_check_ignores(const lumat_check_options *options, const char *code);
/* True if it repaired the bitmap, which must then be saved. */
bool lumat_review_texels(const texel_review *review, lumat_bitmap bitmap, uint32_t gamma);

#endif
