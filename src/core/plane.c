#include "core/plane.h"

#include "core/lock.h"

#include <stdlib.h>
#include <string.h>

/* malloc hands large blocks back to the system, and faulting them in again costs more than most
 * modifiers do. So a few planes of middling size are kept for the next bake. */
enum { SPARE_COUNT = 12, SMALLEST_SPARE = 128 << 10, LARGEST_SPARE = 4 << 20, CACHE_LINE = 64 };

struct heap {
    lumat_allocator allocator;
    counter references;
    mutex lock;
    bool closed;
    size_t spare_count;
    plane *spares[SPARE_COUNT]; /* Oldest first. */
};

static void *system_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void system_deallocate(void *user, void *block)
{
    (void)user;
    free(block);
}

heap *lumat_heap_create(const lumat_allocator *allocator)
{
    lumat_allocator chosen = *allocator;
    if (!chosen.allocate)
        chosen = (lumat_allocator){system_allocate, system_deallocate, NULL};
    heap *heap = chosen.allocate(chosen.user, sizeof *heap);
    if (!heap)
        return NULL;
    memset(heap, 0, sizeof *heap);
    heap->allocator = chosen;
    counter_start(&heap->references);
    mutex_init(&heap->lock);
    return heap;
}

static void heap_release(heap *heap)
{
    if (!counter_drop(&heap->references))
        return;
    for (size_t i = 0; i < heap->spare_count; i++)
        lumat_heap_free(heap, heap->spares[i]);
    mutex_destroy(&heap->lock);
    lumat_heap_free(heap, heap);
}

void lumat_heap_close(heap *heap)
{
    mutex_lock(&heap->lock);
    heap->closed = true;
    size_t count = heap->spare_count;
    heap->spare_count = 0;
    mutex_unlock(&heap->lock);
    for (size_t i = 0; i < count; i++)
        lumat_heap_free(heap, heap->spares[i]);
    heap_release(heap);
}

void *lumat_heap_allocate(heap *heap, uint64_t size)
{
    if (size > (uint64_t)PTRDIFF_MAX)
        return NULL;
    return heap->allocator.allocate(heap->allocator.user, (size_t)MAX(size, 1));
}

void lumat_heap_free(heap *heap, void *block)
{
    if (block)
        heap->allocator.deallocate(heap->allocator.user, block);
}

static bool worth_keeping(uint64_t area)
{
    return area >= SMALLEST_SPARE / sizeof(texel) && area <= LARGEST_SPARE / sizeof(texel);
}

static plane *remove_spare(heap *heap, size_t index)
{
    plane *spare = heap->spares[index];
    for (heap->spare_count--; index < heap->spare_count; index++)
        heap->spares[index] = heap->spares[index + 1];
    return spare;
}

/* Newest first, since that one is likeliest to be in the processor's cache. */
static plane *take_spare(heap *heap, uint64_t area)
{
    plane *spare = NULL;
    mutex_lock(&heap->lock);
    for (size_t i = heap->spare_count; i-- > 0 && !spare;)
        if (plane_area(heap->spares[i]) == area)
            spare = remove_spare(heap, i);
    mutex_unlock(&heap->lock);
    return spare;
}

/* Returns the plane that is left over, if any. */
static plane *keep_spare(heap *heap, plane *spare)
{
    plane *surplus = spare;
    mutex_lock(&heap->lock);
    if (!heap->closed) {
        surplus = heap->spare_count == SPARE_COUNT ? remove_spare(heap, 0) : NULL;
        heap->spares[heap->spare_count++] = spare;
    }
    mutex_unlock(&heap->lock);
    return surplus;
}

static plane *start_plane(plane *fresh, heap *heap, uint32_t width, uint32_t height)
{
    *fresh = (plane){.width = width, .height = height, .heap = heap};
    counter_start(&fresh->references);
    counter_add(&heap->references);
    return fresh;
}

plane *lumat_plane_create(heap *heap, uint32_t width, uint32_t height)
{
    uint64_t area = (uint64_t)width * height;
    if (area > UINT64_MAX / 8)
        return NULL;
    plane *fresh = worth_keeping(area) ? take_spare(heap, area) : NULL;
    if (!fresh)
        fresh = lumat_heap_allocate(heap, sizeof *fresh + CACHE_LINE + area * sizeof(texel));
    if (!fresh)
        return NULL;
    uint8_t *after = (uint8_t *)(start_plane(fresh, heap, width, height) + 1);
    fresh->texels = (texel *)(after + (CACHE_LINE - (uintptr_t)after % CACHE_LINE));
    return fresh;
}

