#include "pack/import/name_table.h"

#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 64, NO_COLUMN = MOST_COLUMNS };

typedef struct reader {
    const char *next, *end;
    char delimiter;
    char *scratch; /* As long as the text. It holds the cells of one row. */
    size_t line;
    bool unclosed; /* A quote ran to the end. */
} reader;

typedef struct row {
    const char *cells[MOST_COLUMNS + 1]; /* Empty past the last. */
    size_t line, filled;
} row;

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static char take(reader *r)
{
    char c = *r->next++;
    if (c == '\r' && r->next < r->end && *r->next == '\n')
        c = *r->next++;
    r->line += is_line_end(c);
    return c;
}

/* Spreadsheets pad with no-break spaces too. */
static char *trimmed(char *start, char *end)
{
    for (size_t step = 1; step; start += step)
        step = start < end && (*start == ' ' || *start == '\t')        ? 1
               : end - start >= 2 && memcmp(start, "\xC2\xA0", 2) == 0 ? 2
                                                                       : 0;
    for (size_t step = 1; step; end -= step)
        step = start < end && (end[-1] == ' ' || end[-1] == '\t')        ? 1
               : end - start >= 2 && memcmp(end - 2, "\xC2\xA0", 2) == 0 ? 2
                                                                         : 0;
    *end = '\0';
    return start;
}

/* Copies one cell to *out and moves that past it. False if it was the last of its row. */
static bool read_cell(reader *r, char **out, const char **cell)
{
    char *start = *out;
    while (r->next < r->end && *r->next == ' ')
        r->next++;
    bool quoted = r->next < r->end && *r->next == '"';
    r->next += quoted;
    bool more = false;
    while (r->next < r->end) {
        char c = take(r);
        more = !quoted && c == r->delimiter;
        if (more || (!quoted && is_line_end(c)))
            break;
        if (!quoted || c != '"')
            *(*out)++ = c;
        else if (r->next < r->end && *r->next == '"')
            *(*out)++ = take(r);
        else
            quoted = false;
    }
    r->unclosed |= quoted;
    *cell = trimmed(start, (*out)++);
    return more;
}

static bool read_row(reader *r, row *out)
{
    if (r->next == r->end)
        return false;
    *out = (row){.line = r->line};
    char *scratch = r->scratch;
    size_t count = 0;
    for (bool more = true; more;) {
        const char *cell;
        more = read_cell(r, &scratch, &cell);
        out->filled += cell[0] != '\0';
        if (count < MOST_COLUMNS)
            out->cells[count++] = cell;
    }
    while (count <= MOST_COLUMNS)
        out->cells[count++] = "";
    return true;
}

/* Case, spaces and punctuation do not count in a heading. */
static bool is_heading(const char *cell, const char *letters)
{
    for (; *cell; cell++) {
        char c = ascii_lower(*cell);
        if (c == *letters)
            letters++;
        else if (!strchr(" _-?:#\n", c))
            return false;
    }
    return !*letters;
}

static size_t column_named(const row *header, const char *letters)
{
    size_t column = 0;
    while (column < NO_COLUMN && !is_heading(header->cells[column], letters))
        column++;
    return column;
}

typedef struct columns {
    size_t header_line; /* 0 if there is none. */
    size_t source, target, folder, blacklisted, crop[6];
} columns;

static bool read_header(const row *header, columns *out)
{
    static const char *const crop[] = {"xs", "ys", "xl", "yl", "xt", "yt"};
    size_t source = MIN(column_named(header, "source"), column_named(header, "sourcefile"));
    size_t target = MIN(column_named(header, "target"), column_named(header, "targetfile"));
    if (source == NO_COLUMN || target == NO_COLUMN)
        return false;
    *out = (columns){header->line, source, target, column_named(header, "sourcepath"),
                     .blacklisted = column_named(header, "blacklisted")};
    for (size_t i = 0; i < COUNT_OF(crop); i++)
        out->crop[i] = column_named(header, crop[i]);
    return true;
}

/* With no header, a table may still start to the right of a sheet's first column. */
static size_t first_filled_column(reader r)
{
    size_t first = NO_COLUMN - 1;
    for (row line; read_row(&r, &line);)
        for (size_t column = 0; column < first; column++)
            if (line.cells[column][0])
                first = column;
    return first;
}

/* Sets the delimiter that shows a header, or else that splits the most rows. False if none does. */
static bool find_columns(reader *start, columns *out)
{
    *out = (columns){0,         0,
                     1,         NO_COLUMN,
                     NO_COLUMN, {NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN}};
    size_t most = 0;
    for (const char *delimiter = ",;\t|"; *delimiter && !out->header_line; delimiter++) {
        reader r = *start;
        r.delimiter = *delimiter;
        size_t split = 0;
        for (row line; read_row(&r, &line) && !(line.filled > 1 && read_header(&line, out));)
            split += line.filled > 1;
        if (split > most || out->header_line)
            start->delimiter = *delimiter;
        most = MAX(most, split);
    }
    if (most && !out->header_line) {
        out->source = first_filled_column(*start);
        out->target = out->source + 1;
    }
    return most || out->header_line;
}

