/* Reads and writes the accessors of a model that is being fitted to Luanti. */
#include "gltf/model_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *type_of_width(size_t width)
{
    static const char names[][8] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    return names[MIN(width, COUNT_OF(names)) - 1];
}

void lumat_fitter_start(fitter *f, gltf_document *d, gltf_faults *faults)
{
    *f = (fitter){d, faults, .buffers = calloc(d->buffer_count + 1, sizeof *f->buffers)};
    d->failed |= !f->buffers;
    lumat_gltf_load_buffers(d, faults);
    for (size_t i = 0; f->buffers && i < d->buffer_count; i++)
        f->buffers[i] = (model_bytes){d->buffers[i].bytes.data, d->buffers[i].bytes.size};
}

void lumat_fitter_give_up(fitter *f, place at, const char *why)
{
    if (!f->is_unloadable && fitter_goes_on(f))
        FITTER_REPORT(f, LUMAT_WARNING, "will-not-load",
                      "%s: %s, so Luanti will not load the model", at.path, why);
    f->is_unloadable = true;
}

static size_t index_at(const fitter *f, place owner, const char *key)
{
    return lumat_place_index(owner, key, f->document->root, "accessors");
}

size_t lumat_fitter_count(fitter *f, place owner, const char *key, size_t width)
{
    json_object *found = root_item(f, "accessors", index_at(f, owner, key));
    const char *type = json_object_get_string(member_of(found, "type"));
    int64_t count = lumat_model_whole(member_of(found, "count"), 0);
    if (count > 0 && type && strcmp(type, type_of_width(width)) == 0)
        return (size_t)count;
    lumat_error why;
    lumat_set_error(&why, "its %.40s is not a list of %s", key, type_of_width(width));
    lumat_fitter_give_up(f, owner, why.message);
    return 0;
}

accessor lumat_fitter_read(fitter *f, place owner, const char *key, size_t width)
{
    gltf_document *d = f->document;
    accessor data = {0};
    if (!lumat_fitter_count(f, owner, key, width) || !fitter_goes_on(f))
        return data;
    f->buffers[d->buffer_count] = (model_bytes){(const uint8_t *)f->fresh.data, f->fresh.size};
    lumat_error error;
    lumat_status status = lumat_accessor_read(d->root, f->buffers, d->buffer_count + 1,
                                              (int64_t)index_at(f, owner, key), &data, &error);
    d->failed |= status == LUMAT_NO_MEMORY;
    if (status != LUMAT_OK)
        lumat_fitter_give_up(f, owner, error.message);
    return data;
}

static bool has_room(fitter *f, uint64_t bytes)
{
    if (bytes > f->document->options->max_memory)
        lumat_place_fault(root_of(f->document, f->faults), LUMAT_OVER_LIMIT,
                          "no model is written, since converting it is over the memory limit");
    return fitter_goes_on(f);
}

accessor lumat_fitter_numbers(fitter *f, size_t count, size_t width)
{
    if (!has_room(f, (uint64_t)MIN(count, UINT32_MAX) * width * sizeof(double)))
        return (accessor){0};
    accessor data = {calloc(count * width + 1, sizeof(double)), count, width};
    f->document->failed |= !data.values;
    return data;
}

static void add_bounds(bool *failed, json_object *described, accessor data)
{
    json_object *lows = lumat_json_need(failed, described, "min", json_type_array);
    json_object *highs = lumat_json_need(failed, described, "max", json_type_array);
    for (size_t axis = 0; axis < data.width; axis++) {
        double low = data.values[axis];
        double high = low;
        for (size_t i = 1; i < data.count; i++) {
            low = MIN(low, data.values[i * data.width + axis]);
            high = MAX(high, data.values[i * data.width + axis]);
        }
        lumat_json_append(failed, lows, json_object_new_double((double)(float)low));
        lumat_json_append(failed, highs, json_object_new_double((double)(float)high));
    }
}

