/* An open-addressed map from bytes to an index. */
#include "base/support.h"

#include <stdlib.h>
#include <string.h>

struct index_slot {
    const void *key; /* NULL in an empty slot. */
    size_t length, value;
};

static struct index_slot *find_slot(const index_map *map, const void *key, size_t length)
{
    for (size_t i = (size_t)lumat_hash(key, length, 0);; i++) {
        struct index_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || (slot->length == length && memcmp(slot->key, key, length) == 0))
            return slot;
    }
}

size_t lumat_map_get(const index_map *map, const void *key, size_t length)
{
    const struct index_slot *slot = map->count ? find_slot(map, key, length) : NULL;
    return slot && slot->key ? slot->value : NOT_IN_MAP;
}

bool lumat_map_set(index_map *map, const void *key, size_t length, size_t value)
{
    if (map->count >= map->capacity / 2) {
        index_map larger = {NULL, map->count, MAX(map->capacity * 2, 64)};
        larger.slots = calloc(larger.capacity, sizeof *larger.slots);
        if (!larger.slots)
            return false;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->slots[i].key)
                *find_slot(&larger, map->slots[i].key, map->slots[i].length) = map->slots[i];
        free(map->slots);
        *map = larger;
    }
    struct index_slot *slot = find_slot(map, key, length);
    map->count += !slot->key;
    *slot = (struct index_slot){key, length, value};
    return true;
}

void lumat_map_free(index_map *map)
{
    free(map->slots);
    *map = (index_map){0};
}
