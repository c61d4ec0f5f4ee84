/* The defaults that pictures, sheets and pages share. */
#include "preview/scene.h"

#include "core/context.h"

lumat_preview_subject lumat_preview_plain(const char *label, lumat_preview_layer layer)
{
    lumat_preview_subject subject = {.label = label};
    for (int face = 0; face < LUMAT_PREVIEW_FACES; face++)
        subject.faces[face][0] = layer;
    return subject;
}

const char *lumat_channel_name(channel which)
{
    static const char *const names[CHANNEL_COUNT] = {
        "lit", "albedo", "normal",   "occlusion",  "height",  "smoothness",
        "F0",  "metal",  "porosity", "scattering", "emission"};
    return names[which];
}

static void settle_directions(lumat_preview_options *o)
{
    static const float turns[][2] = {{35, 27}, {0, 0}, {20, 14}};
    for (int i = 0; i < 2; i++)
        o->turn[i] = o->turned ? remainderf(o->turn[i], 360) : turns[o->shape][i];

    float longest = fmaxf(fabsf(o->light[0]), fmaxf(fabsf(o->light[1]), fabsf(o->light[2])));
    vec3 light = {-0.46F, 0.66F, 0.6F};
    if (longest > 0)
        light = (vec3){o->light[0] / longest, o->light[1] / longest, o->light[2] / longest};
    light = normalised(light);
    o->light[0] = light.x;
    o->light[1] = light.y;
    o->light[2] = light.z;
}

lumat_status lumat_preview_settings(const lumat_preview_options *given, lumat_preview_options *out,
                                    lumat_error *error)
{
    *out = (lumat_preview_options){0};
    if (given && !lumat_copy_options(out, sizeof *out, given))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "the options are not of this version");
    if ((unsigned)out->shape > LUMAT_PREVIEW_SPHERE ||
        (unsigned)out->environment > LUMAT_PREVIEW_NO_ENVIRONMENT)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "there is no such shape or environment");
    if (out->size && (out->size < LUMAT_PREVIEW_LEAST_SIZE || out->size > LUMAT_PREVIEW_MOST_SIZE))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "the size must be from %d to %d",
                    LUMAT_PREVIEW_LEAST_SIZE, LUMAT_PREVIEW_MOST_SIZE);
    if (out->wall > LUMAT_PREVIEW_MOST_WALL)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a wall is at most %d tiles wide",
                    LUMAT_PREVIEW_MOST_WALL);
    if (!isfinite(out->light[0]) || !isfinite(out->light[1]) || !isfinite(out->light[2]) ||
        !isfinite(out->turn[0]) || !isfinite(out->turn[1]))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "the light and the turn must be finite");
    if (!out->max_memory)
        out->max_memory = LUMAT_DEFAULT_MAX_MEMORY;
    settle_directions(out);
    return LUMAT_OK;
}
