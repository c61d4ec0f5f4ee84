/* Fits a model's primitives to Luanti. */
#include "gltf/model_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

/* What happened to the primitives of all meshes. */
typedef struct changes {
    size_t lines, triangulated, split, morphs;
} changes;

/* The numbers in one element of an attribute, or 0 for one that is dropped. */
static size_t width_of(const char *key)
{
    static const struct {
        char start[12];
        uint8_t width;
    } kept[] = {{"POSITION", 3},   {"NORMAL", 3},  {"TANGENT", 4},
                {"TEXCOORD_0", 2}, {"JOINTS_", 4}, {"WEIGHTS_", 4}};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (strncmp(key, kept[i].start, strlen(kept[i].start)) == 0)
            return kept[i].width;
    return 0;
}

/* Returns the number of vertices, or 0 if the attributes are at fault. */
static size_t fit_attributes(fitter *f, place attributes)
{
    size_t count = lumat_fitter_count(f, attributes, "POSITION", 3);
    for (member m = lumat_members_of(attributes.value); lumat_next_member(&m);) {
        size_t width = width_of(m.key);
        if (!width) {
            lumat_json_remove(attributes.value, m.key);
        } else if (count && lumat_fitter_count(f, attributes, m.key, width) != count) {
            lumat_fitter_give_up(f, attributes, "its lists differ in length");
            count = 0;
        } else if (count && m.key[0] != 'J' && m.key[0] != 'W') {
            lumat_fitter_make_floats(f, attributes, m.key, width, USE_ATTRIBUTE);
        }
    }
    return count;
}

static void normalise(accessor vectors)
{
    for (double *v = vectors.values; v < vectors.values + vectors.count * vectors.width;
         v += vectors.width) {
        double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        for (int axis = 0; axis < 3 && length > 0; axis++)
            v[axis] /= length;
    }
}

/* Luanti has no morph targets, so the mesh takes the shape that its default weights give. */
static void apply_targets(fitter *f, place primitive, json_object *weights, const char *key)
{
    place attributes = place_object(primitive, "attributes");
    place targets = place_array(primitive, "targets");
    accessor sum = {0};
    for (size_t i = 0; i < lumat_place_count(targets) && member_of(attributes.value, key); i++) {
        double weight = json_object_get_double(item_of(weights, i));
        place target = lumat_place_item(targets, i);
        if (weight == 0 || !member_of(target.value, key))
            continue;
        if (!sum.values)
            sum = lumat_fitter_read(f, attributes, key, 3);
        accessor shift = lumat_fitter_read(f, target, key, 3);
        for (size_t j = 0; j < MIN(sum.count, shift.count) * 3; j++)
            sum.values[j] += weight * shift.values[j];
        free(shift.values);
    }
    if (sum.values && strcmp(key, "NORMAL") == 0)
        normalise(sum);
    lumat_fitter_write(f, attributes.value, key, sum, USE_ATTRIBUTE);
    free(sum.values);
}

static accessor read_indices(fitter *f, place primitive, size_t vertices)
{
    if (!member_of(primitive.value, "indices")) {
        accessor all = lumat_fitter_numbers(f, vertices, 1);
        for (size_t i = 0; all.values && i < vertices; i++)
            all.values[i] = (double)i;
        return all;
    }
    accessor indices = lumat_fitter_read(f, primitive, "indices", 1);
    for (size_t i = 0; i < indices.count; i++)
        if (!(indices.values[i] >= 0 && indices.values[i] < (double)vertices)) {
            lumat_fitter_give_up(f, primitive, "an index is past its last vertex");
            free(indices.values);
            return (accessor){0};
        }
    return indices;
}

/* Takes over the indices. Strips are joined by triangles with no area, which are left out. */
static accessor triangles_of(fitter *f, accessor indices, uint64_t mode)
{
    if (mode == MODE_TRIANGLES) {
        indices.count -= indices.count % 3;
        return indices;
    }
    accessor out = lumat_fitter_numbers(f, 3 * indices.count, 1);
    out.count = 0;
    for (size_t i = 0; out.values && i + 2 < indices.count; i++) {
        const double *at = indices.values + i;
        double *corners = out.values + out.count;
        corners[0] = mode == MODE_FAN ? at[1] : at[0];
        corners[1] = mode == MODE_FAN ? at[2] : at[1 + i % 2];
        corners[2] = mode == MODE_FAN ? indices.values[0] : at[2 - i % 2];
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            out.count += 3;
    }
    free(indices.values);
    return out;
}

/* A run of triangles that becomes a primitive, and the old number of each of its vertices. */
typedef struct piece {
    json_object *primitive;
    size_t first, count; /* Within `order`. */
} piece;

typedef struct splitter {
    piece *pieces;
    size_t count, capacity;
    size_t *order, used; /* The vertices of every piece, one piece after another. */
    size_t *latest;      /* Each old vertex's last place in `order`, plus 1. */
} splitter;

