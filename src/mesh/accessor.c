#include "mesh/accessor.h"

#include <stdlib.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };
/* With no bufferView, nothing else bounds an accessor's size. */
enum { MOST_UNSTORED_NUMBERS = 1 << 24 };

json_object *lumat_model_member(json_object *object, const char *key)
{
    return json_object_is_type(object, json_type_object) ? json_object_object_get(object, key)
                                                         : NULL;
}

size_t lumat_model_count(json_object *object, const char *key)
{
    json_object *list = lumat_model_member(object, key);
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

json_object *lumat_model_element(json_object *object, const char *key, int64_t index)
{
    return index >= 0 && (uint64_t)index < lumat_model_count(object, key)
               ? json_object_array_get_idx(lumat_model_member(object, key), (size_t)index)
               : NULL;
}

int64_t lumat_model_whole(json_object *value, int64_t if_absent)
{
    if (!value)
        return if_absent;
    bool is_number =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    double number = is_number ? json_object_get_double(value) : -1;
    return number >= 0 && number <= UINT32_MAX && number == (double)(int64_t)number
               ? (int64_t)number
               : -1;
}

static int64_t whole_member(json_object *object, const char *key, int64_t if_absent)
{
    return lumat_model_whole(lumat_model_member(object, key), if_absent);
}

typedef struct storage {
    json_object *root;
    const model_bytes *buffers;
    size_t buffer_count;
} storage;

/* Elements of `width` numbers, and where they lie. */
typedef struct elements {
    int64_t type;
    bool normalised;
    size_t count, width, stride;
    const uint8_t *data;
} elements;

static size_t size_of_type(int64_t type)
{
    if (type == UNSIGNED_INT || type == FLOAT)
        return 4;
    return type >= BYTE && type <= UNSIGNED_SHORT ? (type < SHORT ? 1 : 2) : 0;
}

/* Sets `data` and `stride` from the owner's bufferView. False unless every element lies in it. */
static bool locate(const storage *s, json_object *owner, elements *e)
{
    json_object *view =
        lumat_model_element(s->root, "bufferViews", whole_member(owner, "bufferView", -1));
    int64_t size = (int64_t)(size_of_type(e->type) * e->width);
    int64_t which = whole_member(view, "buffer", -1);
    int64_t start = whole_member(view, "byteOffset", 0);
    int64_t length = whole_member(view, "byteLength", -1);
    int64_t stride = whole_member(view, "byteStride", 0);
    int64_t offset = whole_member(owner, "byteOffset", 0);
    stride = stride ? stride : size;
    if (!size || which < 0 || (uint64_t)which >= s->buffer_count || start < 0 || length < 0 ||
        offset < 0 || stride < size || (uint64_t)(start + length) > s->buffers[which].size ||
        offset + size > length || (int64_t)e->count - 1 > (length - offset - size) / stride)
        return false;
    e->data = s->buffers[which].data + start + offset;
    e->stride = (size_t)stride;
    return true;
}

static double number_at(const elements *e, size_t element, size_t component)
{
    size_t size = size_of_type(e->type);
    const uint8_t *bytes = e->data + element * e->stride + component * size;
    uint32_t word = 0;
    uint32_t largest = 0;
    for (size_t i = size; i-- > 0;) {
        word = word << 8 | bytes[i];
        largest = largest << 8 | UINT8_MAX;
    }
    if (e->type == FLOAT) {
        float value = 0;
        memcpy(&value, &word, sizeof value);
        return value;
    }
    double value = word;
    if (e->type == BYTE || e->type == SHORT) {
        value -= word > largest / 2 ? largest + 1.0 : 0;
        largest /= 2;
    }
    return e->normalised ? MAX(value / largest, -1) : value;
}

static size_t width_of(json_object *type)
{
    static const struct {
        char name[8];
        size_t width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                 {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};
    for (size_t i = 0; i < COUNT_OF(types) && json_object_is_type(type, json_type_string); i++)
        if (strcmp(json_object_get_string(type), types[i].name) == 0)
            return types[i].width;
    return 0;
}

static bool apply_sparse(const storage *s, json_object *sparse, elements values, accessor *out)
{
    json_object *where = lumat_model_member(sparse, "indices");
    int64_t count = whole_member(sparse, "count", -1);
    if (count < 1 || (uint64_t)count > out->count)
        return false;
    values.count = (size_t)count;
    elements indices = {whole_member(where, "componentType", 0), .count = values.count, .width = 1};
    if (!locate(s, where, &indices) || !locate(s, lumat_model_member(sparse, "values"), &values))
        return false;
    for (size_t i = 0; i < values.count; i++) {
        double index = number_at(&indices, i, 0);
        if (!(index >= 0 && index < (double)out->count))
            return false;
        for (size_t j = 0; j < out->width; j++)
            out->values[(size_t)index * out->width + j] = number_at(&values, i, j);
    }
    return true;
}

lumat_status lumat_accessor_read(json_object *root, const model_bytes *buffers, size_t buffer_count,
                                 int64_t index, accessor *out, lumat_error *error)
{
    *out = (accessor){0};
    const storage s = {root, buffers, buffer_count};
    json_object *given = lumat_model_element(root, "accessors", index);
    int64_t count = whole_member(given, "count", -1);
    elements e = {whole_member(given, "componentType", 0),
                  json_object_get_boolean(lumat_model_member(given, "normalized")),
                  (size_t)MAX(count, 0), .width = width_of(lumat_model_member(given, "type"))};
    if (!e.count || !e.width || !size_of_type(e.type))
        return FAIL(error, LUMAT_BAD_INPUT,
                    "/accessors/%lld is missing, or has a bad count or type", (long long)index);
    if (lumat_model_member(given, "bufferView") ? !locate(&s, given, &e)
                                                : e.count > MOST_UNSTORED_NUMBERS / e.width)
        return FAIL(error, LUMAT_BAD_INPUT, "/accessors/%lld does not lie within a buffer",
                    (long long)index);
    double *values = calloc(e.count, e.width * sizeof *values);
    if (!values)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; e.data && i < e.count; i++)
        for (size_t j = 0; j < e.width; j++)
            values[i * e.width + j] = number_at(&e, i, j);
    *out = (accessor){values, e.count, e.width};
    json_object *sparse = lumat_model_member(given, "sparse");
    if (!sparse || apply_sparse(&s, sparse, e, out))
        return LUMAT_OK;
    free(values);
    *out = (accessor){0};
    return FAIL(error, LUMAT_BAD_INPUT, "/accessors/%lld/sparse is out of bounds",
                (long long)index);
}
