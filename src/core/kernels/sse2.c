/* SSE2. This file also says what each vector operation means. */
#include "core/kernels/kernels.h"

#ifdef LUMAT_X86_KERNELS
#include <emmintrin.h>

typedef __m128i vec;
typedef __m128 fvec;
enum { LANES = 4 };

// clang-format off
#define V_SHIFT_LEFT(v, bits) _mm_slli_epi32(v, bits)
#define V_SHIFT_RIGHT(v, bits) _mm_srli_epi32(v, bits)
static inline vec v_load(const texel *at) { return _mm_loadu_si128((const vec *)at); }
static inline void v_store(texel *at, vec v) { _mm_storeu_si128((vec *)at, v); }
static inline vec v_splat(uint32_t word) { return _mm_set1_epi32((int)word); }
static inline vec v_and(vec a, vec b) { return _mm_and_si128(a, b); }
static inline vec v_or(vec a, vec b) { return _mm_or_si128(a, b); }
static inline vec v_xor(vec a, vec b) { return _mm_xor_si128(a, b); }
static inline vec v_without(vec a, vec bits) { return _mm_andnot_si128(bits, a); }
static inline vec v_select(vec mask, vec yes, vec no) { return v_or(v_and(yes, mask), v_without(no, mask)); }
static inline vec v_equal32(vec a, vec b) { return _mm_cmpeq_epi32(a, b); }
static inline vec v_at_most8(vec a, vec b) { return _mm_cmpeq_epi8(_mm_min_epu8(a, b), a); }
static inline bool v_all(vec mask) { return _mm_movemask_epi8(mask) == 0xFFFF; }
static inline vec v_reverse(vec v) { return _mm_shuffle_epi32(v, 0x1B); }
/* Called before scalar code runs again. */
static inline void v_finish(void) {}
static inline vec low_half(vec v) { return _mm_unpacklo_epi8(v, _mm_setzero_si128()); }
static inline vec high_half(vec v) { return _mm_unpackhi_epi8(v, _mm_setzero_si128()); }
static inline vec v_equal8(vec a, vec b) { return _mm_cmpeq_epi8(a, b); }
static inline vec v_add32(vec a, vec b) { return _mm_add_epi32(a, b); }
/* Every other texel of a, then of b. */
static inline vec v_evens(vec a, vec b) { return _mm_castps_si128(_mm_shuffle_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b), 0x88)); }
static inline vec v_odds(vec a, vec b) { return _mm_castps_si128(_mm_shuffle_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b), 0xDD)); }
/* A float for each texel. Whole numbers are signed, and f_to_whole() truncates. */
static inline fvec f_splat(float value) { return _mm_set1_ps(value); }
static inline fvec f_add(fvec a, fvec b) { return _mm_add_ps(a, b); }
static inline fvec f_subtract(fvec a, fvec b) { return _mm_sub_ps(a, b); }
static inline fvec f_times(fvec a, fvec b) { return _mm_mul_ps(a, b); }
static inline fvec f_divide(fvec a, fvec b) { return _mm_div_ps(a, b); }
static inline fvec f_max(fvec a, fvec b) { return _mm_max_ps(a, b); }
static inline fvec f_root(fvec v) { return _mm_sqrt_ps(v); }
static inline vec f_above(fvec a, fvec b) { return _mm_castps_si128(_mm_cmpgt_ps(a, b)); }
static inline fvec f_from_whole(vec v) { return _mm_cvtepi32_ps(v); }
static inline vec f_to_whole(fvec v) { return _mm_cvttps_epi32(v); }
// clang-format on

/* Each texel's alpha in all four of its bytes. */
static inline vec v_spread_alpha(vec v)
{
    v = V_SHIFT_RIGHT(v, 24);
    v = v_or(v, V_SHIFT_LEFT(v, 8));
    return v_or(v, V_SHIFT_LEFT(v, 16));
}

/* Four 16-bit values, one for each channel, repeated. */
static inline vec v_channels16(const uint16_t *values)
{
    vec one = _mm_loadl_epi64((const vec *)values);
    return _mm_unpacklo_epi64(one, one);
}

/* (v * gain + bias) / 255 in 16-bit lanes. The reciprocal is exact for every dividend. */
static inline vec scaled(vec v, vec gain, vec bias)
{
    vec sum = _mm_add_epi16(_mm_mullo_epi16(v, gain), bias);
    return _mm_srli_epi16(_mm_mulhi_epu16(sum, v_splat(0x80818081U)), 7);
}

static inline vec v_affine(vec v, vec gain, vec bias)
{
    return _mm_packus_epi16(scaled(low_half(v), gain, bias), scaled(high_half(v), gain, bias));
}

/* (d * (255 - t) + s * t) / 255 in each byte. */
static inline vec v_mix(vec d, vec s, vec t)
{
    vec rest = v_xor(t, v_splat(UINT32_MAX));
    vec low = scaled(low_half(d), low_half(rest), _mm_mullo_epi16(low_half(s), low_half(t)));
    vec high = scaled(high_half(d), high_half(rest), _mm_mullo_epi16(high_half(s), high_half(t)));
    return _mm_packus_epi16(low, high);
}

/* d + (255 - d) * s * s / 65025 in each lane. The product is below 2^24, so floats hold it. */
static inline vec v_drawn_alpha(vec d, vec s)
{
    __m128 product =
        _mm_mul_ps(_mm_cvtepi32_ps(v_xor(d, v_splat(255))), _mm_cvtepi32_ps(_mm_mullo_epi16(s, s)));
    return _mm_add_epi32(d, _mm_cvttps_epi32(_mm_div_ps(product, _mm_set1_ps(65025.0F))));
}

/* One block of LANES by LANES texels. */
static inline void v_transpose(texel *out, ptrdiff_t out_stride, const texel *in,
                               ptrdiff_t in_stride)
{
    vec a = v_load(in);
    vec b = v_load(in + in_stride);
    vec c = v_load(in + 2 * in_stride);
    vec d = v_load(in + 3 * in_stride);
    vec ab_low = _mm_unpacklo_epi32(a, b);
    vec ab_high = _mm_unpackhi_epi32(a, b);
    vec cd_low = _mm_unpacklo_epi32(c, d);
    vec cd_high = _mm_unpackhi_epi32(c, d);
    v_store(out, _mm_unpacklo_epi64(ab_low, cd_low));
    v_store(out + out_stride, _mm_unpackhi_epi64(ab_low, cd_low));
    v_store(out + 2 * out_stride, _mm_unpacklo_epi64(ab_high, cd_high));
    v_store(out + 3 * out_stride, _mm_unpackhi_epi64(ab_high, cd_high));
}

#define KERNEL_TABLE lumat_sse2_kernels
#define KERNEL_NAME "sse2"
#include "core/kernels/vector_kernels.h"
#endif
