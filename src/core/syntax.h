/* Reading the text of an expression the way Luanti does, keeping track of where each byte was. */
#ifndef LUMAT_CORE_SYNTAX_H
#define LUMAT_CORE_SYNTAX_H

#include "core/basics.h"

typedef struct span {
    const char *text;
    size_t length;
    /* Where the text lies in the whole expression: from `offset` on or, once escapes have been
     * removed, at origins[0] to origins[length]. */
    size_t offset;
    const uint32_t *origins;
} span;

static inline size_t span_origin(span s, size_t index)
{
    return s.origins ? s.origins[index] : s.offset + index;
}

static inline span span_slice(span s, size_t start, size_t end)
{
    return (span){s.text + start, end - start, s.offset + start,
                  s.origins ? s.origins + start : NULL};
}

static inline span span_from(span s, size_t start)
{
    return span_slice(s, start, s.length);
}

/* Even a backslash that is itself escaped makes the next byte inert. */
static inline bool span_is_inert(span s, size_t index)
{
    return index > 0 && s.text[index - 1] == '\\';
}

/* Luanti finds parts from the right, and gives up on all that is left of a bad parenthesis. */
typedef struct balance {
    enum { BALANCED, NEVER_CLOSED, NEVER_OPENED, TOO_DEEP } fault;
    size_t fault_at;
    size_t sound_from; /* Where the parts that still run begin; past the end if none do. */
} balance;

balance lumat_check_balance(span expression);
/* The end of the part that begins at `start`, in text that balances from there on. */
size_t lumat_part_end(span expression, size_t start);

/* These take an argument and its delimiter from the front of *rest. */
span lumat_take(span *rest, char delimiter);
span lumat_take_nested(span *rest);
/* Reads like atoi(). */
int32_t lumat_take_integer(span *rest, char delimiter);

/* Removes one level of escapes into `text` and `origins`, which hold length and length + 1. */
span lumat_unescape(span escaped, char *text, uint32_t *origins);
/* `out` holds as many bytes as the text has. False unless the text is canonical base64. */
bool lumat_decode_base64(span text, uint8_t *out, size_t *size);
/* The colour name that `text` nearly is, or NULL. */
const char *lumat_nearest_colour(const char *text, size_t length);

#endif
