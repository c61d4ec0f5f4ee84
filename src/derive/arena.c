#include "derive/arena.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 8000 };

typedef struct arena_chunk {
    struct arena_chunk *older;
    size_t used, size; /* In units. */
    uint64_t units[];
} arena_chunk;

void *lumat_arena_take(arena *a, size_t count, size_t item_size)
{
    arena_chunk *chunk = a->newest;
    if (count > SIZE_MAX / 2 / item_size) {
        a->failed = true;
        return NULL;
    }
    size_t units = (size_t)divide_up(count * item_size, sizeof *chunk->units);
    if (!chunk || units > chunk->size - chunk->used) {
        size_t size = MAX(units, CHUNK_BYTES / sizeof *chunk->units);
        chunk = malloc(sizeof *chunk + size * sizeof *chunk->units);
        if (!chunk) {
            a->failed = true;
            return NULL;
        }
        *chunk = (arena_chunk){a->newest, 0, size};
        a->newest = chunk;
    }
    chunk->used += units;
    return memset(chunk->units + chunk->used - units, 0, units * sizeof *chunk->units);
}

const char *lumat_arena_copy(arena *a, const char *text, size_t length)
{
    char *copy = lumat_arena_take(a, length + 1, 1);
    return copy ? memcpy(copy, text, length) : "";
}

const char *lumat_arena_join(arena *a, const char *const *parts, size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(parts[i]);
    char *joined = lumat_arena_take(a, size, 1);
    if (!joined)
        return "";
    char *end = joined;
    for (size_t i = 0; i < count; i++)
        for (const char *at = parts[i]; *at; at++)
            *end++ = *at;
    return joined;
}

void lumat_arena_free(arena *a)
{
    while (a->newest) {
        arena_chunk *older = a->newest->older;
        free(a->newest);
        a->newest = older;
    }
}
