/* The vector kernels that halve a plane. vector_kernels.h includes this file. Each lane of a vec
 * stands for one block of two by two texels, and average.h has the rules that they follow. */
#include "core/average.h"

/* The four texels of each block, in reading order. */
typedef struct corners {
    vec a, b, c, d;
} corners;

static inline corners load_corners(const texel *in, size_t stride)
{
    /* The processor's own prefetching starts afresh in each page, which is only a row or two. */
    V_PREFETCH(in + 2 * stride);
    V_PREFETCH(in + 3 * stride);
    vec upper[] = {v_load(in), v_load(in + LANES)};
    vec lower[] = {v_load(in + stride), v_load(in + stride + LANES)};
    return (corners){v_evens(upper[0], upper[1]), v_odds(upper[0], upper[1]),
                     v_evens(lower[0], lower[1]), v_odds(lower[0], lower[1])};
}

/* The bits in which a block's texels differ. */
static inline vec differences(corners q)
{
    return v_or(v_or(v_xor(q.a, q.b), v_xor(q.a, q.c)), v_xor(q.a, q.d));
}

static inline bool v_is_zero(vec v)
{
    return v_all(v_equal32(v, v_splat(0)));
}

static inline vec sum_masked(corners q, uint32_t bits)
{
    const vec mask = v_splat(bits);
    return v_add32(v_add32(v_and(q.a, mask), v_and(q.b, mask)),
                   v_add32(v_and(q.c, mask), v_and(q.d, mask)));
}

static inline corners next_channel(corners q)
{
    return (corners){V_SHIFT_RIGHT(q.a, 8), V_SHIFT_RIGHT(q.b, 8), V_SHIFT_RIGHT(q.c, 8),
                     V_SHIFT_RIGHT(q.d, 8)};
}

/* The rounded mean of each channel. */
static inline vec plain_mean(corners q)
{
    const uint32_t every_other = 0x00FF00FFU;
    const vec half = v_splat(0x00020002U);
    vec even = v_add32(sum_masked(q, every_other), half);
    vec odd = v_add32(sum_masked(next_channel(q), every_other), half);
    return v_or(v_and(V_SHIFT_RIGHT(even, 2), v_splat(every_other)),
                v_without(V_SHIFT_LEFT(odd, 6), v_splat(every_other)));
}

/* For a block of one alpha. Tables beat gathers, which are slow on many processors. */
static inline uint8_t mean_light(const uint8_t *upper, const uint8_t *lower)
{
    const uint16_t *light = lumat_light_of_byte;
    unsigned sum = 2U + light[upper[0]] + light[upper[4]] + light[lower[0]] + light[lower[4]];
    return lumat_byte_of_light[sum / 4];
}

static inline void halve_even_albedo(texel *out, const texel *in, size_t stride)
{
    const uint8_t *upper = (const uint8_t *)in;
    const uint8_t *lower = (const uint8_t *)(in + stride);
    out->r = mean_light(upper, lower);
    out->g = mean_light(upper + 1, lower + 1);
    out->b = mean_light(upper + 2, lower + 2);
}

static void halve_albedo(texel *out, const texel *in, size_t stride, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        corners q = load_corners(in + 2 * i, stride);
        vec unlike = differences(q);
        v_store(out + i, q.a);
        if (v_is_zero(unlike))
            continue;
        if (v_all(v_is_clear(unlike))) {
            for (size_t j = i; j < i + LANES; j++)
                halve_even_albedo(out + j, in + 2 * j, stride);
            continue;
        }
        texel by_lane[LANES];
        v_store(by_lane, unlike);
        for (size_t j = i; j < i + LANES; j++)
            if (by_lane[j - i].a)
                out[j] = average_albedo((block){in + 2 * j, stride, 2, 2});
            else
                halve_even_albedo(out + j, in + 2 * j, stride);
    }
    v_finish();
    if (i < count)
        SCALAR.halve[LUMAT_ALBEDO](out + i, in + 2 * i, stride, count - i);
}

