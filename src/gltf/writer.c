#include "gltf/writer.h"

#include "gltf/uri.h"
#include "store/sink.h"

#include <errno.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

struct fingerprint {
    uint64_t key[4];
    struct fingerprint *next;
};

buffer *lumat_writer_next(gltf_writer *w, int list, size_t *index)
{
    if (w->counts[list])
        lumat_buffer_add(&w->lists[list], ",\n", 2);
    if (index)
        *index = w->counts[list];
    w->counts[list]++;
    return &w->lists[list];
}

/* True if these bytes are new to the list, and must be added as its next element. Two unrelated
 * hashes and the size stand for the bytes, which are no longer in memory. */
static bool is_new(gltf_writer *w, int list, uint32_t variant, const void *data, size_t size,
                   size_t *index)
{
    const uint64_t key[4] = {(uint64_t)list << 32 | variant, size, lumat_hash(data, size, 0),
                             libdeflate_crc32(0, data, size)};
    *index = lumat_map_get(&w->known, key, sizeof key);
    if (*index != NOT_IN_MAP || w->faults.status != LUMAT_OK)
        return false;
    *index = w->counts[list];
    struct fingerprint *print = malloc(sizeof *print);
    if (print) {
        memcpy(print->key, key, sizeof key);
        print->next = w->fingerprints;
        w->fingerprints = print;
    }
    if (!print || !lumat_map_set(&w->known, print->key, sizeof key, *index))
        w->faults.status = OUT_OF_MEMORY(&w->faults.error);
    return w->faults.status == LUMAT_OK;
}

void lumat_writer_use(gltf_writer *w, const char *extension)
{
    size_t index = 0;
    if (is_new(w, LIST_USED, 0, extension, strlen(extension), &index))
        lumat_print_string(lumat_writer_next(w, LIST_USED, NULL), extension);
}

static lumat_status spool_failed(lumat_error *error)
{
    return FAIL(error, LUMAT_IO_FAILED, "cannot use a temporary file: %s", strerror(errno));
}

static void spool(gltf_writer *w, const void *data, size_t size)
{
    if (!lumat_sink_path(w->files.sink)) {
        lumat_buffer_add(&w->held, data, size);
        return;
    }
    if (!w->spool)
        w->spool = tmpfile();
    if (!w->spool || fwrite(data, 1, size, w->spool) != size)
        w->faults.status = spool_failed(&w->faults.error);
}

static size_t add_view(gltf_writer *w, const void *data, size_t size, int target)
{
    spool(w, data, size);
    spool(w, "\0\0", padding_of(size));
    size_t index = 0;
    buffer *out = lumat_writer_next(w, LIST_VIEWS, &index);
    lumat_buffer_print(out, "{\"buffer\":0,\"byteOffset\":%" PRIu64 ",\"byteLength\":%zu",
                       w->spooled, size);
    if (target)
        lumat_buffer_print(out, ",\"target\":%d", target);
    lumat_buffer_add(out, "}", 1);
    w->spooled += size + padding_of(size);
    return index;
}

/* Adds the file whose name is the model's stem and this ending, and prints its URI. */
static const char *add_beside(gltf_writer *w, const char *ending, byte_span bytes, buffer *json)
{
    model_files *m = &w->files;
    char *wanted =
        ending ? lumat_printed("%.*s%s", (int)(m->folder_length + m->stem_length), m->path, ending)
               : NULL;
    if (wanted) {
        w->read_inputs(w->user, wanted);
        w->faults.status = lumat_sink_require_free(m->sink, wanted, true, &w->faults.error);
    }
    const char *path =
        w->faults.status == LUMAT_OK ? lumat_model_files_add(m, wanted, bytes) : NULL;
    if (w->faults.status == LUMAT_OK)
        w->faults.status = lumat_batch_check(m->batch, &w->faults.error);
    char *uri = path ? lumat_uri_of_path(path + m->folder_length) : NULL;
    json->failed |= !uri;
    lumat_buffer_print(json, "\"uri\":\"%s\"", uri ? uri : "");
    free(wanted);
    free(uri);
    return path;
}

