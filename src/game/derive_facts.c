#include "game/derive_facts.h"

#include "game/uses.h"

#include <stdlib.h>
#include <string.h>

/* The files that one expression reads, in order. */
typedef struct reading {
    size_t role;
    bool drawn, is_cut;
} reading;

typedef struct gatherer {
    file_roles *roles;
    game_uses uses;
    reading *readings;
    size_t count, capacity;
    size_t *starts; /* Where each use's readings begin, and the last one's end. */
    size_t first;   /* Of the expression being read. */
    bool failed;
} gatherer;

/* Only the names matter here, so every file is the same blank image, and none is decoded. */
static lumat_status lend_blank(void *user, lumat_request *request)
{
    enum { SIDE = 64 };
    static const uint8_t blank[SIDE * SIDE * 4];
    (void)user;
    return lumat_lend(request, LUMAT_ALBEDO, (lumat_image){blank, SIDE, SIDE}, NULL, NULL);
}

static lumat_status decode_blank(void *user, lumat_request *request, const uint8_t *bytes,
                                 size_t size)
{
    (void)bytes;
    (void)size;
    return lend_blank(user, request);
}

static size_t role_named(file_roles *roles, const char *name)
{
    size_t length = strlen(name);
    size_t index = lumat_map_get(&roles->by_name, name, length);
    if (index != NOT_IN_MAP)
        return index;
    const char *own = lumat_arena_copy(&roles->memory, name, length);
    if (roles->memory.failed || !GROW(roles->items, roles->count, roles->capacity) ||
        !lumat_map_set(&roles->by_name, own, length, roles->count))
        return NOT_IN_MAP;
    roles->items[roles->count] = (file_role){.name = own};
    return roles->count++;
}

static void note_step(void *user, const lumat_step *step)
{
    gatherer *g = user;
    for (size_t i = g->first; strcmp(step->action, "cut") == 0 && i < g->count; i++)
        g->readings[i].is_cut = true;
    if (!step->file)
        return;
    size_t role = role_named(g->roles, step->file);
    if (role == NOT_IN_MAP || !GROW(g->readings, g->count, g->capacity))
        g->failed = true;
    else
        g->readings[g->count++] = (reading){role, !step->colour_only, false};
}

static bool read_expressions(gatherer *g)
{
    const lumat_options options = {sizeof options,
                                   lend_blank,
                                   .max_work = UINT64_MAX / 2,
                                   .max_memory = UINT64_MAX / 2,
                                   .flags = LUMAT_ALBEDO_ONLY,
                                   .decode = decode_blank};
    lumat_context *context = NULL;
    g->starts = calloc(g->uses.count + 1, sizeof *g->starts);
    g->failed = !g->starts || lumat_create(&options, &context) != LUMAT_OK;
    for (size_t i = 0; !g->failed && i < g->uses.count; i++) {
        const char *text = g->uses.items[i].expression;
        g->first = g->count;
        if (lumat_explain(context, text, strlen(text), NULL, note_step, g) == LUMAT_NO_MEMORY)
            g->failed = true;
        g->starts[i + 1] = g->count;
    }
    lumat_destroy(context);
    return !g->failed;
}

static lumat_node_facts facts_of(const lumat_item *item, arena *memory)
{
    const char **groups = lumat_arena_take(memory, item->group_count, sizeof *groups);
    size_t count = 0;
    for (size_t i = 0; groups && i < item->group_count; i++)
        if (item->groups[i].rating)
            groups[count++] = item->groups[i].name;
    return (lumat_node_facts){item->name,
                              item->type == LUMAT_NODE ? item->drawtype : NULL,
                              item->sounds[LUMAT_SOUND_FOOTSTEP],
                              item->sounds[LUMAT_SOUND_DIG],
                              item->sounds[LUMAT_SOUND_DUG],
                              groups,
                              count,
                              item->light_source};
}

static bool has_drawtype(const lumat_item *item, const char *drawtype)
{
    return item->drawtype && strcmp(item->drawtype, drawtype) == 0;
}