void lumat_fill_texels(texel *texels, size_t count, texel colour)
{
    uint32_t word = texel_word(colour);
    if (word == 0) {
        memset(texels, 0, count * sizeof *texels);
        return;
    }
    for (size_t i = 0; i < count; i++)
        memcpy(texels + i, &word, sizeof word);
}

plane *lumat_plane_solid(heap *heap, uint32_t width, uint32_t height, texel colour)
{
    plane *fresh = lumat_plane_create(heap, width, height);
    if (fresh)
        lumat_fill_texels(fresh->texels, plane_area(fresh), colour);
    return fresh;
}

plane *lumat_plane_copy(heap *heap, lumat_image image)
{
    plane *fresh = lumat_plane_create(heap, image.width, image.height);
    if (fresh)
        memcpy(fresh->texels, image.rgba, plane_area(fresh) * sizeof(texel));
    return fresh;
}

plane *lumat_plane_borrow(heap *heap, lumat_image image, void (*release)(void *user), void *user)
{
    plane *fresh = lumat_heap_allocate(heap, sizeof *fresh);
    if (!fresh)
        return NULL;
    start_plane(fresh, heap, image.width, image.height);
    fresh->lent = true;
    fresh->texels = (texel *)image.rgba;
    fresh->release = release;
    fresh->user = user;
    return fresh;
}

/* Whether the plane may be changed in place. If so, what was known of it is forgotten. */
static bool claim(plane *plane)
{
    if (plane->lent || !counter_is_one(&plane->references))
        return false;
    plane->summary.identity = 0;
    lumat_heap_free(plane->heap, plane->map);
    plane->map = NULL;
    return true;
}

plane *lumat_plane_target(plane *source)
{
    return claim(source) ? plane_retain(source)
                         : lumat_plane_create(source->heap, source->width, source->height);
}

bool lumat_plane_own(plane **slot)
{
    return claim(*slot) || plane_replace(slot, lumat_plane_copy((*slot)->heap, plane_image(*slot)));
}

void lumat_plane_release(plane *plane)
{
    if (!plane || !counter_drop(&plane->references))
        return;
    heap *heap = plane->heap;
    lumat_heap_free(heap, plane->map);
    if (plane->release)
        plane->release(plane->user);
    if (!plane->lent && worth_keeping(plane_area(plane)))
        plane = keep_spare(heap, plane);
    lumat_heap_free(heap, plane);
    heap_release(heap);
}

summary lumat_plane_summary(plane *plane)
{
    mutex_lock(&plane->heap->lock);
    summary known = plane->summary;
    mutex_unlock(&plane->heap->lock);
    if (known.identity)
        return known;
    known = lumat_summarise(plane_image(plane));
    mutex_lock(&plane->heap->lock);
    plane->summary = known;
    mutex_unlock(&plane->heap->lock);
    return known;
}

const struct block_map *lumat_plane_keep_map(plane *plane, struct block_map *offered)
{
    mutex_lock(&plane->heap->lock);
    struct block_map *kept = plane->map = plane->map ? plane->map : offered;
    mutex_unlock(&plane->heap->lock);
    if (kept != offered)
        lumat_heap_free(plane->heap, offered);
    return kept;
}

lumat_material lumat_material_share(const lumat_material *material)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        plane_retain(material->planes[i]);
    return *material;
}

void lumat_material_clear(lumat_material *material)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        if (material->planes[i])
            lumat_plane_release(material->planes[i]);
        material->planes[i] = NULL;
    }
}

uint64_t lumat_material_bytes(const lumat_material *material)
{
    uint64_t bytes = 0;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        if (material->planes[i])
            bytes += (uint64_t)plane_area(material->planes[i]) * sizeof(texel);
    return bytes;
}

lumat_status lumat_material_publish(lumat_material *value, lumat_material **out)
{
    *out = lumat_heap_allocate(value->planes[LUMAT_ALBEDO]->heap, sizeof **out);
    if (!*out) {
        lumat_material_clear(value);
        return LUMAT_NO_MEMORY;
    }
    **out = *value;
    return LUMAT_OK;
}

lumat_image lumat_material_plane(const lumat_material *material, lumat_plane plane)
{
    if (!material || (unsigned)plane >= LUMAT_PLANE_COUNT || !material->planes[plane])
        return (lumat_image){NULL, 0, 0};
    return plane_image(material->planes[plane]);
}

void lumat_release(lumat_material *material)
{
    if (!material)
        return;
    /* The planes keep the heap alive, so they go last. */
    lumat_material value = *material;
    lumat_heap_free(value.planes[LUMAT_ALBEDO]->heap, material);
    lumat_material_clear(&value);
}
