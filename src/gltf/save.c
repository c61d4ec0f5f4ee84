/* Writes a document elsewhere, with all that it refers to. */
#include "gltf/edit.h"
#include "gltf/uri.h"
#include "os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct side_file {
    char *path;
    gltf_bytes bytes; /* With no data if the file is in its place already. */
} side_file;

typedef struct saver {
    gltf_document *document;
    const char *path;
    size_t folder_length, stem_length;
    bool binary, self_contained;
    gltf_faults faults;
    side_file *files;
    size_t file_count, file_capacity, last_number;
    index_map by_path;
} saver;

static bool is_claimed(const saver *s, const char *path)
{
    return lumat_map_get(&s->by_path, path, strlen(path)) != NOT_IN_MAP;
}

/* Takes over the path and the bytes. */
static void add_file(saver *s, char *path, gltf_bytes bytes)
{
    if (!path || !GROW(s->files, s->file_count, s->file_capacity) ||
        !lumat_map_set(&s->by_path, path, strlen(path), s->file_count)) {
        s->document->failed = true;
        free(path);
        free(bytes.owned);
        return;
    }
    s->files[s->file_count++] = (side_file){path, bytes};
}

/* A file named after the model, and unlike any other of its files. */
static void add_new_file(saver *s, json_object *owner, gltf_bytes bytes, const char *ending)
{
    int length = (int)(s->folder_length + s->stem_length);
    char *path = strcmp(ending, "bin") == 0 ? lumat_printed("%.*s.bin", length, s->path) : NULL;
    while (!path || is_claimed(s, path) ||
           lumat_gltf_guard_inputs(s->document, path, NULL) != LUMAT_OK) {
        free(path);
        path = lumat_printed("%.*s_%zu.%s", length, s->path, ++s->last_number, ending);
        if (!path)
            break;
    }
    char *uri = path ? lumat_uri_of_path(path + s->folder_length) : NULL;
    lumat_json_set(&s->document->failed, owner, "uri", lumat_json_text(uri));
    free(uri);
    add_file(s, path, bytes);
}

static const char *uri_of(json_object *owner)
{
    return json_object_get_string(member_of(owner, "uri"));
}

static bool has_data_uri(json_object *owner)
{
    return uri_of(owner) && lumat_uri_is_data(uri_of(owner));
}

/* An unchanged file keeps its URI, and is copied there. False if that URI leads out of the
 * folder, or there is none. */
static bool keep_file(saver *s, place owner)
{
    char *source = lumat_gltf_file_of(s->document, owner);
    char *relative = NULL;
    if (source)
        lumat_uri_to_path(uri_of(owner.value), &relative, NULL);
    char *path =
        relative ? lumat_printed("%.*s%s", (int)s->folder_length, s->path, relative) : NULL;
    bool in_place = path && lumat_same_file(source, path);
    bool kept = in_place || (path && !lumat_path_leaves_folder(relative));
    if (kept && !is_claimed(s, path))
        add_file(s, path, in_place ? (gltf_bytes){0} : lumat_gltf_read_uri(s->document, owner));
    else
        free(path);
    free(source);
    free(relative);
    return kept;
}

/* An image that cannot stay where it is counts as new. */
static void collect_image(saver *s, size_t index)
{
    place image = element_of(s->document, &s->faults, "images", index);
    if (lumat_given_bytes(image.value) || !uri_of(image.value) ||
        (!s->binary && (has_data_uri(image.value) || keep_file(s, image))))
        return;
    gltf_bytes bytes = lumat_gltf_read_uri(s->document, image);
    if (!lumat_gltf_media_type(bytes) && !lumat_place_text(image, "mimeType"))
        lumat_place_fault(image, LUMAT_BAD_INPUT, "is of no known kind, and has no mimeType");
    lumat_give_bytes(s->document, image.value, bytes);
}

/* New bytes are stored in the manner of those that they replace, or else of the first image. */
static void place_image(saver *s, json_object *image, size_t *view_uses, size_t view_count)
{
    gltf_document *d = s->document;
    const gltf_bytes *bytes = lumat_given_bytes(image);
    if (!bytes)
        return;
    json_object *like = uri_of(image) || member_of(image, "bufferView")
                            ? image
                            : item_of(member_of(d->root, "images"), 0);
    bool in_view = s->binary || member_of(like, "bufferView");
    const char *type = lumat_gltf_media_type(*bytes);
    if (type && (in_view || member_of(image, "mimeType")))
        lumat_json_set(&d->failed, image, "mimeType", lumat_json_text(type));
    if (in_view) {
        lumat_json_remove(image, "uri");
        lumat_move_to_view(d, image, view_uses, view_count);
    } else if (type && has_data_uri(like)) {
        lumat_json_set(&d->failed, image, "uri", lumat_uri_of_data(type, bytes->data, bytes->size));
    } else {
        add_new_file(s, image, (gltf_bytes){bytes->data, bytes->size, NULL},
                     type ? strchr(type, '/') + 1 : "image");
    }
}

