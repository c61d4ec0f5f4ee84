/* NEON on AArch64. sse2.c says what each operation means. */
#include "core/kernels/kernels.h"

#ifdef LUMAT_NEON_KERNELS
#include <arm_neon.h>

typedef uint8x16_t vec;
typedef float32x4_t fvec;
enum { LANES = 4 };

// clang-format off
static inline uint32x4_t as_words(vec v) { return vreinterpretq_u32_u8(v); }
static inline vec as_bytes(uint32x4_t v) { return vreinterpretq_u8_u32(v); }
#define V_SHIFT_LEFT(v, bits) as_bytes(vshlq_n_u32(as_words(v), bits))
#define V_SHIFT_RIGHT(v, bits) as_bytes(vshrq_n_u32(as_words(v), bits))
static inline vec v_load(const texel *at) { return vld1q_u8((const uint8_t *)at); }
static inline void v_store(texel *at, vec v) { vst1q_u8((uint8_t *)at, v); }
static inline vec v_splat(uint32_t word) { return as_bytes(vdupq_n_u32(word)); }
static inline vec v_and(vec a, vec b) { return vandq_u8(a, b); }
static inline vec v_or(vec a, vec b) { return vorrq_u8(a, b); }
static inline vec v_xor(vec a, vec b) { return veorq_u8(a, b); }
static inline vec v_without(vec a, vec bits) { return vbicq_u8(a, bits); }
static inline vec v_select(vec mask, vec yes, vec no) { return vbslq_u8(mask, yes, no); }
static inline vec v_equal32(vec a, vec b) { return as_bytes(vceqq_u32(as_words(a), as_words(b))); }
static inline vec v_at_most8(vec a, vec b) { return vcleq_u8(a, b); }
static inline bool v_all(vec mask) { return vminvq_u32(as_words(mask)) == UINT32_MAX; }
static inline void v_finish(void) {}
static inline vec v_equal8(vec a, vec b) { return vceqq_u8(a, b); }
static inline vec v_add32(vec a, vec b) { return as_bytes(vaddq_u32(as_words(a), as_words(b))); }
static inline vec v_evens(vec a, vec b) { return as_bytes(vuzp1q_u32(as_words(a), as_words(b))); }
static inline vec v_odds(vec a, vec b) { return as_bytes(vuzp2q_u32(as_words(a), as_words(b))); }
static inline fvec f_splat(float value) { return vdupq_n_f32(value); }
static inline fvec f_add(fvec a, fvec b) { return vaddq_f32(a, b); }
static inline fvec f_subtract(fvec a, fvec b) { return vsubq_f32(a, b); }
static inline fvec f_times(fvec a, fvec b) { return vmulq_f32(a, b); }
static inline fvec f_divide(fvec a, fvec b) { return vdivq_f32(a, b); }
static inline fvec f_max(fvec a, fvec b) { return vmaxq_f32(a, b); }
static inline fvec f_root(fvec v) { return vsqrtq_f32(v); }
static inline vec f_above(fvec a, fvec b) { return as_bytes(vcgtq_f32(a, b)); }
static inline fvec f_from_whole(vec v) { return vcvtq_f32_s32(vreinterpretq_s32_u8(v)); }
static inline vec f_to_whole(fvec v) { return vreinterpretq_u8_s32(vcvtq_s32_f32(v)); }
// clang-format on

static inline vec v_reverse(vec v)
{
    uint32x4_t pairs = vrev64q_u32(as_words(v));
    return as_bytes(vextq_u32(pairs, pairs, 2));
}

static inline vec v_spread_alpha(vec v)
{
    return as_bytes(vmulq_n_u32(vshrq_n_u32(as_words(v), 24), 0x01010101U));
}

static inline vec v_channels16(const uint16_t *values)
{
    uint16x4_t one = vld1_u16(values);
    return vreinterpretq_u8_u16(vcombine_u16(one, one));
}

/* (x + x / 256 + 1) / 256 is x / 255 whenever that fits a byte. */
static inline uint8x8_t divide_255(uint16x8_t x)
{
    return vaddhn_u16(vsraq_n_u16(x, x, 8), vdupq_n_u16(1));
}

static inline vec v_affine(vec v, vec gain, vec bias)
{
    uint16x8_t gains = vreinterpretq_u16_u8(gain);
    uint16x8_t biases = vreinterpretq_u16_u8(bias);
    return vcombine_u8(divide_255(vmlaq_u16(biases, vmovl_u8(vget_low_u8(v)), gains)),
                       divide_255(vmlaq_u16(biases, vmovl_high_u8(v), gains)));
}

static inline vec v_mix(vec d, vec s, vec t)
{
    vec rest = vmvnq_u8(t);
    uint16x8_t low = vmull_u8(vget_low_u8(d), vget_low_u8(rest));
    return vcombine_u8(divide_255(vmlal_u8(low, vget_low_u8(s), vget_low_u8(t))),
                       divide_255(vmlal_high_u8(vmull_high_u8(d, rest), s, t)));
}

static inline vec v_drawn_alpha(vec d, vec s)
{
    uint32x4_t square = vmulq_u32(as_words(s), as_words(s));
    uint32x4_t product = vmulq_u32(as_words(v_xor(d, v_splat(255))), square);
    float32x4_t gain = vdivq_f32(vcvtq_f32_u32(product), vdupq_n_f32(65025.0F));
    return as_bytes(vaddq_u32(as_words(d), vcvtq_u32_f32(gain)));
}

static inline void v_transpose(texel *out, ptrdiff_t out_stride, const texel *in,
                               ptrdiff_t in_stride)
{
    uint32x4x2_t ac = vzipq_u32(as_words(v_load(in)), as_words(v_load(in + 2 * in_stride)));
    uint32x4x2_t bd =
        vzipq_u32(as_words(v_load(in + in_stride)), as_words(v_load(in + 3 * in_stride)));
    for (ptrdiff_t half = 0; half < 2; half++) {
        uint32x4x2_t rows = vzipq_u32(ac.val[half], bd.val[half]);
        v_store(out + 2 * half * out_stride, as_bytes(rows.val[0]));
        v_store(out + (2 * half + 1) * out_stride, as_bytes(rows.val[1]));
    }
}

#define KERNEL_TABLE lumat_neon_kernels
#define KERNEL_NAME "neon"
#include "core/kernels/vector_kernels.h"
#endif