static lumat_art_use use_in(const lumat_item *item, size_t slot, bool is_lowest)
{
    if (has_drawtype(item, "mesh") && (item->type == LUMAT_ENTITY || slot < LUMAT_INVENTORY))
        return LUMAT_USE_SKIN;
    if (item->type != LUMAT_NODE || slot >= LUMAT_INVENTORY || has_drawtype(item, "plantlike") ||
        has_drawtype(item, "torchlike") || has_drawtype(item, "firelike") ||
        (has_drawtype(item, "plantlike_rooted") && slot >= LUMAT_SPECIAL))
        return LUMAT_USE_SPRITE;
    return is_lowest && (slot < LUMAT_OVERLAY || slot >= LUMAT_SPECIAL) ? LUMAT_USE_TILE
                                                                        : LUMAT_USE_OVERLAY;
}

/* A seam shows more than a wrapped sprite does, so any use as a tile wins. */
static int weight_of(lumat_art_use use)
{
    static const int weights[] = {[LUMAT_USE_SPRITE] = 1,
                                  [LUMAT_USE_SKIN] = 2,
                                  [LUMAT_USE_OVERLAY] = 3,
                                  [LUMAT_USE_TILE] = 4};
    return weights[use];
}

static bool add_user(file_role *role, const lumat_node_facts *facts, lumat_art_use use,
                     bool on_node)
{
    if (role->on_node && !on_node)
        return true;
    if (on_node && !role->on_node) {
        role->node_count = 0;
        role->use = LUMAT_USE_UNKNOWN;
        role->on_node = true;
    }
    role->use = weight_of(use) > weight_of(role->use) ? use : role->use;
    if (role->node_count && role->nodes[role->node_count - 1].name == facts->name)
        return true;
    if (!GROW(role->nodes, role->node_count, role->node_capacity))
        return false;
    role->nodes[role->node_count++] = *facts;
    return true;
}

static bool add_slot(gatherer *g, const lumat_item *item, const lumat_node_facts *facts,
                     size_t slot)
{
    size_t use = lumat_use_of(&g->uses, item, slot);
    bool on_node = item->type == LUMAT_NODE && slot < LUMAT_INVENTORY;
    if (use == NOT_IN_MAP || (item->type != LUMAT_ENTITY && slot == LUMAT_PALETTE))
        return true;
    bool is_lowest = true;
    for (const reading *r = g->readings + g->starts[use]; r < g->readings + g->starts[use + 1];
         r++) {
        file_role *role = &g->roles->items[r->role];
        if (!r->drawn)
            continue;
        if (!add_user(role, facts, use_in(item, slot, is_lowest),
                      on_node && !has_drawtype(item, "airlike")))
            return false;
        role->is_cut |= r->is_cut;
        lumat_animation animation = item->tiles[slot]->animation;
        if (!role->animated && (is_lowest ? animation : animation == LUMAT_VERTICAL_FRAMES))
            role->animated = item->tiles[slot];
        is_lowest = false;
    }
    return true;
}

bool lumat_gather_roles(const lumat_game *game, file_roles *out)
{
    gatherer g = {.roles = out};
    item_list items = {0};
    bool fine = lumat_list_items(game, &items) && lumat_gather_uses(&items, &g.uses) &&
                read_expressions(&g);
    for (size_t i = 0; fine && i < items.count; i++) {
        const lumat_node_facts facts = facts_of(items.items[i], &out->memory);
        for (size_t slot = 0; fine && slot < items.items[i]->tile_count; slot++)
            fine = add_slot(&g, items.items[i], &facts, slot);
    }
    free(items.items);
    lumat_free_uses(&g.uses);
    free(g.readings);
    free(g.starts);
    return fine && !out->memory.failed;
}

void lumat_free_roles(file_roles *roles)
{
    for (size_t i = 0; i < roles->count; i++)
        free(roles->items[i].nodes);
    free(roles->items);
    lumat_map_free(&roles->by_name);
    lumat_arena_free(&roles->memory);
    *roles = (file_roles){0};
}

const file_role *lumat_role_of(const file_roles *roles, const char *name)
{
    size_t index = lumat_map_get(&roles->by_name, name, strlen(name));
    return index == NOT_IN_MAP ? NULL : &roles->items[index];
}

void lumat_apply_role(const file_role *role, lumat_art *art)
{
    const lumat_tile *tile = role->animated;
    art->nodes = role->nodes;
    art->node_count = role->node_count;
    art->use = role->use;
    if (tile && tile->animation == LUMAT_SHEET_2D)
        art->frames = (lumat_frames){tile->across, tile->down};
    else if (tile)
        art->frames =
            lumat_vertical_frames(art->albedo.width, art->albedo.height, tile->across, tile->down);
    else if (role->on_node && !role->is_cut)
        art->frames = (lumat_frames){1, 1};
}
