/* Texture arrays: numbers the distinct layers, and makes each when it is to be uploaded. */
#include "core/context.h"

#include <lumat/arrays.h>

enum { FIRST_SLOT_COUNT = 256 };

/* A frame that brought a new layer, and has yet to be uploaded. */
typedef struct waiting {
    struct waiting *next;
    uint32_t layers[LUMAT_PLANE_COUNT];
    bool is_new[LUMAT_PLANE_COUNT];
    /* It waits as whichever is the smaller: a material, or else its finished chains. */
    lumat_material *material;
    uint8_t chains[];
} waiting;

typedef struct slot {
    uint64_t identity; /* 0 if the slot is free. The planes' identities differ, so they share. */
    uint32_t layer;
} slot;

struct lumat_arrays {
    lumat_context *context;
    lumat_layer_options options;
    lumat_chain_shape shape;
    uint32_t max_layers;
    uint32_t counts[LUMAT_PLANE_COUNT];
    slot *slots;
    size_t slot_count; /* A power of two. */
    waiting *first, **end;
};

lumat_status lumat_arrays_create(lumat_context *context, const lumat_layer_options *layer,
                                 uint32_t max_layers, lumat_arrays **out)
{
    if (out)
        *out = NULL;
    lumat_arrays a = {.context = context,
                      .shape = lumat_layer_shape(NULL, layer),
                      .max_layers = max_layers ? max_layers : LUMAT_DEFAULT_MAX_LAYERS};
    if (!context || !out || !a.shape.bytes ||
        !lumat_copy_options(&a.options, sizeof a.options, layer) || a.options.frames.rows)
        return LUMAT_BAD_ARGUMENT;
    a.options.struct_size = sizeof a.options;
    if (a.shape.bytes > context->options.max_memory / LUMAT_PLANE_COUNT)
        return LUMAT_OVER_LIMIT;
    *out = lumat_heap_allocate(context->heap, sizeof **out);
    if (!*out)
        return LUMAT_NO_MEMORY;
    **out = a;
    (*out)->end = &(*out)->first;
    return LUMAT_OK;
}

static void drop_first(lumat_arrays *a)
{
    waiting *done = a->first;
    a->first = done->next;
    if (!a->first)
        a->end = &a->first;
    lumat_release(done->material);
    lumat_heap_free(a->context->heap, done);
}

void lumat_arrays_destroy(lumat_arrays *arrays)
{
    if (!arrays)
        return;
    while (arrays->first)
        drop_first(arrays);
    lumat_heap_free(arrays->context->heap, arrays->slots);
    lumat_heap_free(arrays->context->heap, arrays);
}

lumat_chain_shape lumat_arrays_shape(const lumat_arrays *arrays)
{
    return arrays ? arrays->shape : (lumat_chain_shape){0};
}

uint32_t lumat_arrays_count(const lumat_arrays *arrays, lumat_plane plane)
{
    return arrays && (unsigned)plane < LUMAT_PLANE_COUNT ? arrays->counts[plane] : 0;
}

/* The slot that has this identity, or the free one where it would go. */
static slot *slot_for(slot *slots, size_t slot_count, uint64_t identity)
{
    size_t at = (size_t)identity & (slot_count - 1);
    while (slots[at].identity && slots[at].identity != identity)
        at = (at + 1) & (slot_count - 1);
    return &slots[at];
}

/* Keeps half of the slots free, even after one more layer of each plane. */
static bool make_room(lumat_arrays *a)
{
    uint64_t used = 0;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        used += (uint64_t)a->counts[i] + 1;
    if (2 * used <= a->slot_count)
        return true;
    size_t count = MAX(2 * a->slot_count, FIRST_SLOT_COUNT);
    slot *slots = lumat_heap_allocate(a->context->heap, (uint64_t)count * sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0, count * sizeof *slots);
    for (size_t i = 0; i < a->slot_count; i++)
        if (a->slots[i].identity)
            *slot_for(slots, count, a->slots[i].identity) = a->slots[i];
    lumat_heap_free(a->context->heap, a->slots);
    a->slots = slots;
    a->slot_count = count;
    return true;
}

/* Fills `room`, which holds three chains, with those that are new. */
static lumat_status make_chains(const lumat_arrays *a, const lumat_material *material,
                                const bool is_new[LUMAT_PLANE_COUNT], uint8_t *room)
{
    uint8_t *chains[LUMAT_PLANE_COUNT];
    for (size_t i = 0; i < LUMAT_PLANE_COUNT; i++)
        chains[i] = is_new[i] ? room + i * a->shape.bytes : NULL;
    return lumat_layer(a->context, material, &a->options, chains);
}

