/* The vector kernels that draw by a map of blocks. vector_kernels.h includes this file. */
#ifdef _MSC_VER
#include <intrin.h>
#endif

static block_map map_blocks(const texel *paint, size_t block_count)
{
    block_map map = {0};
    for (size_t b = 0; b < block_count; b++) {
        prefetch_below(paint + b * BLOCK);
        coverage kind = block_coverage(paint + b * BLOCK);
        map.opaque |= (uint64_t)(kind == ALL_OPAQUE) << b;
        map.mixed |= (uint64_t)(kind == MIXED) << b;
    }
    v_finish();
    return map;
}

/* Removes the lowest bit, and returns where its block starts. */
static inline size_t take_block(uint64_t *blocks)
{
#ifdef _MSC_VER
    unsigned long lowest;
    _BitScanForward64(&lowest, *blocks);
#else
    unsigned lowest = (unsigned)__builtin_ctzll(*blocks);
#endif
    *blocks &= *blocks - 1;
    return (size_t)lowest * BLOCK;
}

/* What is known when a variant is compiled. */
typedef struct variant {
    int planes;
    bool backwards;
} variant;

static ALWAYS_INLINE vec load_top(const stretch_job *job, int plane, size_t at, variant v)
{
    if (!v.backwards)
        return v_load(job->top[plane] + at);
    vec texels = v_reverse(v_load(job->top[plane] - at - LANES));
    return plane == LUMAT_NORMAL ? v_xor(texels, v_splat(0xFFFF)) : texels;
}

static ALWAYS_INLINE void prefetch_coming(stretch_job *job, variant v)
{
    ptrdiff_t at = (ptrdiff_t)(STRETCH_TEXELS + take_block(&job->coming));
    at = v.backwards ? -at - BLOCK : at;
    for (int i = 0; i < v.planes; i++)
        for (ptrdiff_t line = 0; job->out[i] && line < BLOCK; line += CACHE_LINE_TEXELS)
            V_PREFETCH(job->top[i] + at + line);
}

static ALWAYS_INLINE void draw_mixed_vector(const stretch_job *job, size_t at, variant v)
{
    vec paint = load_top(job, LUMAT_ALBEDO, at, v);
    vec clear = v_is_clear(paint);
    if (v_all(v_or(clear, v_is_opaque(paint)))) {
        for (int i = 0; i < v.planes; i++)
            if (job->out[i])
                v_store(job->out[i] + at,
                        v_select(clear, v_load(job->out[i] + at), load_top(job, i, at, v)));
        return;
    }
    vec ground = v_load(job->out[LUMAT_ALBEDO] + at);
    vec weight = v_or(v_spread_alpha(paint), v_without(v_is_clear(ground), clear));
    v_store(job->out[LUMAT_ALBEDO] + at, blend_albedo(ground, paint));
    for (int i = LUMAT_NORMAL; i < v.planes; i++)
        if (job->out[i]) {
            vec d = v_load(job->out[i] + at);
            vec s = load_top(job, i, at, v);
            v_store(job->out[i] + at,
                    i == LUMAT_NORMAL ? v_mix(d, s, weight) : blend_specular(d, s, weight));
        }
}

static ALWAYS_INLINE void draw_variant(stretch_job job, variant v)
{
    while (job.blocks.opaque) {
        if (job.coming)
            prefetch_coming(&job, v);
        size_t at = take_block(&job.blocks.opaque);
        for (int i = 0; i < v.planes; i++)
            for (size_t j = 0; job.out[i] && j < BLOCK; j += LANES)
                v_store(job.out[i] + at + j, load_top(&job, i, at + j, v));
    }
    while (job.blocks.mixed) {
        if (job.coming)
            prefetch_coming(&job, v);
        size_t at = take_block(&job.blocks.mixed);
        for (size_t j = 0; j < BLOCK; j += LANES)
            draw_mixed_vector(&job, at + j, v);
    }
    while (job.coming)
        prefetch_coming(&job, v);
}

static void draw_stretch(const stretch_job *job)
{
    bool companions = job->out[LUMAT_NORMAL] || job->out[LUMAT_SPECULAR];
    if (companions && job->backwards)
        draw_variant(*job, (variant){LUMAT_PLANE_COUNT, true});
    else if (companions)
        draw_variant(*job, (variant){LUMAT_PLANE_COUNT, false});
    else if (job->backwards)
        draw_variant(*job, (variant){1, true});
    else
        draw_variant(*job, (variant){1, false});
    v_finish();
}
