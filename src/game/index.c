/* Each distinct expression of a game once, and an index from item and face to its files. */
#include "game/uses.h"
#include "store/bake_list.h"
#include "store/sink.h"

#include <lumat/game_index.h>
#include <stdlib.h>
#include <string.h>

#define INDEX_FORMAT "lumat-game-index"

static const char *const plane_keys[] = {"albedo", "normal", "specular"};

typedef struct bake_index {
    item_list items;
    game_uses uses;
    lumat_bake_entry *entries;
    uint8_t *written;
    char **files; /* For each use, as JSON: an object, or null if it was not written. */
    buffer text;
} bake_index;

static void add(bake_index *x, const char *text)
{
    lumat_buffer_add(&x->text, text, strlen(text));
}

static char *files_of(size_t line, uint8_t written)
{
    buffer text = {0};
    for (lumat_plane plane = LUMAT_ALBEDO; plane <= LUMAT_SPECULAR; plane++)
        if (written >> plane & 1)
            lumat_buffer_print(&text, "%s\"%s\": \"%zu%s.png\"", text.size ? ", " : "{",
                               plane_keys[plane], line, lumat_plane_suffix(plane));
    lumat_buffer_print(&text, "%s", written ? "}" : "null");
    if (!text.failed)
        return text.data;
    free(text.data);
    return NULL;
}

static void add_item(bake_index *x, const lumat_item *item)
{
    bool is_entity = item->type == LUMAT_ENTITY;
    const char *separator = "";
    lumat_buffer_add_json(&x->text, item->name);
    add(x, is_entity ? ": [" : ": {");
    for (size_t slot = 0; slot < item->tile_count; slot++) {
        size_t use = lumat_use_of(&x->uses, item, slot);
        if (use == NOT_IN_MAP && !is_entity)
            continue;
        add(x, separator);
        separator = ", ";
        if (!is_entity) {
            add(x, "\"");
            add(x, lumat_slot_name((lumat_slot)slot));
            add(x, "\": ");
        }
        add(x, use == NOT_IN_MAP ? "null" : x->files[use]);
    }
    add(x, is_entity ? "]" : "}");
}

static void add_section(bake_index *x, const char *key, lumat_item_type first, lumat_item_type last)
{
    lumat_buffer_print(&x->text, ",\n\"%s\": {", key);
    const char *separator = "\n  ";
    for (size_t i = 0; i < x->items.count; i++)
        if (x->items.items[i]->type >= first && x->items.items[i]->type <= last) {
            add(x, separator);
            separator = ",\n  ";
            add_item(x, x->items.items[i]);
        }
    add(x, "\n}");
}

static void print_index(bake_index *x)
{
    add(x, "{\"format\": \"" INDEX_FORMAT "\", \"version\": 1,\n\"expressions\": {");
    for (size_t i = 0; i < x->uses.count; i++) {
        x->files[i] = files_of(i + 1, x->written[i]);
        x->text.failed |= !x->files[i];
        if (!x->files[i])
            return;
        add(x, i ? ",\n  " : "\n  ");
        lumat_buffer_add_json(&x->text, x->uses.items[i].expression);
        lumat_buffer_print(&x->text, ": %s", x->files[i]);
    }
    add(x, "\n}");
    add_section(x, "nodes", LUMAT_NODE, LUMAT_NODE);
    add_section(x, "items", LUMAT_CRAFT_ITEM, LUMAT_OTHER_ITEM);
    add_section(x, "entities", LUMAT_ENTITY, LUMAT_ENTITY);
    add(x, "}\n");
}

static void name_failures(const bake_index *x, const lumat_reporter *report)
{
    for (size_t i = 0; i < x->uses.count; i++) {
        const game_use *use = &x->uses.items[i];
        if (x->written[i])
            continue;
        buffer users = {0};
        lumat_describe_users(&users, use->expression, use->users.items, use->users.count);
        lumat_report(report, LUMAT_ERROR, "not-baked", NULL, "not baked: %.200s, for %s",
                     use->expression, users.failed ? "?" : users.data);
        free(users.data);
    }
}

static lumat_status bake_and_index(bake_index *x, const lumat_bake_job *job, lumat_sink *sink,
                                   const lumat_reporter *report, lumat_error *error)
{
    for (size_t i = 0; i < x->uses.count; i++)
        x->entries[i] = (lumat_bake_entry){x->uses.items[i].expression, NULL, (uint32_t)i + 1};
    lumat_batch *batch = lumat_batch_begin(sink);
    /* The numbers may have shifted, so an earlier index must not outlive its files. */
    const bake_target target = {sink, lumat_sink_has(sink, LUMAT_GAME_INDEX) ? batch : NULL,
                                x->written};
    lumat_status baked = batch ? lumat_bake_into(job, x->entries, x->uses.count, target, error)
                               : OUT_OF_MEMORY(error);
    if (baked != LUMAT_OK && baked != LUMAT_BAD_INPUT) {
        lumat_batch_discard(batch);
        return baked;
    }
    if (lumat_batch_check(batch, NULL) == LUMAT_OK)
        name_failures(x, report);
    print_index(x);
    lumat_batch_fail(batch, x->text.failed ? LUMAT_NO_MEMORY : LUMAT_OK, NULL);
    lumat_batch_add(batch, LUMAT_GAME_INDEX, x->text.data, x->text.size);
    lumat_status status = lumat_batch_commit(batch, error);
    return status == LUMAT_OK ? baked : status;
}

lumat_status lumat_bake_game(const lumat_bake_job *job, const lumat_item *const *items,
                             size_t count, lumat_sink *sink, const lumat_reporter *report,
                             lumat_error *error)
{
    if (!sink || (count && !items))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a bake needs items and a sink");
    bake_index x = {.items = {(const lumat_item **)items, count, count}};
    lumat_status status = lumat_sink_require_free(sink, LUMAT_GAME_INDEX, false, error);
    if (status == LUMAT_OK)
        status = lumat_require_own_file(sink, LUMAT_GAME_INDEX, INDEX_FORMAT, error);
    if (status == LUMAT_OK && lumat_gather_uses(&x.items, &x.uses)) {
        x.written = calloc(x.uses.count + 1, sizeof *x.written);
        x.files = calloc(x.uses.count + 1, sizeof *x.files);
        x.entries = calloc(x.uses.count + 1, sizeof *x.entries);
    }
    if (status == LUMAT_OK)
        status = x.written && x.files && x.entries ? bake_and_index(&x, job, sink, report, error)
                                                   : OUT_OF_MEMORY(error);
    for (size_t i = 0; x.files && i < x.uses.count; i++)
        free(x.files[i]);
    free(x.files);
    free(x.entries);
    free(x.written);
    free(x.text.data);
    lumat_free_uses(&x.uses);
    return status;
}
