/* Writes the page: its markup, then each block and each subject's JSON, then its code. Nobody's
 * text appears anywhere but in that JSON. module.cmake makes the two ends from web/. */
#include "preview/page.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char page_start[] = {
#include "page_start.inc"
};
static const unsigned char page_end[] = {
#include "page_end.inc"
};

#define BLOCK_START "<script type=\"text/plain\" id=\"%s\">"
#define SUBJECT_START "<script type=\"application/json\" class=\"subject\">{\"lacksAlbedo\":%d,"
#define SCRIPT_END "</script>\n"

struct lumat_page {
    lumat_sink *own_sink; /* If it was opened by path. */
    lumat_batch *batch;
    char *name;
    uint64_t size;
    index_map stored;
    char **keys;
    size_t key_count, key_capacity;
};

static void add_vector(buffer *out, const char *name, const float *values, size_t count)
{
    lumat_buffer_print(out, ",\"%s\":[", name);
    lumat_page_add_numbers(out, values, count);
    lumat_buffer_print(out, "]");
}

static void add_faces(buffer *out)
{
    for (uint32_t i = 0; i < LUMAT_PREVIEW_FACES; i++) {
        const lumat_face *face = lumat_cube_face(i);
        vec3 u = from_mesh(face->right);
        vec3 v = scaled(from_mesh(face->up), -1);
        vec3 n = from_mesh(face->out);
        lumat_buffer_print(out, "%s", i ? "],[" : ",\"faces\":[[");
        lumat_page_add_numbers(out, (float[]){u.x, u.y, u.z, v.x, v.y, v.z, n.x, n.y, n.z}, 9);
    }
    lumat_buffer_print(out, "]]");
}

static void add_settings(buffer *out, const lumat_preview_options *o)
{
    lumat_buffer_print(out, "<script type=\"application/json\" id=\"settings\">{\"title\":");
    lumat_page_add_string(out, o->title);
    lumat_buffer_print(out,
                       ",\"shape\":%d,\"environment\":%d,\"keyLight\":%d,\"parallax\":%d,"
                       "\"flatSprites\":%d,\"limitDepth\":%d,\"frame\":%" PRIu32
                       ",\"wall\":%" PRIu32,
                       (int)o->shape, (int)o->environment, !o->no_key_light, !o->no_parallax,
                       o->flat_sprites, o->limit_depth, o->frame, o->wall > 1 ? o->wall : 0);
    add_vector(out, "light", o->light, 3);
    add_vector(out, "turn", o->turn, 2);
    lumat_buffer_print(out, ",\"turned\":%d", o->turned);
    for (int rim = 0; rim < 2; rim++) {
        lumat_colour colour = lumat_backdrop(o, rim);
        lumat_texel t = lumat_decode_texel((const uint8_t *)&colour, NULL, NULL);
        vec3 light = scaled(vec3_of(t.albedo), t.alpha);
        add_vector(out, rim ? "rim" : "centre", (float[]){light.x, light.y, light.z, t.alpha}, 4);
    }
    add_faces(out);
    lumat_buffer_print(out, ",\"metals\":");
    for (uint8_t i = LUMAT_FIRST_METAL; lumat_named_metal(i); i++)
        lumat_buffer_print(out, "%c\"%s\"", i > LUMAT_FIRST_METAL ? ',' : '[',
                           lumat_named_metal(i)->name);
    lumat_buffer_print(out, "]}" SCRIPT_END);
}

/* A batch tells the cause of its failure only to a commit, which then writes nothing. */
static lumat_status explain_failure(lumat_page *page, lumat_error *error)
{
    lumat_batch *failed = page->batch;
    page->batch = NULL;
    return lumat_batch_commit(failed, error);
}

/* Frees the text. */
static lumat_status send(lumat_page *page, buffer text, lumat_error *error)
{
    lumat_status status = LUMAT_OK;
    if (!page->batch)
        status = FAIL(error, LUMAT_BAD_ARGUMENT, "%s: an earlier write failed", page->name);
    else if (text.failed)
        status = OUT_OF_MEMORY(error);
    else if (lumat_batch_append(page->batch, page->name, text.data, text.size) != LUMAT_OK)
        status = explain_failure(page, error);
    page->size += text.size;
    free(text.data);
    return status;
}

