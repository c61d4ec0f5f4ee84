#include "gltf/document.h"

#include "gltf/uri.h"
#include "store/sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static char *beside(const gltf_document *d, const char *relative)
{
    size_t stem = 0;
    int folder = relative[0] == '/' ? 0 : (int)(lumat_gltf_file_name(d->path, &stem) - d->path);
    return lumat_printed("%.*s%s", folder, d->path, relative);
}

/* A link inside the folder may lead out of it. */
static bool resolves_outside(const gltf_document *d, const char *path)
{
    char *here = beside(d, ".");
    bool outside =
        !here || (lumat_file_facts(path).kind != FILE_ABSENT && !lumat_is_within(path, here));
    free(here);
    return outside;
}

static lumat_status locate(const gltf_document *d, const char *uri, char **path, lumat_error *error)
{
    char *relative = NULL;
    lumat_status status = lumat_uri_to_path(uri, &relative, error);
    *path = relative ? beside(d, relative) : NULL;
    if (relative && !*path)
        status = OUT_OF_MEMORY(error);
    else if (relative && !d->options->allow_outside_uris &&
             (lumat_path_leaves_folder(relative) || (!d->tree && resolves_outside(d, *path)))) {
        lumat_report(d->options->reporter, LUMAT_NOTE, "outside-uri", d->path,
                     "a model could otherwise read any file, so its URIs must stay in its folder");
        status = FAIL(error, LUMAT_BAD_INPUT, "\"%.200s\" leads outside the model's folder", uri);
    }
    free(relative);
    return status;
}

typedef struct case_search {
    char *wanted; /* In lower case. */
    const char *given;
    lumat_error *error;
} case_search;

static lumat_status offer_name(void *user, const char *name, const file_facts *facts)
{
    (void)facts;
    const case_search *s = user;
    if (strlen(name) != strlen(s->wanted) || !lumat_starts_folded(name, s->wanted) ||
        strcmp(name, s->given) == 0)
        return LUMAT_OK;
    return FAIL(s->error, LUMAT_IO_FAILED, "%s; %s differs only in case", s->error->message, name);
}

/* A model made on Windows or macOS may spell a file in another case, and work there. */
static void suggest_case(const char *path, lumat_error *error)
{
    size_t stem = 0;
    const char *name = lumat_gltf_file_name(path, &stem);
    char *folder = lumat_printed("%.*s.", (int)(name - path), path);
    case_search search = {lumat_folded(name, strlen(name)), name, error};
    if (folder && search.wanted && error)
        lumat_visit_folder(folder, offer_name, &search, NULL);
    free(search.wanted);
    free(folder);
}

/* A file that has the size promised for it is data, whatever it starts with. */
static lumat_status read_from_disk(const char *path, uint64_t limit, uint64_t promised,
                                   lumat_bytes *out, lumat_error *error)
{
    static const char pointer[] = "version https://git-lfs.";
    lumat_status status = lumat_read_file(path, limit, out, error);
    if (status == LUMAT_IO_FAILED)
        suggest_case(path, error);
    if (status != LUMAT_OK || out->size == promised || out->size < sizeof pointer ||
        memcmp(out->data, pointer, sizeof pointer - 1) != 0)
        return status;
    free(out->data);
    *out = (lumat_bytes){0};
    return FAIL(error, LUMAT_BAD_INPUT, "%s is only a Git LFS pointer; run git lfs pull", path);
}

static lumat_status read_path(const gltf_document *d, const char *path, uint64_t promised,
                              lumat_bytes *out, lumat_error *error)
{
    if (!d->tree)
        return read_from_disk(path, d->options->max_file_bytes, promised, out, error);
    const lumat_tree_entry *entry = lumat_tree_find(d->tree, path);
    return entry ? lumat_tree_read(d->tree, entry, out, error)
                 : FAIL(error, LUMAT_IO_FAILED, "there is no %s", path);
}

char *lumat_gltf_file_of(const gltf_document *d, place owner)
{
    place at = lumat_place_member(owner, "uri", json_type_string);
    const char *uri = json_object_get_string(at.value);
    if (!uri || lumat_uri_is_data(uri))
        return NULL;
    char *path = NULL;
    lumat_error error;
    lumat_status status = locate(d, uri, &path, &error);
    if (status == LUMAT_OK)
        return path;
    lumat_place_fault(at, status, "%s", error.message);
    free(path);
    return NULL;
}

gltf_bytes lumat_gltf_read_uri(const gltf_document *d, place owner)
{
    place at = lumat_place_member(owner, "uri", json_type_string);
    const char *uri = json_object_get_string(at.value);
    char *path = lumat_gltf_file_of(d, owner);
    lumat_bytes bytes = {0};
    lumat_error error;
    lumat_status status = LUMAT_OK;
    /* A pipe or a device might never end. */
    if (path && !d->tree && lumat_file_facts(path).kind > FILE_ORDINARY)
        status = FAIL(&error, LUMAT_BAD_INPUT, "%s is not an ordinary file", path);
    else if (path)
        status = read_path(d, path, lumat_place_whole(owner, "byteLength", 0), &bytes, &error);
    else if (uri && lumat_uri_is_data(uri))
        status = lumat_uri_read_data(uri, &bytes, &error);
    if (status != LUMAT_OK)
        lumat_place_fault(at, status, "%s", error.message);
    free(path);
    return (gltf_bytes){bytes.data, bytes.size, bytes.data};
}

