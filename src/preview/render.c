/* Casts one ray a pixel, and more where neighbours differ. Bands of rows run in parallel. */
#include "preview/triangles.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 32, RECENT_BITS = 11, GLOSSY = 170 /* Smoothness with a tight highlight. */ };

/* Premultiplied linear light. */
typedef struct sample {
    vec3 colour;
    float alpha;
    uint32_t facet; /* Of the nearest surface; 0 for none. */
} sample;

typedef struct scene {
    view view;
    lighting lighting;
    tiles tiles;
    bool is_sphere;
    projection triangles;
    shadow shadow;
    channel channel;
    unsigned matt_patch_bits; /* How far a shading reaches where the view hardly matters. */
    sample backdrop[2];
    canvas target;
    atomic_bool out_of_memory;
} scene;

/* Rays that meet equal bytes close together share one shading, as on a GPU with multisampling. */
typedef struct shading {
    uint64_t key[2];
    vec3 colour;
} shading;

/* One band's. Its rays go in a fixed order, so the picture does not depend on the threads. */
typedef struct tracer {
    const scene *scene;
    uint32_t x, y; /* The pixel being traced. */
    shading recent[1 << RECENT_BITS];
    sample rows[]; /* The centres of three rows of pixels. */
} tracer;

static void put_behind(sample *front, vec3 colour, float alpha)
{
    front->colour = add_scaled(front->colour, colour, 1 - front->alpha);
    front->alpha += (1 - front->alpha) * alpha;
}

static vec3 colour_of(const scene *s, const tile *layer, reading seen, const hit *at, vec3 ray)
{
    texel albedo = seen.bytes[LUMAT_ALBEDO];
    const uint8_t tinted[] = {(uint8_t)(albedo.r * layer->tint.r / 255),
                              (uint8_t)(albedo.g * layer->tint.g / 255),
                              (uint8_t)(albedo.b * layer->tint.b / 255), 255};
    lumat_texel decoded = lumat_decode_texel(tinted, (const uint8_t *)&seen.bytes[LUMAT_NORMAL],
                                             (const uint8_t *)&seen.bytes[LUMAT_SPECULAR]);
    return s->channel == CHANNEL_LIT
               ? lumat_light_texel(&s->lighting, &decoded, &at->frame, scaled(normalised(ray), -1))
               : lumat_channel_colour(&decoded, s->channel);
}

static vec3 shade(tracer *t, int which, reading seen, const hit *at, vec3 ray)
{
    const scene *s = t->scene;
    unsigned shift = at->is_flat && seen.bytes[LUMAT_SPECULAR].r < GLOSSY ? s->matt_patch_bits : 0;
    uint64_t first;
    uint32_t specular;
    memcpy(&first, seen.bytes, sizeof first);
    memcpy(&specular, &seen.bytes[LUMAT_SPECULAR], sizeof specular);
    /* A band has so few rows that 8 bits tell them apart, and the facet is a hash already. */
    uint32_t place = (t->x >> shift << 9 | (t->y >> shift & 255) << 1 | (uint32_t)which) ^
                     at->facet * 0x9E3779B1U;
    uint64_t second = (uint64_t)place << 32 | specular;
    uint64_t hash = (first * 0x9E3779B97F4A7C15U + second) * 0xD6E8FEB86659FD93U;
    shading *known = &t->recent[hash >> (64 - RECENT_BITS)];
    if (known->key[0] != first || known->key[1] != second)
        *known = (shading){{first, second},
                           colour_of(s, &s->tiles.surfaces[at->surface][which], seen, at, ray)};
    return known->colour;
}

static float alpha_of(const scene *s, const tile *layer, uint8_t byte)
{
    if (layer->alpha == LUMAT_PREVIEW_CLIP)
        return byte >= 128 ? 1.0F : 0.0F;
    if (byte == 255 || layer->alpha == LUMAT_PREVIEW_OPAQUE)
        return 1;
    /* A number must not be mixed with what lies behind it. */
    return s->channel > CHANNEL_ALBEDO ? (float)(byte > 0) : (float)byte / 255;
}

