/* How much of a game has companions, and which ones an artist should draw next. */
#include "game/audit.h"

#include <stdlib.h>
#include <string.h>

typedef struct mod_nodes {
    const lumat_item *const *nodes;
    size_t count;
} mod_nodes;

/* Some draw types show only their first tile, or first two. */
static bool draws_slot(const lumat_item *node, size_t slot)
{
    static const struct {
        char drawtype[28];
        uint8_t tiles;
    } few[] = {{"glasslike", 1}, {"plantlike", 1}, {"signlike", 1},
               {"firelike", 1},  {"fencelike", 1}, {"glasslike_framed_optional", 2},
               {"torchlike", 3}, {"raillike", 4}};
    for (size_t i = 0; i < COUNT_OF(few) && slot < LUMAT_SPECIAL; i++)
        if (strcmp(node->drawtype, few[i].drawtype) == 0)
            return slot % LUMAT_FACE_COUNT < few[i].tiles;
    return true;
}

static bool ignores_alpha(const lumat_item *node, size_t slot)
{
    return slot < LUMAT_FACE_COUNT && strcmp(node->texture_alpha, "opaque") == 0;
}

/* NULL if nothing of that tile can be seen. */
static const examined *shown_in(const audit *a, const lumat_item *node, size_t slot)
{
    size_t use = draws_slot(node, slot) ? lumat_use_of(&a->uses, node, slot) : NOT_IN_MAP;
    return use == NOT_IN_MAP || (a->results[use].is_clear && !ignores_alpha(node, slot))
               ? NULL
               : &a->results[use];
}

static bool shows_anything(const audit *a, const lumat_item *item)
{
    for (size_t slot = 0; slot < LUMAT_INVENTORY && lumat_is_visible_node(item); slot++)
        if (shown_in(a, item, slot))
            return true;
    return false;
}

static bool is_all_from_packs(const examined *tile)
{
    size_t from_packs = 0;
    for (size_t i = 0; i < tile->file_count; i++) {
        if (!tile->files[i].is_from_pack && !tile->files[i].is_clear)
            return false;
        from_packs += tile->files[i].is_from_pack;
    }
    return from_packs != 0;
}

/* A node whose faces are all clear, such as a flowing liquid, is judged by its other tiles. */
static void count_node(const audit *a, const lumat_item *node, lumat_coverage *sum)
{
    bool art = true;
    bool normal = true;
    bool specular = true;
    bool has_face = false;
    for (size_t slot = 0; slot < (has_face ? LUMAT_FACE_COUNT : LUMAT_INVENTORY); slot++) {
        const examined *tile = shown_in(a, node, slot);
        if (!tile)
            continue;
        has_face |= slot < LUMAT_FACE_COUNT;
        art &= is_all_from_packs(tile);
        normal &= tile->has[LUMAT_NORMAL];
        specular &= tile->has[LUMAT_SPECULAR];
    }
    sum->with_art += art;
    sum->with_normal += normal;
    sum->with_specular += specular;
}

lumat_coverage lumat_count_dressed(const audit *a, const lumat_item *const *nodes, size_t count)
{
    lumat_coverage sum = {.count = count};
    for (size_t i = 0; i < count; i++)
        count_node(a, nodes[i], &sum);
    return sum;
}

static size_t percent(size_t part, size_t whole)
{
    return whole ? part * 100 / whole : 0;
}

static bool report_mod(const audit *a, mod_nodes mod)
{
    lumat_coverage sum = lumat_count_dressed(a, mod.nodes, mod.count);
    const lumat_game_finding f = {.mod = mod.nodes[0]->mod,
                                  .items = mod.nodes,
                                  .item_count = mod.count,
                                  .with_normal = sum.with_normal,
                                  .with_specular = sum.with_specular,
                                  .with_art = sum.with_art};
    buffer message = {0};
    lumat_buffer_print(&message, "%s: %zu node%s, _n on %zu (%zu%%), _s on %zu (%zu%%)", f.mod,
                       mod.count, mod.count == 1 ? "" : "s", f.with_normal,
                       percent(f.with_normal, mod.count), f.with_specular,
                       percent(f.with_specular, mod.count));
    if (f.with_art)
        lumat_buffer_print(&message, ", a pack's art on %zu (%zu%%)", f.with_art,
                           percent(f.with_art, mod.count));
    return lumat_tell_finding(a, (lumat_diagnostic){LUMAT_NOTE, .code = "coverage"}, &message, f);
}

