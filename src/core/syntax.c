#include "core/syntax.h"

#include <string.h>

enum { DEEPEST_GROUP = 255 };

/* The usual case, found with memchr(): no group lies inside another. */
static bool balances_shallowly(span text)
{
    for (size_t at = 0;;) {
        const char *open = memchr(text.text + at, '(', text.length - at);
        const char *close = memchr(text.text + at, ')', text.length - at);
        if (!open || !close)
            return !open && !close;
        at = (size_t)(close - text.text) + 1;
        if (close < open || memchr(open + 1, '(', (size_t)(close - open - 1)) ||
            span_is_inert(text, (size_t)(open - text.text)) || span_is_inert(text, at - 1))
            return false;
    }
}

balance lumat_check_balance(span expression)
{
    if (balances_shallowly(expression))
        return (balance){BALANCED, 0, 0};
    balance result = {BALANCED, 0, expression.length + 1};
    unsigned depth = 0;
    for (size_t i = expression.length; i-- > 0;) {
        char c = expression.text[i];
        if ((c != '^' && c != '(' && c != ')') || span_is_inert(expression, i))
            continue;
        if (c == '^') {
            if (depth == 0)
                result.sound_from = i + 1;
        } else if (c == ')') {
            if (depth == 0)
                result.fault_at = i;
            if (++depth > DEEPEST_GROUP)
                return (balance){TOO_DEEP, i, result.sound_from};
        } else if (depth-- == 0) {
            return (balance){NEVER_CLOSED, i, result.sound_from};
        }
    }
    if (depth > 0)
        result.fault = NEVER_OPENED;
    else
        result.sound_from = 0;
    return result;
}

size_t lumat_part_end(span expression, size_t start)
{
    /* Most parts run plainly to the next caret. */
    const char *part = expression.text + start;
    const char *caret = memchr(part, '^', expression.length - start);
    size_t end = caret ? (size_t)(caret - expression.text) : expression.length;
    if (!span_is_inert(expression, end) && !memchr(part, '(', end - start))
        return end;

    /* And most groups end at the first bracket that closes. */
    const char *close = *part == '(' && !span_is_inert(expression, start)
                            ? memchr(part, ')', expression.length - start)
                            : NULL;
    if (close && close[-1] != '\\' && !memchr(part + 1, '(', (size_t)(close - part - 1))) {
        end = (size_t)(close + 1 - expression.text);
        if (end == expression.length || close[1] == '^')
            return end;
    }

    unsigned depth = 0;
    for (size_t i = start; i < expression.length; i++) {
        char c = expression.text[i];
        if ((c != '^' && c != '(' && c != ')') || span_is_inert(expression, i))
            continue;
        if (c == '(')
            depth++;
        else if (c == ')')
            depth--;
        else if (depth == 0)
            return i;
    }
    return expression.length;
}

static span take_until(span *rest, size_t end)
{
    span taken = span_slice(*rest, 0, end);
    *rest = span_from(*rest, MIN(end + 1, rest->length));
    return taken;
}

span lumat_take(span *rest, char delimiter)
{
    const char *found = memchr(rest->text, delimiter, rest->length);
    return take_until(rest, found ? (size_t)(found - rest->text) : rest->length);
}

span lumat_take_nested(span *rest)
{
    size_t end = 0;
    while (end < rest->length && (rest->text[end] != ':' || span_is_inert(*rest, end)))
        end++;
    return take_until(rest, end);
}

int32_t lumat_take_integer(span *rest, char delimiter)
{
    span word = lumat_take(rest, delimiter);
    const char *at = word.text;
    const char *end = at + word.length;
    while (at < end && (*at == ' ' || (*at >= '\t' && *at <= '\r')))
        at++;
    bool negative = at < end && *at == '-';
    if (at < end && (*at == '-' || *at == '+'))
        at++;
    /* Past 32 bits Luanti depends on its C library. This is glibc's way: saturate at 64 bits,
     * then keep the low half. */
    const uint64_t most = (uint64_t)INT64_MAX + negative;
    uint64_t value = 0;
    for (; at < end && ascii_digit(*at); at++)
        value = value > most / 10 ? most : MIN(value * 10 + (uint64_t)(*at - '0'), most);
    return (int32_t)(uint32_t)(negative ? 0 - value : value);
}

span lumat_unescape(span escaped, char *text, uint32_t *origins)
{
    size_t length = 0;
    for (size_t i = 0; i < escaped.length; i++) {
        origins[length] = (uint32_t)span_origin(escaped, i);
        if (escaped.text[i] == '\\' && ++i == escaped.length)
            break;
        text[length++] = escaped.text[i];
    }
    origins[length] = (uint32_t)span_origin(escaped, escaped.length);
    return (span){text, length, 0, origins};
}

static int base64_value(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (ascii_digit(c))
        return c - '0' + 52;
    if (c == '+' || c == '/')
        return c == '+' ? 62 : 63;
    return -1;
}

bool lumat_decode_base64(span text, uint8_t *out, size_t *size)
{
    size_t digits = text.length;
    while (digits > 0 && text.text[digits - 1] == '=')
        digits--;
    size_t padding = text.length - digits;
    if (digits % 4 == 1 || (padding != 0 && padding != (4 - digits % 4) % 4))
        return false;
    unsigned pending = 0;
    unsigned bit_count = 0;
    *size = 0;
    for (size_t i = 0; i < digits; i++) {
        int value = base64_value(text.text[i]);
        if (value < 0)
            return false;
        pending = pending << 6 | (unsigned)value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            out[(*size)++] = (uint8_t)(pending >> bit_count);
            pending &= (1U << bit_count) - 1;
        }
    }
    return pending == 0;
}
