/* The inner loops, one table for each instruction set. Every table gives the same bytes.
 * `out` may be the first input, except where a kernel moves texels. Nothing need be aligned. */
#ifndef LUMAT_CORE_KERNELS_H
#define LUMAT_CORE_KERNELS_H

#include "core/basics.h"

#if defined(__x86_64__) || defined(_M_X64)
#define LUMAT_X86_KERNELS 1
#elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#define LUMAT_NEON_KERNELS 1
#elif defined(__wasm_simd128__)
#define LUMAT_WASM_KERNELS 1
#endif

/* Each channel v becomes ((v * gain + bias) mod 65536) / 255, which is never above 255.
 * That one form gives seven of Luanti's modifiers exactly. */
typedef struct affine {
    uint16_t gain[4], bias[4];
    bool skip_clear; /* Texels with alpha 0 stay as they are. */
} affine;

typedef struct hsl_shift {
    float hue, saturation, lightness; /* In degrees, in percent, and from -1 to 1. */
    bool colorize;
} hsl_shift;

/* Draws one companion over another, weighted by the albedos that they belong to. */
typedef void companion_kernel(texel *out, const texel *bottom, const texel *top,
                              const texel *bottom_albedo, const texel *top_albedo, size_t count);

/* Most overlays are clear or opaque over whole runs, which need no arithmetic. So drawing goes by
 * blocks, each two cache lines long. A stretch is as many blocks as a word has bits. */
enum { BLOCK_TEXELS = 32, STRETCH_BLOCKS = 64, STRETCH_TEXELS = BLOCK_TEXELS * STRETCH_BLOCKS };

/* A bit for each block of a stretch. One that is clear is in neither. */
typedef struct block_map {
    uint64_t opaque, mixed;
} block_map;

/* Draws some blocks of a material on another, in place. An absent plane is NULL in both. */
typedef struct stretch_job {
    texel *out[LUMAT_PLANE_COUNT];
    const texel *top[LUMAT_PLANE_COUNT];
    block_map blocks;
    uint64_t coming; /* The blocks of the next stretch that will be drawn, for prefetching. */
    /* The top is given a half turn: its texel i is top[-1 - i], with a normal's slopes reversed. */
    bool backwards;
} stretch_job;

typedef struct kernels {
    const char *name;

    void (*draw)(texel *out, const texel *bottom, const texel *top, size_t count);
    companion_kernel *draw_normal, *draw_specular;
    /* Whether is_bared() holds for any texel. */
    bool (*any_bared)(const texel *bottom, const texel *top, size_t count, bool cover);
    block_map (*map_blocks)(const texel *paint, size_t block_count);
    void (*draw_stretch)(const stretch_job *job);

    void (*affine)(texel *out, const texel *in, size_t count, const affine *map);
    void (*make_alpha)(texel *out, const texel *in, size_t count, texel key);
    void (*hsl)(texel *out, const texel *in, size_t count, const hsl_shift *shift);
    void (*mask)(texel *out, const texel *in, const texel *other, size_t count);
    /* Alpha comes from `base`. `out` may be either input. */
    void (*overlay)(texel *out, const texel *base, const texel *blend, size_t count);

    void (*reverse)(texel *out, const texel *in, size_t count);
    /* out[x * out_stride + y] = in[y * in_stride + x] for x < width and y < height. */
    void (*transpose)(texel *out, ptrdiff_t out_stride, const texel *in, ptrdiff_t in_stride,
                      size_t width, size_t height);
    /* Swaps red with green if asked, then inverts the bits set in `flip`. */
    void (*turn_normals)(texel *texels, size_t count, bool swap, texel flip);

    /* For each plane: out[i] is the average of the block of two by two at in[2 * i]. */
    void (*halve[LUMAT_PLANE_COUNT])(texel *out, const texel *in, size_t stride, size_t count);
    /* Lowers the smoothness of specular[i] by the relief in the block at normals[2 * i]. */
    void (*roughen)(texel *specular, const texel *normals, size_t stride, size_t count);
} kernels;

/* Whether paint with no companion makes the companion beneath it neutral. */
static inline bool is_bared(texel bottom, texel top, bool cover)
{
    return (bottom.a == 0 && top.a != 0) || (cover && top.a == 255);
}

extern const kernels lumat_scalar_kernels, lumat_sse2_kernels, lumat_avx2_kernels,
    lumat_neon_kernels, lumat_wasm_kernels;

/* The levels that this processor runs, from scalar (0) to the best; NULL after that. */
const kernels *lumat_kernels_at(size_t level);
const kernels *lumat_kernels_choose(void);

#endif