/* Puts a copy of `entry` at the end of the queue. It takes *frame if it keeps that. */
static lumat_status enqueue(lumat_arrays *a, const waiting *entry, lumat_material **frame)
{
    uint64_t finished_bytes = (uint64_t)LUMAT_PLANE_COUNT * a->shape.bytes;
    bool finish_now = lumat_material_bytes(*frame) > finished_bytes;
    heap *heap = a->context->heap;
    waiting *w = lumat_heap_allocate(heap, sizeof *w + (finish_now ? finished_bytes : 0));
    if (!w)
        return LUMAT_NO_MEMORY;
    *w = *entry;
    lumat_status status = finish_now ? make_chains(a, *frame, w->is_new, w->chains) : LUMAT_OK;
    if (status != LUMAT_OK) {
        lumat_heap_free(heap, w);
        return status;
    }
    if (!finish_now) {
        w->material = *frame;
        *frame = NULL;
    }
    *a->end = w;
    a->end = &w->next;
    return LUMAT_OK;
}

static lumat_status add_frame(lumat_arrays *a, lumat_material **frame,
                              uint32_t layers[LUMAT_PLANE_COUNT])
{
    uint64_t identities[LUMAT_PLANE_COUNT];
    lumat_status status = lumat_layer_identities(*frame, &a->options, identities);
    if (status != LUMAT_OK)
        return status;
    if (!make_room(a))
        return LUMAT_NO_MEMORY;

    waiting entry = {0};
    bool any_new = false;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        const slot *known = slot_for(a->slots, a->slot_count, identities[i]);
        entry.is_new[i] = !known->identity;
        entry.layers[i] = known->identity ? known->layer : a->counts[i];
        if (entry.layers[i] == a->max_layers)
            return LUMAT_OVER_LIMIT;
        any_new |= entry.is_new[i];
    }
    if (any_new && (status = enqueue(a, &entry, frame)) != LUMAT_OK)
        return status;

    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        layers[i] = entry.layers[i];
        if (entry.is_new[i])
            *slot_for(a->slots, a->slot_count, identities[i]) =
                (slot){identities[i], a->counts[i]++};
    }
    return LUMAT_OK;
}

lumat_status lumat_arrays_add(lumat_arrays *arrays, const lumat_material *material,
                              lumat_frames frames, uint32_t frame,
                              uint32_t layers[LUMAT_PLANE_COUNT])
{
    if (!arrays || !layers)
        return LUMAT_BAD_ARGUMENT;
    lumat_material *cut;
    lumat_status status = lumat_frame(arrays->context, material, frames, frame, &cut);
    if (status == LUMAT_OK)
        status = add_frame(arrays, &cut, layers);
    lumat_release(cut);
    return status;
}

static lumat_status upload_chains(const lumat_arrays *a, const waiting *w, const uint8_t *chains,
                                  lumat_uploader *upload, void *user)
{
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < LUMAT_PLANE_COUNT; i++) {
        if (!w->is_new[i])
            continue;
        for (uint32_t level = 0; level < a->shape.levels && status == LUMAT_OK; level++)
            status = upload(user, (lumat_plane)i, w->layers[i], level,
                            lumat_chain_level(a->shape, chains + i * a->shape.bytes, level));
    }
    return status;
}

lumat_status lumat_arrays_upload(lumat_arrays *arrays, lumat_uploader *upload, void *user)
{
    if (!arrays || !upload)
        return LUMAT_BAD_ARGUMENT;
    if (!arrays->first)
        return LUMAT_OK;
    heap *heap = arrays->context->heap;
    uint8_t *room = lumat_heap_allocate(heap, (uint64_t)LUMAT_PLANE_COUNT * arrays->shape.bytes);
    lumat_status status = room ? LUMAT_OK : LUMAT_NO_MEMORY;
    while (status == LUMAT_OK && arrays->first) {
        const waiting *w = arrays->first;
        if (w->material)
            status = make_chains(arrays, w->material, w->is_new, room);
        if (status == LUMAT_OK)
            status = upload_chains(arrays, w, w->material ? room : w->chains, upload, user);
        if (status == LUMAT_OK)
            drop_first(arrays);
    }
    lumat_heap_free(heap, room);
    return status;
}