/* False unless its cells are all empty, or make a rectangle. */
static bool read_crop(const row *line, const columns *in, crop *out)
{
    uint32_t numbers[COUNT_OF(in->crop)];
    bool is_asked = false;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *cell = line->cells[in->crop[i]];
        char *end;
        unsigned long number = strtoul(cell, &end, 10);
        /* A spreadsheet may write 16 as 16.0. */
        if (number > LUMAT_MAX_SIDE || (*end && (*end != '.' || end[1 + strspn(end + 1, "0")])))
            return false;
        numbers[i] = (uint32_t)number;
        is_asked |= cell[0] != '\0';
    }
    *out = (crop){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]};
    return !is_asked || (out->width && out->height);
}

static const char *reason_to_skip(const row *line, const columns *in, crop *area)
{
    if (ascii_lower(line->cells[in->blacklisted][0]) == 'y')
        return "it is blacklisted";
    if (!read_crop(line, in, area))
        return "its crop is not a rectangle in whole numbers";
    /* Such as #N/A and #REF!. */
    if (line->cells[in->target][0] == '#')
        return "its target is a spreadsheet's error";
    return line->cells[in->source][0] && line->cells[in->target][0]
               ? NULL
               : "it lacks a source or a target";
}

static bool add_row(name_table *table, const row *line, const columns *in)
{
    if (!GROW(table->rows, table->count, table->capacity))
        return false;
    const char *folder = line->cells[in->folder];
    const char *source = line->cells[in->source];
    const char *target = line->cells[in->target];
    /* Minecraft's own files write minecraft:block/stone. */
    if (lumat_starts_folded(source, "minecraft:"))
        source += strlen("minecraft:");
    name_row *added = &table->rows[table->count++];
    *added = (name_row){
        line->line,
        lumat_printed("%s%s%.*s", folder, folder[0] && !lumat_ends_with(folder, "/") ? "/" : "",
                      (int)(strlen(source) - lumat_image_extension(source)), source),
        strndup(target, strlen(target) - lumat_image_extension(target)), .skipped = NULL};
    added->skipped = reason_to_skip(line, in, &added->crop);
    for (char *c = added->source; c && *c; c++)
        *c = (char)(*c == '\\' ? '/' : ascii_lower(*c));
    return added->source && added->target;
}

static lumat_status read_rows(reader *r, name_table *table, lumat_error *error)
{
    columns in;
    size_t first = table->count;
    if (!find_columns(r, &in))
        return FAIL(
            error, LUMAT_BAD_INPUT,
            "no line has two columns; write source,target as in stone.png,default_stone.png");
    for (row line; read_row(r, &line);) {
        if (r->unclosed)
            return FAIL(error, LUMAT_BAD_INPUT, "line %zu opens a quote that is never closed",
                        line.line);
        bool is_title = in.header_line ? line.line < in.header_line
                                       : line.filled == 1 && table->count == first &&
                                             !lumat_image_extension(line.cells[in.source]);
        if (!line.filled || is_title || read_header(&line, &(columns){0}) ||
            line.cells[0][0] == '#')
            continue;
        if (!in.header_line &&
            line.filled > (size_t)(line.cells[in.source][0] != 0) + (line.cells[in.target][0] != 0))
            return FAIL(
                error, LUMAT_BAD_INPUT,
                "line %zu goes past two columns, and no header says which are source and target",
                line.line);
        if (!add_row(table, &line, &in))
            return OUT_OF_MEMORY(error);
    }
    return LUMAT_OK;
}

lumat_status lumat_name_table_parse(const char *text, size_t size, name_table *table,
                                    lumat_error *error)
{
    if (size > LARGEST_NAME_TABLE)
        return FAIL(error, LUMAT_OVER_LIMIT, "it is over the limit of 16 MiB");
    if (memchr(text, 0, size))
        return FAIL(error, LUMAT_BAD_INPUT,
                    "it is UTF-16 or a spreadsheet's own format; save it as CSV in UTF-8");
    size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    reader r = {text + mark, text + size, ',', malloc(size + 1), .line = 1};
    lumat_status status = r.scratch ? read_rows(&r, table, error) : OUT_OF_MEMORY(error);
    free(r.scratch);
    return status;
}

void lumat_name_table_free(name_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        free(table->rows[i].source);
        free(table->rows[i].target);
    }
    free(table->rows);
    *table = (name_table){0};
}
