/* Checks every kernel of every level that this processor has against the scalar reference.
 * Plain C, so that it also runs where there is no test library. */
#include "core/kernels/kernels.h"
#include "support/host.h"

#include <stdio.h>
#include <string.h>

enum { ROUNDS = 1500, ROOM = 700, PAIRS = 65536, KERNEL_COUNT = 12 };

static affine random_affine(generator *g)
{
    affine map = {.skip_clear = random_below(g, 2)};
    for (int i = 0; i < 4; i++) {
        bool inverts = random_below(g, 8) == 0;
        map.gain[i] = (uint16_t)(inverts ? -255 : random_byte(g));
        map.bias[i] = (uint16_t)(inverts ? 65025 : random_below(g, 65280U - 255U * map.gain[i]));
    }
    return map;
}

/* One call, with arguments from the seed: any length and alignment, and in place or not. */
static void call_kernel(const kernels *k, int which, generator g, texel out[ROOM])
{
    static texel inputs[4][ROOM];
    size_t count = random_below(&g, 150);
    size_t width = random_below(&g, 24);
    size_t height = random_below(&g, 24);
    size_t used = which == 11 ? ROOM : count + 8;
    memset(out, 0, ROOM * sizeof *out);
    for (int i = 0; i < 4; i++)
        random_texels(&g, inputs[i], used);
    random_texels(&g, out, used);
    out += random_below(&g, 8);
    const texel *first = which < 10 && random_below(&g, 2) ? out : inputs[0] + 1;
    const texel *second = inputs[1] + 3;
    bool choice = random_below(&g, 2);
    affine map = random_affine(&g);
    hsl_shift shift = {.colorize = choice};
    shift.hue = (float)random_below(&g, 541) - 180;
    shift.saturation = (float)random_below(&g, 400) - 100;
    shift.lightness = ((float)random_below(&g, 201) - 100) / 100;

    // clang-format off
    switch (which) {
    case 0: k->draw(out, first, second, count); break;
    case 1: k->draw_normal(out, first, second, inputs[2], inputs[3], count); break;
    case 2: k->draw_specular(out, first, second, inputs[2], inputs[3], count); break;
    case 3: out->r = k->any_bared(first, second, count / 4, choice); break;
    case 4: k->affine(out, first, count, &map); break;
    case 5: k->make_alpha(out, first, count, first[count / 2]); break;
    case 6: k->hsl(out, first, count, &shift); break;
    case 7: k->mask(out, first, second, count); break;
    case 8: k->overlay(out, first, second, count); break;
    case 9: k->turn_normals(out, count, choice, (texel){second->r, second->g, 0, 0}); break;
    case 10: k->reverse(out, first, count); break;
    default: k->transpose(out, 25, choice ? first : first + 650, choice ? 26 : -26, width, height);
    }
    // clang-format on
}

static bool draws_every_alpha_pair_alike(const kernels *k)
{
    static texel rows[4][PAIRS];
    generator g = {1};
    random_texels(&g, rows[0], PAIRS);
    random_texels(&g, rows[1], PAIRS);
    for (int i = 0; i < PAIRS; i++) {
        rows[0][i].a = (uint8_t)i;
        rows[1][i].a = (uint8_t)(i >> 8);
    }
    k->draw(rows[2], rows[0], rows[1], PAIRS);
    lumat_scalar_kernels.draw(rows[3], rows[0], rows[1], PAIRS);
    return memcmp(rows[2], rows[3], sizeof rows[2]) == 0;
}

