/* The reference kernels: each rule as the specification words it. */
#include "core/kernels/kernels.h"

#include "core/average.h"
#include "core/kernels/float_kernels.h"

#include <lumat/labpbr.h>

static uint8_t mix(unsigned bottom, unsigned top, unsigned weight)
{
    return (uint8_t)((bottom * (255 - weight) + top * weight) / 255);
}

static void draw(texel *out, const texel *bottom, const texel *top, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        texel d = bottom[i];
        texel s = top[i];
        if (s.a == 0)
            out[i] = d;
        else if (s.a == 255 || d.a == 0)
            out[i] = s;
        else
            out[i] = (texel){mix(d.r, s.r, s.a), mix(d.g, s.g, s.a), mix(d.b, s.b, s.a),
                             (uint8_t)(d.a + (255 - d.a) * s.a * s.a / 65025)};
    }
}

static unsigned weight_of(texel bottom, texel top)
{
    return top.a != 0 && bottom.a == 0 ? 255 : top.a;
}

static void draw_normal(texel *out, const texel *bottom, const texel *top,
                        const texel *bottom_albedo, const texel *top_albedo, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned t = weight_of(bottom_albedo[i], top_albedo[i]);
        texel d = bottom[i];
        texel s = top[i];
        out[i] = (texel){mix(d.r, s.r, t), mix(d.g, s.g, t), mix(d.b, s.b, t), mix(d.a, s.a, t)};
    }
}

static void draw_specular(texel *out, const texel *bottom, const texel *top,
                          const texel *bottom_albedo, const texel *top_albedo, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned t = weight_of(bottom_albedo[i], top_albedo[i]);
        texel d = bottom[i];
        texel s = top[i];
        texel result = t >= 128 ? s : d;
        if (t != 0 && t != 255) {
            result.r = mix(d.r, s.r, t);
            if (d.g < LUMAT_FIRST_METAL && s.g < LUMAT_FIRST_METAL)
                result.g = mix(d.g, s.g, t);
            if ((d.b <= LUMAT_MAX_POROSITY) == (s.b <= LUMAT_MAX_POROSITY))
                result.b = mix(d.b, s.b, t);
            uint8_t glow = mix(d.a % LUMAT_NO_EMISSION, s.a % LUMAT_NO_EMISSION, t);
            result.a = glow ? glow : LUMAT_NO_EMISSION;
        }
        out[i] = result;
    }
}

static bool any_bared(const texel *bottom, const texel *top, size_t count, bool cover)
{
    for (size_t i = 0; i < count; i++)
        if (is_bared(bottom[i], top[i], cover))
            return true;
    return false;
}

static block_map map_blocks(const texel *paint, size_t block_count)
{
    block_map map = {0};
    for (size_t b = 0; b < block_count; b++) {
        unsigned sum = 0;
        for (size_t i = 0; i < BLOCK_TEXELS; i++)
            sum += paint++->a;
        if (sum)
            *(sum == 255 * BLOCK_TEXELS ? &map.opaque : &map.mixed) |= (uint64_t)1 << b;
    }
    return map;
}

static uint8_t affine_channel(unsigned value, const affine *map, int channel)
{
    return (uint8_t)((uint16_t)(value * map->gain[channel] + map->bias[channel]) / 255);
}

static void apply_affine(texel *out, const texel *in, size_t count, const affine *map)
{
    for (size_t i = 0; i < count; i++) {
        texel t = in[i];
        if (t.a != 0 || !map->skip_clear)
            t = (texel){affine_channel(t.r, map, 0), affine_channel(t.g, map, 1),
                        affine_channel(t.b, map, 2), affine_channel(t.a, map, 3)};
        out[i] = t;
    }
}

static void make_alpha(texel *out, const texel *in, size_t count, texel key)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = in[i];
        if (in[i].r == key.r && in[i].g == key.g && in[i].b == key.b)
            out[i].a = 0;
    }
}

static void mask(texel *out, const texel *in, const texel *other, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (texel){in[i].r & other[i].r, in[i].g & other[i].g, in[i].b & other[i].b,
                         in[i].a & other[i].a};
}

static void reverse(texel *out, const texel *in, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = in[count - 1 - i];
}

static void transpose(texel *out, ptrdiff_t out_stride, const texel *in, ptrdiff_t in_stride,
                      size_t width, size_t height)
{
    for (ptrdiff_t y = 0; y < (ptrdiff_t)height; y++)
        for (ptrdiff_t x = 0; x < (ptrdiff_t)width; x++)
            out[x * out_stride + y] = in[y * in_stride + x];
}

static void turn_normals(texel *texels, size_t count, bool swap, texel flip)
{
    for (size_t i = 0; i < count; i++) {
        texel t = texels[i];
        texels[i].r = (swap ? t.g : t.r) ^ flip.r;
        texels[i].g = (swap ? t.r : t.g) ^ flip.g;
    }
}

static void draw_stretch(const stretch_job *job)
{
    assert(job->out[LUMAT_ALBEDO]);
    for (size_t at = 0, b = 0; b < STRETCH_BLOCKS; b++, at += BLOCK_TEXELS) {
        if (!((job->blocks.opaque | job->blocks.mixed) >> b & 1))
            continue;
        texel top[LUMAT_PLANE_COUNT][BLOCK_TEXELS] = {{{0}}};
        for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
            if (job->out[i] && job->backwards)
                reverse(top[i], job->top[i] - at - BLOCK_TEXELS, BLOCK_TEXELS);
            else if (job->out[i])
                memcpy(top[i], job->top[i] + at, sizeof top[i]);
        if (job->backwards)
            turn_normals(top[LUMAT_NORMAL], BLOCK_TEXELS, false, (texel){255, 255, 0, 0});
        for (int i = LUMAT_PLANE_COUNT - 1; i >= 0; i--) {
            if (!job->out[i])
                continue;
            texel *out = job->out[i] + at;
            if (job->blocks.opaque >> b & 1)
                memcpy(out, top[i], sizeof top[i]);
            else if (i == LUMAT_ALBEDO)
                draw(out, out, top[i], BLOCK_TEXELS);
            else
                (i == LUMAT_NORMAL ? draw_normal : draw_specular)(
                    out, out, top[i], job->out[LUMAT_ALBEDO] + at, top[LUMAT_ALBEDO], BLOCK_TEXELS);
        }
    }
}

static void halve_albedo(texel *out, const texel *in, size_t stride, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = average_albedo((block){in + 2 * i, stride, 2, 2});
}

static void halve_normal(texel *out, const texel *in, size_t stride, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = average_normal((block){in + 2 * i, stride, 2, 2});
}

static void halve_specular(texel *out, const texel *in, size_t stride, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = average_specular((block){in + 2 * i, stride, 2, 2});
}

static void roughen(texel *specular, const texel *normals, size_t stride, size_t count)
{
    for (size_t i = 0; i < count; i++)
        specular[i].r = roughened(specular[i].r, (block){normals + 2 * i, stride, 2, 2});
}

const kernels lumat_scalar_kernels = {
    .name = "scalar",
    .draw = draw,
    .draw_normal = draw_normal,
    .draw_specular = draw_specular,
    .any_bared = any_bared,
    .map_blocks = map_blocks,
    .draw_stretch = draw_stretch,
    .affine = apply_affine,
    .make_alpha = make_alpha,
    .hsl = shift_hsl,
    .mask = mask,
    .overlay = overlay,
    .reverse = reverse,
    .transpose = transpose,
    .turn_normals = turn_normals,
    .halve = {halve_albedo, halve_normal, halve_specular},
    .roughen = roughen,
};