static void add_image(gltf_writer *w, byte_span image, const char *name)
{
    bool is_png = image.data[0] == 0x89;
    buffer *out = lumat_writer_next(w, LIST_IMAGES, NULL);
    lumat_buffer_print(out, "{\"name\":\"%s\",", name);
    if (lumat_gltf_is_binary_path(w->files.path)) {
        lumat_buffer_print(out, "\"mimeType\":\"image/%s\",\"bufferView\":%zu}",
                           is_png ? "png" : "jpeg", add_view(w, image.data, image.size, 0));
        return;
    }
    char *ending = lumat_printed("_textures/%s.%s", name, is_png ? "png" : "jpg");
    add_beside(w, ending, image, out);
    lumat_buffer_add(out, "}", 1);
    free(ending);
}

static void add_sampler(gltf_writer *w, unsigned sampling)
{
    enum { GL_CLAMP_TO_EDGE = 33071 };
    bool nearest = sampling & SAMPLE_NEAREST;
    buffer *out = lumat_writer_next(w, LIST_SAMPLERS, NULL);
    lumat_buffer_print(out, "{\"magFilter\":%d,\"minFilter\":%d", nearest ? GL_NEAREST : GL_LINEAR,
                       nearest ? GL_NEAREST_MIPMAP : GL_LINEAR_MIPMAP);
    if (sampling & LUMAT_CLAMP_U)
        lumat_buffer_print(out, ",\"wrapS\":%d", GL_CLAMP_TO_EDGE);
    if (sampling & LUMAT_CLAMP_V)
        lumat_buffer_print(out, ",\"wrapT\":%d", GL_CLAMP_TO_EDGE);
    lumat_buffer_add(out, "}", 1);
}

size_t lumat_writer_texture(gltf_writer *w, byte_span image, const char *name, unsigned sampling)
{
    size_t parts[2];
    size_t index = 0;
    if (is_new(w, LIST_IMAGES, 0, image.data, image.size, &parts[0]))
        add_image(w, image, name);
    if (is_new(w, LIST_SAMPLERS, sampling, "", 0, &parts[1]))
        add_sampler(w, sampling);
    if (is_new(w, LIST_TEXTURES, 0, parts, sizeof parts, &index))
        lumat_buffer_print(lumat_writer_next(w, LIST_TEXTURES, NULL),
                           "{\"source\":%zu,\"sampler\":%zu}", parts[0], parts[1]);
    return index;
}

/* Leaves the object open. glTF's numbers are little-endian, whatever the host's are. */
static buffer *add_accessor(gltf_writer *w, const void *words, size_t count, size_t each)
{
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    buffer *out = lumat_writer_next(w, LIST_ACCESSORS, NULL);
    size_t size = count * each * sizeof(uint32_t);
    uint8_t *bytes = malloc(size);
    out->failed |= !bytes;
    if (!bytes)
        return out;
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const uint8_t *)words + i, sizeof word);
        for (size_t j = 0; j < sizeof word; j++)
            bytes[i + j] = (uint8_t)(word >> 8 * j);
    }
    size_t view = add_view(w, bytes, size, each == 1 ? GL_INDICES : GL_VERTICES);
    free(bytes);
    lumat_buffer_print(out,
                       "{\"bufferView\":%zu,\"componentType\":%d,\"count\":%zu,\"type\":\"%s\"",
                       view, each == 1 ? GL_UNSIGNED_INT : GL_FLOAT, count, types[each]);
    return out;
}

static void print_bound(buffer *out, const float *positions, size_t count, bool upper)
{
    float bound[3] = {positions[0], positions[1], positions[2]};
    for (size_t i = 0; i < count * 3; i++)
        bound[i % 3] = upper ? MAX(bound[i % 3], positions[i]) : MIN(bound[i % 3], positions[i]);
    lumat_buffer_print(out, ",\"%s\":", upper ? "max" : "min");
    lumat_print_numbers(out, bound, 3);
}