/* Each short path needs a whole vector of its kind: equal texels, one alpha, or gentle slopes. */
static bool halves_alike(const kernels *k, lumat_plane plane, generator g)
{
    enum { STRIDE = 150 };
    texel in[2 * STRIDE];
    texel out[2][STRIDE] = {{{0}}};
    random_texels(&g, in, COUNT_OF(in));
    uint32_t kind = random_below(&g, 8);
    for (size_t i = 0; i < COUNT_OF(in); i++) {
        if (kind & 1)
            in[i] =
                (texel){(uint8_t)(64 + in[i].r / 2), (uint8_t)(64 + in[i].g / 2), in[i].b / 4, 255};
        if (kind & 2 && random_below(&g, 99))
            in[i] = in[i % STRIDE / 2 * 2];
        if (kind == 4 && i >= STRIDE)
            in[i] = (texel){(uint8_t)~in[i - STRIDE].r, (uint8_t)~in[i - STRIDE].g, 0, 0};
    }
    size_t count = random_below(&g, STRIDE / 2 + 1);
    k->halve[plane](out[0], in, STRIDE, count);
    lumat_scalar_kernels.halve[plane](out[1], in, STRIDE, count);
    if (memcmp(out[0], out[1], sizeof out[0]) != 0)
        return false;
    k->roughen(out[0], in, STRIDE, count);
    lumat_scalar_kernels.roughen(out[1], in, STRIDE, count);
    return memcmp(out[0], out[1], sizeof out[0]) == 0;
}

static bool draws_a_stretch_alike(const kernels *k, generator g)
{
    static texel top[LUMAT_PLANE_COUNT][STRETCH_TEXELS];
    static texel out[2][LUMAT_PLANE_COUNT][STRETCH_TEXELS];
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        random_texels(&g, top[i], STRETCH_TEXELS);
        random_texels(&g, out[0][i], STRETCH_TEXELS);
    }
    memcpy(out[1], out[0], sizeof out[0]);
    size_t blocks = 1 + random_below(&g, STRETCH_BLOCKS);
    uint32_t planes = 1 | random_below(&g, 8);
    bool backwards = random_below(&g, 2);
    block_map maps[2];
    for (int side = 0; side < 2; side++) {
        const kernels *level = side ? k : &lumat_scalar_kernels;
        stretch_job job = {.blocks = maps[side] = level->map_blocks(top[LUMAT_ALBEDO], blocks),
                           .backwards = backwards};
        if (backwards) /* The map is of the other direction, so it cannot tell what is opaque. */
            job.blocks = (block_map){0, job.blocks.mixed};
        for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
            job.out[i] = planes >> i & 1 ? out[side][i] : NULL;
            job.top[i] = planes >> i & 1 ? top[i] + (backwards ? STRETCH_TEXELS : 0) : NULL;
        }
        level->draw_stretch(&job);
    }
    return memcmp(maps, maps + 1, sizeof *maps) == 0 && memcmp(out[0], out[1], sizeof out[0]) == 0;
}

int main(void)
{
    int faults = 0;
    for (size_t level = 1; lumat_kernels_at(level); level++) {
        const kernels *k = lumat_kernels_at(level);
        int before = faults;
        faults += !draws_every_alpha_pair_alike(k);
        for (int round = 0; round < ROUNDS * KERNEL_COUNT; round++) {
            static texel got[ROOM];
            static texel wanted[ROOM];
            call_kernel(k, round % KERNEL_COUNT, (generator){(uint64_t)round}, got);
            call_kernel(&lumat_scalar_kernels, round % KERNEL_COUNT, (generator){(uint64_t)round},
                        wanted);
            if (memcmp(got, wanted, sizeof got) != 0 && faults++ < 10)
                printf("%s: kernel %d differs with seed %d\n", k->name, round % KERNEL_COUNT,
                       round);
        }
        for (uint64_t seed = 0; seed < 6 * (uint64_t)ROUNDS; seed++)
            if (!halves_alike(k, (lumat_plane)(seed % 3), (generator){seed}) && faults++ < 10)
                printf("%s: halving differs with seed %d\n", k->name, (int)seed);
        for (uint64_t seed = 0; seed < 100; seed++)
            if (!draws_a_stretch_alike(k, (generator){seed}) && faults++ < 10)
                printf("%s: a stretch differs with seed %d\n", k->name, (int)seed);
        printf("%s: %d differences\n", k->name, faults - before);
    }
    return faults != 0;
}
