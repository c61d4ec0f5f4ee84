/* Adds settings to a minetest.conf, and takes them out again. The client rewrites that file when
 * it exits: it keeps comments, but gives every line of one name the same value. So the user's own
 * lines wait in comments, and everything that undoing needs is in the file itself. */
#include "base/settings.h"

#include <lumat/relight.h>

#include <stdlib.h>
#include <string.h>

#define SET_ASIDE "# before lumat relight: "
#define RECORD "# lumat relight set: "
#define BEGIN "# lumat relight: begin"
#define END "# lumat relight: end"
#define WAS_MISSING ", in a new file"
#define WAS_UNENDED ", after an unended line"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A setting, with all the lines of its value, or any other one line. */
typedef struct entry {
    text_part whole, name, value;
    bool is_unclosed;
} entry;

static text_part line_at(const char *text)
{
    size_t length = strcspn(text, "\n");
    return (text_part){text, length + (text[length] == '\n')};
}

static text_part trimmed(const char *start, const char *end)
{
    return lumat_trimmed((text_part){start, (size_t)(end - start)});
}

#define IS(a, literal) lumat_same_text(a, (text_part){literal, sizeof(literal) - 1})
#define STARTS(text, literal) (strncmp(text, literal, sizeof(literal) - 1) == 0)

static entry one_line(const char *text)
{
    entry e = {.whole = line_at(text)};
    const char *end = text + e.whole.length;
    text_part content = trimmed(text, end);
    const char *sign = memchr(text, '=', e.whole.length);
    if (sign && content.start[0] != '#') {
        e.name = trimmed(text, sign);
        e.value = trimmed(sign + 1, end);
    } else if (IS(content, "}") || IS(content, "\"\"\"")) {
        e.value = content;
    }
    return e;
}

/* A value goes on to further lines if it is """ or {. */
static entry entry_at(const char *text)
{
    entry e = one_line(text);
    bool quoted = e.name.length && IS(e.value, "\"\"\"");
    size_t groups = e.name.length && IS(e.value, "{");
    const char *inside = text + e.whole.length;
    while ((quoted || groups) && text[e.whole.length]) {
        entry next = one_line(text + e.whole.length);
        e.value = trimmed(inside, next.whole.start);
        e.whole.length += next.whole.length;
        if (IS(next.value, "\"\"\"") && quoted != (next.name.length != 0))
            quoted = !quoted;
        else if (!quoted)
            groups += (size_t)(next.name.length ? IS(next.value, "{") : -IS(next.value, "}"));
    }
    e.is_unclosed = quoted || groups;
    return e;
}

/* The last one, which is the one in force. Its name is empty if there is none. */
static entry find(const char *text, text_part name)
{
    entry found = {0};
    for (entry e; *text; text += e.whole.length) {
        e = entry_at(text);
        if (e.name.length && lumat_same_text(e.name, name))
            found = e;
    }
    return found;
}

static lumat_status finish(buffer *text, lumat_bytes *out, lumat_error *error)
{
    lumat_buffer_add(text, "", 0);
    *out = (lumat_bytes){0};
    if (text->failed) {
        free(text->data);
        return OUT_OF_MEMORY(error);
    }
    *out = (lumat_bytes){(uint8_t *)text->data, text->size};
    return LUMAT_OK;
}

static const char *find_line(const char *text, const char *start)
{
    for (; *text; text += line_at(text).length)
        if (strncmp(text, start, strlen(start)) == 0)
            return text;
    return NULL;
}

/* The client may drop an installed line and add it again further down, so they are known by the
 * comments that record them. One with another value is the user's choice since, such as a pack that
 * was picked in the menu. */
static bool is_installed(const char *begin, const char *end, entry e)
{
    const text_part value = one_line(e.whole.start).value;
    for (const char *at = begin; e.name.length && at < end; at += line_at(at).length) {
        entry record = STARTS(at, RECORD) ? one_line(at + strlen(RECORD)) : (entry){0};
        if (lumat_same_text(record.name, e.name) && lumat_same_text(record.value, value))
            return true;
    }
    return false;
}

static void drop_line_ending(buffer *text, const char *ending)
{
    if (text->data && lumat_ends_with(text->data, ending))
        text->data[text->size -= strlen(ending)] = '\0';
}

