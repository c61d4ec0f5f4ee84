/* GGX under a key light and a studio. shaders/lumat.glsl explains each term. */
#include "preview/scene.h"

#define KEY_IRRADIANCE 2.6F
/* Light below this is shown as it is; above, it bends towards white. */
#define SHOULDER 0.8F

lighting lumat_lighting_of(const lumat_preview_options *options, const basis *camera)
{
    /* Soft lamps, placed for the viewer so that each face of a metal cube catches one. */
    const struct {
        vec3 place;
        float size;
        vec3 radiance;
    } lamps[LAMP_COUNT] = {
        {{0.3F, 0.75F, -0.6F}, 0.05F, {1.2F, 1.3F, 1.5F}},
        {{0.9F, -0.05F, -0.3F}, 0.06F, {1.0F, 1.1F, 1.3F}},
        {{-0.85F, -0.35F, 0.3F}, 0.07F, {1.1F, 1.0F, 0.85F}},
        {vec3_of(options->light), 0.05F,
         options->no_key_light ? splat(0) : (vec3){1.6F, 1.52F, 1.4F}},
    };
    lighting light = {options->environment, options->no_key_light ? 0 : KEY_IRRADIANCE,
                      out_of(camera, vec3_of(options->light)),
                      .up = out_of(camera, (vec3){0, 0.906F, 0.423F})};
    for (int i = 0; i < LAMP_COUNT; i++) {
        vec3 place = out_of(camera, normalised(lamps[i].place));
        light.x[i] = place.x;
        light.y[i] = place.y;
        light.z[i] = place.z;
        light.size[i] = lamps[i].size;
        light.radiance[i] = lamps[i].radiance;
    }
    return light;
}

/* Blurring a lamp widens it and dims it, so that its power stays the same. */
static inline vec3 surroundings(const lighting *light, vec3 d, float alpha)
{
    if (light->environment != LUMAT_PREVIEW_STUDIO)
        return splat(light->environment == LUMAT_PREVIEW_UNIFORM ? 0.5F : 0);
    float blur = 1.15F * alpha * MIN(3 * alpha, 1.0F);
    float haze = 0.04F + 1.4F * alpha;
    float glows[LAMP_COUNT];
#pragma GCC unroll 1
    for (int i = 0; i < LAMP_COUNT; i++) {
        float inner = MAX(0.6F * light->size[i] - blur, 0.0F);
        float outer = 1.4F * light->size[i] + blur;
        float away = 1 - (d.x * light->x[i] + d.y * light->y[i] + d.z * light->z[i]);
        glows[i] = (1 - smoothstep(inner, outer, away)) * 2 * light->size[i] / (inner + outer);
    }
    vec3 sum = mix((vec3){0.13F, 0.115F, 0.1F}, (vec3){0.25F, 0.28F, 0.34F},
                   smoothstep(-haze, haze, dot(d, light->up)));
    for (int i = 0; i < LAMP_COUNT; i++)
        sum = add_scaled(sum, light->radiance[i], glows[i]);
    return sum;
}

static float fifth_power(float value)
{
    float square = value * value;
    return square * square * value;
}

typedef struct response {
    vec3 normal, f0;
    float alpha, nv;
    vec3 diffuse, specular, bounces;
} response;

static response response_of(const lumat_texel *t, vec3 normal, vec3 to_eye)
{
    float roughness = MAX(1 - t->smoothness, 0.0525F);
    float a = roughness * roughness;
    float facing = dot(normal, to_eye);
    float nv = CLAMP(facing, 0.001F, 1.0F);
    float kept =
        1 - a * (0.638F - 0.568F * nv + a * (nv * (2.85F - 0.697F * nv - 1.005F * a) - 0.557F));
    float grazing = fifth_power(1 - nv) / (1 + 9 * a * (1 - nv) * (1 - nv));
    response r = {normal, vec3_of(t->f0), a, .nv = nv};
    r.bounces = add_scaled(splat(1), r.f0, 1 / kept - 1);
    r.specular = scaled(times(mix(r.f0, splat(1), grazing), r.bounces), kept);
    if (!t->metal)
        r.diffuse = times(vec3_of(t->albedo), add_scaled(splat(1), r.specular, -1));
    return r;
}

