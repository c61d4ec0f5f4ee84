/* The vector kernels that draw by a map of blocks. vector_kernels.h includes this file. */

static block_map map_blocks(const texel *paint, size_t block_count)
{
    block_map map = {0};
    for (size_t b = 0; b < block_count; b++) {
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

#ifndef HINT
#define HINT 3
#endif
static ALWAYS_INLINE void prefetch_coming(stretch_job *job, int planes)
{
    size_t at = STRETCH_TEXELS + take_block(&job->coming);
    for (int i = 0; i < planes; i++)
        for (size_t line = 0; job->top[i] && line < BLOCK; line += CACHE_LINE_TEXELS) {
            __builtin_prefetch(job->top[i] + at + line, 0, HINT);
#ifdef OUT
            __builtin_prefetch(job->out[i] + at + line, 0, OUT);
#endif
        }
}

static ALWAYS_INLINE void draw_mixed_vector(const stretch_job *job, size_t at, int planes)
{
    vec paint = v_load(job->top[LUMAT_ALBEDO] + at);
    vec clear = v_is_clear(paint);
    if (v_all(v_or(clear, v_is_opaque(paint)))) {
        for (int i = 0; i < planes; i++)
            if (job->out[i])
                v_store(job->out[i] + at,
                        v_select(clear, v_load(job->out[i] + at), v_load(job->top[i] + at)));
        return;
    }
    vec ground = v_load(job->out[LUMAT_ALBEDO] + at);
    vec weight = v_or(v_spread_alpha(paint), v_without(v_is_clear(ground), clear));
    v_store(job->out[LUMAT_ALBEDO] + at, blend_albedo(ground, paint));
    for (int i = LUMAT_NORMAL; i < planes; i++)
        if (job->out[i]) {
            vec d = v_load(job->out[i] + at);
            vec s = v_load(job->top[i] + at);
            v_store(job->out[i] + at,
                    i == LUMAT_NORMAL ? v_mix(d, s, weight) : blend_specular(d, s, weight));
        }
}

static ALWAYS_INLINE void draw_planes(stretch_job job, int planes)
{
    while (job.blocks.opaque) {
        if (job.coming)
            prefetch_coming(&job, planes);
        size_t at = take_block(&job.blocks.opaque);
        for (int i = 0; i < planes; i++)
            if (job.out[i])
                copy_block(job.out[i] + at, job.top[i] + at);
    }
    while (job.blocks.mixed) {
        if (job.coming)
            prefetch_coming(&job, planes);
        size_t at = take_block(&job.blocks.mixed);
        for (size_t j = 0; j < BLOCK; j += LANES)
            draw_mixed_vector(&job, at + j, planes);
    }
    while (job.coming)
        prefetch_coming(&job, planes);
}

static void draw_stretch(const stretch_job *job)
{
    if (job->out[LUMAT_NORMAL] || job->out[LUMAT_SPECULAR])
        draw_planes(*job, LUMAT_PLANE_COUNT);
    else
        draw_planes(*job, 1);
    v_finish();
}
