/* Baking a whole game, with an index from each item and face to its files. */
#ifndef LUMAT_GAME_INDEX_H
#define LUMAT_GAME_INDEX_H

#include <lumat/bake.h>
#include <lumat/game.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LUMAT_GAME_INDEX "index.json"

/* Bakes each distinct expression of these items once, as lumat_bake_list() does, and writes the
 * index. `report`, which may be NULL, gets "not-baked" for each that failed, naming its users. The
 * index is written for LUMAT_OK and LUMAT_BAD_INPUT. An earlier one keeps its own files until then.
 */
LUMAT_API lumat_status lumat_bake_game(const lumat_bake_job *job, const lumat_item *const *items,
                                       size_t count, lumat_sink *sink, const lumat_reporter *report,
                                       lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