static void add_number(buffer *out, double value, size_t size)
{
    float real = (float)value;
    uint32_t bits = 0;
    if (size == sizeof real)
        memcpy(&bits, &real, sizeof bits);
    else
        bits = (uint32_t)CLAMP(value, 0, UINT16_MAX);
    const uint8_t bytes[] = {(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                             (uint8_t)(bits >> 24)};
    lumat_buffer_add(out, bytes, size);
}

static void describe(fitter *f, json_object *described, const char *key, accessor data,
                     accessor_use use)
{
    gltf_document *d = f->document;
    bool is_whole = use == USE_INDICES || strncmp(key, "JOINTS_", strlen("JOINTS_")) == 0;
    size_t size = is_whole ? sizeof(uint16_t) : sizeof(float);
    size_t start = f->fresh.size;
    for (size_t i = 0; i < data.count * data.width; i++) {
        if (!isfinite((float)data.values[i]))
            data.values[i] = 0;
        add_number(&f->fresh, data.values[i], size);
    }
    size_t index = 0;
    json_object *view = lumat_gltf_append(d, "bufferViews", &index);
    set_whole(&d->failed, view, "buffer", d->buffer_count);
    set_whole(&d->failed, view, "byteOffset", start);
    set_whole(&d->failed, view, "byteLength", f->fresh.size - start);
    if (use != USE_ANIMATION)
        set_whole(&d->failed, view, "target", use == USE_INDICES ? GL_INDICES : GL_VERTICES);
    lumat_buffer_add(&f->fresh, "\0\0", padding_of(f->fresh.size));
    d->failed |= f->fresh.failed;
    set_whole(&d->failed, described, "bufferView", index);
    set_whole(&d->failed, described, "componentType", is_whole ? GL_UNSIGNED_SHORT : GL_FLOAT);
    set_whole(&d->failed, described, "count", data.count);
    lumat_json_set(&d->failed, described, "type",
                   json_object_new_string(type_of_width(data.width)));
    if (strcmp(key, "POSITION") == 0 || strcmp(key, "input") == 0)
        add_bounds(&d->failed, described, data);
}

void lumat_fitter_write(fitter *f, json_object *owner, const char *key, accessor data,
                        accessor_use use)
{
    if (!data.values || !has_room(f, f->fresh.size))
        return;
    size_t index = 0;
    describe(f, lumat_gltf_append(f->document, "accessors", &index), key, data, use);
    set_whole(&f->document->failed, owner, key, index);
}

void lumat_fitter_make_floats(fitter *f, place owner, const char *key, size_t width,
                              accessor_use use)
{
    json_object *described = root_item(f, "accessors", index_at(f, owner, key));
    if (!described || lumat_model_whole(member_of(described, "componentType"), 0) == GL_FLOAT)
        return;
    accessor data = lumat_fitter_read(f, owner, key, width);
    if (data.values && has_room(f, f->fresh.size)) {
        for (member m = lumat_members_of(described); lumat_next_member(&m);)
            lumat_json_remove(described, m.key);
        describe(f, described, key, data, use);
    }
    free(data.values);
}

size_t *lumat_fitter_remove(fitter *f, json_object *owner, const char *array, const bool *marked)
{
    bool *failed = &f->document->failed;
    json_object *old = member_of(owner, array);
    size_t *moved = marked ? calloc(length_of(old) + 1, sizeof *moved) : NULL;
    *failed |= !moved;
    if (!moved)
        return NULL;
    json_object *kept = json_object_new_array();
    for (size_t i = 0; i < length_of(old); i++) {
        moved[i] = marked[i] ? NO_INDEX : length_of(kept);
        if (!marked[i])
            lumat_json_append(failed, kept, json_object_get(item_of(old, i)));
    }
    lumat_json_set(failed, owner, array, kept);
    lumat_json_remove_if_empty(owner, array);
    return moved;
}

/* Marks accessors as used or, once `moved` is set, renumbers them. */
typedef struct sweep {
    gltf_document *document;
    size_t count;
    bool *unused;
    size_t *moved;
} sweep;

static void sweep_member(const sweep *s, json_object *owner, const char *key)
{
    int64_t index = lumat_model_whole(member_of(owner, key), -1);
    if (index < 0 || (uint64_t)index >= s->count)
        return;
    if (s->moved)
        set_whole(&s->document->failed, owner, key, s->moved[index]);
    else
        s->unused[index] = false;
}

static void sweep_model(const sweep *s)
{
    json_object *root = s->document->root;
    for (size_t i = 0; i < count_in(s->document, "meshes"); i++) {
        json_object *primitives = member_of(item_of(member_of(root, "meshes"), i), "primitives");
        for (size_t j = 0; j < length_of(primitives); j++) {
            json_object *attributes = member_of(item_of(primitives, j), "attributes");
            sweep_member(s, item_of(primitives, j), "indices");
            for (member m = lumat_members_of(attributes); lumat_next_member(&m);)
                sweep_member(s, attributes, m.key);
        }
    }
    for (size_t i = 0; i < count_in(s->document, "skins"); i++)
        sweep_member(s, item_of(member_of(root, "skins"), i), "inverseBindMatrices");
    for (size_t i = 0; i < count_in(s->document, "animations"); i++) {
        json_object *samplers = member_of(item_of(member_of(root, "animations"), i), "samplers");
        for (size_t j = 0; j < length_of(samplers); j++) {
            sweep_member(s, item_of(samplers, j), "input");
            sweep_member(s, item_of(samplers, j), "output");
        }
    }
}

/* One that has no data takes no room, and may as well keep its number. */
static void drop_unused_accessors(fitter *f)
{
    gltf_document *d = f->document;
    sweep s = {d, count_in(d, "accessors"),
               .unused = calloc(count_in(d, "accessors") + 1, sizeof(bool))};
    for (size_t i = 0; s.unused && i < s.count; i++)
        s.unused[i] = member_of(root_item(f, "accessors", i), "bufferView") ||
                      member_of(root_item(f, "accessors", i), "sparse");
    if (s.unused)
        sweep_model(&s);
    s.moved = lumat_fitter_remove(f, d->root, "accessors", s.unused);
    if (s.moved)
        sweep_model(&s);
    free(s.unused);
    free(s.moved);
}

static void drop_unused_views(gltf_document *d)
{
    size_t count = count_in(d, "bufferViews");
    size_t *uses = lumat_count_references(d, "bufferViews", "bufferView");
    bool *unused = uses ? calloc(count + 1, sizeof *unused) : NULL;
    d->failed |= !unused;
    for (size_t i = 0; unused && i < count; i++)
        unused[i] = !uses[i];
    if (unused)
        lumat_remove_elements(d, "bufferViews", "bufferView", unused);
    free(uses);
    free(unused);
}

static void merge_buffers(fitter *f)
{
    gltf_document *d = f->document;
    size_t index = 0;
    lumat_gltf_append(d, "buffers", &index);
    d->buffers[d->buffer_count++] =
        (gltf_buffer){.bytes = {(const uint8_t *)f->fresh.data, f->fresh.size, f->fresh.data}};
    f->fresh = (buffer){0};
    for (size_t i = 0; i < count_in(d, "bufferViews"); i++) {
        place view = element_of(d, f->faults, "bufferViews", i);
        index = lumat_place_index(view, "buffer", d->root, "buffers");
        if (index != NO_INDEX && !d->buffers[index].bytes.data)
            lumat_place_fault(view, LUMAT_BAD_INPUT, "lies in a buffer that has no data");
    }
    for (size_t i = 0; i < d->buffer_count; i++)
        d->buffers[i].has_gaps = true;
    if (fitter_goes_on(f))
        lumat_pack_buffers(d, f->faults, true);
    size_t kept = count_in(d, "bufferViews") ? 1 : 0;
    while (d->buffer_count > kept)
        free(d->buffers[--d->buffer_count].bytes.owned);
    if (!kept)
        lumat_json_remove(d->root, "buffers");
}

void lumat_fitter_finish(fitter *f)
{
    if (fitter_goes_on(f))
        drop_unused_accessors(f);
    if (fitter_goes_on(f))
        drop_unused_views(f->document);
    if (fitter_goes_on(f))
        merge_buffers(f);
    free(f->fresh.data);
    free(f->buffers);
}
