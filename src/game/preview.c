#include "mesh/draw.h"
#include "preview/job.h"

#include <lumat/game_preview.h>
#include <stdlib.h>
#include <string.h>

static bool is_named_for(const lumat_item *node, const char *side)
{
    return strstr(node->name, side) || (node->mesh && strstr(node->mesh, side));
}

static bool has_twin_for_walls(const lumat_game *game, const lumat_item *node)
{
    char *name = lumat_printed("%s_wall", node->name);
    bool found = name && lumat_game_find(game, name);
    free(name);
    return found;
}

/* An inventory hangs signs, boxes and models on the back wall. But a torch or a lantern is a node
 * for each side, with a picture for the inventory, and each looks right only on its own side. */
static uint8_t resting_side(const lumat_game *game, const lumat_item *node)
{
    enum { ON_BACK_WALL = 4 };
    if (strcmp(node->drawtype, "signlike") == 0 || strcmp(node->drawtype, "nodebox") == 0)
        return ON_BACK_WALL;
    if (strcmp(node->drawtype, "mesh") != 0)
        return WALL_FLOOR;
    if (is_named_for(node, "ceiling"))
        return WALL_CEILING;
    return is_named_for(node, "floor") || has_twin_for_walls(game, node) ? WALL_FLOOR
                                                                         : ON_BACK_WALL;
}

static uint8_t resting_param2(const lumat_game *game, const lumat_item *node)
{
    if (!node || node->type != LUMAT_NODE)
        return 0;
    if (lumat_ends_with(node->paramtype2, "wallmounted"))
        return resting_side(game, node);
    /* A plant's style and height are in its param2, and at 0 a leveled one has no height. */
    bool is_plant = strncmp(node->drawtype, "plantlike", strlen("plantlike")) == 0;
    if (is_plant && strcmp(node->paramtype2, "leveled") == 0)
        return 16;
    return is_plant && node->has_place_param2 && strcmp(node->paramtype2, "meshoptions") == 0
               ? node->place_param2
               : 0;
}

static planned_layer layer_of(const lumat_shape_layer *layer)
{
    static const lumat_preview_alpha alphas[] = {[LUMAT_ALPHA_OPAQUE] = LUMAT_PREVIEW_OPAQUE,
                                                 [LUMAT_ALPHA_MASK] = LUMAT_PREVIEW_CLIP,
                                                 [LUMAT_ALPHA_BLEND] = LUMAT_PREVIEW_BLEND};
    if (!layer->expression)
        return (planned_layer){0};
    const lumat_tile *tile = layer->tile;
    planned_layer planned = {
        layer->expression,
        .look = {.tinted = true, .tint = layer->tint, .alpha = alphas[layer->alpha]}};
    uint32_t milliseconds = (uint32_t)CLAMP(tile->seconds * 1000, 0, INT32_MAX);
    if (tile->animation == LUMAT_VERTICAL_FRAMES) {
        planned.strip = true;
        planned.aspect_w = tile->across;
        planned.aspect_h = tile->down;
        planned.strip_ms = milliseconds;
    } else if (tile->animation == LUMAT_SHEET_2D) {
        planned.look.frames = lumat_tile_frames(tile, 0, 0); /* Its size does not matter. */
        planned.look.frame_ms = milliseconds;
    }
    return planned;
}

static const char *expression_at(const lumat_shape *shape, size_t index)
{
    return shape->surfaces[index / 2].layers[index % 2].expression;
}

/* Each expression once, by which a page finds the nodes of a texture. NULL if memory runs out. */
static char *describe(const lumat_shape *shape, bool cubes)
{
    buffer text = {0};
    lumat_buffer_print(&text, "%s%s", shape->node->drawtype,
                       shape->is_stand_in || (cubes && !shape->is_cube) ? ", shown as a cube" : "");
    for (size_t i = 0; i < 2 * shape->surface_count; i++) {
        const char *expression = expression_at(shape, i);
        size_t first = 0;
        while (expression && (!expression_at(shape, first) ||
                              strcmp(expression_at(shape, first), expression) != 0))
            first++;
        if (expression && first == i)
            lumat_buffer_print(&text, "%s %s", i ? "," : ":", expression);
    }
    if (!text.failed)
        return text.data;
    free(text.data);
    return NULL;
}

