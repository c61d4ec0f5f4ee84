#include "image/png_memo.h"

#include "core/lock.h"
#include "core/plane.h"

#include <lumat/layers.h>
#include <stdlib.h>

enum { SLOT_COUNT = 512, MOST_BYTES = 32 << 20 };

typedef struct slot {
    uint64_t identity; /* 0 if the slot is free. */
    uint64_t worth;    /* The least is dropped first. */
    lumat_bytes png;
} slot;

struct png_memo {
    int level;
    mutex lock;
    uint64_t clock;
    size_t bytes;
    slot slots[SLOT_COUNT];
};

png_memo *lumat_png_memo_create(int level)
{
    png_memo *memo = calloc(1, sizeof *memo);
    if (memo) {
        memo->level = level;
        mutex_init(&memo->lock);
    }
    return memo;
}

static void drop(png_memo *memo, slot *s)
{
    memo->bytes -= s->png.size;
    free(s->png.data);
    *s = (slot){0};
}

void lumat_png_memo_destroy(png_memo *memo)
{
    if (!memo)
        return;
    for (slot *s = memo->slots; s < memo->slots + SLOT_COUNT; s++)
        drop(memo, s);
    mutex_destroy(&memo->lock);
    free(memo);
}

static slot *find(png_memo *memo, uint64_t identity)
{
    for (slot *s = memo->slots; s < memo->slots + SLOT_COUNT; s++)
        if (s->identity == identity)
            return s;
    return NULL;
}

/* Most planes come once. They must not push out one that a file has, or that has come twice. */
static uint64_t worth_now(png_memo *memo, bool likely_again)
{
    return ++memo->clock + (likely_again ? 4 * SLOT_COUNT : 0);
}

static void make_room(png_memo *memo, size_t size)
{
    while (memo->bytes + size > MOST_BYTES || !find(memo, 0)) {
        slot *least = memo->slots;
        for (slot *s = memo->slots; s < memo->slots + SLOT_COUNT; s++)
            if (s->identity && (!least->identity || s->worth < least->worth))
                least = s;
        drop(memo, least);
    }
}

static lumat_bytes copy_of(lumat_bytes png)
{
    uint8_t *data = malloc(png.size);
    return data ? (lumat_bytes){memcpy(data, png.data, png.size), png.size} : (lumat_bytes){0};
}

static bool remember(png_memo *memo, uint64_t identity, lumat_bytes png, bool likely_again)
{
    slot fresh = {identity, .png = copy_of(png)};
    if (!fresh.png.data)
        return false;
    mutex_lock(&memo->lock);
    slot *rival = find(memo, identity);
    if (rival)
        drop(memo, rival);
    make_room(memo, png.size);
    fresh.worth = worth_now(memo, likely_again);
    *find(memo, 0) = fresh;
    memo->bytes += png.size;
    mutex_unlock(&memo->lock);
    return true;
}

lumat_status lumat_png_memo_encode(png_memo *memo, const lumat_material *material,
                                   lumat_plane plane, lumat_bytes *out)
{
    lumat_image image = lumat_material_plane(material, plane);
    if (plane == LUMAT_ALBEDO) /* Two expressions seldom give the same one. */
        return lumat_encode_png(image, memo->level, out);
    uint64_t identity = lumat_plane_identity(material, plane);
    mutex_lock(&memo->lock);
    slot *known = find(memo, identity);
    if (known) {
        known->worth = worth_now(memo, true);
        *out = copy_of(known->png);
    }
    mutex_unlock(&memo->lock);
    if (known)
        return out->data ? LUMAT_OK : LUMAT_NO_MEMORY;

    lumat_status status = lumat_encode_png(image, memo->level, out);
    bool cached = !counter_is_one(&material->planes[plane]->references);
    if (status != LUMAT_OK || out->size > MOST_BYTES / 4 || remember(memo, identity, *out, cached))
        return status;
    free(out->data);
    *out = (lumat_bytes){0};
    return LUMAT_NO_MEMORY;
}
