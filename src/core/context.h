#ifndef LUMAT_CORE_CONTEXT_H
#define LUMAT_CORE_CONTEXT_H

#include "core/cache.h"
#include "core/kernels/kernels.h"

struct lumat_context {
    lumat_options options; /* With the defaults filled in. */
    heap *heap;
    cache *cache;
    const kernels *kernels;
};

/* Copies a size-prefixed options struct of any release into this release's, zeroing the fields
 * that the caller lacks. False if the caller set one that this release does not know. */
bool lumat_copy_options(void *ours, size_t our_size, const void *theirs);

/* Lays one bake's options over a copy of its context's. False if they are bad. */
bool lumat_override_options(lumat_options *options, const lumat_bake_options *given);

enum { COVER_FLAGS = LUMAT_COVER_BARE_OVERLAYS | LUMAT_COVER_BY_ALPHA };

/* What a source step reads: a texture name, or a `[png:` part with its decoded bytes. */
typedef struct source_name {
    const char *text;
    size_t length;
    const uint8_t *bytes;
    size_t size;
} source_name;

/* Finds a source in the cache or asks the host, which may take `budget` bytes. Whatever the
 * status, a non-NULL *out is pinned, and holds the host's remarks. */
lumat_status lumat_source_pin(lumat_context *context, const source_name *name, uint64_t budget,
                              cache_entry **out);

#endif