static void add_surface(tracer *t, const hit *at, vec3 ray, sample *sum)
{
    const tiles *set = &t->scene->tiles;
    sum->facet = sum->facet ? sum->facet : at->facet;
    for (int i = LUMAT_PREVIEW_LAYERS - 1; i >= 0 && sum->alpha < 1; i--) {
        const tile *layer = &set->surfaces[at->surface][i];
        if (!layer->planes[LUMAT_ALBEDO].rgba)
            continue;
        reading seen = lumat_tile_read(layer, at, ray, set->depth);
        float alpha = alpha_of(t->scene, layer, seen.bytes[LUMAT_ALBEDO].a);
        if (alpha > 0)
            put_behind(sum, scaled(shade(t, i, seen, at, ray), alpha), alpha);
    }
}

/* The offsets are from the centre of the pixel. */
static sample trace(tracer *t, float dx, float dy)
{
    const scene *s = t->scene;
    float scale = 2 / (float)s->target.size;
    vec3 p = {((float)t->x + 0.5F + dx) * scale - 1, 1 - ((float)t->y + 0.5F + dy) * scale, 1};
    vec3 ray =
        out_of(&s->view.camera, (vec3){p.x * s->view.extent, p.y * s->view.extent, -EYE_DISTANCE});
    sample sum = {0};
    hit at;
    if (s->is_sphere) {
        for (int far = 0;
             far < 2 && sum.alpha < 1 && lumat_meet_sphere(s->view.eye, ray, far ? 1 : -1, &at);
             far++)
            add_surface(t, &at, ray, &sum);
    } else {
        crossing crossings[MOST_CROSSINGS];
        size_t count = cross_triangles(&s->triangles, t->x, t->y, p, crossings);
        for (size_t i = 0; i < count && sum.alpha < 1; i++)
            if (i == 0 || !is_same_place(crossings[i - 1], crossings[i])) {
                hit_triangle(crossings[i].triangle, p, &at);
                add_surface(t, &at, ray, &sum);
            }
    }
    if (sum.alpha < 1) {
        put_behind(&sum, splat(0), lumat_ground_shadow(&s->view, &s->shadow, ray));
        float rim = smoothstep(0, 1.5F, sqrtf(p.x * p.x + p.y * p.y));
        put_behind(&sum, mix(s->backdrop[0].colour, s->backdrop[1].colour, rim),
                   s->backdrop[0].alpha);
    }
    return sum;
}

/* The mean of 4 or 16 rays, no two of which share a row or a column. */
static sample trace_many(tracer *t, int count)
{
    static const float grid[4][2] = {{-1, -3}, {3, -1}, {1, 3}, {-3, 1}};
    sample sum = {0};
    for (int i = 0; i < count; i++) {
        float dx = count == 4 ? grid[i][0] / 8 : ((float)i - 7.5F) / 16;
        float dy = count == 4 ? grid[i][1] / 8 : ((float)(i * 7 % 16) - 7.5F) / 16;
        sample one = trace(t, dx, dy);
        sum.colour = add_scaled(sum.colour, one.colour, 1 / (float)count);
        sum.alpha += one.alpha / (float)count;
    }
    return sum;
}

/* By about six levels of sRGB. */
static bool differ(const sample *a, const sample *b)
{
    vec3 step = add_scaled(a->colour, b->colour, -1);
    return dot(step, step) > 0.0008F * dot(add(a->colour, b->colour), splat(1.0F / 3)) ||
           fabsf(a->alpha - b->alpha) > 0.05F;
}

static int rays_wanted(const sample *centre, const sample *const around[4])
{
    int count = 1;
    for (int i = 0; i < 4; i++) {
        if (around[i]->facet != centre->facet)
            return 16;
        count = count > 1 || differ(centre, around[i]) ? 4 : 1;
    }
    return count;
}

static texel encode(sample s)
{
    vec3 colour = scaled(s.colour, 1 / MAX(s.alpha, 1e-6F));
    return (texel){lumat_linear_to_srgb(colour.x), lumat_linear_to_srgb(colour.y),
                   lumat_linear_to_srgb(colour.z), (uint8_t)(s.alpha * 255 + 0.5F)};
}

