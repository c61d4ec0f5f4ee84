#include "core/summary.h"

#include <string.h>

/* Several chains of multiplications overlap in the processor, where one would wait on itself. */
enum { CHAINS = 8, ROUND_TEXELS = 2 * CHAINS };

static ALWAYS_INLINE void hash_round(uint64_t chains[CHAINS], const texel *texels, uint64_t mask)
{
    for (size_t i = 0; i < CHAINS; i++) {
        uint64_t word;
        memcpy(&word, texels + 2 * i, sizeof word);
        /* Twice, or one word's change could be undone by a small one in the next. */
        chains[i] = stir_bits(chains[i] ^ stir_bits(word & mask));
    }
}

static ALWAYS_INLINE uint64_t identify(lumat_image image, texel channels)
{
    const texel pair[] = {channels, channels};
    uint64_t mask;
    memcpy(&mask, pair, sizeof mask);
    const texel *texels = (const texel *)image.rgba;
    size_t count = (size_t)image.width * image.height;
    uint64_t chains[CHAINS] = {1, 2, 3, 4, 5, 6, 7, 8};
    for (; count >= ROUND_TEXELS; count -= ROUND_TEXELS, texels += ROUND_TEXELS)
        hash_round(chains, texels, mask);
    texel rest[ROUND_TEXELS] = {{0}};
    memcpy(rest, texels, count * sizeof *texels);
    hash_round(chains, rest, mask);
    uint64_t hash = lumat_hash(chains, sizeof chains, (uint64_t)image.width << 32 | image.height);
    return MAX(hash, 1);
}

summary lumat_summarise(lumat_image image)
{
    summary s = {.identity = identify(image, (texel){255, 255, 255, 255})};
    /* In whole words and without branches, so that it vectorises. */
    const uint32_t first = texel_word(*(const texel *)image.rgba);
    const uint32_t alpha = ALPHA_WORD;
    uint32_t unlike = 0;
    uint32_t low = 0;
    uint32_t high = 0;
    uint32_t between = 0;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        uint32_t word;
        memcpy(&word, image.rgba + sizeof word * i, sizeof word);
        uint32_t is_low = (word & alpha) == 0 ? UINT32_MAX : 0;
        uint32_t is_high = (word & alpha) == alpha ? UINT32_MAX : 0;
        unlike |= word ^ first;
        low |= is_low;
        high |= is_high;
        between |= ~(is_low | is_high);
    }
    s.flat = !unlike;
    s.any_0 = low;
    s.any_255 = high;
    s.any_between = between;
    return s;
}

uint64_t lumat_identify_alpha(lumat_image image)
{
    return identify(image, (texel){.a = 255});
}
