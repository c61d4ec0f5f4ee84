/* json-c, as every module uses it. */
#ifndef LUMAT_BASE_JSON_H
#define LUMAT_BASE_JSON_H

#include "base/support.h"

#include <json.h>

enum {
    DEFAULT_JSON_DEPTH = 128,
    JSON_ONE_LINE = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE,
    JSON_INDENTED =
        JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE
};

/* Parses a whole document, skipping a byte order mark. What strict JSON forbids, such as a
 * trailing comma, is read on a second try, and then `*lenient` is set. `lenient` may be NULL. */
lumat_status lumat_json_parse(const void *data, size_t size, int max_depth, json_object **out,
                              bool *lenient, lumat_error *error);

/* The same under a limit on the text's size, which also bounds the memory that its tree takes. */
lumat_status lumat_json_parse_within(const void *data, size_t size, int max_depth,
                                     uint64_t max_bytes, json_object **out, bool *lenient,
                                     lumat_error *error);

/* A JSON string from anyone's bytes: whatever is not UTF-8 becomes U+FFFD. */
json_object *lumat_json_bytes(const char *text, size_t length);
/* The same for a C string. NULL gives JSON's null. */
json_object *lumat_json_text(const char *text);

/* The length of the UTF-8 character at the front of the text, or 0 if it is malformed. */
size_t lumat_utf8_length(const char *text, size_t length);

#endif
