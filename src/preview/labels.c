/* A label that is too long loses its middle. If it then looks like another, it keeps instead the
 * place where the two differ, and failing that it ends in the number of its card. */
#include "preview/labels.h"

#include "base/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ELLIPSIS_TEXT "\xE2\x80\xA6"

typedef struct card_label {
    const char *whole;
    size_t card;
    char *cut;
} card_label;

/* Bytes that are not UTF-8 count as a character each, as they are drawn. */
static const char *skip(const char *text, size_t characters)
{
    for (; characters > 0 && *text; characters--) {
        size_t bytes = 1;
        while (bytes < 4 && text[bytes])
            bytes++;
        size_t length = lumat_utf8_length(text, bytes);
        text += MAX(length, 1);
    }
    return text;
}

size_t lumat_count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text = skip(text, 1))
        count++;
    return count;
}

/* Adds `room` characters: the start and the end of a longer text. */
static void add_ends(buffer *out, const char *text, size_t room)
{
    size_t length = lumat_count_characters(text);
    if (length > room && room > 0) {
        lumat_buffer_add(out, text, (size_t)(skip(text, room / 2) - text));
        lumat_buffer_print(out, ELLIPSIS_TEXT);
        text = skip(text, length - (room - room / 2 - 1));
    }
    lumat_buffer_print(out, "%s", room ? text : "");
}

static size_t shared_characters(const char *a, const char *b)
{
    size_t count = 0;
    for (size_t bytes; *a && !strncmp(a, b, bytes = (size_t)(skip(a, 1) - a)); count++) {
        a += bytes;
        b += bytes;
    }
    return count;
}

typedef enum cut_style { KEEP_ENDS, KEEP_DIFFERENCE, KEEP_NUMBER } cut_style;

/* `shared` is how many characters it has in common with the labels that it looks like. */
static bool cut(card_label *label, cut_style style, size_t shared, size_t room)
{
    buffer text = {0};
    char number[24] = "";
    const char *rest = label->whole;
    if (style == KEEP_DIFFERENCE && shared > room / 4) {
        lumat_buffer_add(&text, rest, (size_t)(skip(rest, room / 8) - rest));
        lumat_buffer_print(&text, ELLIPSIS_TEXT);
        rest = skip(rest, shared - room / 8);
        room -= room / 8 + 1;
    } else if (style == KEEP_NUMBER) {
        size_t digits = (size_t)snprintf(number, sizeof number, "#%zu", label->card + 1);
        room -= MIN(room, digits);
    }
    add_ends(&text, rest, room);
    lumat_buffer_print(&text, "%s", number);
    free(label->cut);
    label->cut = text.data;
    return !text.failed;
}

static int by_appearance(const void *a, const void *b)
{
    const card_label *first = a;
    const card_label *second = b;
    int order = strcmp(first->cut, second->cut);
    return order ? order : strcmp(first->whole, second->whole);
}

static bool cut_again_where_alike(card_label *labels, size_t count, cut_style style, size_t room)
{
    qsort(labels, count, sizeof *labels, by_appearance);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(labels[end].cut, labels[first].cut) == 0)
            end++;
        if (strcmp(labels[first].whole, labels[end - 1].whole) == 0)
            continue;
        size_t shared = shared_characters(labels[first].whole, labels[end - 1].whole);
        for (size_t i = first; i < end; i++)
            if (!cut(&labels[i], style, shared, room))
                return false;
    }
    return true;
}

/* A label that even the most lines would not hold gains the sheet none. */
static uint32_t lines_for(const char *const *labels, size_t count, size_t columns)
{
    uint64_t lines = LEAST_LABEL_LINES;
    for (size_t i = 0; i < count; i++) {
        uint64_t own = labels[i] ? divide_up(lumat_count_characters(labels[i]), columns) : 0;
        lines = own <= MOST_LABEL_LINES ? MAX(lines, own) : lines;
    }
    return (uint32_t)lines;
}

bool lumat_fit_labels(const char *const *labels, size_t count, size_t columns, label_set *out)
{
    *out = (label_set){calloc(count, sizeof *out->texts), 0, lines_for(labels, count, columns)};
    size_t room = columns * out->lines;
    card_label *all = calloc(count, sizeof *all);
    size_t found = 0;
    bool fine = out->texts && all;
    for (size_t i = 0; i < count && fine; i++)
        if (labels[i]) {
            all[found] = (card_label){labels[i], .card = i};
            fine = cut(&all[found++], KEEP_ENDS, 0, room);
        }
    fine = fine && cut_again_where_alike(all, found, KEEP_DIFFERENCE, room) &&
           cut_again_where_alike(all, found, KEEP_NUMBER, room);
    for (size_t i = 0; i < found; i++)
        out->texts[all[i].card] = all[i].cut;
    out->count = out->texts ? count : 0;
    free(all);
    return fine;
}

void lumat_labels_free(label_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->texts[i]);
    free(set->texts);
}
