#ifndef LUMAT_RELIGHT_SHADER_H
#define LUMAT_RELIGHT_SHADER_H

#include "base/support.h"

#include <lumat/relight.h>

#define NODE_SHADER "nodes_shader/opengl_fragment.glsl"

/* LUMAT_BAD_INPUT, with the reason, unless the hook fits this text of a client's node shader. */
lumat_status lumat_shader_fits(const char *client, lumat_error *error);
/* Appends the client's text, wrapped. Without `has_maps`, the slower kind of carrier is left out.
 */
void lumat_shader_write(buffer *out, const char *client, lumat_strengths strengths, bool has_maps);

#endif
