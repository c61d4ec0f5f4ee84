/* The vector kernels, written once. A level defines `vec`, `fvec`, LANES (texels in a vec), the v_
 * and f_ operations, KERNEL_TABLE and KERNEL_NAME, then includes this file. In a vec, a texel is a
 * 32-bit lane with alpha on top. What is left of a row goes to the scalar kernel. */
#include "core/kernels/float_kernels.h"

#include <lumat/labpbr.h>

#define SCALAR lumat_scalar_kernels
#define ALPHA_BITS 0xFF000000U
#ifdef __GNUC__
#define V_PREFETCH(address) __builtin_prefetch(address)
#else
#define V_PREFETCH(address) ((void)(address))
#endif

static inline vec v_texel(texel colour)
{
    return v_splat(texel_word(colour));
}

static inline vec v_is_clear(vec texels)
{
    return v_equal32(v_and(texels, v_splat(ALPHA_BITS)), v_splat(0));
}

static inline vec v_is_opaque(vec texels)
{
    return v_equal32(v_and(texels, v_splat(ALPHA_BITS)), v_splat(ALPHA_BITS));
}

static inline vec blend_albedo(vec bottom, vec top)
{
    vec colour = v_mix(bottom, top, v_spread_alpha(top));
    if (v_all(v_is_opaque(bottom)))
        return v_or(colour, v_splat(ALPHA_BITS));
    vec alpha = v_drawn_alpha(V_SHIFT_RIGHT(bottom, 24), V_SHIFT_RIGHT(top, 24));
    vec blended = v_or(v_and(colour, v_splat(~ALPHA_BITS)), V_SHIFT_LEFT(alpha, 24));
    return v_select(v_is_clear(top), bottom, v_select(v_is_clear(bottom), top, blended));
}

enum { BLOCK = BLOCK_TEXELS, CACHE_LINE_TEXELS = 16 };
typedef enum coverage { ALL_CLEAR, ALL_OPAQUE, MIXED } coverage;

static inline coverage block_coverage(const texel *paint)
{
    vec any = v_load(paint);
    vec every = any;
    for (size_t i = LANES; i < BLOCK; i += LANES) {
        any = v_or(any, v_load(paint + i));
        every = v_and(every, v_load(paint + i));
    }
    if (v_all(v_is_clear(any)))
        return ALL_CLEAR;
    return v_all(v_is_opaque(every)) ? ALL_OPAQUE : MIXED;
}

static inline void copy_block(texel *out, const texel *in)
{
    for (size_t i = 0; i < BLOCK; i += LANES)
        v_store(out + i, v_load(in + i));
}

/* Skipping blocks defeats the processor's own prefetching. A page further on is a row or a few
 * straight below, which an overlay most likely treats as it does this block. */
static inline void prefetch_below(const texel *block)
{
    for (size_t i = 0; i < BLOCK; i += CACHE_LINE_TEXELS)
        V_PREFETCH((const char *)(block + i) + 4096);
}

/* Returns whether the block needs no more than that. */
static ALWAYS_INLINE bool draw_plain_block(texel *out, const texel *bottom, const texel *top,
                                           coverage kind)
{
    if (kind == ALL_CLEAR && out == bottom)
        return true;
    prefetch_below(out);
    if (kind != ALL_CLEAR)
        prefetch_below(top);
    if (kind != ALL_OPAQUE)
        prefetch_below(bottom);
    if (kind != MIXED)
        copy_block(out, kind == ALL_CLEAR ? bottom : top);
    return kind != MIXED;
}

static inline vec draw_vector(vec bottom, vec top)
{
    vec clear = v_is_clear(top);
    return v_all(v_or(clear, v_is_opaque(top))) ? v_select(clear, bottom, top)
                                                : blend_albedo(bottom, top);
}

static void draw(texel *out, const texel *bottom, const texel *top, size_t count)
{
    size_t i = 0;
    for (; i + BLOCK <= count; i += BLOCK) {
        prefetch_below(top + i);
        if (!draw_plain_block(out + i, bottom + i, top + i, block_coverage(top + i)))
            for (size_t j = 0; j < BLOCK; j += LANES)
                v_store(out + i + j, draw_vector(v_load(bottom + i + j), v_load(top + i + j)));
    }
    for (; i + LANES <= count; i += LANES)
        v_store(out + i, draw_vector(v_load(bottom + i), v_load(top + i)));
    v_finish();
    if (i < count)
        SCALAR.draw(out + i, bottom + i, top + i, count - i);
}

