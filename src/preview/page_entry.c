/* Turns a subject or a model into what the page stores of it: JSON, and blocks that it names. */
#include "preview/page.h"

#include "base/json.h"
#include "core/primitives.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One material, cut into one grid of frames. */
typedef struct stored_maps {
    const lumat_material *material;
    lumat_frames grid;
    buffer members;
    bool sheer;
} stored_maps;

typedef struct encoder {
    lumat_page_entry *entry;
    int level;
    uint32_t most_side;
    stored_maps *maps;
    size_t map_count, map_capacity;
    lumat_status status; /* The first failure, after which nothing more is done. */
} encoder;

void lumat_page_add_string(buffer *out, const char *text)
{
    json_object *string = lumat_json_text(text ? text : "");
    const char *json = string ? json_object_to_json_string_ext(string, JSON_ONE_LINE) : NULL;
    out->failed |= !json;
    while (json && *json) {
        size_t plain = strcspn(json, "<");
        lumat_buffer_add(out, json, plain);
        json += plain;
        if (*json) {
            lumat_buffer_print(out, "\\u003c");
            json++;
        }
    }
    json_object_put(string);
}

/* As counts of millionths, since printf's decimal point follows the host's locale. */
void lumat_page_add_numbers(buffer *out, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        lumat_buffer_print(out, "%s%llde-6", i ? "," : "", llround((double)values[i] * 1e6));
}

static void note(encoder *e, lumat_status status)
{
    if (e->status == LUMAT_OK)
        e->status = status;
}

/* Takes the bytes, and writes their key. */
static void add_block(encoder *e, lumat_bytes bytes, buffer *out)
{
    lumat_page_entry *entry = e->entry;
    if (!bytes.data || !GROW(entry->blocks, entry->block_count, entry->block_capacity)) {
        free(bytes.data);
        note(e, LUMAT_NO_MEMORY);
        return;
    }
    page_block *block = &entry->blocks[entry->block_count++];
    block->bytes = bytes;
    (void)snprintf(block->key, sizeof block->key, "%016" PRIx64 "%016" PRIx64,
                   lumat_hash(bytes.data, bytes.size, 1), lumat_hash(bytes.data, bytes.size, 2));
    lumat_buffer_print(out, "\"%s\"", block->key);
}

static void copy_rows(texel *out, size_t out_stride, const texel *in, size_t in_stride,
                      rectangle size)
{
    for (size_t y = 0; y < size.height; y++)
        memcpy(out + y * out_stride, in + y * in_stride, size.width * sizeof(texel));
}

/* Frame by frame, so that none bleeds into the next. */
static lumat_status encode_smaller(lumat_image image, lumat_plane plane, lumat_frames grid,
                                   rectangle from, rectangle to, int level, lumat_bytes *png)
{
    size_t width = (size_t)to.width * grid.columns;
    size_t height = (size_t)to.height * grid.rows;
    texel *all = malloc(width * height * sizeof(texel));
    texel *large = malloc((size_t)from.width * from.height * sizeof(texel));
    texel *small = malloc((size_t)to.width * to.height * sizeof(texel));
    lumat_status status = all && large && small ? LUMAT_OK : LUMAT_NO_MEMORY;
    for (size_t i = 0; i < (size_t)grid.columns * grid.rows && status == LUMAT_OK; i++) {
        size_t column = i % grid.columns;
        size_t row = i / grid.columns;
        copy_rows(large, from.width,
                  (const texel *)image.rgba + row * from.height * image.width + column * from.width,
                  image.width, from);
        status = lumat_resample(plane, (lumat_image){(uint8_t *)large, from.width, from.height},
                                (uint8_t *)small, to.width, to.height);
        copy_rows(all + row * to.height * width + column * to.width, width, small, to.width, to);
    }
    if (status == LUMAT_OK)
        status = lumat_encode_png((lumat_image){(uint8_t *)all, (uint32_t)width, (uint32_t)height},
                                  level, png);
    free(all);
    free(large);
    free(small);
    return status;
}

static void encode_maps(encoder *e, stored_maps *maps)
{
    lumat_image albedo = lumat_material_plane(maps->material, LUMAT_ALBEDO);
    rectangle frame = lumat_grid_cell(albedo.width, albedo.height, maps->grid, 0, 0);
    rectangle cells[LUMAT_PLANE_COUNT] = {{0}};
    bool reduced[LUMAT_PLANE_COUNT] = {0};
    buffer *out = &maps->members;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        lumat_buffer_print(out, "%s", i ? "," : "\"images\":[");
        lumat_image image = lumat_material_plane(maps->material, (lumat_plane)i);
        if (!image.rgba) {
            lumat_buffer_print(out, "\"\"");
            continue;
        }
        uint32_t multiple = image.width / albedo.width;
        rectangle full = {0, 0, frame.width * multiple, frame.height * multiple};
        uint64_t factor = e->most_side ? divide_up(MAX(full.width, full.height), e->most_side) : 1;
        cells[i] = (rectangle){0, 0, (uint32_t)divide_up(full.width, factor),
                               (uint32_t)divide_up(full.height, factor)};
        reduced[i] = factor > 1;
        lumat_bytes png = {0};
        note(e, reduced[i] ? encode_smaller(image, (lumat_plane)i, maps->grid, full, cells[i],
                                            e->level, &png)
                           : lumat_encode_png(image, e->level, &png));
        add_block(e, png, out);
    }
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        lumat_buffer_print(out, "%s[%" PRIu32 ",%" PRIu32 "]", i ? "," : "],\"cells\":[",
                           cells[i].width, cells[i].height);
    lumat_buffer_print(out, "],\"reduced\":%d", reduced[0] || reduced[1] || reduced[2]);
    maps->sheer = reduced[LUMAT_ALBEDO] || lumat_has_partial_alpha(albedo);
    if (out->failed)
        note(e, LUMAT_NO_MEMORY);
}

