/* Small things that every part of the library uses. */
#ifndef LUMAT_CORE_BASICS_H
#define LUMAT_CORE_BASICS_H

#include <assert.h>
#include <lumat/lumat.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

#if defined(__MINGW32__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

#ifdef __GNUC__
#define ALWAYS_INLINE inline __attribute__((always_inline))
#elif defined(_MSC_VER)
#define ALWAYS_INLINE __forceinline
#else
#define ALWAYS_INLINE inline
#endif

/* One pixel of any plane. */
typedef lumat_colour texel;

/* A texel's bytes as one number, in the processor's own order. */
static inline uint32_t texel_word(texel value)
{
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

#define ALPHA_WORD texel_word((texel){.a = 255})

static inline uint64_t divide_up(uint64_t a, uint64_t b)
{
    return (a + b - 1) / b;
}

/* Unlike tolower(), this ignores the host's locale. */
static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool ascii_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* One step of a hash. */
static inline uint64_t stir_bits(uint64_t value)
{
    value *= 0x9E3779B97F4A7C15U;
    return value ^ (value >> 29);
}

uint64_t lumat_hash(const void *bytes, size_t size, uint64_t seed);

/* Finds the candidate that a mistyped word most likely meant. Start it as {word, length}. */
typedef struct near_miss {
    const char *word;
    size_t length;
    const char *best; /* NULL while nothing is close. */
    size_t distance;
} near_miss;

void lumat_near_miss_offer(near_miss *search, const char *candidate);

#endif
