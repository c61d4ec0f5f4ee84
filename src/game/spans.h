/* Reading the engine's text files, which have no escapes. */
#ifndef LUMAT_GAME_SPANS_H
#define LUMAT_GAME_SPANS_H

#include "core/syntax.h"

#include <string.h>

static inline span span_of(const char *text, size_t length)
{
    return (span){.text = text, .length = length};
}

static inline bool span_take_prefix(span *s, const char *prefix)
{
    size_t length = strlen(prefix);
    if (s->length < length || memcmp(s->text, prefix, length) != 0)
        return false;
    *s = span_from(*s, length);
    return true;
}

static inline bool span_equals(span s, const char *word)
{
    return span_take_prefix(&s, word) && s.length == 0;
}

static inline span span_trimmed(span s)
{
    while (s.length && (uint8_t)s.text[0] <= ' ')
        s = span_from(s, 1);
    while (s.length && (uint8_t)s.text[s.length - 1] <= ' ')
        s.length--;
    return s;
}

#endif