static void place_images(saver *s)
{
    gltf_document *d = s->document;
    size_t view_count = count_in(d, "bufferViews");
    size_t *view_uses = lumat_count_references(d, "bufferViews", "bufferView");
    for (size_t i = 0; i < count_in(d, "images"); i++)
        collect_image(s, i);
    for (size_t i = 0; i < count_in(d, "images") && s->faults.status == LUMAT_OK && !d->failed; i++)
        place_image(s, item_of(member_of(d->root, "images"), i), view_uses, view_count);
    free(view_uses);
}

static bool is_bin_chunk(const saver *s, size_t index)
{
    return s->binary && index == 0 && s->document->buffers[0].bytes.data;
}

static void place_buffers(saver *s)
{
    gltf_document *d = s->document;
    bool merge = s->binary && d->buffer_count > 1 && !lumat_has_unknown_extension(d);
    for (size_t i = 0; i < d->buffer_count; i++)
        merge &= d->buffers[i].bytes.data != NULL;
    lumat_pack_buffers(d, &s->faults, merge);
    /* Those that keep their names claim them first. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < count_in(d, "buffers") && s->faults.status == LUMAT_OK; i++) {
            place at = element_of(d, &s->faults, "buffers", i);
            const gltf_buffer *b = &d->buffers[i];
            bool is_data = has_data_uri(at.value);
            if (is_bin_chunk(s, i))
                lumat_json_remove(at.value, "uri");
            if (is_bin_chunk(s, i) || !b->bytes.data ||
                (!b->rebuilt && (is_data || (!s->self_contained && keep_file(s, at)))) || pass == 0)
                continue;
            if (is_data || s->self_contained)
                lumat_json_set(
                    &d->failed, at.value, "uri",
                    lumat_uri_of_data("application/octet-stream", b->bytes.data, b->bytes.size));
            else
                add_new_file(s, at.value, (gltf_bytes){b->bytes.data, b->bytes.size, NULL}, "bin");
        }
}

static lumat_status write_model(const saver *s, lumat_output *output, lumat_error *error)
{
    const gltf_document *d = s->document;
    buffer json = {0};
    lumat_print_json(&json, d->root,
                     s->binary || s->self_contained ? JSON_ONE_LINE : JSON_INDENTED);
    lumat_buffer_add(&json, "\n", !s->binary);
    gltf_bytes bin = is_bin_chunk(s, 0) ? d->buffers[0].bytes : (gltf_bytes){0};
    byte_span others = s->binary ? d->chunks.others : (byte_span){0};
    lumat_status status = json.failed ? OUT_OF_MEMORY(error) : LUMAT_OK;
    if (status == LUMAT_OK)
        status = s->binary
                     ? lumat_gltf_start_glb(output, (byte_span){(uint8_t *)json.data, json.size},
                                            bin.size + padding_of(bin.size), others.size, error)
                     : lumat_output_write(output, json.data, json.size, error);
    if (status == LUMAT_OK)
        status = lumat_output_write(output, bin.data, bin.size, error);
    if (status == LUMAT_OK)
        status = lumat_output_write(output, "\0\0", padding_of(bin.size), error);
    if (status == LUMAT_OK)
        status = lumat_output_write(output, others.data, others.size, error);
    if (others.size < d->chunks.others.size)
        lumat_report(d->options->reporter, LUMAT_WARNING, "chunk-dropped", d->path,
                     "it has a GLB chunk of an unknown kind, which a .gltf cannot hold");
    if (s->self_contained)
        lumat_gltf_check_media_size(d->options, s->path, json.size + bin.size);
    free(json.data);
    return status;
}

static lumat_status write_all(const saver *s, lumat_error *error)
{
    lumat_status status = lumat_gltf_guard_inputs(s->document, s->path, error);
    for (size_t i = 0; i < s->file_count && status == LUMAT_OK; i++)
        if (s->files[i].bytes.data)
            status = lumat_gltf_guard_inputs(s->document, s->files[i].path, error);
    lumat_output *model = NULL;
    if (status == LUMAT_OK)
        status = lumat_output_open(s->path, &model, error);
    if (status == LUMAT_OK)
        status = write_model(s, model, error);
    for (const side_file *f = s->files; f && f < s->files + s->file_count; f++)
        if (status == LUMAT_OK && f->bytes.data)
            status = lumat_write_file(f->path, f->bytes.data, f->bytes.size, error);
    if (status == LUMAT_OK)
        return lumat_output_commit(model, error);
    lumat_output_discard(model);
    return status;
}

lumat_status lumat_gltf_save(gltf_document *d, const char *path, bool self_contained,
                             lumat_error *error)
{
    saver s = {d, path, .binary = lumat_gltf_is_binary_path(path),
               .self_contained = self_contained};
    s.folder_length = (size_t)(lumat_gltf_file_name(path, &s.stem_length) - path);
    lumat_gltf_load_buffers(d, &s.faults);
    if (s.faults.status == LUMAT_OK && !d->failed)
        place_images(&s);
    if (s.faults.status == LUMAT_OK && !d->failed)
        place_buffers(&s);
    lumat_status status = lumat_gltf_verdict(d, &s.faults, error);
    if (status == LUMAT_OK)
        status = write_all(&s, error);
    for (size_t i = 0; i < s.file_count; i++) {
        free(s.files[i].path);
        free(s.files[i].bytes.owned);
    }
    free(s.files);
    lumat_map_free(&s.by_path);
    return status;
}
