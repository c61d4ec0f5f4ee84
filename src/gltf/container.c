#include "gltf/container.h"

#include "store/sink.h"

#include "gltf/place.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void add32(buffer *out, uint64_t value)
{
    const uint8_t bytes[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                              (uint8_t)(value >> 24)};
    lumat_buffer_add(out, bytes, sizeof bytes);
}

lumat_status lumat_gltf_start_glb(lumat_batch *batch, const char *path, byte_span json,
                                  uint64_t bin_size, uint64_t others_size, lumat_error *error)
{
    uint64_t json_size = json.size + padding_of(json.size);
    uint64_t total = GLB_HEADER + CHUNK_HEADER + json_size +
                     (bin_size ? CHUNK_HEADER + bin_size : 0) + others_size;
    if (total > UINT32_MAX)
        return FAIL(error, LUMAT_OVER_LIMIT, "a GLB cannot pass 4 GiB; write a .gltf instead");
    buffer start = {0};
    const uint64_t header[] = {GLB_MAGIC, 2, total, json_size, JSON_CHUNK};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        add32(&start, header[i]);
    lumat_buffer_add(&start, json.data, json.size);
    lumat_buffer_add(&start, "   ", padding_of(json.size));
    if (bin_size) {
        add32(&start, bin_size);
        add32(&start, BIN_CHUNK);
    }
    lumat_batch_fail(batch, start.failed ? LUMAT_NO_MEMORY : LUMAT_OK, NULL);
    lumat_batch_add(batch, path, start.data, start.size);
    free(start.data);
    return lumat_batch_check(batch, error);
}

/* json-c keeps the text of a decimal, but not of -0 or a very long integer. With this after it,
 * such a number is a decimal until it has been parsed. */
static const char disguise[] = "E-0000000";

typedef struct survey {
    buffer disguised; /* Empty unless some number needs it. */
    size_t copied, members;
    bool odd_escape, not_a_number;
    bool has_comment; /* Or single quotes: either may hide a colon from the count. */
} survey;

static bool is_surrogate(const char *text, size_t at, size_t size, const char *second_digits)
{
    return at + 6 <= size && text[at] == '\\' && text[at + 1] == 'u' &&
           ascii_lower(text[at + 2]) == 'd' && text[at + 3] &&
           strchr(second_digits, ascii_lower(text[at + 3]));
}

/* Returns the position of the closing quote. */
static size_t survey_string(survey *s, const char *text, size_t at, size_t size)
{
    bool has_nul = false;
    for (at++; at < size && text[at] != '"'; at++) {
        if (text[at] != '\\')
            continue;
        has_nul |= at + 6 <= size && memcmp(text + at, "\\u0000", 6) == 0;
        if (is_surrogate(text, at, size, "89ab") && is_surrogate(text, at + 6, size, "cdef"))
            at += 6;
        else
            s->odd_escape |= is_surrogate(text, at, size, "89abcdef");
        at++;
    }
    s->odd_escape |= has_nul && at + 1 < size && text[at + 1] == ':';
    return at;
}

/* Returns the position of its last character. */
static size_t survey_number(survey *s, const char *text, size_t at, size_t size)
{
    size_t end = at + 1;
    bool whole = true;
    for (; end < size && text[end] && strchr("0123456789.eE+-", text[end]); end++)
        whole &= ascii_digit(text[end]);
    if (whole && (end - at > 18 || (end - at == 2 && memcmp(text + at, "-0", 2) == 0))) {
        lumat_buffer_add(&s->disguised, text + s->copied, end - s->copied);
        lumat_buffer_add(&s->disguised, disguise, sizeof disguise - 1);
        s->copied = end;
    }
    return end - 1;
}

static survey survey_text(const char *text, size_t size)
{
    survey s = {0};
    for (size_t at = 0; at < size; at++) {
        if (text[at] == '"')
            at = survey_string(&s, text, at, size);
        else if (text[at] == '-' || ascii_digit(text[at]))
            at = survey_number(&s, text, at, size);
        else if (text[at] == ':')
            s.members++;
        else if (text[at] == 'N' || text[at] == 'I')
            s.not_a_number = true;
        else if (text[at] == '/' || text[at] == '\'')
            s.has_comment = true;
    }
    if (s.copied)
        lumat_buffer_add(&s.disguised, text + s.copied, size - s.copied);
    return s;
}

/* Takes the disguises off, and counts the members of all objects. */
static size_t unmask(json_object *value)
{
    char *text =
        json_object_is_type(value, json_type_double) ? json_object_get_userdata(value) : NULL;
    if (text && lumat_ends_with(text, disguise))
        text[strlen(text) - strlen(disguise)] = '\0';
    size_t members = 0;
    for (size_t i = 0; i < length_of(value); i++)
        members += unmask(item_of(value, i));
    for (member m = lumat_members_of(value); lumat_next_member(&m);)
        members += 1 + unmask(m.value);
    return members;
}

lumat_status lumat_gltf_parse(byte_span json, const lumat_gltf_options *options, const char *file,
                              json_object **out, const char **lost, lumat_error *error)
{
    *out = NULL;
    if (json.size > options->max_json_bytes)
        return FAIL(error, LUMAT_OVER_LIMIT, "the JSON is over the size limit of %" PRIu64 " bytes",
                    options->max_json_bytes);
    survey s = survey_text((const char *)json.data, json.size);
    uint64_t limit = MAX(options->max_json_bytes, s.disguised.size);
    if (s.copied)
        json = (byte_span){(const uint8_t *)s.disguised.data, s.disguised.size};
    bool lenient = false;
    lumat_status status = s.disguised.failed ? OUT_OF_MEMORY(error)
                                             : lumat_json_parse_within(json.data, json.size,
                                                                       (int)options->max_json_depth,
                                                                       limit, out, &lenient, error);
    free(s.disguised.data);
    if (status != LUMAT_OK)
        return status;
    const lumat_reporter *reporter = options->reporter;
    bool lost_members = unmask(*out) < s.members && !s.has_comment;
    *lost = s.has_comment ? "a comment, or text in single quotes" : NULL;
    if (lost_members)
        *lost = "an object with the same key twice";
    if (lenient)
        lumat_report(reporter, LUMAT_WARNING, "loose-json", file,
                     "not strict JSON (a trailing comma or a comment, perhaps); read anyway");
    if (lost_members)
        lumat_report(reporter, LUMAT_WARNING, "odd-json", file,
                     "an object has the same key twice; the last one counts");
    if (s.not_a_number && !lenient)
        lumat_report(reporter, LUMAT_WARNING, "odd-json", file,
                     "NaN and Infinity are not JSON, and other readers may refuse them");
    if (s.odd_escape)
        lumat_report(reporter, LUMAT_WARNING, "odd-json", file,
                     "half of a surrogate pair, or a NUL in a key, cannot be kept as written");
    return LUMAT_OK;
}
