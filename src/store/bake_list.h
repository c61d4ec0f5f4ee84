#ifndef LUMAT_STORE_BAKE_LIST_H
#define LUMAT_STORE_BAKE_LIST_H

#include <lumat/bake.h>

typedef struct bake_target {
    lumat_sink *sink;
    lumat_batch *together; /* If set, every file waits in this, for the caller to commit. */
    uint8_t *planes;       /* If set, gets the planes written for each entry. */
} bake_target;

lumat_status lumat_bake_into(const lumat_bake_job *job, const lumat_bake_entry *entries,
                             size_t count, bake_target target, lumat_error *error);

#endif
