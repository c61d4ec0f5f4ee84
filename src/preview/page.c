/* Writes the page: its markup, then a block of JSON for each image and subject, then its code.
 * Nobody's text appears anywhere but in that JSON, where no "<" is left to open a tag. */
#include "preview/scene.h"

#include "base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char markup[] = {
#include "preview_page_html.inc"
    0};
static const unsigned char style[] = {
#include "preview_page_css.inc"
    0};
static const unsigned char shader[] = {
#include "preview_lumat_glsl.inc"
    0};
static const unsigned char viewer[] = {
#include "preview_viewer_glsl.inc"
    0};
/* These files become one module, so each sees what the others export without importing it. */
static const unsigned char script[] = {
#include "preview_catalogue_js.inc"
#include "preview_meaning_js.inc"
#include "preview_renderer_js.inc"
/* This one starts the page, so it comes last. */
#include "preview_controls_js.inc"
    0};

enum { MOST_MATERIALS = LUMAT_PREVIEW_FACES * LUMAT_PREVIEW_LAYERS, KEY_LENGTH = 32 };

typedef struct page_image {
    char key[KEY_LENGTH + 1]; /* A hash of its file; empty for an absent plane. */
    lumat_bytes png;
} page_image;

struct lumat_page_entry {
    const lumat_material *materials[MOST_MATERIALS]; /* Only while it is being encoded. */
    page_image images[MOST_MATERIALS][LUMAT_PLANE_COUNT];
    buffer description;
};

struct lumat_page {
    lumat_output *output;
    index_map stored;
    char **keys;
    size_t key_count, key_capacity;
};

static void add_string(buffer *out, const char *text)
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

/* As a count of millionths, since printf's decimal point follows the host's locale. */
static void add_numbers(buffer *out, const char *name, const float *values, int count)
{
    lumat_buffer_print(out, ",\"%s\":", name);
    for (int i = 0; i < count; i++)
        lumat_buffer_print(out, "%c%lde-6", i ? ',' : '[', lround((double)values[i] * 1e6));
    lumat_buffer_print(out, "]");
}

static void add_settings(buffer *out, const lumat_preview_options *o)
{
    lumat_buffer_print(out, "<script type=\"application/json\" id=\"settings\">{\"title\":");
    add_string(out, o->title);
    lumat_buffer_print(out,
                       ",\"shape\":%d,\"environment\":%d,\"keyLight\":%d,\"parallax\":%d,"
                       "\"flatSprites\":%d,\"limitDepth\":%d,\"frame\":%" PRIu32,
                       (int)o->shape, (int)o->environment, !o->no_key_light, !o->no_parallax,
                       o->flat_sprites, o->limit_depth, o->frame);
    add_numbers(out, "light", o->light, 3);
    add_numbers(out, "turn", o->turn, 2);
    for (int rim = 0; rim < 2; rim++) {
        lumat_colour colour = lumat_backdrop(o, rim);
        lumat_texel t = lumat_decode_texel((const uint8_t *)&colour, NULL, NULL);
        vec3 light = scaled(vec3_of(t.albedo), t.alpha);
        add_numbers(out, rim ? "rim" : "centre", (float[]){light.x, light.y, light.z, t.alpha}, 4);
    }
    lumat_buffer_print(out, ",\"metals\":");
    for (uint8_t i = LUMAT_FIRST_METAL; lumat_named_metal(i); i++)
        lumat_buffer_print(out, "%c\"%s\"", i > LUMAT_FIRST_METAL ? ',' : '[',
                           lumat_named_metal(i)->name);
    lumat_buffer_print(out, "]}</script>\n");
}

/* Empties the buffer. */
static lumat_status send(lumat_page *page, buffer *text, lumat_error *error)
{
    lumat_status status = text->failed
                              ? OUT_OF_MEMORY(error)
                              : lumat_output_write(page->output, text->data, text->size, error);
    free(text->data);
    *text = (buffer){0};
    return status;
}

lumat_status lumat_page_open(const char *path, const lumat_preview_options *options,
                             lumat_page **out, lumat_error *error)
{
    if (out)
        *out = NULL;
    if (!path || !out)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a path and a result are needed");
    lumat_preview_options settings;
    lumat_status status = lumat_preview_settings(options, &settings, error);
    if (status != LUMAT_OK)
        return status;
    lumat_page *page = calloc(1, sizeof *page);
    if (!page)
        return OUT_OF_MEMORY(error);
    status = lumat_output_open(path, &page->output, error);
    if (status == LUMAT_OK) {
        const char *head_end = strstr((const char *)markup, "</head>");
        buffer text = {0};
        lumat_buffer_add(&text, markup, (size_t)(head_end - (const char *)markup));
        lumat_buffer_print(&text, "<style>\n%s</style>\n%s", (const char *)style, head_end);
        add_settings(&text, &settings);
        status = send(page, &text, error);
    }
    if (status == LUMAT_OK)
        *out = page;
    else
        lumat_page_discard(page);
    return status;
}

static lumat_status encode_planes(const lumat_material *material, int level, page_image *images)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        lumat_image pixels = lumat_material_plane(material, (lumat_plane)i);
        if (!pixels.rgba)
            continue;
        lumat_bytes *png = &images[i].png;
        lumat_status status = lumat_encode_png(pixels, level, png);
        if (status != LUMAT_OK)
            return status;
        (void)snprintf(images[i].key, sizeof images[i].key, "%016" PRIx64 "%016" PRIx64,
                       lumat_hash(png->data, png->size, 1), lumat_hash(png->data, png->size, 2));
    }
    return LUMAT_OK;
}

