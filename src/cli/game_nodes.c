#include "cli/game_nodes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 8 };

const char *cli_keep_string(cli_nodes *nodes, char *text)
{
    cli_paths *list = &nodes->strings;
    cli_need(GROW(list->items, list->count, list->capacity) ? text : NULL);
    return list->items[list->count++] = text;
}

void cli_free_nodes(cli_nodes *nodes)
{
    for (size_t i = 0; i < nodes->strings.count; i++)
        free((void *)nodes->strings.items[i]);
    free(nodes->strings.items);
    free(nodes->items);
}

static bool is_drawn_as(const lumat_item *node, const char *prefix)
{
    return strncmp(node->drawtype, prefix, strlen(prefix)) == 0;
}

static bool is_cube(const lumat_item *node)
{
    return is_drawn_as(node, "normal") || is_drawn_as(node, "liquid") ||
           is_drawn_as(node, "glasslike") || is_drawn_as(node, "allfaces");
}

/* An overlay is always see-through, or it would hide its tile. */
static lumat_alpha_mode alpha_of(const lumat_item *node, bool is_overlay)
{
    if (strcmp(node->texture_alpha, "blend") == 0)
        return LUMAT_ALPHA_BLEND;
    return is_overlay || strcmp(node->texture_alpha, "clip") == 0 ? LUMAT_ALPHA_MASK
                                                                  : LUMAT_ALPHA_OPAQUE;
}

static cli_node_layer layer_of(cli_nodes *nodes, const lumat_item *node, lumat_slot slot,
                               lumat_image palette)
{
    bool is_overlay = slot >= LUMAT_OVERLAY;
    /* Framed glass lists a frame and a shine, not faces. */
    if (is_drawn_as(node, "glasslike_framed"))
        slot = is_overlay ? LUMAT_OVERLAY : LUMAT_TOP;
    const lumat_tile *tile = node->tiles[slot];
    cli_node_layer layer = {lumat_item_expression(node, slot), tile,
                            lumat_item_tint(node, slot, palette, nodes->param2),
                            alpha_of(node, is_overlay)};
    /* One node shows only its share of a tile that spans several. */
    if (layer.expression && tile->scale > 1 && tile->animation == LUMAT_STILL)
        layer.expression =
            cli_keep_string(nodes, lumat_printed("%s^[sheet:%ux%u:0,0", layer.expression,
                                                 tile->scale, tile->scale));
    return layer;
}

/* NULL, after a message, if it has an error. */
static lumat_material *bake_palette(const cli_session *session, const lumat_item *node)
{
    const char *text = lumat_item_expression(node, LUMAT_PALETTE);
    const cli_expression expression = {text, .length = (uint32_t)strlen(text)};
    cli_findings findings = {session, .expression = &expression};
    lumat_material *palette = cli_bake(&findings);
    json_object *line = cli_finish_findings(&findings);
    if (line && !palette)
        cli_print_json(line);
    else
        json_object_put(line);
    if (!palette)
        cli_error("%s is left out, since its palette has an error", node->name);
    return palette;
}

static void add_node(const cli_session *session, cli_nodes *nodes, const lumat_item *item)
{
    lumat_material *palette = lumat_item_uses_palette(item) ? bake_palette(session, item) : NULL;
    if (!palette && lumat_item_uses_palette(item)) {
        nodes->incomplete = true;
        return;
    }
    lumat_image colours = palette ? lumat_material_plane(palette, LUMAT_ALBEDO) : (lumat_image){0};
    cli_node *node = &nodes->items[nodes->count++];
    node->item = item;
    node->is_cube = is_cube(item);
    for (int slot = 0; slot < CLI_NODE_LAYERS; slot++)
        node->layers[slot] = layer_of(nodes, item, (lumat_slot)slot, colours);
    lumat_release(palette);
}