static bool is_equal(const sample *a, const sample *b)
{
    return a->colour.x == b->colour.x && a->colour.y == b->colour.y && a->colour.z == b->colour.z &&
           a->alpha == b->alpha;
}

static sample *row_at(tracer *t, uint32_t y)
{
    return t->rows + (size_t)(y % 3) * t->scene->target.size;
}

static const sample *trace_centres(tracer *t, uint32_t y)
{
    sample *row = row_at(t, y);
    for (t->y = y, t->x = 0; t->x < t->scene->target.size; t->x++)
        row[t->x] = trace(t, 0, 0);
    return row;
}

static void draw_row(tracer *t, uint32_t y)
{
    canvas target = t->scene->target;
    const sample *row = row_at(t, y);
    const sample *above = y > 0 ? row_at(t, y - 1) : row;
    const sample *below = y + 1 < target.size ? trace_centres(t, y + 1) : row;
    sample last = {0};
    texel encoded = {0};
    t->y = y;
    for (uint32_t x = 0; x < target.size; x++) {
        const sample *around[] = {&above[x], &below[x], &row[x - (x > 0)],
                                  &row[x + (x + 1 < target.size)]};
        int count = rays_wanted(&row[x], around);
        t->x = x;
        sample mean = count > 1 ? trace_many(t, count) : row[x];
        if (!is_equal(&mean, &last))
            encoded = encode(last = mean);
        target.pixels[y * target.stride + x] = encoded;
    }
}

static void draw_band(void *argument, size_t band)
{
    scene *s = argument;
    tracer *t = calloc(1, sizeof *t + 3 * sizeof(sample) * s->target.size);
    if (!t) {
        atomic_store(&s->out_of_memory, true);
        return;
    }
    t->scene = s;
    uint32_t top = (uint32_t)band * BAND_ROWS;
    if (top > 0)
        trace_centres(t, top - 1);
    trace_centres(t, top);
    for (uint32_t y = top; y < MIN(top + BAND_ROWS, s->target.size); y++)
        draw_row(t, y);
    free(t);
}

lumat_colour lumat_backdrop(const lumat_preview_options *options, bool rim)
{
    if (options->plain_background)
        return options->background;
    return rim ? (lumat_colour){27, 30, 37, 255} : (lumat_colour){62, 67, 79, 255};
}

lumat_status lumat_draw_surfaces(const lumat_preview_model *model, const framing *place,
                                 const lumat_preview_options *options, channel which, canvas target,
                                 const lumat_runner *runner)
{
    scene s = {.view = lumat_view_of(options),
               .is_sphere = options->shape == LUMAT_PREVIEW_SPHERE,
               .triangles.tile_width = 1,
               .shadow = place->shadow,
               .channel = which,
               .target = target};
    /* Across a 128th of the picture, a flat face turns a quarter of a degree from the eye. */
    while (256U << s.matt_patch_bits <= target.size)
        s.matt_patch_bits++;
    s.lighting = lumat_lighting_of(options, &s.view.camera);
    for (int rim = 0; rim < 2; rim++) {
        lumat_colour colour = lumat_backdrop(options, rim);
        lumat_texel linear = lumat_decode_texel((const uint8_t *)&colour, NULL, NULL);
        s.backdrop[rim] = (sample){scaled(vec3_of(linear.albedo), linear.alpha), linear.alpha, 0};
    }
    lumat_status status = s.is_sphere ? LUMAT_OK
                                      : lumat_projection_of(model, place, &s.view, target.size,
                                                            options->max_memory, &s.triangles);
    float pixels = (float)target.size * s.view.tile_pixels * s.triangles.tile_width;
    if (status == LUMAT_OK)
        status = lumat_tiles_prepare(model, options, pixels, &s.tiles);
    if (status == LUMAT_OK)
        lumat_run(runner, (size_t)divide_up(target.size, BAND_ROWS), draw_band, &s);
    lumat_tiles_free(&s.tiles);
    lumat_projection_free(&s.triangles);
    return atomic_load(&s.out_of_memory) ? LUMAT_NO_MEMORY : status;
}
