/* Writes a document elsewhere, with all that it refers to. */
#include "gltf/edit.h"
#include "gltf/model_files.h"
#include "gltf/uri.h"
#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

typedef struct saver {
    gltf_document *document;
    model_files files;
    bool binary, self_contained;
    gltf_faults faults;
    size_t last_number;
    json_object *kept; /* By the path of each unchanged file that was copied: its new URI. */
} saver;

static json_object *uri_for(const saver *s, const char *path)
{
    char *uri = path ? lumat_uri_of_path(path + s->files.folder_length) : NULL;
    json_object *text = lumat_json_text(uri);
    free(uri);
    return text;
}

/* A file named after the model. */
static void add_new_file(saver *s, json_object *owner, gltf_bytes bytes, const char *ending)
{
    int length = (int)(s->files.folder_length + s->files.stem_length);
    char *wanted = strcmp(ending, "bin") == 0 ? lumat_printed("%.*s.bin", length, s->files.path)
                                              : lumat_printed("%.*s_%zu.%s", length, s->files.path,
                                                              ++s->last_number, ending);
    const char *path =
        lumat_model_files_add(&s->files, wanted, (byte_span){bytes.data, bytes.size});
    if (path)
        lumat_json_set(&s->document->failed, owner, "uri", uri_for(s, path));
    free(wanted);
}

static const char *uri_of(json_object *owner)
{
    return json_object_get_string(member_of(owner, "uri"));
}

static bool has_data_uri(json_object *owner)
{
    return uri_of(owner) && lumat_uri_is_data(uri_of(owner));
}

static void copy_file(saver *s, place owner, const char *wanted)
{
    json_object *uri = member_of(s->kept, wanted);
    if (!uri) {
        gltf_bytes bytes = lumat_gltf_read_uri(s->document, owner);
        const char *path = bytes.data ? lumat_model_files_add(&s->files, wanted,
                                                              (byte_span){bytes.data, bytes.size})
                                      : NULL;
        free(bytes.owned);
        if (!path)
            return;
        uri = lumat_json_set(&s->document->failed, s->kept, wanted,
                             strcmp(path, wanted) == 0 ? lumat_json_text(uri_of(owner.value))
                                                       : uri_for(s, path));
    }
    lumat_json_set(&s->document->failed, owner.value, "uri", json_object_get(uri));
}

/* An unchanged file is copied to its URI, if that name is free. False if the URI leads out of the
 * folder, or there is none. */
static bool keep_file(saver *s, place owner)
{
    char *source = lumat_gltf_file_of(s->document, owner);
    char *relative = NULL;
    if (source && lumat_uri_to_path(uri_of(owner.value), &relative, NULL) == LUMAT_NO_MEMORY)
        s->document->failed = true;
    char *path = relative
                     ? lumat_printed("%.*s%s", (int)s->files.folder_length, s->files.path, relative)
                     : NULL;
    file_facts there =
        path ? lumat_sink_facts(s->files.sink, path) : (file_facts){.kind = FILE_ABSENT};
    bool in_place = there.kind == FILE_ORDINARY && !s->document->tree &&
                    same_identity(there.identity, lumat_file_facts(source).identity);
    bool kept = in_place || (path && !lumat_path_leaves_folder(relative));
    if (in_place)
        lumat_model_files_claim(&s->files, path);
    else if (kept)
        copy_file(s, owner, path);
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
            bool is_unchanged = !b->rebuilt && uri_of(at.value) && (is_data || !s->self_contained);
            if (is_bin_chunk(s, i))
                lumat_json_remove(at.value, "uri");
            if (is_bin_chunk(s, i) || !b->bytes.data || is_unchanged != (pass == 0) ||
                (is_unchanged && (is_data || keep_file(s, at))))
                continue;
            if (is_data || s->self_contained)
                lumat_json_set(
                    &d->failed, at.value, "uri",
                    lumat_uri_of_data("application/octet-stream", b->bytes.data, b->bytes.size));
            else
                add_new_file(s, at.value, (gltf_bytes){b->bytes.data, b->bytes.size, NULL}, "bin");
        }
}

static lumat_status write_model(const saver *s, lumat_error *error)
{
    const gltf_document *d = s->document;
    lumat_batch *batch = s->files.batch;
    const char *path = s->files.path;
    buffer json = {0};
    lumat_print_json(&json, d->root,
                     s->binary || s->self_contained ? JSON_ONE_LINE : JSON_INDENTED);
    lumat_buffer_add(&json, "\n", !s->binary);
    gltf_bytes bin = is_bin_chunk(s, 0) ? d->buffers[0].bytes : (gltf_bytes){0};
    byte_span others = s->binary ? d->chunks.others : (byte_span){0};
    lumat_status status = json.failed ? OUT_OF_MEMORY(error) : LUMAT_OK;
    if (status == LUMAT_OK && s->binary)
        status = lumat_gltf_start_glb(batch, path, (byte_span){(uint8_t *)json.data, json.size},
                                      bin.size + padding_of(bin.size), others.size, error);
    if (status == LUMAT_OK && s->binary) {
        lumat_batch_append(batch, path, bin.data, bin.size);
        lumat_batch_append(batch, path, "\0\0", padding_of(bin.size));
        lumat_batch_append(batch, path, others.data, others.size);
    } else if (status == LUMAT_OK) {
        lumat_batch_add(batch, path, json.data, json.size);
    }
    if (others.size < d->chunks.others.size)
        lumat_report(d->options->reporter, LUMAT_WARNING, "chunk-dropped", d->path,
                     "it has a GLB chunk of an unknown kind, which a .gltf cannot hold");
    if (s->self_contained)
        lumat_gltf_check_media_size(d->options, path, json.size + bin.size);
    free(json.data);
    return status;
}

lumat_status lumat_gltf_save(gltf_document *d, lumat_sink *sink, const char *path,
                             bool self_contained, lumat_error *error)
{
    saver s = {d, .binary = lumat_gltf_is_binary_path(path), .self_contained = self_contained,
               .kept = json_object_new_object()};
    d->failed |= !s.kept;
    lumat_model_files_begin(&s.files, sink, path);
    lumat_gltf_load_buffers(d, &s.faults);
    if (s.faults.status == LUMAT_OK && !d->failed)
        place_images(&s);
    if (s.faults.status == LUMAT_OK && !d->failed)
        place_buffers(&s);
    lumat_status status = lumat_gltf_verdict(d, &s.faults, error);
    if (status == LUMAT_OK)
        status = write_model(&s, error);
    json_object_put(s.kept);
    return lumat_model_files_end(&s.files, status, error);
}