static const stored_maps *maps_of(encoder *e, const lumat_material *material, lumat_frames grid)
{
    for (size_t i = 0; i < e->map_count; i++)
        if (e->maps[i].material == material && e->maps[i].grid.columns == grid.columns &&
            e->maps[i].grid.rows == grid.rows)
            return &e->maps[i];
    if (!GROW(e->maps, e->map_count, e->map_capacity)) {
        note(e, LUMAT_NO_MEMORY);
        return NULL;
    }
    stored_maps *maps = &e->maps[e->map_count++];
    *maps = (stored_maps){material, .grid = grid};
    encode_maps(e, maps);
    return maps;
}

static void describe_layer(encoder *e, const lumat_preview_layer *layer, buffer *out)
{
    if (!layer->material || e->status != LUMAT_OK) {
        lumat_buffer_print(out, "null");
        return;
    }
    lumat_frames grid = lumat_layer_frames(layer);
    const stored_maps *maps = maps_of(e, layer->material, grid);
    if (e->status != LUMAT_OK)
        return;
    lumat_colour tint = lumat_layer_tint(layer);
    lumat_buffer_print(out,
                       "{%s,\"tint\":[%d,%d,%d],\"alpha\":%d,\"sheer\":%d,"
                       "\"grid\":[%" PRIu32 ",%" PRIu32 "],\"depth\":%" PRIu32
                       ",\"frameMs\":%" PRIu32 "}",
                       maps->members.data, tint.r, tint.g, tint.b, (int)layer->alpha,
                       maps->sheer && layer->alpha == LUMAT_PREVIEW_BLEND, grid.columns, grid.rows,
                       lumat_layer_depth(layer), lumat_page_frame_ms(layer));
}

static void describe_layers(encoder *e, const lumat_preview_layer *layers, buffer *out)
{
    for (int i = 0; i < LUMAT_PREVIEW_LAYERS; i++) {
        lumat_buffer_print(out, "%c", i ? ',' : '[');
        describe_layer(e, &layers[i], out);
    }
    lumat_buffer_print(out, "]");
}

/* A face that is the same as the one before is written as 0. */
static void describe_subject(encoder *e, const lumat_preview_subject *subject, bool sprite)
{
    buffer *out = &e->entry->members;
    lumat_buffer_print(out, "\"label\":");
    lumat_page_add_string(out, subject->label);
    lumat_buffer_print(out, ",\"detail\":");
    lumat_page_add_string(out, subject->detail);
    lumat_buffer_print(out, ",\"sprite\":%d,\"faces\":", sprite);
    buffer before = {0};
    for (int face = 0; face < LUMAT_PREVIEW_FACES && e->status == LUMAT_OK; face++) {
        buffer text = {0};
        describe_layers(e, subject->faces[face], &text);
        if (text.failed)
            note(e, LUMAT_NO_MEMORY);
        else
            lumat_buffer_print(out, "%c%s", face ? ',' : '[',
                               face && strcmp(text.data, before.data) == 0 ? "0" : text.data);
        free(before.data);
        before = text;
    }
    free(before.data);
    lumat_buffer_print(out, "]");
}

/* Each number has 32 bits, and is stored little-endian, as browsers read it. */
static void add_words(buffer *out, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                                 (uint8_t)(word >> 24)};
        lumat_buffer_add(out, bytes, sizeof bytes);
    }
}

static void add_buffer_block(encoder *e, buffer bytes, buffer *out)
{
    lumat_buffer_add(&bytes, "", 0);
    if (bytes.failed)
        note(e, LUMAT_NO_MEMORY);
    add_block(e, (lumat_bytes){(uint8_t *)bytes.data, bytes.size}, out);
}

