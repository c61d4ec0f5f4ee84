/* Finds definitions that Luanti accepts in silence, and does not draw as their author meant. */
#include "game/audit.h"

#include <lumat/shape.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Empty if nothing is wrong. */
typedef struct problem {
    const char *code;
    char text[256];
} problem;

#define DESCRIBE(p, its_code, ...)                                                                 \
    ((p)->code = (its_code), (void)snprintf((p)->text, sizeof(p)->text, __VA_ARGS__))

static void judge_animation(const lumat_tile *tile, uint32_t width, uint32_t height, problem *p)
{
    const animation_fields *names = &lumat_animation_fields[tile->animation];
    if (!tile->across || !tile->down) {
        DESCRIBE(p, "bad-animation", "%s is 0", tile->across ? names->down : names->across);
    } else if (tile->animation == LUMAT_SHEET_2D) {
        if (width % tile->across || height % tile->down)
            DESCRIBE(p, "bad-animation", "%ux%u texels do not divide into %ux%u frames", width,
                     height, tile->across, tile->down);
    } else {
        uint64_t frame = (uint64_t)((float)width / (float)tile->across * (float)tile->down);
        if (!frame || frame > height || height / (height / frame) != frame)
            DESCRIBE(p, "bad-animation", "%ux%u texels do not divide into frames of aspect %u:%u",
                     width, height, tile->across, tile->down);
    }
}

/* The whole of param2 picks the tint, so its low bits must not reach another colour. */
static void judge_palette(const lumat_item *node, lumat_image palette, problem *p)
{
    static const struct {
        char name[20];
        unsigned colours, turns;
    } kinds[] = {{"color4dir", 64, 4},
                 {"colorwallmounted", 32, 6},
                 {"colorfacedir", 8, 24},
                 {"colordegrotate", 8, 24}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(node->paramtype2, kinds[i].name) != 0)
            continue;
        for (unsigned param2 = 0; param2 <= UINT8_MAX && !p->code; param2++) {
            unsigned turn = param2 % (256 / kinds[i].colours);
            lumat_colour a = lumat_palette_colour(palette, (uint8_t)param2);
            lumat_colour b = lumat_palette_colour(palette, (uint8_t)(param2 - turn));
            if (turn < kinds[i].turns && (a.r != b.r || a.g != b.g || a.b != b.b))
                DESCRIBE(p, "bad-palette",
                         "%s takes %u colours, and with %ux%u the tint changes as the node turns",
                         kinds[i].name, kinds[i].colours, palette.width, palette.height);
        }
    }
}

/* `palette` is baked when it is first needed. */
static problem judge_use(const audit *a, size_t index, const lumat_item *item,
                         lumat_material **palette)
{
    const char *expression = a->uses.items[index].expression;
    const examined *result = &a->results[index];
    problem p = {0};
    for (size_t slot = 0; slot < item->tile_count && !p.code; slot++) {
        const lumat_tile *tile = item->tiles[slot];
        if (tile->animation != LUMAT_STILL && strcmp(tile->expression, expression) == 0)
            judge_animation(tile, result->width, result->height, &p);
    }
    if (p.code || item->type != LUMAT_NODE ||
        strcmp(item->tiles[LUMAT_PALETTE]->expression, expression) != 0)
        return p;
    if (!lumat_item_uses_palette(item))
        DESCRIBE(&p, "bad-palette", "paramtype2 is \"%.40s\", so a placed node ignores its palette",
                 item->paramtype2);
    else if (*palette ||
             lumat_bake(a->keeping, expression, strlen(expression), NULL, palette) == LUMAT_OK)
        judge_palette(item, lumat_material_plane(*palette, LUMAT_ALBEDO), &p);
    return p;
}

/* Neighbours that share a mod and a problem, such as a node's stairs, share a finding. */
static bool report_use(const audit *a, size_t index)
{
    const game_use *use = &a->uses.items[index];
    lumat_material *palette = NULL;
    bool told = true;
    for (size_t start = 0, count; start < use->users.count && told; start += count) {
        const lumat_item *const *users = use->users.items + start;
        problem p = judge_use(a, index, users[0], &palette);
        count = 1;
        while (p.code && start + count < use->users.count &&
               strcmp(users[count]->mod, users[0]->mod) == 0 &&
               strcmp(judge_use(a, index, users[count], &palette).text, p.text) == 0)
            count++;
        if (p.code)
            told =
                lumat_report_to_users(a, use->expression, users, count,
                                      (lumat_diagnostic){LUMAT_WARNING, p.code, .message = p.text});
    }
    lumat_release(palette);
    return told;
}

static bool report_mistakes(const audit *a, const lumat_item *item)
{
    bool told = true;
    for (size_t i = 0; i < item->mistake_count && told; i++) {
        buffer message = {0};
        lumat_buffer_print(&message, "%s (mod %s): %s", item->name, item->mod, item->mistakes[i]);
        told = lumat_tell_finding(
            a, (lumat_diagnostic){LUMAT_WARNING, .code = "bad-definition"}, &message,
            (lumat_game_finding){.mod = item->mod, .items = &item, .item_count = 1});
    }
    return told;
}

typedef struct mesh_check {
    const audit *audit;
    const lumat_item *node;
} mesh_check;

static void pass_on_bad_mesh(void *user, const lumat_diagnostic *diagnostic)
{
    const mesh_check *c = user;
    lumat_diagnostic d = *diagnostic;
    d.file = c->node->mesh;
    if (strcmp(d.code, "bad-mesh") == 0)
        c->audit->check.found(
            c->audit->check.user,
            &(lumat_game_finding){&d, .mod = c->node->mod, .items = &c->node, .item_count = 1});
}

static bool report_meshes(const audit *a)
{
    if (!a->check.sources || !a->game->has_shapes)
        return true;
    mesh_check c = {a, NULL};
    const lumat_shaper_options options = {sizeof options,
                                          a->game,
                                          (lumat_sources *)a->check.sources,
                                          a->keeping,
                                          &(lumat_reporter){pass_on_bad_mesh, &c},
                                          .lenient = true};
    lumat_shaper *shaper = NULL;
    lumat_status status = lumat_shaper_create(&options, &shaper);
    for (size_t i = 0; shaper && i < a->game->item_count && status != LUMAT_NO_MEMORY; i++) {
        const lumat_shape *shape = NULL;
        c.node = &a->game->items[i];
        if (c.node->type == LUMAT_NODE && strcmp(c.node->drawtype, "mesh") == 0)
            status = lumat_node_shape(shaper, c.node, 0, &shape, NULL);
    }
    lumat_shaper_destroy(shaper);
    return status != LUMAT_NO_MEMORY;
}

bool lumat_report_definitions(const audit *a)
{
    bool told = true;
    for (size_t i = 0; i < a->uses.count && told; i++)
        told = !a->results[i].is_sound || report_use(a, i);
    for (size_t i = 0; i < a->game->item_count && told; i++)
        told = report_mistakes(a, &a->game->items[i]);
    return told && report_meshes(a);
}
