/* Which textures a game holds to their size. Luanti does not scale a group or a pixel offset, so
 * finer art may land in the wrong place. The evaluator itself is asked, with patterns in place of
 * the files, so a [resize or a partner of the same size that makes it work is seen. */
#include "pack/import/import.h"

#include "pack/findings.h"
#include "pack/texels.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SCALE = 8 };
#define EVERY_PIECE NOT_IN_MAP
#define NO_PIECE (NOT_IN_MAP - 1)

/* One of the game's textures. */
typedef struct piece {
    const material *material; /* The pack's albedo for it, or NULL. */
    output *as;
    uint32_t width, height; /* Of the game's own file, which may be missing. */
    uint32_t scale;         /* Stands for the pack's size. 0 until it is measured. */
} piece;

typedef struct trial {
    pack_import *import;
    piece *pieces;
    lumat_context *context;
    size_t scaled; /* The piece that has the pack's size, where the others have the game's. */
} trial;

static lumat_bitmap size_of(pack_import *import, located file)
{
    lumat_bitmap image = lumat_peek(file, import->options.max_memory, &import->notes);
    free(image.rgba);
    image.rgba = NULL;
    return image;
}

static void measure(pack_import *import, piece *p, const game_texture *texture)
{
    lumat_bitmap original = size_of(import, texture->file);
    p->width = original.width;
    p->height = original.height;
    p->scale = 1;
    if (!p->material || !p->width)
        return;
    uint32_t own = size_of(import, p->material->maps[SLOT_COLOUR].file).width;
    uint64_t width =
        p->as->crop ? 2 * p->width : lumat_wanted_width(import, p->material, p->as, own);
    uint64_t larger = MAX(width, p->width);
    uint64_t smaller = MIN(width, p->width);
    while (p->scale < LARGEST_SCALE && smaller * p->scale < larger)
        p->scale *= 2;
}

/* The pattern is translucent, so that it hides nothing that is out of place beneath it. */
static lumat_status load_pattern(void *user, lumat_request *request)
{
    const trial *t = user;
    const char *name = lumat_request_name(request);
    size_t index = lumat_map_get(&t->import->target.by_stem, name, lumat_stem_length(name));
    if (index == NOT_IN_MAP || !t->pieces[index].width)
        return LUMAT_OK;
    const piece *p = &t->pieces[index];
    uint32_t scale = t->scaled == EVERY_PIECE || t->scaled == index ? p->scale : 1;
    lumat_bitmap image = {NULL, p->width * scale, p->height * scale};
    if (texel_count(image) * sizeof(texel) > lumat_request_budget(request))
        return LUMAT_OVER_LIMIT;
    texel *next = malloc(texel_count(image) * sizeof *next);
    if (!next)
        return LUMAT_NO_MEMORY;
    image.rgba = (uint8_t *)next;
    for (uint32_t y = 0; y < image.height; y++)
        for (uint32_t x = 0; x < image.width; x++)
            *next++ = (texel){(uint8_t)(x / scale * 37), (uint8_t)(y / scale * 37), 128, 160};
    return lumat_lend(request, LUMAT_ALBEDO, lumat_bitmap_image(image), free, image.rgba);
}

static lumat_material *bake(trial *t, const char *expression, size_t scaled)
{
    lumat_material *result = NULL;
    t->scaled = scaled;
    t->import->notes.failed |=
        lumat_bake(t->context, expression, strlen(expression), NULL, &result) == LUMAT_NO_MEMORY;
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

static bool scaling_spoils(trial *t, const char *expression, lumat_image meant, size_t scaled)
{
    lumat_material *result = bake(t, expression, scaled);
    bool spoils = !result || !look_alike(meant, lumat_material_plane(result, LUMAT_ALBEDO));
    lumat_release(result);
    return spoils;
}

/* `uses` are the textures of one expression. Returns whether it holds one that was free. */
static bool try_expression(trial *t, const placement *uses, size_t count)
{
    bool is_given = false;
    for (size_t i = 0; i < count; i++)
        is_given |= t->pieces[uses[i].texture].material != NULL;
    bool is_scaled = false;
    for (size_t i = 0; is_given && i < count; i++) {
        piece *p = &t->pieces[uses[i].texture];
        if (!p->scale)
            measure(t->import, p, &t->import->target.textures[uses[i].texture]);
        is_scaled |= p->scale > 1;
    }
    const char *text = uses->expression;
    lumat_material *plain = is_scaled ? bake(t, text, NO_PIECE) : NULL;
    lumat_image meant = plain ? lumat_material_plane(plain, LUMAT_ALBEDO) : (lumat_image){0};
    bool is_spoilt = plain && scaling_spoils(t, text, meant, EVERY_PIECE);
    bool holds = false;
    for (size_t i = 0; is_spoilt && i < count; i++) {
        piece *p = &t->pieces[uses[i].texture];
        if (p->scale > 1 && scaling_spoils(t, text, meant, uses[i].texture)) {
            p->scale = 1;
            p->as->is_held = holds = true;
        }
    }
    lumat_release(plain);
    return holds;
}

static bool try_all(trial *t)
{
    const game_target *target = &t->import->target;
    bool holds = false;
    for (size_t first = 0, end = 0; first < target->placement_count; first = end) {
        while (end < target->placement_count &&
               target->placements[end].expression == target->placements[first].expression)
            end++;
        holds |= try_expression(t, &target->placements[first], end - first);
    }
    return holds;
}

void lumat_hold_sizes(pack_import *import)
{
    trial t = {import, .pieces = calloc(import->target.count + 1, sizeof *t.pieces)};
    const lumat_options options = {sizeof options,
                                   load_pattern,
                                   &t,
                                   LUMAT_NO_CACHE,
                                   .max_memory = import->options.max_memory,
                                   .flags = LUMAT_ALBEDO_ONLY};
    bool ready = t.pieces && lumat_create(&options, &t.context) == LUMAT_OK;
    import->notes.failed |= !ready;
    for (size_t i = 0; ready && i < import->material_count; i++) {
        const material *m = &import->materials[i];
        for (size_t j = 0; lumat_has_colour(m) && j < m->output_count; j++) {
            output *as = &m->outputs[j];
            if (as->texture)
                t.pieces[as->texture - import->target.textures] = (piece){m, .as = as};
        }
    }
    /* A texture that is held no longer matches the partners that it has elsewhere. */
    for (bool goes_on = ready; goes_on;)
        goes_on = try_all(&t);
    lumat_destroy(t.context);
    free(t.pieces);
}
