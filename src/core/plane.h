/* Shared, copy-on-write pixel planes and the heap that they come from. */
#ifndef LUMAT_CORE_PLANE_H
#define LUMAT_CORE_PLANE_H

#include "core/counter.h"
#include "core/summary.h"

/* The host's allocator, counted apart from the context because materials may outlive that. */
typedef struct heap heap;

typedef struct plane {
    counter references;
    uint32_t width, height;
    bool lent; /* The texels are the host's, and never written. */
    texel *texels;
    heap *heap;
    void (*release)(void *user);
    void *user;
    /* What is known of the texels, under the heap's lock. */
    summary summary;
    struct block_map *map;
} plane;

/* Also the value that evaluation passes around. An absent plane is NULL. */
struct lumat_material {
    plane *planes[LUMAT_PLANE_COUNT];
};

heap *lumat_heap_create(const lumat_allocator *allocator);
/* The heap itself goes with its last plane. */
void lumat_heap_close(heap *heap);
void *lumat_heap_allocate(heap *heap, uint64_t size);
void lumat_heap_free(heap *heap, void *block);

/* The texels are not initialised. These return NULL when memory runs out. */
plane *lumat_plane_create(heap *heap, uint32_t width, uint32_t height);
plane *lumat_plane_solid(heap *heap, uint32_t width, uint32_t height, texel colour);
plane *lumat_plane_copy(heap *heap, lumat_image image);
plane *lumat_plane_borrow(heap *heap, lumat_image image, void (*release)(void *user), void *user);
/* Somewhere to write a changed `source`: itself if nothing else uses it, else a blank plane.
 * Either way the caller gets a reference of its own. */
plane *lumat_plane_target(plane *source);
/* Makes *slot safe to change in place, copying it if need be. */
bool lumat_plane_own(plane **slot);
void lumat_plane_release(plane *plane);
summary lumat_plane_summary(plane *plane);
/* The plane's map. If it has none it takes `offered`, which may be NULL; else that is freed. */
const struct block_map *lumat_plane_keep_map(plane *plane, struct block_map *offered);

static inline plane *plane_retain(plane *plane)
{
    if (plane)
        counter_add(&plane->references);
    return plane;
}

/* Takes over the reference to `fresh`. False, leaving the slot alone, if that is NULL. */
static inline bool plane_replace(plane **slot, plane *fresh)
{
    if (!fresh)
        return false;
    lumat_plane_release(*slot);
    *slot = fresh;
    return true;
}

static inline texel *plane_row(const plane *plane, size_t y)
{
    return plane->texels + y * plane->width;
}

static inline size_t plane_area(const plane *plane)
{
    return (size_t)plane->width * plane->height;
}

static inline lumat_image plane_image(const plane *plane)
{
    return (lumat_image){(const uint8_t *)plane->texels, plane->width, plane->height};
}

/* The plane's multiple of the albedo's size; 0 if it is absent. */
static inline uint32_t material_scale(const lumat_material *material, int index)
{
    const plane *plane = material->planes[index];
    return plane ? plane->width / material->planes[LUMAT_ALBEDO]->width : 0;
}

void lumat_fill_texels(texel *texels, size_t count, texel colour);

lumat_material lumat_material_share(const lumat_material *material);
void lumat_material_clear(lumat_material *material);
uint64_t lumat_material_bytes(const lumat_material *material);
/* Moves the value into a material for the host, or clears it and fails. */
lumat_status lumat_material_publish(lumat_material *value, lumat_material **out);

#endif