/* One note for all the nodes that share the draw type of items[first]. */
static void note_drawtype(const item_list *list, size_t first)
{
    const lumat_item *example = list->items[first];
    buffer names = {0};
    size_t count = 0;
    for (size_t i = first; i < list->count; i++) {
        const lumat_item *item = list->items[i];
        if (item->type == LUMAT_NODE && strcmp(item->drawtype, example->drawtype) == 0 &&
            count++ < MOST_NAMED)
            lumat_buffer_print(&names, "%s%s", count > 1 ? ", " : "", item->name);
    }
    if (count > MOST_NAMED)
        lumat_buffer_print(&names, " and %zu more", count - MOST_NAMED);
    bool is_visible = lumat_is_visible_node(example);
    lumat_report(&cli_reporter, LUMAT_NOTE, is_visible ? "not-a-cube" : "invisible", NULL,
                 "drawn as %s in the game, and %s: %s", example->drawtype,
                 is_visible ? "shown as a cube" : "left out", names.data ? names.data : "");
    free(names.data);
}

int cli_gather_nodes(const cli_session *session, cli_nodes *out)
{
    item_list list;
    int code = cli_select_items(session, &list);
    *out = (cli_nodes){cli_need(calloc(list.count + 1, sizeof *out->items)),
                       .param2 = cli_game.param2 == CLI_NO_PARAM2 ? 0 : (uint8_t)cli_game.param2};
    index_map noted = {0};
    for (size_t i = 0; i < list.count && code == EXIT_OK; i++) {
        const lumat_item *item = list.items[i];
        if (lumat_is_visible_node(item))
            add_node(session, out, item);
        if (item->type != LUMAT_NODE || is_cube(item) ||
            lumat_map_get(&noted, item->drawtype, strlen(item->drawtype)) != NOT_IN_MAP)
            continue;
        cli_need(lumat_map_set(&noted, item->drawtype, strlen(item->drawtype), i) ? out : NULL);
        note_drawtype(&list, i);
    }
    lumat_map_free(&noted);
    free(list.items);
    return code == EXIT_OK && out->count == 0 ? cli_error("there is no node to show") : code;
}

/* A palette's faults are shown as any expression's are, with their places and suggestions. */
static void report(void *user, const lumat_diagnostic *diagnostic)
{
    if (strcmp(diagnostic->code, "bad-palette") == 0) {
        const char *text = diagnostic->file;
        const cli_expression expression = {text, .length = (uint32_t)strlen(text)};
        cli_findings findings = {user, .expression = &expression};
        lumat_release(cli_bake(&findings));
        json_object *line = cli_finish_findings(&findings);
        if (line)
            cli_print_json(line);
    }
    cli_reporter.report(cli_reporter.user, diagnostic);
}

lumat_reporter cli_shape_reporter(const cli_session *session)
{
    return (lumat_reporter){report, (void *)session};
}

static int make_shapes(const cli_session *session, const item_list *list, const uint8_t *param2,
                       cli_shapes *out)
{
    const lumat_shaper_options options = {sizeof options,   cli_game.game,  session->sources,
                                          session->context, &out->reporter, cli.lenient};
    lumat_shaper_create(&options, &out->shaper);
    lumat_shape_list shapes;
    lumat_error error;
    if (lumat_node_shapes(cli_need(out->shaper), list->items, param2, list->count, &shapes,
                          &error) != LUMAT_OK)
        return cli_error("%s", error.message);
    out->items = shapes.items;
    out->count = shapes.count;
    out->incomplete = shapes.errors > 0;
    return out->count ? EXIT_OK : cli_error("there is no node to show");
}

int cli_gather_shapes(const cli_session *session, uint8_t (*pose)(const lumat_item *node),
                      cli_shapes *out)
{
    *out = (cli_shapes){.reporter = cli_shape_reporter(session)};
    item_list list;
    int code = cli_select_items(session, &list);
    uint8_t *param2 = cli_need(calloc(list.count + 1, 1));
    for (size_t i = 0; i < list.count; i++)
        if (cli_game.param2 != CLI_NO_PARAM2)
            param2[i] = (uint8_t)cli_game.param2;
        else if (pose && list.items[i]->type == LUMAT_NODE)
            param2[i] = pose(list.items[i]);
    if (code == EXIT_OK)
        code = make_shapes(session, &list, param2, out);
    free(param2);
    free(list.items);
    return code;
}

void cli_free_shapes(cli_shapes *shapes)
{
    lumat_shaper_destroy(shapes->shaper);
}