static inline vec blend_specular(vec bottom, vec top, vec weight)
{
    const vec alpha_bits = v_splat(ALPHA_BITS);
    const vec low_class = v_texel((texel){255, LUMAT_FIRST_METAL - 1, LUMAT_MAX_POROSITY, 255});
    vec bottom_low = v_at_most8(bottom, low_class);
    vec top_low = v_at_most8(top, low_class);
    vec both_scatter = v_without(v_texel((texel){0, 0, 255, 0}), v_or(bottom_low, top_low));
    vec may_mix = v_or(v_and(bottom_low, top_low), both_scatter);

    vec mixed = v_mix(v_without(bottom, v_and(v_is_opaque(bottom), alpha_bits)),
                      v_without(top, v_and(v_is_opaque(top), alpha_bits)), weight);
    mixed = v_or(mixed, v_and(v_is_clear(mixed), alpha_bits));
    may_mix = v_without(may_mix, v_or(v_is_clear(weight), v_is_opaque(weight)));
    vec winner = v_select(v_at_most8(weight, v_splat(0x7F7F7F7FU)), bottom, top);
    return v_select(may_mix, mixed, winner);
}

static ALWAYS_INLINE vec draw_companion_vector(const texel *bottom, const texel *top,
                                               const texel *bottom_albedo, const texel *top_albedo,
                                               bool specular)
{
    vec paint = v_load(top_albedo);
    vec clear = v_is_clear(paint);
    vec d = v_load(bottom);
    vec s = v_load(top);
    if (v_all(v_or(clear, v_is_opaque(paint))))
        return v_select(clear, d, s);
    vec weight = v_or(v_spread_alpha(paint), v_without(v_is_clear(v_load(bottom_albedo)), clear));
    return specular ? blend_specular(d, s, weight) : v_mix(d, s, weight);
}

/* Returns how many texels it drew. */
static ALWAYS_INLINE size_t draw_companion(texel *out, const texel *bottom, const texel *top,
                                           const texel *bottom_albedo, const texel *top_albedo,
                                           size_t count, bool specular)
{
    size_t i = 0;
    for (; i + BLOCK <= count; i += BLOCK)
        if (!draw_plain_block(out + i, bottom + i, top + i, block_coverage(top_albedo + i)))
            for (size_t j = i; j < i + BLOCK; j += LANES)
                v_store(out + j, draw_companion_vector(bottom + j, top + j, bottom_albedo + j,
                                                       top_albedo + j, specular));
    for (; i + LANES <= count; i += LANES)
        v_store(out + i, draw_companion_vector(bottom + i, top + i, bottom_albedo + i,
                                               top_albedo + i, specular));
    v_finish();
    return i;
}

static void draw_normal(texel *out, const texel *bottom, const texel *top,
                        const texel *bottom_albedo, const texel *top_albedo, size_t count)
{
    size_t i = draw_companion(out, bottom, top, bottom_albedo, top_albedo, count, false);
    if (i < count)
        SCALAR.draw_normal(out + i, bottom + i, top + i, bottom_albedo + i, top_albedo + i,
                           count - i);
}

static void draw_specular(texel *out, const texel *bottom, const texel *top,
                          const texel *bottom_albedo, const texel *top_albedo, size_t count)
{
    size_t i = draw_companion(out, bottom, top, bottom_albedo, top_albedo, count, true);
    if (i < count)
        SCALAR.draw_specular(out + i, bottom + i, top + i, bottom_albedo + i, top_albedo + i,
                             count - i);
}

static bool any_bared(const texel *bottom, const texel *top, size_t count, bool cover)
{
    const vec covering = v_splat(cover ? UINT32_MAX : 0);
    vec bared = v_splat(0);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec s = v_load(top + i);
        bared = v_or(bared, v_without(v_is_clear(v_load(bottom + i)), v_is_clear(s)));
        bared = v_or(bared, v_and(covering, v_is_opaque(s)));
    }
    bool found = !v_all(v_equal32(bared, v_splat(0)));
    v_finish();
    return found || SCALAR.any_bared(bottom + i, top + i, count - i, cover);
}

