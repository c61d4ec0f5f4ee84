/* WebAssembly's 128-bit SIMD. sse2.c says what each operation means. */
#include "core/kernels/kernels.h"

#ifdef LUMAT_WASM_KERNELS
#include <wasm_simd128.h>

typedef v128_t vec;
typedef v128_t fvec;
enum { LANES = 4 };

// clang-format off
#define V_SHIFT_LEFT(v, bits) wasm_i32x4_shl(v, bits)
#define V_SHIFT_RIGHT(v, bits) wasm_u32x4_shr(v, bits)
static inline vec v_load(const texel *at) { return wasm_v128_load(at); }
static inline void v_store(texel *at, vec v) { wasm_v128_store(at, v); }
static inline vec v_splat(uint32_t word) { return wasm_i32x4_splat((int32_t)word); }
static inline vec v_and(vec a, vec b) { return wasm_v128_and(a, b); }
static inline vec v_or(vec a, vec b) { return wasm_v128_or(a, b); }
static inline vec v_xor(vec a, vec b) { return wasm_v128_xor(a, b); }
static inline vec v_without(vec a, vec bits) { return wasm_v128_andnot(a, bits); }
static inline vec v_select(vec mask, vec yes, vec no) { return wasm_v128_bitselect(yes, no, mask); }
static inline vec v_equal32(vec a, vec b) { return wasm_i32x4_eq(a, b); }
static inline vec v_at_most8(vec a, vec b) { return wasm_u8x16_le(a, b); }
static inline bool v_all(vec mask) { return wasm_i8x16_all_true(mask); }
static inline vec v_reverse(vec v) { return wasm_i32x4_shuffle(v, v, 3, 2, 1, 0); }
static inline vec v_channels16(const uint16_t *values) { return wasm_v128_load64_splat(values); }
static inline void v_finish(void) {}
static inline vec low_half(vec v) { return wasm_u16x8_extend_low_u8x16(v); }
static inline vec high_half(vec v) { return wasm_u16x8_extend_high_u8x16(v); }
static inline vec v_equal8(vec a, vec b) { return wasm_i8x16_eq(a, b); }
static inline vec v_add32(vec a, vec b) { return wasm_i32x4_add(a, b); }
static inline vec v_evens(vec a, vec b) { return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6); }
static inline vec v_odds(vec a, vec b) { return wasm_i32x4_shuffle(a, b, 1, 3, 5, 7); }
static inline fvec f_splat(float value) { return wasm_f32x4_splat(value); }
static inline fvec f_add(fvec a, fvec b) { return wasm_f32x4_add(a, b); }
static inline fvec f_subtract(fvec a, fvec b) { return wasm_f32x4_sub(a, b); }
static inline fvec f_times(fvec a, fvec b) { return wasm_f32x4_mul(a, b); }
static inline fvec f_divide(fvec a, fvec b) { return wasm_f32x4_div(a, b); }
static inline fvec f_max(fvec a, fvec b) { return wasm_f32x4_pmax(a, b); }
static inline fvec f_root(fvec v) { return wasm_f32x4_sqrt(v); }
static inline vec f_above(fvec a, fvec b) { return wasm_f32x4_gt(a, b); }
static inline fvec f_from_whole(vec v) { return wasm_f32x4_convert_i32x4(v); }
static inline vec f_to_whole(fvec v) { return wasm_i32x4_trunc_sat_f32x4(v); }
// clang-format on

static inline vec v_spread_alpha(vec v)
{
    return wasm_i8x16_shuffle(v, v, 3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
}

/* (x + x / 256 + 1) / 256 is x / 255 whenever that fits a byte. */
static inline vec scaled(vec v, vec gain, vec bias)
{
    vec x = wasm_i16x8_add(wasm_i16x8_mul(v, gain), bias);
    vec sum = wasm_i16x8_add(wasm_i16x8_add(x, wasm_u16x8_shr(x, 8)), wasm_i16x8_splat(1));
    return wasm_u16x8_shr(sum, 8);
}

static inline vec v_affine(vec v, vec gain, vec bias)
{
    return wasm_u8x16_narrow_i16x8(scaled(low_half(v), gain, bias),
                                   scaled(high_half(v), gain, bias));
}

static inline vec v_mix(vec d, vec s, vec t)
{
    vec rest = wasm_v128_not(t);
    vec low = scaled(low_half(d), low_half(rest), wasm_i16x8_mul(low_half(s), low_half(t)));
    vec high = scaled(high_half(d), high_half(rest), wasm_i16x8_mul(high_half(s), high_half(t)));
    return wasm_u8x16_narrow_i16x8(low, high);
}

static inline vec v_drawn_alpha(vec d, vec s)
{
    vec product = wasm_f32x4_mul(wasm_f32x4_convert_i32x4(v_xor(d, v_splat(255))),
                                 wasm_f32x4_convert_i32x4(wasm_i16x8_mul(s, s)));
    vec gain = wasm_f32x4_div(product, wasm_f32x4_splat(65025.0F));
    return wasm_i32x4_add(d, wasm_i32x4_trunc_sat_f32x4(gain));
}

static inline void v_transpose(texel *out, ptrdiff_t out_stride, const texel *in,
                               ptrdiff_t in_stride)
{
    vec a = v_load(in);
    vec b = v_load(in + in_stride);
    vec c = v_load(in + 2 * in_stride);
    vec d = v_load(in + 3 * in_stride);
    vec ab_low = wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
    vec ab_high = wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
    vec cd_low = wasm_i32x4_shuffle(c, d, 0, 4, 1, 5);
    vec cd_high = wasm_i32x4_shuffle(c, d, 2, 6, 3, 7);
    v_store(out, wasm_i64x2_shuffle(ab_low, cd_low, 0, 2));
    v_store(out + out_stride, wasm_i64x2_shuffle(ab_low, cd_low, 1, 3));
    v_store(out + 2 * out_stride, wasm_i64x2_shuffle(ab_high, cd_high, 0, 2));
    v_store(out + 3 * out_stride, wasm_i64x2_shuffle(ab_high, cd_high, 1, 3));
}

#define KERNEL_TABLE lumat_wasm_kernels
#define KERNEL_NAME "simd128"
#include "core/kernels/vector_kernels.h"
#endif
