/* AVX2. sse2.c says what each operation means. */
#include "core/kernels/kernels.h"

#ifdef LUMAT_X86_KERNELS
#include <immintrin.h>

typedef __m256i vec;
typedef __m256 fvec;
enum { LANES = 8 };

// clang-format off
#define V_SHIFT_LEFT(v, bits) _mm256_slli_epi32(v, bits)
#define V_SHIFT_RIGHT(v, bits) _mm256_srli_epi32(v, bits)
static inline vec v_load(const texel *at) { return _mm256_loadu_si256((const vec *)at); }
static inline void v_store(texel *at, vec v) { _mm256_storeu_si256((vec *)at, v); }
static inline vec v_splat(uint32_t word) { return _mm256_set1_epi32((int)word); }
static inline vec v_and(vec a, vec b) { return _mm256_and_si256(a, b); }
static inline vec v_or(vec a, vec b) { return _mm256_or_si256(a, b); }
static inline vec v_xor(vec a, vec b) { return _mm256_xor_si256(a, b); }
static inline vec v_without(vec a, vec bits) { return _mm256_andnot_si256(bits, a); }
static inline vec v_select(vec mask, vec yes, vec no) { return _mm256_blendv_epi8(no, yes, mask); }
static inline vec v_equal32(vec a, vec b) { return _mm256_cmpeq_epi32(a, b); }
static inline vec v_at_most8(vec a, vec b) { return _mm256_cmpeq_epi8(_mm256_min_epu8(a, b), a); }
static inline bool v_all(vec mask) { return _mm256_movemask_epi8(mask) == -1; }
static inline vec v_reverse(vec v) { return _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0)); }
/* GCC can omit this before a tail call, which halves the speed of later SSE code. */
static inline void v_finish(void) { _mm256_zeroupper(); }
static inline vec low_half(vec v) { return _mm256_unpacklo_epi8(v, _mm256_setzero_si256()); }
static inline vec high_half(vec v) { return _mm256_unpackhi_epi8(v, _mm256_setzero_si256()); }
static inline vec v_equal8(vec a, vec b) { return _mm256_cmpeq_epi8(a, b); }
static inline vec v_add32(vec a, vec b) { return _mm256_add_epi32(a, b); }
static inline vec in_order(fvec halves) { return _mm256_permute4x64_epi64(_mm256_castps_si256(halves), 0xD8); }
static inline vec v_evens(vec a, vec b) { return in_order(_mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0x88)); }
static inline vec v_odds(vec a, vec b) { return in_order(_mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0xDD)); }
static inline fvec f_splat(float value) { return _mm256_set1_ps(value); }
static inline fvec f_add(fvec a, fvec b) { return _mm256_add_ps(a, b); }
static inline fvec f_subtract(fvec a, fvec b) { return _mm256_sub_ps(a, b); }
static inline fvec f_times(fvec a, fvec b) { return _mm256_mul_ps(a, b); }
static inline fvec f_divide(fvec a, fvec b) { return _mm256_div_ps(a, b); }
static inline fvec f_max(fvec a, fvec b) { return _mm256_max_ps(a, b); }
static inline fvec f_root(fvec v) { return _mm256_sqrt_ps(v); }
static inline vec f_above(fvec a, fvec b) { return _mm256_castps_si256(_mm256_cmp_ps(a, b, _CMP_GT_OQ)); }
static inline fvec f_from_whole(vec v) { return _mm256_cvtepi32_ps(v); }
static inline vec f_to_whole(fvec v) { return _mm256_cvttps_epi32(v); }
// clang-format on

static inline vec v_spread_alpha(vec v)
{
    const __m128i order = _mm_setr_epi32(0x03030303, 0x07070707, 0x0B0B0B0B, 0x0F0F0F0F);
    return _mm256_shuffle_epi8(v, _mm256_broadcastsi128_si256(order));
}

static inline vec v_channels16(const uint16_t *values)
{
    return _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)values));
}

static inline vec scaled(vec v, vec gain, vec bias)
{
    vec sum = _mm256_add_epi16(_mm256_mullo_epi16(v, gain), bias);
    return _mm256_srli_epi16(_mm256_mulhi_epu16(sum, v_splat(0x80818081U)), 7);
}

static inline vec v_affine(vec v, vec gain, vec bias)
{
    return _mm256_packus_epi16(scaled(low_half(v), gain, bias), scaled(high_half(v), gain, bias));
}

static inline vec v_mix(vec d, vec s, vec t)
{
    vec rest = v_xor(t, v_splat(UINT32_MAX));
    vec low = _mm256_mullo_epi16(low_half(s), low_half(t));
    vec high = _mm256_mullo_epi16(high_half(s), high_half(t));
    return _mm256_packus_epi16(scaled(low_half(d), low_half(rest), low),
                               scaled(high_half(d), high_half(rest), high));
}

static inline vec v_drawn_alpha(vec d, vec s)
{
    __m256 product = _mm256_mul_ps(_mm256_cvtepi32_ps(v_xor(d, v_splat(255))),
                                   _mm256_cvtepi32_ps(_mm256_mullo_epi16(s, s)));
    __m256 gain = _mm256_div_ps(product, _mm256_set1_ps(65025.0F));
    return _mm256_add_epi32(d, _mm256_cvttps_epi32(gain));
}

/* Four texels of a row beside four of the row four below it. */
static inline vec load_apart(const texel *in, ptrdiff_t stride)
{
    return _mm256_loadu2_m128i((const __m128i *)(in + 4 * stride), (const __m128i *)in);
}

static inline void v_transpose(texel *out, ptrdiff_t out_stride, const texel *in,
                               ptrdiff_t in_stride)
{
    for (ptrdiff_t x = 0; x < LANES; x += 4) {
        vec a = load_apart(in + x, in_stride);
        vec b = load_apart(in + x + in_stride, in_stride);
        vec c = load_apart(in + x + 2 * in_stride, in_stride);
        vec d = load_apart(in + x + 3 * in_stride, in_stride);
        vec ab_low = _mm256_unpacklo_epi32(a, b);
        vec ab_high = _mm256_unpackhi_epi32(a, b);
        vec cd_low = _mm256_unpacklo_epi32(c, d);
        vec cd_high = _mm256_unpackhi_epi32(c, d);
        v_store(out + x * out_stride, _mm256_unpacklo_epi64(ab_low, cd_low));
        v_store(out + (x + 1) * out_stride, _mm256_unpackhi_epi64(ab_low, cd_low));
        v_store(out + (x + 2) * out_stride, _mm256_unpacklo_epi64(ab_high, cd_high));
        v_store(out + (x + 3) * out_stride, _mm256_unpackhi_epi64(ab_high, cd_high));
    }
}

#define KERNEL_TABLE lumat_avx2_kernels
#define KERNEL_NAME "avx2"
#include "core/kernels/vector_kernels.h"
#endif
