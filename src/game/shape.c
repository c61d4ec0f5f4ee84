/* From a node's definition to its triangles and materials. */
#include "game/shaper.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)FIRST_SPECIAL_TILE == LUMAT_SPECIAL, "a part's tile is a lumat_slot");

static node_form form_of(const lumat_item *node, const draw_type *type, uint8_t param2)
{
    node_form form = {lumat_pose(node->paramtype2, param2),
                      type->traits & DRAWN_SCALED ? node->visual_scale : 1,
                      .chamfer = {0, LUMAT_FLAT}, .boxes = node->node_box,
                      .level = MIN(node->leveled, node->leveled_max)};
    for (size_t i = 0; i < COUNT_OF(form.spans); i++)
        form.spans[i] = node->tiles[i]->align_style ? MAX(node->tiles[i]->scale, 1) : 0;
    double width = lumat_item_property(node, LUMAT_CHAMFER).value;
    double profile = lumat_item_property(node, LUMAT_CHAMFER_PROFILE).value;
    if (type->traits & DRAWN_AS_CUBE && width > 0)
        form.chamfer = (chamfer){width, profile > 0 ? (lumat_profile)profile : LUMAT_FLAT};
    return form;
}

/* An overlay is always see-through, or it would hide its tile. */
static lumat_alpha_mode alpha_of(const lumat_item *node, bool is_overlay)
{
    if (strcmp(node->texture_alpha, "blend") == 0)
        return LUMAT_ALPHA_BLEND;
    return is_overlay || strcmp(node->texture_alpha, "clip") == 0 ? LUMAT_ALPHA_MASK
                                                                  : LUMAT_ALPHA_OPAQUE;
}

static bool is_on(lumat_switch given, bool by_default)
{
    return given == LUMAT_NOT_GIVEN ? by_default : given == LUMAT_ON;
}

static lumat_shape_layer layer_of(const lumat_shape *shape, const draw_type *type, size_t slot,
                                  lumat_image palette)
{
    const lumat_item *node = shape->node;
    const lumat_tile *tile = node->tiles[slot];
    bool repeats = !(type->traits & DRAWN_CLAMPED);
    return (lumat_shape_layer){lumat_item_expression(node, slot),
                               tile,
                               lumat_item_tint(node, (lumat_slot)slot, palette, shape->param2),
                               alpha_of(node, slot >= LUMAT_OVERLAY && slot < LUMAT_SPECIAL),
                               !is_on(tile->tileable_horizontal, repeats),
                               !is_on(tile->tileable_vertical, repeats)};
}

static lumat_surface surface_of(const lumat_shape *shape, const draw_type *type,
                                const lumat_mesh_part *part, lumat_image palette)
{
    size_t slot = part->tile;
    bool is_special = slot >= LUMAT_SPECIAL;
    if (is_special && type->traits & DRAWN_WITH_PLANT)
        type = lumat_draw_type("plantlike");
    lumat_surface surface = {part, .layers = {layer_of(shape, type, slot, palette)}};
    if (!is_special)
        surface.layers[1] = layer_of(shape, type, LUMAT_OVERLAY + slot, palette);
    if (!surface.layers[0].expression)
        surface.layers[0].expression = "no_texture.png";
    surface.double_sided =
        type->backs == BACKS_ALWAYS ||
        (type->backs != BACKS_NEVER &&
         !is_on(shape->node->tiles[slot]->backface_culling, type->backs == BACKS_CULLED));
    return surface;
}

/* NULL if the scan does not say enough. */
static const draw_type *known_type(const lumat_shaper *s, const lumat_item *node)
{
    const draw_type *type = lumat_draw_type(node->drawtype);
    bool needs_more = type && type->traits & (DRAWN_FROM_BOXES | DRAWN_FROM_MODEL);
    bool has_more = lumat_game_has_shapes(s->options.game) || node->node_box || node->mesh;
    return needs_more && !has_more ? NULL : type;
}

static lumat_status draw_as(lumat_shaper *s, const draw_type *type, lumat_shape *shape)
{
    node_form form = form_of(shape->node, type, shape->param2);
    lumat_status status = type->traits & DRAWN_FROM_MODEL
                              ? lumat_shaper_model(s, shape->node, &form.model)
                              : LUMAT_OK;
    return status == LUMAT_OK ? lumat_shaper_mesh(s, shape->node, type, &form, &shape->mesh)
                              : status;
}

static lumat_status fill_shape(lumat_shaper *s, lumat_shape *shape)
{
    static const lumat_mesh nothing;
    shape->mesh = &nothing;
    if (!lumat_is_visible_node(shape->node))
        return LUMAT_OK;
    lumat_image palette;
    lumat_status status = lumat_shaper_palette(s, shape->node, &palette);
    if (status != LUMAT_OK)
        return status;
    const draw_type *type = known_type(s, shape->node);
    status = type ? draw_as(s, type, shape) : LUMAT_BAD_INPUT;
    shape->is_stand_in = status == LUMAT_BAD_INPUT;
    if (shape->is_stand_in) {
        type = lumat_draw_type("normal");
        status = draw_as(s, type, shape);
    }
    if (status != LUMAT_OK)
        return status;
    shape->is_cube = type->traits & DRAWN_AS_CUBE;
    shape->surface_count = shape->mesh->part_count;
    lumat_surface *surfaces =
        lumat_shaper_keep(s, malloc(shape->surface_count * sizeof *surfaces + 1));
    for (size_t i = 0; surfaces && i < shape->surface_count; i++)
        surfaces[i] = surface_of(shape, type, &shape->mesh->parts[i], palette);
    shape->surfaces = surfaces;
    return surfaces ? LUMAT_OK : LUMAT_NO_MEMORY;
}