typedef struct direction {
    fvec x, y, z;
} direction;

/* With z still squared, and negative outside the disc. */
static inline direction slopes_of(vec texels)
{
    const vec doubled_byte = v_splat(0x1FE);
    const vec middle = v_splat((uint32_t)-255);
    fvec x = f_from_whole(v_add32(v_and(V_SHIFT_LEFT(texels, 1), doubled_byte), middle));
    fvec y = f_from_whole(v_add32(v_and(V_SHIFT_RIGHT(texels, 7), doubled_byte), middle));
    return (direction){x, y, f_subtract(f_splat(DISC_SQUARE), f_add(f_times(x, x), f_times(y, y)))};
}

static inline direction onto_disc(direction d)
{
    fvec inside = f_max(d.z, f_splat(0));
    fvec square = f_add(f_subtract(f_splat(DISC_SQUARE), d.z), inside);
    fvec gain = f_divide(f_splat(255), f_root(square));
    return (direction){f_times(d.x, gain), f_times(d.y, gain), inside};
}

static inline fvec sum_by_columns(fvec a, fvec b, fvec c, fvec d)
{
    return f_add(f_add(a, c), f_add(b, d));
}

static inline vec slope_bytes(fvec sum, fvec gain)
{
    return f_to_whole(f_add(f_times(sum, gain), f_splat(SLOPE_MIDDLE)));
}

static inline vec halve_normal_vector(corners q)
{
    const fvec below_zero = f_splat(-0.5F);
    direction a = slopes_of(q.a);
    vec inside = f_above(a.z, below_zero);
    if (v_all(v_and(inside, v_equal32(differences(q), v_splat(0)))))
        return q.a;
    direction b = slopes_of(q.b);
    direction c = slopes_of(q.c);
    direction d = slopes_of(q.d);
    inside = v_and(v_and(inside, f_above(b.z, below_zero)),
                   v_and(f_above(c.z, below_zero), f_above(d.z, below_zero)));
    if (!v_all(inside)) {
        a = onto_disc(a);
        b = onto_disc(b);
        c = onto_disc(c);
        d = onto_disc(d);
    }
    fvec x = sum_by_columns(a.x, b.x, c.x, d.x);
    fvec y = sum_by_columns(a.y, b.y, c.y, d.y);
    fvec z = sum_by_columns(f_root(a.z), f_root(b.z), f_root(c.z), f_root(d.z));
    fvec length = f_root(f_add(f_add(f_times(x, x), f_times(y, y)), f_times(z, z)));
    fvec gain = f_divide(f_splat(127.5F), f_max(length, f_splat(SHORTEST_SUM)));
    vec slopes = v_or(slope_bytes(x, gain), V_SHIFT_LEFT(slope_bytes(y, gain), 8));
    slopes = v_select(f_above(length, f_splat(SHORTEST_SUM)), slopes, v_splat(0x8080));
    return v_or(slopes, v_and(plain_mean(q), v_splat(0xFFFF0000U)));
}

/* Bytes that are equal where the channels are of one class. */
static inline vec classes_of(vec texels)
{
    const texel top_of_low = {255, LUMAT_FIRST_METAL - 1, LUMAT_MAX_POROSITY, 254};
    return v_without(v_or(texels, v_splat(0xFFFF0000U)), v_at_most8(texels, v_texel(top_of_low)));
}

static inline corners only_members(corners q, corners member)
{
    return (corners){v_and(q.a, member.a), v_and(q.b, member.b), v_and(q.c, member.c),
                     v_and(q.d, member.d)};
}

/* The rounded mean of the lowest channel. `ones` has 1 for each texel that counts. */
static inline vec member_mean(corners values, corners ones)
{
    fvec mean = f_divide(f_from_whole(sum_masked(values, 255)), f_from_whole(sum_masked(ones, 1)));
    return f_to_whole(f_add(mean, f_splat(0.5F)));
}

