/* Previews of a game's nodes. */
#ifndef LUMAT_GAME_PREVIEW_H
#define LUMAT_GAME_PREVIEW_H

#include <lumat/preview_job.h>
#include <lumat/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As a param2: each node as an inventory has it, where a torch stands and a sign hangs. */
enum { LUMAT_PREVIEW_RESTING = -1 };

/* A job like those of preview_job.h, whose sources must hold the game's media. It shows those of
 * the items that are visible nodes, and reports as lumat_node_shapes() does. */
LUMAT_API lumat_status lumat_preview_nodes(const lumat_preview_job *job, const lumat_game *game,
                                           const lumat_item *const *items, size_t count, int param2,
                                           lumat_preview_totals *totals, lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
