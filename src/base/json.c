#include "base/json.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_JSON_BYTES = 256 << 20, LEAST_TREE_BYTES = 16 << 20, USUAL_GROWTH = 48 };

/* About what json-c allocates for a text. Even an empty object has a table of 16 entries. */
static uint64_t tree_bytes(const char *text, size_t size)
{
    uint64_t bytes = size;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"')
            for (i++; i < size && text[i] != '"'; i++)
                i += text[i] == '\\';
        else if (text[i] == '{')
            bytes += 720;
        else if (text[i] == '[')
            bytes += 160;
        else if (text[i] == ',' || text[i] == ':')
            bytes += 64;
    }
    return bytes;
}

/* Ordinary JSON may take four times the limit; a text of little but brackets, only the limit. */
static lumat_status check_limit(const char *text, size_t size, uint64_t max_bytes,
                                lumat_error *error)
{
    if (size > MIN(max_bytes, INT_MAX - 1))
        return FAIL(error, LUMAT_OVER_LIMIT, "the JSON is over the size limit of %" PRIu64 " bytes",
                    MIN(max_bytes, INT_MAX - 1));
    uint64_t least = CLAMP(max_bytes, LEAST_TREE_BYTES, UINT64_MAX / 4);
    uint64_t allowed = CLAMP((uint64_t)size * USUAL_GROWTH, least, 4 * least);
    uint64_t needed = tree_bytes(text, size);
    if (needed > allowed)
        return FAIL(error, LUMAT_OVER_LIMIT,
                    "the JSON has so many values that they would take %" PRIu64
                    " MB of memory, and the JSON size limit allows %" PRIu64 " MB",
                    needed >> 20, allowed >> 20);
    return LUMAT_OK;
}

/* Sets *stop to where it failed. A top-level null counts as no document. */
static enum json_tokener_error parse_once(json_tokener *parser, const char *text, size_t size,
                                          json_object **out, size_t *stop)
{
    *out = json_tokener_parse_ex(parser, text, (int)size);
    enum json_tokener_error fault = json_tokener_get_error(parser);
    *stop = json_tokener_get_parse_end(parser);
    if (fault == json_tokener_continue) {
        /* A last line that is a comment needs its end. */
        *out = json_tokener_parse_ex(parser, "\n", 1);
        fault = *out ? json_tokener_success : json_tokener_continue;
    }
    if (fault == json_tokener_continue)
        return json_tokener_error_parse_eof;
    if (fault == json_tokener_success && (*stop < size || !*out)) {
        json_object_put(*out);
        *out = NULL;
        return json_tokener_error_parse_unexpected;
    }
    return fault;
}

lumat_status lumat_json_parse(const void *data, size_t size, int max_depth, json_object **out,
                              bool *lenient, lumat_error *error)
{
    return lumat_json_parse_within(data, size, max_depth, DEFAULT_JSON_BYTES, out, lenient, error);
}

lumat_status lumat_json_parse_within(const void *data, size_t size, int max_depth,
                                     uint64_t max_bytes, json_object **out, bool *lenient,
                                     lumat_error *error)
{
    const char *text = data;
    *out = NULL;
    lumat_status status = check_limit(text, size, max_bytes, error);
    if (status != LUMAT_OK)
        return status;
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        return FAIL(error, LUMAT_BAD_INPUT, "the JSON is UTF-16; save it as UTF-8");
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
        size -= 3;
    }
    json_tokener *parser = json_tokener_new_ex(max_depth + 1);
    if (!parser)
        return OUT_OF_MEMORY(error);
    size_t stop = 0;
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT);
    /* json-c has no code for a failed allocation. */
    errno = 0;
    enum json_tokener_error fault = parse_once(parser, text, size, out, &stop);
    if (lenient)
        *lenient = fault != json_tokener_success;
    if (fault != json_tokener_success && errno != ENOMEM) {
        json_tokener_reset(parser);
        json_tokener_set_flags(parser, 0);
        fault = parse_once(parser, text, size, out, &stop);
    }
    bool starved = errno == ENOMEM;
    json_tokener_free(parser);
    if (fault == json_tokener_success)
        return LUMAT_OK;
    if (starved)
        return OUT_OF_MEMORY(error);
    if (fault == json_tokener_error_depth)
        return FAIL(error, LUMAT_OVER_LIMIT, "the JSON is over the depth limit of %d", max_depth);
    size_t line = 1;
    for (size_t i = 0; i < stop && i < size; i++)
        line += text[i] == '\n';
    return FAIL(error, LUMAT_BAD_INPUT, "not valid JSON: %s at line %zu, byte %zu",
                json_tokener_error_desc(fault), line, stop);
}

size_t lumat_utf8_length(const char *text, size_t length)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80)
        return 1;
    size_t count = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || count > length)
        return 0;
    uint32_t point = bytes[0] & (0x7FU >> count);
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (bytes[i] & 0x3FU);
    }
    return point >= least[count] && point <= 0x10FFFF && (point >> 11) != 0x1B ? count : 0;
}

json_object *lumat_json_bytes(const char *text, size_t length)
{
    buffer clean = {0};
    size_t copied = 0;
    for (size_t i = 0; i < length;) {
        size_t count = lumat_utf8_length(text + i, length - i);
        if (count == 0) {
            lumat_buffer_add(&clean, text + copied, i - copied);
            lumat_buffer_add(&clean, "\xEF\xBF\xBD", 3);
            copied = i + 1;
        }
        i += MAX(count, 1);
    }
    lumat_buffer_add(&clean, text + copied, length - copied);
    json_object *string = clean.failed || clean.size >= INT_MAX
                              ? NULL
                              : json_object_new_string_len(clean.data, (int)clean.size);
    free(clean.data);
    return string;
}

json_object *lumat_json_text(const char *text)
{
    return text ? lumat_json_bytes(text, strlen(text)) : NULL;
}
