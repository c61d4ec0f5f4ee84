/* bake --game: each distinct expression once, and an index from item and face to its files. */
#include "cli/baking.h"
#include "cli/game_options.h"

#include "os/files.h"

#include <stdlib.h>
#include <string.h>

static const char *const plane_keys[] = {"albedo", "normal", "specular"};

typedef struct bake_index {
    item_list items;
    game_uses uses;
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
    return cli_need(text.failed ? NULL : text.data);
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

static int write_index(bake_index *x, const char *path)
{
    add(x, "{\"format\": \"lumat-game-index\", \"version\": 1,\n\"expressions\": {");
    for (size_t i = 0; i < x->uses.count; i++) {
        x->files[i] = files_of(i + 1, x->written[i]);
        add(x, i ? ",\n  " : "\n  ");
        lumat_buffer_add_json(&x->text, x->uses.items[i].expression);
        lumat_buffer_print(&x->text, ": %s", x->files[i]);
    }
    add(x, "\n}");
    add_section(x, "nodes", LUMAT_NODE, LUMAT_NODE);
    add_section(x, "items", LUMAT_CRAFT_ITEM, LUMAT_OTHER_ITEM);
    add_section(x, "entities", LUMAT_ENTITY, LUMAT_ENTITY);
    add(x, "}\n");
    cli_need(x->text.failed ? NULL : x);
    lumat_error error;
    if (lumat_write_file(path, x->text.data, x->text.size, &error) != LUMAT_OK)
        return cli_error("%s", error.message);
    cli_summary("wrote %s", path);
    return EXIT_OK;
}

static void name_failures(const bake_index *x)
{
    for (size_t i = 0; i < x->uses.count; i++) {
        const game_use *use = &x->uses.items[i];
        if (x->written[i])
            continue;
        buffer users = {0};
        lumat_describe_users(&users, use->expression, use->users.items, use->users.count);
        cli_error("not baked: %.200s, for %s", use->expression, (char *)cli_need(users.data));
        free(users.data);
    }
}

static int bake_and_index(const cli_session *session, bake_index *x, const char *folder,
                          const char *path)
{
    cli_need(lumat_gather_uses(&x->items, &x->uses) ? x : NULL);
    x->written = cli_need(calloc(x->uses.count + 1, sizeof *x->written));
    x->files = cli_need(calloc(x->uses.count + 1, sizeof *x->files));
    cli_expressions list = {0};
    for (size_t i = 0; i < x->uses.count; i++)
        cli_add_expression(&list, x->uses.items[i].expression, NULL, i + 1);
    int baked =
        cli_bake_to_files(session, &list, &(cli_bake_target){folder, .written = x->written});
    cli_free_expressions(&list);
    name_failures(x);
    int indexed = write_index(x, path);
    return baked != EXIT_OK ? baked : indexed;
}

int cli_bake_game(const cli_session *session, const char *folder)
{
    char *path =
        cli_need(lumat_printed("%s%sindex.json", folder, lumat_ends_with(folder, "/") ? "" : "/"));
    bake_index x = {0};
    lumat_error error;
    int code = cli_select_items(session, &x.items);
    if (code == EXIT_OK && lumat_same_file(path, cli_game.path))
        code = cli_error("%s is an input, and is never overwritten; choose another -o", path);
    if (code == EXIT_OK && lumat_make_folders(folder, &error) != LUMAT_OK)
        code = cli_error("%s", error.message);
    if (code == EXIT_OK)
        code = bake_and_index(session, &x, folder, path);
    for (size_t i = 0; i < x.uses.count; i++)
        free(x.files[i]);
    free(x.files);
    free(x.written);
    free(x.text.data);
    free(x.items.items);
    lumat_free_uses(&x.uses);
    free(path);
    return code;
}