static vec3 direct(const response *r, float scattering, vec3 to_eye, vec3 to_light)
{
    float facing = dot(r->normal, to_light);
    float wrap = 0.5F * scattering;
    vec3 diffuse = scaled(r->diffuse, MAX(facing + wrap, 0.0F) / ((1 + wrap) * (1 + wrap) * PI));
    if (facing <= 0)
        return diffuse;
    vec3 halfway = normalised(add(to_eye, to_light));
    float nh = saturate(dot(r->normal, halfway));
    float a2 = r->alpha * r->alpha;
    float d = 1 - nh * nh + nh * nh * a2;
    float masking = facing * sqrtf(r->nv * r->nv * (1 - a2) + a2) +
                    r->nv * sqrtf(facing * facing * (1 - a2) + a2);
    vec3 fresnel = mix(r->f0, splat(1), fifth_power(saturate(1 - dot(to_eye, halfway))));
    return add_scaled(diffuse, times(fresnel, r->bounces),
                      0.5F * a2 * facing / (PI * d * d * masking));
}

static float shoulder(float value)
{
    float over = value - SHOULDER;
    return over <= 0 ? value : SHOULDER + (1 - SHOULDER) * over / (over + 1 - SHOULDER);
}

vec3 lumat_light_texel(const lighting *light, const lumat_texel *t, const basis *frame, vec3 to_eye)
{
    response r = response_of(t, out_of(frame, vec3_of(t->normal)), to_eye);
    vec3 mirrored = add_scaled(scaled(to_eye, -1), r.normal, 2 * dot(r.normal, to_eye));
    vec3 sum = times(r.specular, surroundings(light, mirrored, r.alpha));
    if (!t->metal)
        sum = add(sum, times(r.diffuse, surroundings(light, r.normal, 1)));
    sum = add_scaled(scaled(sum, t->occlusion), vec3_of(t->albedo), t->emission);
    /* A bump cannot catch a light that has set behind its face. */
    float key =
        light->key * saturate(1 + dot(frame->z, light->to_light) * 8 / (1 + 3 * t->scattering));
    if (key > 0)
        sum = add_scaled(sum, direct(&r, t->scattering, to_eye, light->to_light), key);
    return (vec3){shoulder(sum.x), shoulder(sum.y), shoulder(sum.z)};
}

/* The light that a picture stores as this value, so that data reads back as it is. */
static float as_data(float value)
{
    return lumat_srgb_to_linear((uint8_t)(value * 255 + 0.5F));
}

vec3 lumat_channel_colour(const lumat_texel *t, channel which)
{
    const lumat_metal *named = lumat_named_metal(t->metal);
    const float greys[CHANNEL_COUNT] = {
        [CHANNEL_OCCLUSION] = t->occlusion,   [CHANNEL_HEIGHT] = t->height,
        [CHANNEL_SMOOTHNESS] = t->smoothness, [CHANNEL_METAL] = t->metal ? 1 : 0,
        [CHANNEL_POROSITY] = t->porosity,     [CHANNEL_SCATTERING] = t->scattering,
        [CHANNEL_EMISSION] = t->emission};
    if (which == CHANNEL_ALBEDO)
        return vec3_of(t->albedo);
    if (which == CHANNEL_F0)
        return (vec3){as_data(t->f0[0]), as_data(t->f0[1]), as_data(t->f0[2])};
    if (which == CHANNEL_METAL && named)
        return vec3_of(named->f0);
    if (which != CHANNEL_NORMAL)
        return splat(as_data(greys[which]));
    vec3 n = add_scaled(splat(0.5F), vec3_of(t->normal), 0.5F);
    return (vec3){as_data(n.x), as_data(n.y), as_data(n.z)};
}
