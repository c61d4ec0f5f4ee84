/* The distinct tiles of a game's nodes, and the carrier that each gets. */
#ifndef LUMAT_RELIGHT_TILES_H
#define LUMAT_RELIGHT_TILES_H

#include "game/uses.h"
#include "relight/carrier.h"

#include <lumat/relight.h>

typedef struct relit_tile {
    const lumat_tile *source; /* An animated use, if there is one. */
    item_list users;
    char *why_plain; /* NULL while it may have a carrier. */
    lumat_status status;
    carrier_plan plan;
    carrier_size size;
    lumat_bytes png;
    char file[32];  /* Named after its bytes, so that tiles that come out alike share it. */
    char *override; /* What override.txt says for it. */
    bool is_inline; /* That holds the carrier itself, and there is no file. */
} relit_tile;

typedef struct relit_tiles {
    const lumat_relight_job *job;
    relit_tile *items;
    size_t count, capacity;
    index_map by_expression;
    carrier_limits limits;
} relit_tiles;

/* Bakes every tile that the client lets a pack override. Free the result even on failure. */
lumat_status lumat_make_carriers(const lumat_relight_job *job, relit_tiles *out,
                                 lumat_error *error);
/* NULL unless the node has a carrier in that slot. */
const relit_tile *lumat_relit_tile(const relit_tiles *tiles, const lumat_item *node, size_t slot);
uint64_t lumat_carrier_memory(carrier_size size);
void lumat_free_carriers(relit_tiles *tiles);

#endif