static lumat_status describe_layer(lumat_page_entry *entry, const lumat_preview_layer *layer,
                                   int level, buffer *out)
{
    if (!layer->material) {
        lumat_buffer_print(out, "null");
        return LUMAT_OK;
    }
    size_t slot = 0;
    while (entry->materials[slot] && entry->materials[slot] != layer->material)
        slot++;
    page_image *images = entry->images[slot];
    lumat_status status =
        entry->materials[slot] ? LUMAT_OK : encode_planes(layer->material, level, images);
    entry->materials[slot] = layer->material;
    lumat_colour tint = lumat_layer_tint(layer);
    lumat_frames grid = lumat_layer_frames(layer);
    lumat_buffer_print(
        out,
        "{\"images\":[\"%s\",\"%s\",\"%s\"],\"tint\":[%d,%d,%d],\"alpha\":%d,"
        "\"grid\":[%" PRIu32 ",%" PRIu32 "],\"depth\":%" PRIu32 ",\"frameMs\":%" PRIu32 "}",
        images[0].key, images[1].key, images[2].key, tint.r, tint.g, tint.b, (int)layer->alpha,
        grid.columns, grid.rows, lumat_layer_depth(layer),
        layer->frame_ms ? layer->frame_ms : MAX(1000 / (grid.columns * grid.rows), 1));
    return status;
}

/* A face that is the same as the one before is written as 0. */
static lumat_status describe_faces(lumat_page_entry *entry, const lumat_preview_subject *subject,
                                   int level)
{
    lumat_status status = LUMAT_OK;
    buffer before = {0};
    for (int face = 0; face < LUMAT_PREVIEW_FACES && status == LUMAT_OK; face++) {
        buffer text = {0};
        for (int i = 0; i < LUMAT_PREVIEW_LAYERS && status == LUMAT_OK; i++) {
            lumat_buffer_print(&text, "%c", i ? ',' : '[');
            status = describe_layer(entry, &subject->faces[face][i], level, &text);
        }
        lumat_buffer_print(&text, "]");
        if (text.failed)
            status = LUMAT_NO_MEMORY;
        else
            lumat_buffer_print(&entry->description, "%c%s", face ? ',' : '[',
                               face && strcmp(text.data, before.data) == 0 ? "0" : text.data);
        free(before.data);
        before = text;
    }
    free(before.data);
    return status;
}

lumat_status lumat_page_encode(const lumat_preview_subject *subject, int level,
                               lumat_page_entry **out)
{
    if (out)
        *out = NULL;
    if (!subject || !out)
        return LUMAT_BAD_ARGUMENT;
    lumat_page_entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return LUMAT_NO_MEMORY;
    buffer *text = &entry->description;
    lumat_buffer_print(text, "<script type=\"application/json\" class=\"subject\">{\"label\":");
    add_string(text, subject->label);
    lumat_buffer_print(text, ",\"detail\":");
    add_string(text, subject->detail);
    lumat_buffer_print(text, ",\"sprite\":%d,\"faces\":", lumat_is_sprite(subject));
    lumat_status status = describe_faces(entry, subject, level);
    lumat_buffer_print(text, "]}</script>\n");
    if (status == LUMAT_OK && text->failed)
        status = LUMAT_NO_MEMORY;
    if (status == LUMAT_OK)
        *out = entry;
    else
        lumat_page_entry_free(entry);
    return status;
}

static lumat_status store_image(lumat_page *page, const page_image *image, lumat_error *error)
{
    if (!image->png.data || lumat_map_get(&page->stored, image->key, KEY_LENGTH) != NOT_IN_MAP)
        return LUMAT_OK;
    char *key = GROW(page->keys, page->key_count, page->key_capacity) ? strdup(image->key) : NULL;
    if (!key)
        return OUT_OF_MEMORY(error);
    page->keys[page->key_count++] = key;
    buffer text = {.failed = !lumat_map_set(&page->stored, key, KEY_LENGTH, 0)};
    lumat_buffer_print(&text, "<script type=\"text/plain\" id=\"%s\">", key);
    lumat_buffer_add_base64(&text, image->png.data, image->png.size);
    lumat_buffer_print(&text, "</script>\n");
    return send(page, &text, error);
}

lumat_status lumat_page_add(lumat_page *page, const lumat_page_entry *entry, lumat_error *error)
{
    if (!page || !entry)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a page and an entry are needed");
    for (int slot = 0; slot < MOST_MATERIALS; slot++)
        for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
            lumat_status status = store_image(page, &entry->images[slot][i], error);
            if (status != LUMAT_OK)
                return status;
        }
    return lumat_output_write(page->output, entry->description.data, entry->description.size,
                              error);
}

void lumat_page_entry_free(lumat_page_entry *entry)
{
    if (!entry)
        return;
    for (int slot = 0; slot < MOST_MATERIALS; slot++)
        for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
            free(entry->images[slot][i].png.data);
    free(entry->description.data);
    free(entry);
}

lumat_status lumat_page_commit(lumat_page *page, lumat_error *error)
{
    if (!page)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a page is needed");
    buffer text = {0};
    lumat_buffer_print(&text,
                       "<script type=\"text/plain\" id=\"shader\">\n%s\n%s</script>\n"
                       "<script type=\"module\">\n%s</script>\n</body>\n</html>\n",
                       (const char *)shader, (const char *)viewer, (const char *)script);
    lumat_status status = send(page, &text, error);
    if (status == LUMAT_OK) {
        status = lumat_output_commit(page->output, error);
        page->output = NULL;
    }
    lumat_page_discard(page);
    return status;
}

void lumat_page_discard(lumat_page *page)
{
    if (!page)
        return;
    lumat_output_discard(page->output);
    lumat_map_free(&page->stored);
    for (size_t i = 0; i < page->key_count; i++)
        free(page->keys[i]);
    free(page->keys);
    free(page);
}
