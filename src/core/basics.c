#include "core/basics.h"

#include <string.h>

uint64_t lumat_hash(const void *bytes, size_t size, uint64_t seed)
{
    const uint8_t *at = bytes;
    uint64_t hash = stir_bits(seed + size);
    uint64_t word = 0;
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = stir_bits(hash ^ word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *at++;
    return stir_bits(stir_bits(hash ^ word));
}

enum { LONGEST_WORD = 127 };

/* Edits, swaps of neighbours included, ignoring case. Gives up with limit + 1. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                            size_t limit)
{
    uint8_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a_length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        const uint8_t *two_above = rows[(i + 1) % 3];
        size_t least = row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b_length; j++) {
            int cost = above[j - 1] + (ascii_lower(a[i - 1]) != ascii_lower(b[j - 1]));
            cost = MIN(cost, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = MIN(cost, two_above[j - 2] + 1);
            row[j] = (uint8_t)cost;
            least = MIN(least, row[j]);
        }
        if (least > limit)
            return limit + 1;
    }
    return rows[a_length % 3][b_length];
}

void lumat_near_miss_offer(near_miss *search, const char *candidate)
{
    size_t length = strlen(candidate);
    size_t limit = search->length < 6 ? 1 : 2;
    if (search->length == 0 || search->length > LONGEST_WORD || length > LONGEST_WORD ||
        length > search->length + limit || search->length > length + limit)
        return;
    size_t distance = edit_distance(search->word, search->length, candidate, length, limit);
    if (distance <= limit && (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
}