static void load_buffer(gltf_document *d, gltf_faults *faults, size_t index)
{
    gltf_bytes *bytes = &d->buffers[index].bytes;
    if (bytes->data || faults->status != LUMAT_OK)
        return;
    place at = element_of(d, faults, "buffers", index);
    if (member_of(at.value, "uri"))
        *bytes = lumat_gltf_read_uri(d, at);
    else if (index == 0)
        *bytes = (gltf_bytes){d->chunks.bin.data, d->chunks.bin.size, NULL};
    uint64_t length = lumat_place_whole(at, "byteLength", 0);
    if (!bytes->data && length && !member_of(at.value, "extensions"))
        lumat_place_fault(at, LUMAT_BAD_INPUT, "has no uri, and there is no BIN chunk for it");
    else if (bytes->data && length > bytes->size)
        lumat_place_fault(at, LUMAT_BAD_INPUT,
                          "is truncated: it has %zu bytes, but its byteLength is %" PRIu64,
                          bytes->size, length);
    else if (bytes->data)
        bytes->size = (size_t)length;
}

void lumat_gltf_load_buffers(gltf_document *d, gltf_faults *faults)
{
    for (size_t i = 0; i < d->buffer_count; i++)
        load_buffer(d, faults, i);
}

static void check_range(const gltf_document *d, place at, const char *key, const char *array)
{
    size_t index = lumat_place_index(at, key, d->root, array);
    if (index == NO_INDEX)
        return;
    uint64_t size = lumat_place_whole(element_of(d, at.faults, array, index), "byteLength", 0);
    uint64_t end = lumat_place_whole(at, "byteOffset", 0) + lumat_place_whole(at, "byteLength", 0);
    if (end > size)
        lumat_place_fault(at, LUMAT_BAD_INPUT,
                          "its byteOffset is out of range: it reaches byte %" PRIu64
                          " of %s[%zu], which has %" PRIu64,
                          end, array, index, size);
}

static void require(place owner, const char *key)
{
    if (!member_of(owner.value, key))
        lumat_place_fault(owner, LUMAT_BAD_INPUT, "has no %s", key);
}

static void check_view(gltf_document *d, place view)
{
    require(view, "buffer");
    require(view, "byteLength");
    check_range(d, view, "buffer", "buffers");
}

/* Without a matrix's padding, so never too many. 0 if its type is unknown. */
static uint64_t element_bytes(place accessor)
{
    enum { BYTE = 5120, SHORT = 5122, INT = 5124 };
    const char *type = lumat_place_text(accessor, "type");
    uint64_t component = lumat_place_whole(accessor, "componentType", 0);
    uint64_t bytes = (component >= BYTE ? 1U : 0) << ((component >= SHORT) + (component >= INT));
    if (type && strcmp(type, "SCALAR") == 0)
        return bytes;
    uint64_t side = type && strlen(type) == 4 && ascii_digit(type[3]) ? (uint64_t)type[3] - '0' : 0;
    return bytes * side * (side && type[0] == 'M' ? side : 1);
}

static void check_accessor(gltf_document *d, place accessor)
{
    check_range(d, accessor, "bufferView", "bufferViews");
    size_t index = lumat_place_index(accessor, "bufferView", d->root, "bufferViews");
    uint64_t count = lumat_place_whole(accessor, "count", 0);
    uint64_t element = element_bytes(accessor);
    if (index == NO_INDEX || !count || !element || accessor.faults->status != LUMAT_OK)
        return;
    place view = element_of(d, accessor.faults, "bufferViews", index);
    uint64_t room =
        lumat_place_whole(view, "byteLength", 0) - lumat_place_whole(accessor, "byteOffset", 0);
    uint64_t stride = MAX(lumat_place_whole(view, "byteStride", 0), element);
    uint64_t most = room < element ? 0 : (room - element) / stride + 1;
    if (count > most)
        lumat_place_fault(accessor, LUMAT_BAD_INPUT,
                          "its count is out of range: bufferViews[%zu] has room for %" PRIu64,
                          index, most);
}

static void check_texture(gltf_document *d, place texture)
{
    lumat_place_index(texture, "source", d->root, "images");
    lumat_place_index(texture, "sampler", d->root, "samplers");
}

static void check_mesh(gltf_document *d, place mesh)
{
    place primitives = place_array(mesh, "primitives");
    for (size_t i = 0; i < lumat_place_count(primitives); i++) {
        place primitive = lumat_place_item(primitives, i);
        lumat_place_index(primitive, "material", d->root, "materials");
        lumat_place_index(primitive, "indices", d->root, "accessors");
        place attributes = place_object(primitive, "attributes");
        for (member m = lumat_members_of(attributes.value); lumat_next_member(&m);)
            lumat_place_index(attributes, m.key, d->root, "accessors");
    }
}

