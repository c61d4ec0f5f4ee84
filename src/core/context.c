#include "core/context.h"

#include <string.h>

/* Lowering recurses, so the depth that a host may ask for is bounded by the stack. */
enum { DEEPEST_NESTING = 1024 };

enum { KNOWN_FLAGS = COVER_FLAGS | LUMAT_ALBEDO_ONLY | LUMAT_GREEN_UP_NORMALS };

/* Keeps every side of a plane, and every sum of charges, far from overflow. */
#define LARGEST_MEMORY_LIMIT ((uint64_t)1 << 44)

bool lumat_copy_options(void *ours, size_t our_size, const void *theirs)
{
    size_t their_size = theirs ? *(const size_t *)theirs : 0;
    if (their_size < sizeof their_size)
        return false;
    for (size_t i = our_size; i < their_size; i++)
        if (((const uint8_t *)theirs)[i] != 0)
            return false;
    memset(ours, 0, our_size);
    memcpy(ours, theirs, MIN(our_size, their_size));
    return true;
}

static bool read_options(lumat_options *options, const lumat_options *given)
{
    if (!lumat_copy_options(options, sizeof *options, given))
        return false;
    if (!options->cache_bytes)
        options->cache_bytes = LUMAT_DEFAULT_CACHE_BYTES;
    if (!options->max_work)
        options->max_work = LUMAT_DEFAULT_MAX_WORK;
    if (!options->max_memory)
        options->max_memory = LUMAT_DEFAULT_MAX_MEMORY;
    if (!options->max_length)
        options->max_length = LUMAT_DEFAULT_MAX_LENGTH;
    if (!options->max_depth)
        options->max_depth = LUMAT_DEFAULT_MAX_DEPTH;
    if (!options->max_parts)
        options->max_parts = LUMAT_DEFAULT_MAX_PARTS;
    options->max_memory = MIN(options->max_memory, LARGEST_MEMORY_LIMIT);
    return options->max_depth <= DEEPEST_NESTING && !(options->flags & ~(uint32_t)KNOWN_FLAGS) &&
           !options->allocator.allocate == !options->allocator.deallocate;
}

bool lumat_override_options(lumat_options *options, const lumat_bake_options *given)
{
    lumat_bake_options o;
    if (!lumat_copy_options(&o, sizeof o, given))
        return false;
    uint32_t before = options->flags;
    options->flags = (before & ~o.without) | o.with;
    if (o.max_work)
        options->max_work = o.max_work;
    if (o.max_memory)
        options->max_memory = MIN(o.max_memory, LARGEST_MEMORY_LIMIT);
    if (o.max_length)
        options->max_length = o.max_length;
    if (o.max_depth)
        options->max_depth = o.max_depth;
    if (o.max_parts)
        options->max_parts = o.max_parts;
    uint32_t fixed = LUMAT_GREEN_UP_NORMALS | (before & LUMAT_ALBEDO_ONLY);
    return o.max_depth <= DEEPEST_NESTING && !o.reserved &&
           !((o.with | o.without) & ~(uint32_t)KNOWN_FLAGS) && !((before ^ options->flags) & fixed);
}

lumat_status lumat_create(const lumat_options *options, lumat_context **out)
{
    if (!out)
        return LUMAT_BAD_ARGUMENT;
    *out = NULL;
    lumat_context made = {.kernels = lumat_kernels_choose()};
    if (!read_options(&made.options, options))
        return LUMAT_BAD_ARGUMENT;
    made.heap = lumat_heap_create(&made.options.allocator);
    if (!made.heap)
        return LUMAT_NO_MEMORY;
    made.cache = lumat_cache_create(made.heap, made.options.cache_bytes);
    *out = made.cache ? lumat_heap_allocate(made.heap, sizeof made) : NULL;
    if (!*out) {
        if (made.cache)
            lumat_cache_destroy(made.cache);
        lumat_heap_close(made.heap);
        return LUMAT_NO_MEMORY;
    }
    **out = made;
    return LUMAT_OK;
}

void lumat_destroy(lumat_context *context)
{
    if (!context)
        return;
    heap *heap = context->heap;
    lumat_cache_destroy(context->cache);
    lumat_heap_free(heap, context);
    lumat_heap_close(heap);
}

void lumat_invalidate(lumat_context *context, const char *name)
{
    if (context)
        lumat_cache_forget(context->cache, name);
}

const char *lumat_version(void)
{
    return LUMAT_VERSION;
}

const char *lumat_status_text(lumat_status status)
{
    static const char *const texts[] = {
        [LUMAT_OK] = "success",
        [LUMAT_NO_IMAGE] = "the expression gives no image",
        [LUMAT_OVER_LIMIT] = "a limit was passed",
        [LUMAT_NO_MEMORY] = "out of memory",
        [LUMAT_HOST_FAILED] = "a callback failed",
        [LUMAT_BAD_ARGUMENT] = "bad argument",
        [LUMAT_BAD_INPUT] = "bad input",
        [LUMAT_IO_FAILED] = "a file could not be read or written",
    };
    return (size_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}
