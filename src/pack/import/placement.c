/* Whether a game's pixel offsets hold a texture to its size. The evaluator itself is asked, with a
 * pattern in the texture's place at two sizes, so a [resize that makes any size work is seen. */
#include "pack/import/import.h"

#include "pack/texels.h"

#include <stdlib.h>
#include <string.h>

typedef struct trial {
    lumat_options host;
    const char *stem;
    uint32_t width, height, scale;
} trial;

static lumat_status load(void *user, lumat_request *request)
{
    const trial *t = user;
    const char *name = lumat_request_name(request);
    if (lumat_stem_length(name) != strlen(t->stem) || strncmp(name, t->stem, strlen(t->stem)) != 0)
        return t->host.load(t->host.user, request);
    lumat_bitmap image = {NULL, t->width * t->scale, t->height * t->scale};
    if (texel_count(image) * sizeof(texel) > lumat_request_budget(request))
        return LUMAT_OVER_LIMIT;
    texel *next = malloc(texel_count(image) * sizeof *next);
    if (!next)
        return LUMAT_NO_MEMORY;
    image.rgba = (uint8_t *)next;
    for (uint32_t y = 0; y < image.height; y++)
        for (uint32_t x = 0; x < image.width; x++)
            *next++ = (texel){(uint8_t)(x / t->scale * 37), (uint8_t)(y / t->scale * 37), 128, 255};
    return lumat_lend(request, LUMAT_ALBEDO, lumat_bitmap_image(image), free, image.rgba);
}

static lumat_material *bake(const pack_import *import, trial *t, const char *expression,
                            notes *list)
{
    const lumat_options options = {sizeof options,
                                   load,
                                   t,
                                   LUMAT_NO_CACHE,
                                   .max_memory = import->options.max_memory,
                                   .flags = LUMAT_ALBEDO_ONLY};
    lumat_context *context = NULL;
    lumat_material *result = NULL;
    lumat_status status = lumat_create(&options, &context);
    if (status == LUMAT_OK)
        status = lumat_bake(context, expression, strlen(expression), NULL, &result);
    list->failed |= status == LUMAT_NO_MEMORY;
    lumat_destroy(context);
    return result;
}

static bool look_alike(lumat_image small, lumat_image large)
{
    if ((uint64_t)small.width * large.height != (uint64_t)small.height * large.width)
        return false;
    for (uint64_t y = 0; y < large.height; y++)
        for (uint64_t x = 0; x < large.width; x++) {
            const uint8_t *a = large.rgba + (y * large.width + x) * sizeof(texel);
            const uint8_t *b = small.rgba + (y * small.height / large.height * small.width +
                                             x * small.width / large.width) *
                                                sizeof(texel);
            if (memcmp(a, b, sizeof(texel)) != 0)
                return false;
        }
    return true;
}

bool lumat_is_held_to_size(const pack_import *import, const game_texture *texture,
                           lumat_bitmap original, notes *list)
{
    trial t = {{.struct_size = sizeof t.host}, texture->stem, original.width, original.height, 1};
    lumat_sources_attach(import->target.sources, &t.host);
    bool is_held = texture->is_palette;
    for (size_t i = 0; i < MOST_PLACEMENTS && texture->placements[i] && !is_held; i++) {
        t.scale = 1;
        lumat_material *small = bake(import, &t, texture->placements[i], list);
        t.scale = 2;
        lumat_material *large = bake(import, &t, texture->placements[i], list);
        is_held = small && (!large || !look_alike(lumat_material_plane(small, LUMAT_ALBEDO),
                                                  lumat_material_plane(large, LUMAT_ALBEDO)));
        lumat_release(small);
        lumat_release(large);
    }
    return is_held;
}