static inline vec halve_specular_vector(corners q)
{
    if (v_is_zero(differences(q)))
        return q.a;
    corners k = {classes_of(q.a), classes_of(q.b), classes_of(q.c), classes_of(q.d)};
    vec mean = plain_mean(q);
    if (v_is_zero(differences(k)))
        return mean;

    /* The first texel that has a fellow is of the commonest class, or of the first to tie. */
    vec winner = v_select(v_equal8(k.c, k.d), k.c, k.a);
    winner = v_select(v_or(v_equal8(k.b, k.c), v_equal8(k.b, k.d)), k.b, winner);
    winner = v_select(v_or(v_or(v_equal8(k.a, k.b), v_equal8(k.a, k.c)), v_equal8(k.a, k.d)), k.a,
                      winner);
    corners member = {v_equal8(k.a, winner), v_equal8(k.b, winner), v_equal8(k.c, winner),
                      v_equal8(k.d, winner)};
    q = next_channel(only_members(q, member));
    member = next_channel(member);
    vec green = member_mean(q, member);
    q = next_channel(q);
    member = next_channel(member);
    vec blue = member_mean(q, member);
    vec alpha = member_mean(next_channel(q), next_channel(member));
    return v_or(v_or(v_and(mean, v_splat(255)), V_SHIFT_LEFT(green, 8)),
                v_or(V_SHIFT_LEFT(blue, 16), V_SHIFT_LEFT(alpha, 24)));
}

static ALWAYS_INLINE void halve_companion(texel *out, const texel *in, size_t stride, size_t count,
                                          lumat_plane plane)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        corners q = load_corners(in + 2 * i, stride);
        v_store(out + i, plane == LUMAT_NORMAL ? halve_normal_vector(q) : halve_specular_vector(q));
    }
    v_finish();
    if (i < count)
        SCALAR.halve[plane](out + i, in + 2 * i, stride, count - i);
}

static void halve_normal(texel *out, const texel *in, size_t stride, size_t count)
{
    halve_companion(out, in, stride, count, LUMAT_NORMAL);
}

static void halve_specular(texel *out, const texel *in, size_t stride, size_t count)
{
    halve_companion(out, in, stride, count, LUMAT_SPECULAR);
}

static inline fvec lowest_channel(vec texels)
{
    return f_from_whole(v_and(texels, v_splat(255)));
}

/* Of the lowest channel. The sums are whole numbers that floats hold, so their order is free. */
static inline fvec variance_of(corners q)
{
    fvec a = lowest_channel(q.a);
    fvec b = lowest_channel(q.b);
    fvec c = lowest_channel(q.c);
    fvec d = lowest_channel(q.d);
    fvec mean = f_times(sum_by_columns(a, b, c, d), f_splat(0.25F));
    fvec squares = sum_by_columns(f_times(a, a), f_times(b, b), f_times(c, c), f_times(d, d));
    return f_subtract(f_times(squares, f_splat(0.25F)), f_times(mean, mean));
}

static void roughen(texel *specular, const texel *normals, size_t stride, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        corners q = load_corners(normals + 2 * i, stride);
        fvec variance = f_add(variance_of(q), variance_of(next_channel(q)));
        vec texels = v_load(specular + i);
        fvec rough = f_times(lowest_channel(v_xor(texels, v_splat(255))), f_splat(PER_BYTE));
        fvec alpha = f_times(rough, rough);
        fvec square = f_add(f_times(alpha, alpha), f_times(variance, f_splat(PER_SQUARE_SLOPE)));
        fvec smoother = f_subtract(f_splat(255.5F), f_times(f_splat(255), f_root(f_root(square))));
        v_store(specular + i,
                v_or(v_without(texels, v_splat(255)), f_to_whole(f_max(smoother, f_splat(0)))));
    }
    v_finish();
    if (i < count)
        SCALAR.roughen(specular + i, normals + 2 * i, stride, count - i);
}