static buffer vertices_of(const lumat_mesh_part *part, const framing *frame)
{
    buffer out = {0};
    for (size_t i = 0; i < part->vertex_count; i++) {
        vec3 p = add_scaled(from_mesh(part->positions + 3 * i), frame->centre, -1);
        p = scaled(p, frame->scale);
        vec3 n = from_mesh(part->normals + 3 * i);
        vec3 u = from_mesh(part->tangents + 4 * i);
        /* Luanti's axes are left-handed, so this product points to the image's bottom. */
        vec3 v = scaled((vec3){n.y * u.z - n.z * u.y, n.z * u.x - n.x * u.z, n.x * u.y - n.y * u.x},
                        part->tangents[4 * i + 3]);
        const float vectors[] = {p.x, p.y, p.z, n.x, n.y, n.z, u.x, u.y, u.z, v.x, v.y, v.z};
        add_words(&out, vectors, COUNT_OF(vectors));
        add_words(&out, part->uvs + 2 * i, 2);
    }
    return out;
}

static void describe_model(encoder *e, const lumat_preview_model *model)
{
    buffer *out = &e->entry->members;
    framing frame = lumat_model_framing(model);
    const shadow *s = &frame.shadow;
    lumat_buffer_print(out, ",\"model\":{\"span\":%" PRIu32 ",\"scale\":", MAX(model->span, 1));
    lumat_page_add_numbers(out, &frame.scale, 1);
    float turn[2];
    if (lumat_model_turn(model, turn)) {
        lumat_buffer_print(out, ",\"turn\":[");
        lumat_page_add_numbers(out, turn, 2);
        lumat_buffer_print(out, "]");
    }
    lumat_buffer_print(out, ",\"shadow\":[");
    lumat_page_add_numbers(
        out, (float[]){s->centre.x, s->centre.y, s->centre.z, s->half.x, s->half.z, s->reach}, 6);
    lumat_buffer_print(out, "],\"surfaces\":[");
    for (size_t i = 0; i < model->surface_count && e->status == LUMAT_OK; i++) {
        const lumat_preview_surface *surface = &model->surfaces[i];
        lumat_buffer_print(out, "%s{\"tile\":%" PRIu32 ",\"clamp\":[%d,%d],\"doubleSided\":%d",
                           i ? "," : "", surface->part->tile, surface->clamp_u, surface->clamp_v,
                           surface->double_sided);
        lumat_buffer_print(out, ",\"vertices\":");
        add_buffer_block(e, vertices_of(surface->part, &frame), out);
        buffer indices = {0};
        add_words(&indices, surface->part->indices, surface->part->index_count);
        lumat_buffer_print(out, ",\"indices\":");
        add_buffer_block(e, indices, out);
        lumat_buffer_print(out, ",\"layers\":");
        describe_layers(e, surface->layers, out);
        lumat_buffer_print(out, "}");
    }
    lumat_buffer_print(out, "]}");
}

/* `model` may be NULL. */
static lumat_status encode(const lumat_preview_subject *subject, const lumat_preview_model *model,
                           int level, uint32_t most_side, lumat_page_entry **out)
{
    encoder e = {calloc(1, sizeof *e.entry), level, .most_side = most_side};
    if (!e.entry)
        return LUMAT_NO_MEMORY;
    describe_subject(&e, subject, !model && lumat_is_sprite(subject));
    if (model && model->surface_count)
        describe_model(&e, model);
    if (model && model->error) {
        lumat_buffer_print(&e.entry->members, ",\"error\":");
        lumat_page_add_string(&e.entry->members, model->error);
    }
    if (e.entry->members.failed)
        note(&e, LUMAT_NO_MEMORY);
    for (size_t i = 0; i < e.map_count; i++)
        free(e.maps[i].members.data);
    free(e.maps);
    if (e.status == LUMAT_OK)
        *out = e.entry;
    else
        lumat_page_entry_free(e.entry);
    return e.status;
}

lumat_status lumat_page_encode(const lumat_preview_subject *subject, int level,
                               lumat_page_entry **out)
{
    return lumat_page_encode_within(subject, level, 0, out);
}

lumat_status lumat_page_encode_within(const lumat_preview_subject *subject, int level,
                                      uint32_t most_side, lumat_page_entry **out)
{
    if (out)
        *out = NULL;
    return subject && out ? encode(subject, NULL, level, most_side, out) : LUMAT_BAD_ARGUMENT;
}

lumat_status lumat_page_encode_model(const lumat_preview_model *model, int level,
                                     uint32_t most_side, lumat_page_entry **out)
{
    if (out)
        *out = NULL;
    lumat_preview_model checked;
    lumat_status status = out ? lumat_model_settings(model, &checked, NULL) : LUMAT_BAD_ARGUMENT;
    if (status != LUMAT_OK)
        return status;
    lumat_preview_subject faces = lumat_preview_faces(&checked);
    return encode(&faces, &checked, level, most_side, out);
}

void lumat_page_entry_lacks_albedo(lumat_page_entry *entry)
{
    if (entry)
        entry->lacks_albedo = true;
}

void lumat_page_entry_free(lumat_page_entry *entry)
{
    if (!entry)
        return;
    for (size_t i = 0; i < entry->block_count; i++)
        free(entry->blocks[i].bytes.data);
    free(entry->blocks);
    free(entry->members.data);
    free(entry);
}