/* How many nodes the front's image covers each way. Only cubes and boxes align it to the world. */
static uint32_t span_of_front(const lumat_shape *shape)
{
    const lumat_tile *front = shape->node->tiles[LUMAT_FRONT];
    if (!front->align_style || strcmp(shape->node->drawtype, "mesh") == 0)
        return 1;
    for (size_t i = 0; i < shape->surface_count; i++)
        if (shape->surfaces[i].part->tile == LUMAT_FRONT)
            return MAX(front->scale, 1);
    return 1;
}

/* False when memory runs out. The subject owns its detail and its surfaces. */
static bool plan(const lumat_shape *shape, bool cubes, planned_subject *out)
{
    planned_surface *surfaces = calloc(shape->surface_count + 1, sizeof *surfaces);
    uint32_t nodes = span_of_front(shape);
    /* Only a cube's own triangles know which share of such an image each face shows. */
    bool on_faces = cubes && !(shape->is_cube && nodes > 1);
    *out =
        (planned_subject){shape->node->name, describe(shape, cubes), surfaces, shape->surface_count,
                          on_faces,          .span = nodes};
    for (size_t i = 0; i < shape->surface_count && surfaces; i++) {
        const lumat_surface *s = &shape->surfaces[i];
        surfaces[i] = (planned_surface){s->part,
                                        {layer_of(&s->layers[0]), layer_of(&s->layers[1])},
                                        s->layers[0].clamp_u,
                                        s->layers[0].clamp_v,
                                        s->double_sided};
    }
    return surfaces && out->detail;
}

static lumat_status show_shapes(const lumat_preview_job *job, lumat_shape_list shapes,
                                lumat_preview_totals *totals, lumat_error *error)
{
    if (shapes.count == 0)
        return FAIL(error, LUMAT_NO_IMAGE, "there is no node to show");
    planned_subject *subjects = calloc(shapes.count, sizeof *subjects);
    if (!subjects)
        return OUT_OF_MEMORY(error);
    bool whole = true;
    for (size_t i = 0; i < shapes.count && whole; i++)
        whole = plan(shapes.items[i], job->cubes, &subjects[i]);
    lumat_status status = whole ? lumat_show_subjects(job, subjects, shapes.count, totals, error)
                                : OUT_OF_MEMORY(error);
    for (size_t i = 0; i < shapes.count; i++) {
        free((void *)subjects[i].detail);
        free((void *)subjects[i].surfaces);
    }
    free(subjects);
    return status;
}

lumat_status lumat_preview_nodes(const lumat_preview_job *job, const lumat_game *game,
                                 const lumat_item *const *items, size_t count, int param2,
                                 lumat_preview_totals *totals, lumat_error *error)
{
    lumat_preview_job settings;
    lumat_status status = lumat_job_settings(job, &settings, totals, error);
    if (status != LUMAT_OK)
        return status;
    if (!game || !settings.sources || (count && !items) || param2 < LUMAT_PREVIEW_RESTING ||
        param2 > UINT8_MAX)
        return FAIL(error, LUMAT_BAD_ARGUMENT,
                    "a game, its sources, items and a param2 are needed");
    const lumat_shaper_options options = {sizeof options,    game,
                                          settings.sources,  settings.context,
                                          settings.reporter, settings.lenient};
    lumat_shaper *shaper = NULL;
    lumat_shape_list shapes = {0};
    uint8_t *poses = malloc(count + 1);
    for (size_t i = 0; i < count && poses; i++)
        poses[i] =
            param2 == LUMAT_PREVIEW_RESTING ? resting_param2(game, items[i]) : (uint8_t)param2;
    status = poses && lumat_shaper_create(&options, &shaper) == LUMAT_OK
                 ? lumat_node_shapes(shaper, items, poses, count, &shapes, error)
                 : OUT_OF_MEMORY(error);
    if (status == LUMAT_OK)
        status = show_shapes(&settings, shapes, totals, error);
    if (totals)
        totals->errors += shapes.errors;
    lumat_shaper_destroy(shaper);
    free(poses);
    return status;
}