/* Takes triangles from `start` on while their vertices fit, renumbering them. Returns the end. */
static size_t take_piece(splitter *s, accessor triangles, size_t start)
{
    size_t first = s->used;
    size_t end = start;
    for (; end < triangles.count && (end % 3 || s->used - first + 3 <= MOST_VERTICES); end++) {
        size_t vertex = (size_t)triangles.values[end];
        if (s->latest[vertex] <= first) {
            s->order[s->used++] = vertex;
            s->latest[vertex] = s->used;
        }
        triangles.values[end] = (double)(s->latest[vertex] - 1 - first);
    }
    s->pieces[s->count++] = (piece){NULL, first, s->used - first};
    return end;
}

static void share_attribute(fitter *f, const splitter *s, place attributes, const char *key)
{
    accessor whole = lumat_fitter_read(f, attributes, key, width_of(key));
    accessor part = lumat_fitter_numbers(f, MOST_VERTICES, whole.width);
    for (const piece *p = s->pieces; whole.values && part.values && p < s->pieces + s->count; p++) {
        part.count = p->count;
        for (size_t i = 0; i < p->count; i++)
            memcpy(part.values + i * part.width, whole.values + s->order[p->first + i] * part.width,
                   part.width * sizeof *part.values);
        lumat_fitter_write(f, member_of(p->primitive, "attributes"), key, part, USE_ATTRIBUTE);
    }
    free(whole.values);
    free(part.values);
}

/* The pieces share a material, and so a texture. */
static void split(fitter *f, place primitive, accessor triangles, size_t vertices, json_object *out)
{
    bool *failed = &f->document->failed;
    splitter s = {.order = calloc(triangles.count + 1, sizeof(size_t)),
                  .latest = calloc(vertices, sizeof(size_t))};
    *failed |= !s.order || !s.latest;
    for (size_t start = 0; s.order && s.latest && start < triangles.count && fitter_goes_on(f);) {
        if (!GROW(s.pieces, s.count, s.capacity)) {
            *failed = true;
            break;
        }
        size_t end = take_piece(&s, triangles, start);
        json_object *copy = lumat_json_append(failed, out, lumat_json_copy(primitive.value));
        s.pieces[s.count - 1].primitive = copy;
        lumat_fitter_write(f, copy, "indices", (accessor){triangles.values + start, end - start, 1},
                           USE_INDICES);
        start = end;
    }
    place attributes = place_object(primitive, "attributes");
    for (member m = lumat_members_of(attributes.value); s.count && lumat_next_member(&m);)
        share_attribute(f, &s, attributes, m.key);
    free(s.pieces);
    free(s.order);
    free(s.latest);
}

/* Appends what stands for the primitive to `out`. */
static void fit_primitive(fitter *f, place primitive, json_object *weights, json_object *out,
                          changes *seen)
{
    place attributes = place_object(primitive, "attributes");
    uint64_t mode = lumat_place_whole(primitive, "mode", MODE_TRIANGLES);
    if (mode < MODE_TRIANGLES || mode > MODE_FAN || !member_of(attributes.value, "POSITION")) {
        seen->lines++;
        return;
    }
    size_t vertices = fit_attributes(f, attributes);
    seen->morphs += member_of(primitive.value, "targets") != NULL;
    apply_targets(f, primitive, weights, "POSITION");
    apply_targets(f, primitive, weights, "NORMAL");
    lumat_json_remove(primitive.value, "targets");
    accessor triangles = vertices ? read_indices(f, primitive, vertices) : (accessor){0};
    bool is_rewritten = mode != MODE_TRIANGLES || triangles.count % 3;
    if (triangles.values) {
        triangles = triangles_of(f, triangles, mode);
        seen->triangulated += mode != MODE_TRIANGLES;
        lumat_json_remove(primitive.value, "mode");
    }
    if (triangles.values && !triangles.count) {
        seen->lines++;
    } else if (triangles.values && vertices > MOST_VERTICES) {
        seen->split++;
        split(f, primitive, triangles, vertices, out);
    } else {
        if (is_rewritten)
            lumat_fitter_write(f, primitive.value, "indices", triangles, USE_INDICES);
        lumat_json_append(&f->document->failed, out, json_object_get(primitive.value));
    }
    free(triangles.values);
}