static int compare_mods(const void *first, const void *second)
{
    const mod_nodes *a = first;
    const mod_nodes *b = second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->nodes[0]->mod, b->nodes[0]->mod);
}

static bool report_mods(const audit *a, const item_list *nodes)
{
    mod_nodes *mods = calloc(nodes->count, sizeof *mods);
    if (!mods)
        return false;
    qsort(nodes->items, nodes->count, sizeof(const lumat_item *), lumat_compare_by_mod);
    size_t count = 0;
    for (size_t start = 0; start < nodes->count; start += mods[count++].count)
        mods[count] = (mod_nodes){nodes->items + start, lumat_run_of_mod(nodes, start)};
    qsort(mods, count, sizeof *mods, compare_mods);
    bool told = true;
    for (size_t i = 0; i < count && told; i++)
        told = report_mod(a, mods[i]);
    free(mods);
    return told;
}

typedef struct wanted {
    const drawn_file *file;
    item_list nodes;
} wanted;

typedef struct wish_list {
    wanted *items;
    size_t count, capacity;
    index_map by_name;
} wish_list;

static bool wish_for(wish_list *list, const drawn_file *file, const lumat_item *node)
{
    if (file->has[LUMAT_NORMAL] && file->has[LUMAT_SPECULAR])
        return true;
    size_t index = lumat_map_get(&list->by_name, file->name, strlen(file->name));
    if (index == NOT_IN_MAP) {
        if (!GROW(list->items, list->count, list->capacity) ||
            !lumat_map_set(&list->by_name, file->name, strlen(file->name), list->count))
            return false;
        index = list->count++;
        list->items[index] = (wanted){.file = file};
    }
    return lumat_item_list_add(&list->items[index].nodes, node);
}

static bool wish_for_node(const audit *a, wish_list *list, const lumat_item *node)
{
    for (size_t slot = 0; slot < LUMAT_INVENTORY; slot++) {
        const examined *tile = shown_in(a, node, slot);
        for (size_t i = 0; tile && i < tile->file_count; i++) {
            bool shows = !tile->files[i].is_clear || (i == 0 && ignores_alpha(node, slot));
            if (shows && !wish_for(list, &tile->files[i], node))
                return false;
        }
    }
    return true;
}

static int compare_wanted(const void *first, const void *second)
{
    const wanted *a = first;
    const wanted *b = second;
    if (a->nodes.count != b->nodes.count)
        return a->nodes.count > b->nodes.count ? -1 : 1;
    return strcmp(a->file->name, b->file->name);
}

static bool report_wanted(const audit *a, const wanted *w)
{
    buffer message = {0};
    for (lumat_plane plane = LUMAT_NORMAL; plane <= LUMAT_SPECULAR; plane++)
        if (!w->file->has[plane])
            lumat_buffer_print(&message, "%s%.*s%s.png", message.size ? " and " : "",
                               (int)lumat_stem_length(w->file->name), w->file->name,
                               lumat_plane_suffix(plane));
    lumat_buffer_print(&message, " would dress %zu node%s", w->nodes.count,
                       w->nodes.count == 1 ? "" : "s");
    return lumat_tell_finding(
        a, (lumat_diagnostic){LUMAT_NOTE, "missing-companion", .file = w->file->name}, &message,
        (lumat_game_finding){.items = w->nodes.items, .item_count = w->nodes.count});
}

static bool report_wishes(const audit *a, const item_list *nodes)
{
    wish_list list = {0};
    bool fine = true;
    for (size_t i = 0; i < nodes->count && fine; i++)
        fine = wish_for_node(a, &list, nodes->items[i]);
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_wanted);
    size_t most = a->check.most_wanted ? a->check.most_wanted : LUMAT_DEFAULT_MOST_WANTED;
    for (size_t i = 0; i < list.count; i++) {
        fine = fine && (i >= most || report_wanted(a, &list.items[i]));
        free(list.items[i].nodes.items);
    }
    free(list.items);
    lumat_map_free(&list.by_name);
    return fine;
}

bool lumat_report_coverage(const audit *a)
{
    item_list nodes = {0};
    bool fine = true;
    for (size_t i = 0; i < a->game->item_count && fine; i++)
        if (shows_anything(a, &a->game->items[i]))
            fine = lumat_item_list_add(&nodes, &a->game->items[i]);
    if (fine && nodes.count)
        fine = report_wishes(a, &nodes) && report_mods(a, &nodes);
    fine = fine && lumat_report_totals(a, &nodes);
    free(nodes.items);
    return fine;
}