static void note_input(gltf_document *d, const char *path)
{
    file_facts facts = lumat_file_facts(d->tree ? NULL : path);
    if (facts.kind == FILE_ORDINARY)
        d->inputs[d->input_count++] = facts.identity;
}

static void check_uri(gltf_document *d, place owner)
{
    char *path = lumat_gltf_file_of(d, owner);
    note_input(d, path);
    free(path);
}

static void check_buffer(gltf_document *d, place owner)
{
    require(owner, "byteLength");
    check_uri(d, owner);
}

static void check_image(gltf_document *d, place image)
{
    check_uri(d, image);
    size_t view = lumat_place_index(image, "bufferView", d->root, "bufferViews");
    if (view != NO_INDEX)
        load_buffer(d, image.faults,
                    lumat_place_index(element_of(d, image.faults, "bufferViews", view), "buffer",
                                      d->root, "buffers"));
}

static void check_material(gltf_document *d, place material)
{
    (void)d;
    lumat_place_text(material, "name");
}

static void check_document(gltf_document *d, gltf_faults *faults)
{
    static const struct {
        const char *array;
        void (*check)(gltf_document *d, place element);
    } checks[] = {{"buffers", check_buffer},     {"bufferViews", check_view},
                  {"accessors", check_accessor}, {"images", check_image},
                  {"textures", check_texture},   {"meshes", check_mesh},
                  {"materials", check_material}};
    place asset = place_object(root_of(d, faults), "asset");
    const char *version = lumat_place_text(asset, "version");
    if (!version || strncmp(version, "2.", 2) != 0)
        lumat_place_fault(lumat_place_member(asset, "version", json_type_string), LUMAT_BAD_INPUT,
                          "is %.20s, so this is not glTF 2.0", version ? version : "missing");
    d->buffers = calloc(count_in(d, "buffers") + 1, sizeof *d->buffers);
    d->inputs = calloc(count_in(d, "buffers") + count_in(d, "images") + 1, sizeof *d->inputs);
    if (!d->buffers || !d->inputs) {
        faults->status = OUT_OF_MEMORY(&faults->error);
        return;
    }
    d->buffer_count = count_in(d, "buffers");
    note_input(d, d->path);
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        place array = place_array(root_of(d, faults), checks[i].array);
        for (size_t j = 0; j < lumat_place_count(array) && faults->status == LUMAT_OK; j++)
            checks[i].check(d, lumat_place_item(array, j));
    }
}

lumat_status lumat_gltf_open(gltf_document *d, const char *path, lumat_tree *tree,
                             const lumat_gltf_options *options, lumat_error *error)
{
    *d = (gltf_document){options, strdup(path), .tree = tree};
    if (!d->path)
        return OUT_OF_MEMORY(error);
    byte_span file = {options->input, options->input_size};
    if (!file.data) {
        lumat_status status = read_path(d, path, 0, &d->file, error);
        if (status != LUMAT_OK)
            return status;
        file = (byte_span){d->file.data, d->file.size};
    }
    gltf_faults faults;
    faults.status = lumat_gltf_split(file, &d->chunks, &faults.error);
    d->is_binary = d->chunks.json.data != file.data;
    if (faults.status == LUMAT_OK)
        faults.status =
            lumat_gltf_parse(d->chunks.json, options, path, &d->root, &d->lost, &faults.error);
    if (faults.status == LUMAT_OK)
        check_document(d, &faults);
    return lumat_gltf_verdict(d, &faults, error);
}

void lumat_gltf_close(gltf_document *d)
{
    for (size_t i = 0; i < d->buffer_count; i++)
        free(d->buffers[i].bytes.owned);
    free(d->buffers);
    free(d->inputs);
    free(d->file.data);
    free(d->path);
    json_object_put(d->root);
    *d = (gltf_document){0};
}

lumat_status lumat_gltf_verdict(const gltf_document *d, const gltf_faults *faults,
                                lumat_error *error)
{
    if (faults->status != LUMAT_OK)
        return FAIL(error, faults->status, "%s: %s", d->path, faults->error.message);
    return d->failed ? OUT_OF_MEMORY(error) : LUMAT_OK;
}

lumat_status lumat_gltf_guard_inputs(const gltf_document *d, lumat_sink *sink, lumat_error *error)
{
    lumat_status status = d->tree ? lumat_sink_guard(sink, d->tree) : LUMAT_OK;
    for (size_t i = 0; i < d->input_count && status == LUMAT_OK; i++)
        status = lumat_sink_guard_identity(sink, d->inputs[i]);
    return status == LUMAT_OK ? status : OUT_OF_MEMORY(error);
}

json_object *lumat_gltf_append(gltf_document *d, const char *array, size_t *index)
{
    *index = count_in(d, array);
    return lumat_json_append(&d->failed,
                             lumat_json_need(&d->failed, d->root, array, json_type_array),
                             json_object_new_object());
}
