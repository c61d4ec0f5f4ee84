#include "cli/preview_model.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lumat_status read_from_sources(const lumat_sources *sources, const char *name,
                                      lumat_bytes *out, lumat_error *error)
{
    near_miss search = {.word = name, .length = strlen(name)};
    lumat_tree *tree;
    for (size_t i = 0; (tree = lumat_sources_tree(sources, i, NULL)); i++)
        for (size_t j = 0; j < lumat_tree_count(tree); j++) {
            const lumat_tree_entry *entry = lumat_tree_at(tree, j);
            if (strcmp(entry->name, name) == 0)
                return lumat_tree_read(tree, entry, out, error);
            if (lumat_is_model_name(entry->name))
                lumat_near_miss_offer(&search, entry->name);
        }
    if (search.best)
        return FAIL(error, LUMAT_IO_FAILED, "no model is named \"%s\"; did you mean \"%s\"?", name,
                    search.best);
    return FAIL(error, LUMAT_IO_FAILED, "no model is named \"%s\", here or in the sources", name);
}

int cli_read_model(const cli_session *session, const char *model, lumat_mesh **out)
{
    lumat_bytes file;
    lumat_error error;
    uint64_t limit = cli.max_file_bytes ? cli.max_file_bytes : LUMAT_DEFAULT_MAX_FILE_BYTES;
    lumat_status status = strchr(model, '/') || access(model, F_OK) == 0
                              ? lumat_read_file(model, limit, &file, &error)
                              : read_from_sources(session->sources, model, &file, &error);
    if (status != LUMAT_OK)
        return cli_error("%s", error.message);
    status = lumat_mesh_read(model, file.data, file.size, out, &error);
    lumat_free(file.data);
    return status == LUMAT_OK ? EXIT_OK : cli_error("%s", error.message);
}

static void add_texture(cli_paths *list, const char *text, size_t length)
{
    cli_need(GROW(list->items, list->count, list->capacity) ? list : NULL);
    list->items[list->count++] = cli_need(strndup(text, length));
}

/* A comma within a modifier, as in [combine:8x8:0,4=a.png, stands between two numbers. */
static size_t plain_length(const char *text)
{
    bool in_modifier = false;
    size_t i = 0;
    for (; text[i]; i++) {
        in_modifier |= text[i] == '[';
        if (text[i] == ',' && !(in_modifier && isdigit((unsigned char)text[i - 1]) &&
                                (isdigit((unsigned char)text[i + 1]) || text[i + 1] == '-')))
            break;
    }
    return i;
}

static void split(const char *text, cli_paths *out)
{
    bool is_lua = text[0] == '{' || text[0] == '"';
    const char *between = is_lua ? "{}, \t\r\n" : ", ";
    for (text += strspn(text, between); *text; text += strspn(text, between)) {
        const char *end = is_lua && strchr("\"'", *text) ? strchr(text + 1, *text) : NULL;
        size_t length = end ? (size_t)(end - ++text) : plain_length(text);
        add_texture(out, text, length);
        text += length + (end != NULL);
    }
}

cli_paths cli_split_textures(const cli_paths *lists)
{
    cli_paths textures = {0};
    for (size_t i = 0; i < lists->count; i++)
        split(lists->items[i], &textures);
    return textures;
}

void cli_free_textures(cli_paths *textures)
{
    for (size_t i = 0; i < textures->count; i++)
        free((void *)textures->items[i]);
    free(textures->items);
}
