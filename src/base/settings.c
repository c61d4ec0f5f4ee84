#include "base/settings.h"

#include <string.h>

bool lumat_same_text(text_part a, text_part b)
{
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

text_part lumat_trimmed(text_part text)
{
    while (text.length && is_space(text.start[text.length - 1]))
        text.length--;
    while (text.length && is_space(text.start[0]))
        text = (text_part){text.start + 1, text.length - 1};
    return text;
}

text_part lumat_after_bom(text_part text)
{
    bool has_bom = text.length >= 3 && memcmp(text.start, "\xEF\xBB\xBF", 3) == 0;
    return has_bom ? (text_part){text.start + 3, text.length - 3} : text;
}

bool lumat_take_line(text_part *rest, text_part *line)
{
    if (!rest->length)
        return false;
    size_t end = 0;
    while (end < rest->length && rest->start[end] != '\n' && rest->start[end] != '\r')
        end++;
    *line = (text_part){rest->start, end};
    end += end + 1 < rest->length && memcmp(rest->start + end, "\r\n", 2) == 0;
    end += end < rest->length;
    *rest = (text_part){rest->start + end, rest->length - end};
    return true;
}

static text_part between(const char *start, const char *end)
{
    return (text_part){start, (size_t)(end - start)};
}

static bool is_quote_mark(text_part text)
{
    return lumat_same_text(lumat_trimmed(text), (text_part){"\"\"\"", 3});
}

bool lumat_take_setting(text_part *rest, setting *out)
{
    *rest = lumat_after_bom(*rest);
    for (text_part line; lumat_take_line(rest, &line);) {
        const char *sign = memchr(line.start, '=', line.length);
        if (!sign || lumat_trimmed(line).start[0] == '#')
            continue;
        *out = (setting){lumat_trimmed(between(line.start, sign)),
                         lumat_trimmed(between(sign + 1, line.start + line.length)), line};
        if (!is_quote_mark(out->value))
            return true;
        out->value = (text_part){rest->start, 0};
        while (lumat_take_line(rest, &line) && !is_quote_mark(line))
            out->value = between(out->value.start, line.start + line.length);
        out->whole = between(out->whole.start, line.start + line.length);
        return true;
    }
    return false;
}

bool lumat_find_setting(text_part text, text_part key, setting *out)
{
    bool found = false;
    for (setting next; lumat_take_setting(&text, &next);)
        if (lumat_same_text(next.key, key)) {
            *out = next;
            found = true;
        }
    return found;
}