static lumat_status start(lumat_page *page, const lumat_preview_options *settings,
                          lumat_error *error)
{
    if (!page->name || !page->batch)
        return OUT_OF_MEMORY(error);
    if (lumat_batch_add(page->batch, page->name, page_start, sizeof page_start) != LUMAT_OK)
        return explain_failure(page, error);
    page->size = sizeof page_start;
    buffer text = {0};
    add_settings(&text, settings);
    return send(page, text, error);
}

lumat_status lumat_page_begin(lumat_sink *sink, const char *name,
                              const lumat_preview_options *options, lumat_page **out,
                              lumat_error *error)
{
    if (out)
        *out = NULL;
    if (!sink || !name || !out)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a sink, a name and a result are needed");
    lumat_preview_options settings;
    lumat_status status = lumat_preview_settings(options, &settings, error);
    if (status != LUMAT_OK)
        return status;
    lumat_page *page = calloc(1, sizeof *page);
    if (!page)
        return OUT_OF_MEMORY(error);
    page->name = strdup(name);
    page->batch = lumat_batch_begin(sink);
    status = start(page, &settings, error);
    if (status == LUMAT_OK)
        *out = page;
    else
        lumat_page_discard(page);
    return status;
}

lumat_status lumat_page_open(const char *path, const lumat_preview_options *options,
                             lumat_page **out, lumat_error *error)
{
    if (out)
        *out = NULL;
    if (!path || !out)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a path and a result are needed");
    lumat_sink *sink = NULL;
    const char *name = NULL;
    lumat_status status = lumat_sink_beside(path, NULL, &sink, &name, error);
    if (status == LUMAT_OK)
        status = lumat_page_begin(sink, name, options, out, error);
    if (*out)
        (*out)->own_sink = sink;
    else
        lumat_sink_close(sink);
    return status;
}

static lumat_status store_block(lumat_page *page, const page_block *block, lumat_error *error)
{
    if (lumat_map_get(&page->stored, block->key, BLOCK_KEY_LENGTH) != NOT_IN_MAP)
        return LUMAT_OK;
    char *key = GROW(page->keys, page->key_count, page->key_capacity) ? strdup(block->key) : NULL;
    if (!key)
        return OUT_OF_MEMORY(error);
    page->keys[page->key_count++] = key;
    buffer text = {0};
    lumat_buffer_print(&text, BLOCK_START, key);
    lumat_buffer_add_base64(&text, block->bytes.data, block->bytes.size);
    lumat_buffer_print(&text, SCRIPT_END);
    text.failed = text.failed || !lumat_map_set(&page->stored, key, BLOCK_KEY_LENGTH, 0);
    return send(page, text, error);
}

lumat_status lumat_page_add(lumat_page *page, const lumat_page_entry *entry, lumat_error *error)
{
    if (!page || !entry)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a page and an entry are needed");
    for (size_t i = 0; i < entry->block_count; i++) {
        lumat_status status = store_block(page, &entry->blocks[i], error);
        if (status != LUMAT_OK)
            return status;
    }
    buffer text = {0};
    lumat_buffer_print(&text, SUBJECT_START "%s}" SCRIPT_END, entry->lacks_albedo,
                       entry->members.data);
    return send(page, text, error);
}

uint64_t lumat_page_entry_size(const lumat_page_entry *entry)
{
    if (!entry)
        return 0;
    uint64_t size = sizeof SUBJECT_START SCRIPT_END + entry->members.size;
    for (size_t i = 0; i < entry->block_count; i++)
        size += sizeof BLOCK_START SCRIPT_END + BLOCK_KEY_LENGTH +
                4 * divide_up(entry->blocks[i].bytes.size, 3);
    return size;
}

uint64_t lumat_page_size(const lumat_page *page)
{
    return page ? page->size : 0;
}

lumat_status lumat_page_commit(lumat_page *page, lumat_error *error)
{
    if (!page)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a page is needed");
    buffer text = {0};
    lumat_buffer_add(&text, page_end, sizeof page_end);
    lumat_status status = send(page, text, error);
    if (status == LUMAT_OK) {
        status = lumat_batch_commit(page->batch, error);
        page->batch = NULL;
    }
    lumat_page_discard(page);
    return status;
}

void lumat_page_discard(lumat_page *page)
{
    if (!page)
        return;
    if (page->batch)
        lumat_batch_discard(page->batch);
    lumat_sink_close(page->own_sink);
    lumat_map_free(&page->stored);
    for (size_t i = 0; i < page->key_count; i++)
        free(page->keys[i]);
    free(page->keys);
    free(page->name);
    free(page);
}