lumat_status lumat_settings_remove(const char *text, lumat_bytes *out, lumat_error *error)
{
    *out = (lumat_bytes){0};
    if (!text)
        return LUMAT_OK;
    buffer kept = {0};
    if (STARTS(text, BYTE_ORDER_MARK)) {
        lumat_buffer_print(&kept, BYTE_ORDER_MARK);
        text += strlen(BYTE_ORDER_MARK);
    }
    const char *begin = find_line(text, BEGIN);
    const char *end = find_line(text, END);
    if (!begin != !end) {
        free(kept.data);
        return FAIL(error, LUMAT_BAD_INPUT, "it has a line \"%s\", but no line \"%s\"",
                    begin ? BEGIN : END, begin ? END : BEGIN);
    }
    size_t size_at_begin = 0;
    for (entry e; *text; text += e.whole.length) {
        e = entry_at(text);
        size_t skipped = end && STARTS(text, SET_ASIDE) ? strlen(SET_ASIDE) : 0;
        if (text == begin)
            size_at_begin = kept.size;
        else if (!begin || (text != end && !STARTS(text, RECORD) && !is_installed(begin, end, e)))
            lumat_buffer_add(&kept, text + skipped, e.whole.length - skipped);
    }
    if (begin && STARTS(begin, BEGIN WAS_UNENDED) && kept.size == size_at_begin)
        drop_line_ending(&kept, STARTS(begin, BEGIN WAS_UNENDED "\r") ? "\r\n" : "\n");
    if (begin && STARTS(begin, BEGIN WAS_MISSING) && !kept.size && !kept.failed) {
        free(kept.data);
        return LUMAT_OK;
    }
    return finish(&kept, out, error);
}

static void set_aside(buffer *out, text_part lines)
{
    for (size_t at = 0; at < lines.length; at += line_at(lines.start + at).length) {
        lumat_buffer_print(out, SET_ASIDE);
        lumat_buffer_add(out, lines.start + at, line_at(lines.start + at).length);
    }
}

static void add_block(buffer *out, const char *own, const char *settings)
{
    const char *ending = own && strstr(own, "\r\n") ? "\r\n" : "\n";
    bool is_unended = own && *own && !lumat_ends_with(own, "\n");
    const char *state = is_unended ? WAS_UNENDED : "";
    lumat_buffer_print(out, "%s" BEGIN "%s%s", is_unended ? ending : "", own ? state : WAS_MISSING,
                       ending);
    for (entry e; *settings; settings += e.whole.length) {
        e = entry_at(settings);
        if (!e.name.length)
            continue;
        text_part lines = trimmed(settings, settings + e.whole.length);
        text_part first = lumat_trimmed(line_at(settings));
        lumat_buffer_print(out, RECORD "%.*s%s", (int)first.length, first.start, ending);
        lumat_buffer_print(out, "%.*s%s", (int)lines.length, lines.start, ending);
    }
    lumat_buffer_print(out, END "%s", ending);
}

lumat_status lumat_settings_install(const char *text, const char *settings, lumat_bytes *out,
                                    lumat_error *error)
{
    lumat_bytes before;
    *out = (lumat_bytes){0};
    lumat_status status = lumat_settings_remove(text, &before, error);
    if (status != LUMAT_OK)
        return status;
    const char *own = (const char *)before.data;
    buffer result = {0};
    if (own && STARTS(own, BYTE_ORDER_MARK)) {
        lumat_buffer_print(&result, BYTE_ORDER_MARK);
        own += strlen(BYTE_ORDER_MARK);
    }
    entry e = {0};
    for (const char *at = own; at && *at; at += e.whole.length) {
        e = entry_at(at);
        if (find(settings, e.name).name.length)
            set_aside(&result, e.whole);
        else
            lumat_buffer_add(&result, at, e.whole.length);
    }
    add_block(&result, own, settings);
    if (e.is_unclosed) {
        free(result.data);
        status = FAIL(error, LUMAT_BAD_INPUT, "the value of %.*s is never closed",
                      (int)MIN(e.name.length, 80), e.name.start);
    }
    free(before.data);
    return status == LUMAT_OK ? finish(&result, out, error) : status;
}

lumat_status lumat_settings_get(const char *text, const char *name, lumat_bytes *out,
                                lumat_error *error)
{
    lumat_bytes own;
    *out = (lumat_bytes){0};
    lumat_status status = lumat_settings_remove(text, &own, error);
    const char *at = own.data ? (const char *)own.data : "";
    entry e = find(at + (STARTS(at, BYTE_ORDER_MARK) ? 3 : 0), (text_part){name, strlen(name)});
    if (e.value.length) {
        buffer value = {0};
        lumat_buffer_add(&value, e.value.start, e.value.length);
        status = finish(&value, out, error);
    }
    free(own.data);
    return status;
}