lumat_status lumat_node_shape(lumat_shaper *shaper, const lumat_item *node, uint8_t param2,
                              const lumat_shape **out, lumat_error *error)
{
    if (out)
        *out = NULL;
    if (!shaper || !out || !node || node->type != LUMAT_NODE)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "only a node has a shape");
    lumat_shape *shape = lumat_shaper_keep(shaper, malloc(sizeof *shape));
    if (!shape)
        return OUT_OF_MEMORY(error);
    *shape = (lumat_shape){node, .param2 = param2};
    lumat_status status = fill_shape(shaper, shape);
    if (status == LUMAT_NO_MEMORY)
        return OUT_OF_MEMORY(error);
    if (status != LUMAT_OK)
        return FAIL(error, status, "the palette of %s has an error", node->name);
    *out = shape;
    return LUMAT_OK;
}

/* Why a node is not shown as the game draws it, apart from errors, which are reported singly. */
typedef enum caveat { NO_CAVEAT, IS_AIRLIKE, IS_EMPTY, IS_UNKNOWN } caveat;

static caveat caveat_of(const lumat_shaper *s, const lumat_shape *shape)
{
    if (!shape->surface_count)
        return lumat_is_visible_node(shape->node) ? IS_EMPTY : IS_AIRLIKE;
    return shape->is_stand_in && !known_type(s, shape->node) ? IS_UNKNOWN : NO_CAVEAT;
}

/* One note for all the shapes of this draw type and caveat, which it clears from the list. */
static bool note_alike(const lumat_shaper *s, const char *drawtype, caveat why,
                       const lumat_shape **shapes, size_t count)
{
    enum { MOST_NAMED = 8 };
    static const char *const outcomes[] = {[IS_AIRLIKE] = "and left out",
                                           [IS_EMPTY] =
                                               "with no triangles at this param2, and left out",
                                           [IS_UNKNOWN] = "and shown as a cube"};
    buffer names = {0};
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!shapes[i] || caveat_of(s, shapes[i]) != why ||
            strcmp(shapes[i]->node->drawtype, drawtype) != 0)
            continue;
        if (found++ < MOST_NAMED)
            lumat_buffer_print(&names, "%s%s", found > 1 ? ", " : "", shapes[i]->node->name);
        shapes[i] = NULL;
    }
    if (found > MOST_NAMED)
        lumat_buffer_print(&names, " and %zu more", found - MOST_NAMED);
    if (!names.failed)
        lumat_report(s->options.report, LUMAT_NOTE, why == IS_UNKNOWN ? "not-a-cube" : "invisible",
                     NULL, "drawn as %s in the game, %s: %s", drawtype, outcomes[why], names.data);
    free(names.data);
    return !names.failed;
}

static bool note_caveats(const lumat_shaper *s, const lumat_shape **shapes, size_t count)
{
    bool told = true;
    bool needs_new_scan = false;
    for (size_t i = 0; i < count && told; i++) {
        if (!shapes[i])
            continue;
        caveat why = caveat_of(s, shapes[i]);
        needs_new_scan |= why == IS_UNKNOWN && lumat_draw_type(shapes[i]->node->drawtype);
        told = why == NO_CAVEAT ||
               note_alike(s, shapes[i]->node->drawtype, why, shapes + i, count - i);
    }
    if (needs_new_scan)
        lumat_report(s->options.report, LUMAT_NOTE, "old-scan", NULL,
                     "this scan records no boxes or meshes; scan the game again to see them");
    return told;
}

lumat_status lumat_node_shapes(lumat_shaper *shaper, const lumat_item *const *items,
                               const uint8_t *param2, size_t count, lumat_shape_list *out,
                               lumat_error *error)
{
    if (!shaper || !out || (count && (!items || !param2)))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "shapes need a shaper, items and their param2");
    const lumat_shape **shown = lumat_shaper_keep(shaper, calloc(count + 1, sizeof(lumat_shape *)));
    const lumat_shape **all = calloc(count + 1, sizeof(lumat_shape *));
    size_t earlier_errors = shaper->errors;
    *out = (lumat_shape_list){.items = shown};
    bool has_room = shown && all;
    for (size_t i = 0; i < count && has_room; i++) {
        has_room = lumat_node_shape(shaper, items[i], param2[i], &all[i], NULL) != LUMAT_NO_MEMORY;
        if (all[i] && all[i]->surface_count)
            shown[out->count++] = all[i];
    }
    has_room = has_room && note_caveats(shaper, all, count);
    free(all);
    out->errors = shaper->errors - earlier_errors;
    return has_room ? LUMAT_OK : OUT_OF_MEMORY(error);
}
