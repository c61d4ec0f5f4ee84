#include "core/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

#if defined(LUMAT_X86_KERNELS) && defined(_MSC_VER)
#include <windows.h>
#define HAS_AVX2() IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE)
#else
#define HAS_AVX2() __builtin_cpu_supports("avx2")
#endif

const kernels *lumat_kernels_at(size_t level)
{
    if (level == 0)
        return &lumat_scalar_kernels;
#if defined(LUMAT_X86_KERNELS)
    if (level == 1)
        return &lumat_sse2_kernels;
    if (level == 2 && HAS_AVX2())
        return &lumat_avx2_kernels;
#elif defined(LUMAT_NEON_KERNELS)
    if (level == 1)
        return &lumat_neon_kernels;
#elif defined(LUMAT_WASM_KERNELS)
    if (level == 1)
        return &lumat_wasm_kernels;
#endif
    return NULL;
}

const kernels *lumat_kernels_choose(void)
{
    const char *forced = getenv("LUMAT_KERNELS");
    size_t level = 0;
    while (lumat_kernels_at(level + 1) &&
           !(forced && strcmp(forced, lumat_kernels_at(level)->name) == 0))
        level++;
    return lumat_kernels_at(level);
}

const char *lumat_kernel_level(void)
{
    return lumat_kernels_choose()->name;
}