static void report_changes(const fitter *f, const changes *seen)
{
    const struct {
        size_t count;
        lumat_severity severity;
        const char *code, *text;
    } kinds[] = {
        {seen->lines, LUMAT_WARNING, "not-triangles", "Luanti draws no points or lines; dropped"},
        {seen->morphs, LUMAT_WARNING, "morph-targets",
         "Luanti has no morph targets; kept only the default shape of"},
        {seen->triangulated, LUMAT_NOTE, "triangulated",
         "Luanti draws no strips or fans; made triangles of"},
        {seen->split, LUMAT_NOTE, "split", "Luanti takes at most 65,534 vertices at once; split"}};
    for (size_t i = 0; i < COUNT_OF(kinds) && fitter_goes_on(f); i++)
        if (kinds[i].count)
            FITTER_REPORT(f, kinds[i].severity, kinds[i].code, "%s %zu primitive%s", kinds[i].text,
                          kinds[i].count, kinds[i].count == 1 ? "" : "s");
}

/* A node's own weights outrank its mesh's. Those of the first such node serve for all. */
static void take_weights_from_nodes(fitter *f)
{
    gltf_document *d = f->document;
    for (size_t i = count_in(d, "nodes"); i-- > 0;) {
        place node = element_of(d, f->faults, "nodes", i);
        json_object *mesh =
            root_item(f, "meshes", lumat_place_index(node, "mesh", d->root, "meshes"));
        if (mesh && member_of(node.value, "weights"))
            lumat_json_set(&d->failed, mesh, "weights",
                           json_object_get(member_of(node.value, "weights")));
        lumat_json_remove(node.value, "weights");
    }
}

static void drop_empty_meshes(fitter *f)
{
    gltf_document *d = f->document;
    size_t count = count_in(d, "meshes");
    bool *empty = calloc(count + 1, sizeof *empty);
    for (size_t i = 0; empty && i < count; i++)
        empty[i] = !length_of(member_of(root_item(f, "meshes", i), "primitives"));
    size_t *moved = lumat_fitter_remove(f, d->root, "meshes", empty);
    for (size_t i = 0; moved && i < count_in(d, "nodes"); i++) {
        json_object *node = root_item(f, "nodes", i);
        int64_t mesh = lumat_model_whole(member_of(node, "mesh"), -1);
        if (mesh >= 0 && (uint64_t)mesh < count && moved[mesh] != NO_INDEX) {
            set_whole(&d->failed, node, "mesh", moved[mesh]);
        } else {
            lumat_json_remove(node, "mesh");
            lumat_json_remove(node, "skin");
        }
    }
    free(empty);
    free(moved);
}

void lumat_fit_meshes(fitter *f)
{
    gltf_document *d = f->document;
    changes seen = {0};
    take_weights_from_nodes(f);
    for (size_t i = 0; i < count_in(d, "meshes") && fitter_goes_on(f); i++) {
        place mesh = element_of(d, f->faults, "meshes", i);
        place primitives = place_array(mesh, "primitives");
        json_object *fitted = json_object_new_array();
        for (size_t j = 0; j < lumat_place_count(primitives) && fitter_goes_on(f); j++)
            fit_primitive(f, lumat_place_item(primitives, j), member_of(mesh.value, "weights"),
                          fitted, &seen);
        lumat_json_set(&d->failed, mesh.value, "primitives", fitted);
        lumat_json_remove(mesh.value, "weights");
    }
    report_changes(f, &seen);
    if (fitter_goes_on(f))
        drop_empty_meshes(f);
}

static void mirror_attribute(fitter *f, place attributes, const char *key)
{
    if (!member_of(attributes.value, key))
        return;
    accessor data = lumat_fitter_read(f, attributes, key, width_of(key));
    for (size_t i = 0; i < data.count; i++) {
        data.values[i * data.width] *= -1;
        if (data.width == 4) /* A tangent's handedness. */
            data.values[i * data.width + 3] *= -1;
    }
    lumat_fitter_write(f, attributes.value, key, data, USE_ATTRIBUTE);
    free(data.values);
}

size_t lumat_add_mirrored_mesh(fitter *f, size_t index)
{
    gltf_document *d = f->document;
    size_t added = count_in(d, "meshes");
    lumat_json_append(&d->failed, member_of(d->root, "meshes"),
                      lumat_json_copy(root_item(f, "meshes", index)));
    place primitives = place_array(element_of(d, f->faults, "meshes", added), "primitives");
    for (size_t i = 0; i < lumat_place_count(primitives) && fitter_goes_on(f); i++) {
        place primitive = lumat_place_item(primitives, i);
        place attributes = place_object(primitive, "attributes");
        accessor corners =
            read_indices(f, primitive, lumat_fitter_count(f, attributes, "POSITION", 3));
        for (size_t j = 0; corners.values && j + 2 < corners.count; j += 3) {
            double second = corners.values[j + 1];
            corners.values[j + 1] = corners.values[j + 2];
            corners.values[j + 2] = second;
        }
        lumat_fitter_write(f, primitive.value, "indices", corners, USE_INDICES);
        free(corners.values);
        mirror_attribute(f, attributes, "POSITION");
        mirror_attribute(f, attributes, "NORMAL");
        mirror_attribute(f, attributes, "TANGENT");
    }
    return added;
}
