/* Wavefront OBJ. */
#include "mesh/model.h"

#include <stdlib.h>
#include <string.h>

enum { POSITIONS, UVS, NORMALS, LIST_COUNT };

typedef struct vector_list {
    vector *items;
    size_t count, capacity;
} vector_list;

typedef struct obj_reader {
    mesh_builder *builder;
    vector_list lists[LIST_COUNT];
    size_t line_number;
    bool is_last_line; /* It has no line ending, so the file may have been cut in it. */
    text_cursor group; /* NULL until the first `g`. */
    index_map parts_by_group;
    bool has_material, needs_part;
    uint32_t part, part_count;
} obj_reader;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Empty at the end of the line. */
static text_cursor take_word(text_cursor *line)
{
    while (line->at < line->end && is_blank(*line->at))
        line->at++;
    text_cursor word = {line->at, line->at};
    while (word.end < line->end && !is_blank(*word.end))
        word.end++;
    line->at = word.end;
    return word;
}

static bool is_word(text_cursor word, const char *text)
{
    return (size_t)(word.end - word.at) == strlen(text) && memcmp(word.at, text, strlen(text)) == 0;
}

static void check_complete(obj_reader *r, bool is_complete)
{
    if (r->is_last_line && !is_complete)
        BAD_MODEL(r->builder, "it is truncated within line %zu", r->line_number);
}

/* Exporters write "nan" and the like where a UV or normal has no value. That counts as 0. */
static void read_vector(obj_reader *r, int which, text_cursor line)
{
    double numbers[3] = {0};
    for (int i = 0; i < (which == UVS ? 2 : 3); i++) {
        text_cursor word = take_word(&line);
        check_complete(r, word.at < word.end);
        lumat_take_decimal(&word, &numbers[i]);
    }
    vector_list *list = &r->lists[which];
    if (builder_has_room(r->builder, GROW(list->items, list->count, list->capacity)))
        list->items[list->count++] = which == UVS ? (vector){numbers[0], 1 - numbers[1], 0}
                                                  : (vector){-numbers[0], numbers[1], numbers[2]};
}

static mesh_corner read_corner(obj_reader *r, text_cursor word)
{
    vector found[LIST_COUNT] = {0};
    for (int which = 0; which < LIST_COUNT; which++) {
        double count = (double)r->lists[which].count;
        double number = 0;
        lumat_take_decimal(&word, &number);
        double index = number < 0 ? count + number : number - 1;
        if (index >= 0 && index < count)
            found[which] = r->lists[which].items[(size_t)index];
        else if (which == POSITIONS)
            BAD_MODEL(r->builder, "line %zu names a vertex that is not there", r->line_number);
        word.at += word.at < word.end && *word.at == '/';
    }
    return lumat_corner(found[POSITIONS], found[NORMALS], found[UVS].x, found[UVS].y);
}

static void choose_part(obj_reader *r)
{
    size_t length = r->group.at ? (size_t)(r->group.end - r->group.at) : 0;
    bool may_resume = length && !r->has_material;
    size_t earlier =
        may_resume ? lumat_map_get(&r->parts_by_group, r->group.at, length) : NOT_IN_MAP;
    r->part = earlier == NOT_IN_MAP ? r->part_count++ : (uint32_t)earlier;
    r->needs_part = false;
    if (may_resume)
        builder_has_room(r->builder,
                         lumat_map_set(&r->parts_by_group, r->group.at, length, r->part));
}

/* Negating X is a mirror, so the corners are reversed. */
static void read_face(obj_reader *r, text_cursor line)
{
    mesh_corner first = {0};
    mesh_corner previous = {0};
    size_t count = 0;
    for (text_cursor word = take_word(&line); word.at < word.end && *word.at != '#';
         word = take_word(&line), count++) {
        mesh_corner corner = read_corner(r, word);
        if (count == 0)
            first = corner;
        if (count == 2 && r->needs_part)
            choose_part(r);
        if (count >= 2)
            lumat_add_triangle(r->builder, r->part, first, corner, previous);
        previous = corner;
    }
    check_complete(r, count >= 3);
}

static void read_line(obj_reader *r, text_cursor line)
{
    static const char unnamed[] = "default";
    text_cursor keyword = take_word(&line);
    if (is_word(keyword, "v")) {
        read_vector(r, POSITIONS, line);
    } else if (is_word(keyword, "vt")) {
        read_vector(r, UVS, line);
    } else if (is_word(keyword, "vn")) {
        read_vector(r, NORMALS, line);
    } else if (is_word(keyword, "f")) {
        read_face(r, line);
    } else if (is_word(keyword, "g")) {
        r->group = take_word(&line);
        if (r->group.at == r->group.end)
            r->group = (text_cursor){unnamed, unnamed + sizeof unnamed - 1};
        r->needs_part = true;
    } else if (is_word(keyword, "usemtl")) {
        r->has_material = true;
        r->needs_part |= r->group.at != NULL;
    }
}

void lumat_read_obj(mesh_builder *b, const uint8_t *data, size_t size)
{
    obj_reader r = {b, .needs_part = true};
    if (size >= 2 && data[0] + data[1] == 0xFE + 0xFF)
        BAD_MODEL(b, "it is saved as UTF-16, which Luanti does not read");
    for (text_cursor rest = lumat_text_of(data, size);
         rest.at < rest.end && b->status == LUMAT_OK;) {
        text_cursor line = {rest.at, rest.at};
        while (line.end < rest.end && *line.end != '\n' && *line.end != '\r')
            line.end++;
        r.line_number++;
        r.is_last_line = line.end == rest.end;
        bool is_crlf = rest.end - line.end >= 2 && memcmp(line.end, "\r\n", 2) == 0;
        rest.at = line.end + !r.is_last_line + is_crlf;
        read_line(&r, line);
    }
    for (int i = 0; i < LIST_COUNT; i++)
        free(r.lists[i].items);
    lumat_map_free(&r.parts_by_group);
}
