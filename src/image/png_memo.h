/* PNGs that were lately encoded, so that equal planes are compressed once: every colour of a wool
 * has the same companions. Threads may share a memo. */
#ifndef LUMAT_IMAGE_PNG_MEMO_H
#define LUMAT_IMAGE_PNG_MEMO_H

#include "base/support.h"

typedef struct png_memo png_memo;

/* NULL when memory runs out. */
png_memo *lumat_png_memo_create(int level);
/* NULL is allowed. */
void lumat_png_memo_destroy(png_memo *memo);
/* As lumat_encode_png(), for a plane that the material has. */
lumat_status lumat_png_memo_encode(png_memo *memo, const lumat_material *material,
                                   lumat_plane plane, lumat_bytes *out);

#endif