static void apply_affine(texel *out, const texel *in, size_t count, const affine *map)
{
    const vec gain = v_channels16(map->gain);
    const vec bias = v_channels16(map->bias);
    const vec skipping = v_splat(map->skip_clear ? UINT32_MAX : 0);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        V_PREFETCH((const char *)(in + i) + 2048);
        vec t = v_load(in + i);
        v_store(out + i, v_select(v_and(skipping, v_is_clear(t)), t, v_affine(t, gain, bias)));
    }
    v_finish();
    SCALAR.affine(out + i, in + i, count - i, map);
}

static void make_alpha(texel *out, const texel *in, size_t count, texel key)
{
    const vec alpha_bits = v_splat(ALPHA_BITS);
    const vec wanted = v_or(v_texel(key), alpha_bits);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec t = v_load(in + i);
        v_store(out + i, v_without(t, v_and(v_equal32(v_or(t, alpha_bits), wanted), alpha_bits)));
    }
    v_finish();
    SCALAR.make_alpha(out + i, in + i, count - i, key);
}

static void mask(texel *out, const texel *in, const texel *other, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        v_store(out + i, v_and(v_load(in + i), v_load(other + i)));
    v_finish();
    SCALAR.mask(out + i, in + i, other + i, count - i);
}

static void reverse(texel *out, const texel *in, size_t count)
{
    size_t i = 0;
    /* Rows follow one another upwards in memory, so reading does too. */
    for (; i + LANES <= count; i += LANES) {
        V_PREFETCH((const char *)(in + i) + 2048);
        v_store(out + (count - LANES - i), v_reverse(v_load(in + i)));
    }
    v_finish();
    if (i < count)
        SCALAR.reverse(out, in + i, count - i);
}

static void transpose(texel *out, ptrdiff_t out_stride, const texel *in, ptrdiff_t in_stride,
                      size_t width, size_t height)
{
    ptrdiff_t whole_width = (ptrdiff_t)(width - width % LANES);
    ptrdiff_t whole_height = (ptrdiff_t)(height - height % LANES);
    /* The input is likelier than the output to be out of the cache, so it is read in order, in
     * bands that fill whole cache lines of the output. */
    const ptrdiff_t band = CACHE_LINE_TEXELS;
    for (ptrdiff_t top = 0; top < whole_height; top += band) {
        /* The start in memory of the next band, whose rows may run either way. */
        ptrdiff_t next = top + (in_stride < 0 ? 2 * band - 1 : band);
        for (ptrdiff_t x = 0; x < whole_width; x += LANES) {
            for (ptrdiff_t i = x; top + 2 * band <= whole_height && i < x + LANES; i++) {
                V_PREFETCH(in + next * in_stride + i * band);
                V_PREFETCH(out + MIN(i + band, whole_width - 1) * out_stride + top);
            }
            for (ptrdiff_t y = top; y < MIN(top + band, whole_height); y += LANES)
                v_transpose(out + x * out_stride + y, out_stride, in + y * in_stride + x,
                            in_stride);
        }
    }
    v_finish();
    if (width % LANES)
        SCALAR.transpose(out + whole_width * out_stride, out_stride, in + whole_width, in_stride,
                         width % LANES, height);
    if (height % LANES)
        SCALAR.transpose(out + whole_height, out_stride, in + whole_height * in_stride, in_stride,
                         (size_t)whole_width, height % LANES);
}

static void turn_normals(texel *texels, size_t count, bool swap, texel flip)
{
    const vec swapping = v_splat(swap ? 0xFF : 0);
    const vec flipping = v_texel(flip);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec t = v_load(texels + i);
        vec difference = v_and(v_xor(t, V_SHIFT_RIGHT(t, 8)), swapping);
        t = v_xor(t, v_or(difference, V_SHIFT_LEFT(difference, 8)));
        v_store(texels + i, v_xor(t, flipping));
    }
    v_finish();
    SCALAR.turn_normals(texels + i, count - i, swap, flip);
}

#include "core/kernels/mip_kernels.h"
#include "core/kernels/stretch_kernels.h"

const kernels KERNEL_TABLE = {
    .name = KERNEL_NAME,
    .draw = draw,
    .draw_normal = draw_normal,
    .draw_specular = draw_specular,
    .any_bared = any_bared,
    .map_blocks = map_blocks,
    .draw_stretch = draw_stretch,
    .affine = apply_affine,
    .make_alpha = make_alpha,
    .hsl = shift_hsl,
    .mask = mask,
    .overlay = overlay,
    .reverse = reverse,
    .transpose = transpose,
    .turn_normals = turn_normals,
    .halve = {halve_albedo, halve_normal, halve_specular},
    .roughen = roughen,
};
