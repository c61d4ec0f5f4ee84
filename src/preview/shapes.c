/* Puts a subject on the cube, the plane, the wall or the sphere, and draws single pictures. */
#include "preview/scene.h"

#include <stdlib.h>
#include <string.h>

/* The front of the cube, moved to its middle. */
typedef struct plane {
    float positions[4][3], normals[4][3], tangents[4][4], uvs[4][2];
    lumat_mesh_part part;
} plane;

/* The image repeats from the bottom left corner. */
static void make_plane(plane *out, float repeats)
{
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3};
    const lumat_face *front = lumat_cube_face(FRONT_FACE);
    for (int corner = 0; corner < 4; corner++) {
        float u = (float)(corner & 1);
        float v = (float)(corner >> 1);
        for (int i = 0; i < 3; i++) {
            out->positions[corner][i] = front->right[i] * (u - 0.5F) + front->up[i] * (0.5F - v);
            out->normals[corner][i] = front->out[i];
            out->tangents[corner][i] = front->right[i];
        }
        out->tangents[corner][3] = 1;
        out->uvs[corner][0] = u * repeats;
        out->uvs[corner][1] = ceilf(repeats) - (1 - v) * repeats;
    }
    out->part = (lumat_mesh_part){
        *out->positions, *out->normals, *out->tangents, *out->uvs, 4, indices, 6, FRONT_FACE};
}

/* Whether no ray gets through, so that the far side of a cube need not be looked for. */
static bool is_solid(const lumat_preview_subject *subject)
{
    for (int face = 0; face < LUMAT_PREVIEW_FACES; face++)
        if (!subject->faces[face][0].material ||
            subject->faces[face][0].alpha != LUMAT_PREVIEW_OPAQUE)
            return false;
    return true;
}

lumat_status lumat_draw_subject(const lumat_preview_subject *subject, uint32_t span,
                                const lumat_preview_options *options, channel which, canvas target,
                                const lumat_runner *runner)
{
    lumat_preview_options shown = *options;
    if (options->flat_sprites && lumat_is_sprite(subject)) {
        shown.shape = LUMAT_PREVIEW_PLANE;
        shown.turn[0] = shown.turn[1] = 0;
    }
    lumat_mesh *cube = NULL;
    if (shown.shape == LUMAT_PREVIEW_CUBE && lumat_mesh_cube(0, LUMAT_FLAT, &cube) != LUMAT_OK)
        return LUMAT_NO_MEMORY;
    lumat_preview_surface surfaces[LUMAT_PREVIEW_FACES];
    for (int face = 0; face < LUMAT_PREVIEW_FACES; face++) {
        surfaces[face] = (lumat_preview_surface){cube ? &cube->parts[face] : NULL,
                                                 .double_sided = !cube || !is_solid(subject)};
        memcpy(surfaces[face].layers, subject->faces[face], sizeof surfaces[face].layers);
    }
    lumat_preview_model model = {.surfaces = surfaces, .surface_count = LUMAT_PREVIEW_FACES};
    framing place = {.scale = 1};
    plane front;
    if (cube) {
        place = lumat_model_framing(&model);
    } else if (shown.shape == LUMAT_PREVIEW_SPHERE) {
        place.shadow = (shadow){{0, -SPHERE_RADIUS, 0}, .reach = SPHERE_RADIUS};
    } else {
        make_plane(&front, (float)MAX(shown.wall, 1) / (float)MAX(span, 1));
        surfaces[FRONT_FACE].part = &front.part;
        model = (lumat_preview_model){.surfaces = &surfaces[FRONT_FACE], .surface_count = 1};
    }
    lumat_status status = lumat_draw_surfaces(&model, &place, &shown, which, target, runner);
    lumat_mesh_free(cube);
    return status;
}

lumat_status lumat_draw_model(const lumat_preview_model *model,
                              const lumat_preview_options *options, canvas target,
                              const lumat_runner *runner)
{
    lumat_preview_options shown = *options;
    if (shown.shape != LUMAT_PREVIEW_CUBE && model->surface_count) {
        lumat_preview_subject subject = lumat_preview_faces(model);
        return lumat_draw_subject(&subject, model->span, &shown, CHANNEL_LIT, target, runner);
    }
    shown.shape = LUMAT_PREVIEW_CUBE;
    if (!shown.turned)
        lumat_model_turn(model, shown.turn);
    framing place = lumat_model_framing(model);
    return lumat_draw_surfaces(model, &place, &shown, CHANNEL_LIT, target, runner);
}

/* It draws whichever of the subject and the model is given. */
static lumat_status render(const lumat_preview_subject *subject, const lumat_preview_model *model,
                           const lumat_preview_options *options, const lumat_runner *runner,
                           lumat_bitmap *out, lumat_error *error)
{
    if (out)
        *out = (lumat_bitmap){0};
    if ((!subject && !model) || !out)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a subject and a result are needed");
    lumat_preview_options settings;
    lumat_preview_model checked;
    lumat_status status = lumat_preview_settings(options, &settings, error);
    if (status == LUMAT_OK && model)
        status = lumat_model_settings(model, &checked, error);
    if (status != LUMAT_OK)
        return status;
    uint32_t size = settings.size ? settings.size : DEFAULT_PICTURE_SIZE;
    size_t bytes = (size_t)size * size * sizeof(texel);
    if (bytes > settings.max_memory)
        return FAIL(error, LUMAT_OVER_LIMIT, "a picture of %ux%u is over the memory limit", size,
                    size);
    canvas target = {malloc(bytes), size, size};
    if (!target.pixels)
        return OUT_OF_MEMORY(error);
    status = model ? lumat_draw_model(&checked, &settings, target, runner)
                   : lumat_draw_subject(subject, 1, &settings, CHANNEL_LIT, target, runner);
    if (status != LUMAT_OK) {
        free(target.pixels);
        return status == LUMAT_OVER_LIMIT ? FAIL(error, status, TOO_MANY_TRIANGLES)
                                          : OUT_OF_MEMORY(error);
    }
    *out = (lumat_bitmap){(uint8_t *)target.pixels, size, size};
    return LUMAT_OK;
}

lumat_status lumat_preview_render(const lumat_preview_subject *subject,
                                  const lumat_preview_options *options, const lumat_runner *runner,
                                  lumat_bitmap *out, lumat_error *error)
{
    return render(subject, NULL, options, runner, out, error);
}

lumat_status lumat_preview_render_model(const lumat_preview_model *model,
                                        const lumat_preview_options *options,
                                        const lumat_runner *runner, lumat_bitmap *out,
                                        lumat_error *error)
{
    return render(NULL, model, options, runner, out, error);
}
