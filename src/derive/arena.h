/* Many small blocks that are freed together. */
#ifndef LUMAT_DERIVE_ARENA_H
#define LUMAT_DERIVE_ARENA_H

#include "core/basics.h"

/* Start it as {0}. */
typedef struct arena {
    struct arena_chunk *newest;
    bool failed; /* Memory ran out at some time. */
} arena;

/* Zeroed, or NULL. */
void *lumat_arena_take(arena *a, size_t count, size_t item_size);
/* These give "" when memory runs out, so that `failed` needs checking only once. */
const char *lumat_arena_copy(arena *a, const char *text, size_t length);
const char *lumat_arena_join(arena *a, const char *const *parts, size_t count);
void lumat_arena_free(arena *a);

#endif
