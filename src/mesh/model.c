#include "mesh/model.h"

#include <string.h>

bool lumat_may_nest(mesh_builder *b, unsigned depth)
{
    if (depth > DEEPEST_NESTING)
        BUILDER_FAIL(b, LUMAT_OVER_LIMIT, "it is nested more than %d deep", DEEPEST_NESTING);
    return b->status == LUMAT_OK;
}

text_cursor lumat_text_of(const uint8_t *data, size_t size)
{
    size_t mark = size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (text_cursor){(const char *)data + mark, (const char *)data + size};
}

static bool take_one_of(text_cursor *text, char first, char second)
{
    bool is_there = text->at < text->end && (*text->at == first || *text->at == second);
    text->at += is_there;
    return is_there;
}

static double take_sign(text_cursor *text)
{
    return take_one_of(text, '-', '+') && text->at[-1] == '-' ? -1 : 1;
}

/* Appends digits to `*value`, and returns how many there were. */
static double take_digits(text_cursor *text, double *value)
{
    const char *start = text->at;
    for (; text->at < text->end && ascii_digit(*text->at); text->at++)
        *value = *value * 10 + (*text->at - '0');
    return (double)(text->at - start);
}

bool lumat_take_decimal(text_cursor *text, double *out)
{
    text_cursor rest = *text;
    double sign = take_sign(&rest);
    double value = 0;
    double whole_digits = take_digits(&rest, &value);
    double places = take_one_of(&rest, '.', '.') ? take_digits(&rest, &value) : 0;
    if (whole_digits + places == 0)
        return false;
    if (take_one_of(&rest, 'e', 'E')) {
        double direction = take_sign(&rest);
        double exponent = 0;
        take_digits(&rest, &exponent);
        places -= direction * exponent;
    }
    *out = sign * (places == 0 ? value : value / pow(10, places));
    *text = rest;
    return true;
}

static model_reader *reader_for(const char *name)
{
    static const struct {
        char ending[8];
        model_reader *read;
    } formats[] = {{".obj", lumat_read_obj},
                   {".b3d", lumat_read_b3d},
                   {".x", lumat_read_x},
                   {".gltf", lumat_read_gltf},
                   {".glb", lumat_read_gltf}};
    const char *ending = name ? strrchr(name, '.') : NULL;
    char lower[sizeof formats->ending] = "";
    for (size_t i = 0; ending && ending[i] && i + 1 < sizeof lower; i++)
        lower[i] = ascii_lower(ending[i]);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(lower, formats[i].ending) == 0)
            return formats[i].read;
    return NULL;
}

bool lumat_is_model_name(const char *name)
{
    return reader_for(name) != NULL;
}

lumat_status lumat_check_model_size(const char *name, uint64_t size, lumat_error *error)
{
    return size <= LUMAT_MAX_MODEL_BYTES
               ? LUMAT_OK
               : FAIL(error, LUMAT_OVER_LIMIT,
                      "%s: it has %llu bytes, and a server sends at most %d", name,
                      (unsigned long long)size, LUMAT_MAX_MODEL_BYTES);
}

lumat_status lumat_mesh_read(const char *name, const uint8_t *data, size_t size, lumat_mesh **out,
                             lumat_error *error)
{
    if (!out || !name || (size && !data))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a model needs a name and bytes");
    *out = NULL;
    if (lumat_check_model_size(name, size, error) != LUMAT_OK)
        return LUMAT_OVER_LIMIT;
    model_reader *read = reader_for(name);
    mesh_builder b = {0};
    if (!read)
        BAD_MODEL(&b, "a model's name must end in .obj, .b3d, .x, .gltf or .glb");
    else if (!size)
        BAD_MODEL(&b, "it is empty");
    else
        read(&b, data, size);
    lumat_status status = lumat_builder_finish(&b, out, &b.error);
    if (status == LUMAT_OK && !(*out)->part_count) {
        lumat_mesh_free(*out);
        *out = NULL;
        status = FAIL(&b.error, LUMAT_BAD_INPUT, "it has no triangles");
    }
    return status == LUMAT_OK ? status : FAIL(error, status, "%s: %s", name, b.error.message);
}