size_t lumat_writer_vertices(gltf_writer *w, const float *values, size_t count, size_t each,
                             bool with_bounds)
{
    size_t index = 0;
    if (is_new(w, LIST_ACCESSORS, (uint32_t)each * 2 + with_bounds, values,
               count * each * sizeof *values, &index)) {
        buffer *out = add_accessor(w, values, count, each);
        if (with_bounds) {
            print_bound(out, values, count, false);
            print_bound(out, values, count, true);
        }
        lumat_buffer_add(out, "}", 1);
    }
    return index;
}

size_t lumat_writer_indices(gltf_writer *w, const uint32_t *indices, size_t count)
{
    size_t index = 0;
    if (is_new(w, LIST_ACCESSORS, 0, indices, count * sizeof *indices, &index))
        lumat_buffer_add(add_accessor(w, indices, count, 1), "}", 1);
    return index;
}

static buffer assemble(const gltf_writer *w)
{
    static const char *const keys[LIST_COUNT] = {
        "extensionsUsed", "scenes", "nodes",     "meshes",      "materials", "textures",
        "samplers",       "images", "accessors", "bufferViews", "buffers"};
    buffer json = {0};
    lumat_buffer_print(&json, "{\"asset\":" GLTF_ASSET "%s",
                       w->counts[LIST_SCENES] ? ",\n\"scene\":0" : "");
    for (int i = 0; i < LIST_COUNT; i++) {
        json.failed |= w->lists[i].failed;
        if (!w->counts[i])
            continue;
        lumat_buffer_print(&json, ",\n\"%s\":[\n", keys[i]);
        lumat_buffer_add(&json, w->lists[i].data, w->lists[i].size);
        lumat_buffer_add(&json, "]", 1);
    }
    lumat_buffer_add(&json, "}\n", 2);
    return json;
}

static lumat_status copy_spool(gltf_writer *w, const char *path, lumat_error *error)
{
    uint8_t block[1 << 15];
    if (!w->spool) {
        lumat_batch_append(w->files.batch, path, w->held.data, w->held.size);
        return w->held.failed ? OUT_OF_MEMORY(error) : LUMAT_OK;
    }
    if (fseek(w->spool, 0, SEEK_SET) != 0)
        return spool_failed(error);
    for (size_t size; (size = fread(block, 1, sizeof block, w->spool)) > 0;)
        lumat_batch_append(w->files.batch, path, block, size);
    return ferror(w->spool) ? spool_failed(error) : LUMAT_OK;
}

void lumat_writer_commit(gltf_writer *w)
{
    model_files *m = &w->files;
    bool binary = lumat_gltf_is_binary_path(m->path);
    lumat_status *status = &w->faults.status;
    lumat_error *error = &w->faults.error;
    const char *bin = m->path;
    if (*status == LUMAT_OK && w->spooled) {
        buffer *out = lumat_writer_next(w, LIST_BUFFERS, NULL);
        lumat_buffer_print(out, "{\"byteLength\":%" PRIu64 "%s", w->spooled, binary ? "" : ",");
        if (!binary)
            bin = add_beside(w, ".bin", (byte_span){0}, out);
        lumat_buffer_add(out, "}", 1);
    }
    buffer json = assemble(w);
    if (*status == LUMAT_OK && json.failed)
        *status = OUT_OF_MEMORY(error);
    if (*status == LUMAT_OK && binary)
        *status = lumat_gltf_start_glb(
            m->batch, m->path, (byte_span){(uint8_t *)json.data, json.size}, w->spooled, 0, error);
    else if (*status == LUMAT_OK)
        lumat_batch_add(m->batch, m->path, json.data, json.size);
    if (*status == LUMAT_OK && w->spooled)
        *status = copy_spool(w, bin, error);
    free(json.data);
    *status = lumat_model_files_end(m, *status, error);
}

void lumat_writer_free(gltf_writer *w)
{
    lumat_model_files_end(&w->files, LUMAT_IO_FAILED, NULL);
    free(w->held.data);
    for (int i = 0; i < LIST_COUNT; i++)
        free(w->lists[i].data);
    while (w->fingerprints) {
        struct fingerprint *next = w->fingerprints->next;
        free(w->fingerprints);
        w->fingerprints = next;
    }
    lumat_map_free(&w->known);
    if (w->spool)
        (void)fclose(w->spool);
}
