/* Fits a model's nodes to Luanti, which draws every one of them and never turns a face round. */
#include "gltf/model_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INSTANCES = 65535 };

typedef struct family {
    size_t count;    /* Of nodes in `order`, which lacks any that are their own ancestors. */
    size_t *order;   /* Parents come first. */
    size_t *parents; /* NO_INDEX for none. */
    bool *flags;     /* For the caller. */
} family;

static void free_family(family *nodes)
{
    free(nodes->order);
    free(nodes->parents);
    free(nodes->flags);
}

static size_t node_in(const fitter *f, json_object *list, size_t at)
{
    int64_t index = lumat_model_whole(item_of(list, at), -1);
    return index >= 0 && (uint64_t)index < count_in(f->document, "nodes") ? (size_t)index
                                                                          : NO_INDEX;
}

static json_object *children_of(const fitter *f, size_t node)
{
    return member_of(root_item(f, "nodes", node), "children");
}

static family family_of(fitter *f)
{
    size_t total = count_in(f->document, "nodes");
    family nodes = {0, calloc(total + 1, sizeof(size_t)), calloc(total + 1, sizeof(size_t)),
                    calloc(total + 1, sizeof(bool))};
    if (!nodes.order || !nodes.parents || !nodes.flags) {
        f->document->failed = true;
        return nodes;
    }
    bool is_tree = true;
    for (size_t i = 0; i < total; i++)
        nodes.parents[i] = NO_INDEX;
    for (size_t i = 0; i < total; i++)
        for (size_t j = 0; j < length_of(children_of(f, i)); j++) {
            size_t child = node_in(f, children_of(f, i), j);
            is_tree &= child != NO_INDEX && nodes.parents[child] == NO_INDEX;
            if (is_tree)
                nodes.parents[child] = i;
        }
    for (size_t i = 0; i < total && is_tree; i++)
        if (nodes.parents[i] == NO_INDEX)
            nodes.order[nodes.count++] = i;
    for (size_t i = 0; i < nodes.count; i++)
        for (size_t j = 0; j < length_of(children_of(f, nodes.order[i])); j++)
            nodes.order[nodes.count++] = node_in(f, children_of(f, nodes.order[i]), j);
    if (nodes.count < total)
        lumat_fitter_give_up(f, place_array(root_of(f->document, f->faults), "nodes"),
                             "they do not form a tree");
    return nodes;
}

/* Gives a node a new child, which draws a mesh. */
static json_object *add_child(fitter *f, json_object *node, size_t mesh)
{
    bool *failed = &f->document->failed;
    size_t index = 0;
    json_object *child = lumat_gltf_append(f->document, "nodes", &index);
    set_whole(failed, child, "mesh", mesh);
    lumat_json_append(failed, lumat_json_need(failed, node, "children", json_type_array),
                      json_object_new_int64((int64_t)index));
    return child;
}

static void set_numbers(fitter *f, json_object *node, const char *key, const double *values,
                        size_t count)
{
    json_object *list = lumat_json_set(&f->document->failed, node, key, json_object_new_array());
    for (size_t i = 0; i < count; i++)
        lumat_json_append(&f->document->failed, list,
                          json_object_new_double(isfinite(values[i]) ? values[i] : 0));
}

static size_t mesh_of(const fitter *f, place node)
{
    return lumat_place_index(node, "mesh", f->document->root, "meshes");
}

static void expand_instances(fitter *f, place node, size_t *total)
{
    static const char names[][2][12] = {
        {"TRANSLATION", "translation"}, {"ROTATION", "rotation"}, {"SCALE", "scale"}};
    place attributes =
        place_object(lumat_place_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    size_t mesh = mesh_of(f, node);
    accessor parts[COUNT_OF(names)] = {{0}};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(names) && mesh != NO_INDEX; i++)
        if (member_of(attributes.value, names[i][0])) {
            parts[i] = lumat_fitter_read(f, attributes, names[i][0], i == 1 ? 4 : 3);
            count = MAX(count, parts[i].count);
        }
    *total += count;
    if (*total > MOST_INSTANCES)
        lumat_place_fault(attributes, LUMAT_OVER_LIMIT,
                          "no model is written, since it has more than %d instances",
                          MOST_INSTANCES);
    for (size_t n = 0; n < count && fitter_goes_on(f); n++) {
        json_object *child = add_child(f, node.value, mesh);
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (n < parts[i].count)
                set_numbers(f, child, names[i][1], parts[i].values + n * parts[i].width,
                            parts[i].width);
    }
    if (count)
        lumat_json_remove(node.value, "mesh");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        free(parts[i].values);
}

/* Sets the flag of each node that a viewer shows. */
static void mark_shown(fitter *f, const family *nodes)
{
    gltf_document *d = f->document;
    size_t chosen = lumat_place_index(root_of(d, f->faults), "scene", d->root, "scenes");
    json_object *roots =
        member_of(root_item(f, "scenes", chosen == NO_INDEX ? 0 : chosen), "nodes");
    for (size_t i = 0; i < length_of(roots); i++)
        if (node_in(f, roots, i) != NO_INDEX)
            nodes->flags[node_in(f, roots, i)] = true;
    for (size_t i = 0; i < nodes->count; i++) {
        size_t index = nodes->order[i];
        size_t parent = nodes->parents[index];
        json_object *extensions = member_of(root_item(f, "nodes", index), "extensions");
        json_object *visible = member_of(member_of(extensions, "KHR_node_visibility"), "visible");
        nodes->flags[index] |= parent == NO_INDEX ? !length_of(roots) : nodes->flags[parent];
        nodes->flags[index] &= !visible || json_object_get_boolean(visible);
    }
}

/* A mesh that only hidden nodes use is emptied, which drops it later. */
static void drop_hidden(fitter *f, const family *nodes)
{
    enum { SHOWN = 1, HIDDEN };
    gltf_document *d = f->document;
    uint8_t *uses = calloc(count_in(d, "meshes") + 1, 1);
    size_t hidden = 0;
    d->failed |= !uses;
    for (size_t i = 0; uses && i < nodes->count; i++) {
        place node = element_of(d, f->faults, "nodes", nodes->order[i]);
        size_t mesh = mesh_of(f, node);
        if (mesh == NO_INDEX)
            continue;
        uses[mesh] |= nodes->flags[nodes->order[i]] ? SHOWN : HIDDEN;
        if (!nodes->flags[nodes->order[i]]) {
            lumat_json_remove(node.value, "mesh");
            hidden++;
        }
    }
    for (size_t i = 0; uses && i < count_in(d, "meshes"); i++)
        if (uses[i] == HIDDEN)
            lumat_json_remove(root_item(f, "meshes", i), "primitives");
    free(uses);
    if (hidden)
        FITTER_REPORT(f, LUMAT_WARNING, "not-in-scene",
                      "Luanti would draw what the default scene does not show; dropped the mesh of "
                      "%zu node%s",
                      hidden, hidden == 1 ? "" : "s");
}

void lumat_fit_scene(fitter *f)
{
    family nodes = family_of(f);
    if (nodes.count) {
        mark_shown(f, &nodes);
        drop_hidden(f, &nodes);
    }
    size_t instances = 0;
    for (size_t i = 0; i < nodes.count && fitter_goes_on(f); i++)
        expand_instances(f, element_of(f->document, f->faults, "nodes", nodes.order[i]),
                         &instances);
    free_family(&nodes);
}

/* Of the 3x3 part of a matrix whose columns are 4 apart. */
static double determinant(const float m[16])
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (double)m[i] * (double)(m[4 + (i + 1) % 3] * m[8 + (i + 2) % 3] -
                                       m[4 + (i + 2) % 3] * m[8 + (i + 1) % 3]);
    return sum;
}

static bool mirrors(place node)
{
    float matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
    float scale[3] = {1, 1, 1};
    lumat_place_numbers(node, "matrix", matrix, 16);
    lumat_place_numbers(node, "scale", scale, 3);
    return determinant(matrix) * (double)(scale[0] * scale[1] * scale[2]) < 0;
}

/* `r` is a rotation, by column and row. Starting from the largest of x, y, z and w is exact. */
static void quaternion_of(double r[3][3], double q[4])
{
    double trace = r[0][0] + r[1][1] + r[2][2];
    int i = r[1][1] > r[0][0];
    i = r[2][2] > r[i][i] ? 2 : i;
    int j = (i + 1) % 3;
    int k = (i + 2) % 3;
    if (trace > r[i][i]) {
        q[3] = 1 + trace;
        for (int axis = 0; axis < 3; axis++)
            q[axis] = r[(axis + 1) % 3][(axis + 2) % 3] - r[(axis + 2) % 3][(axis + 1) % 3];
    } else {
        q[i] = 1 + 2 * r[i][i] - trace;
        q[j] = r[i][j] + r[j][i];
        q[k] = r[i][k] + r[k][i];
        q[3] = r[j][k] - r[k][j];
    }
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int axis = 0; axis < 4; axis++)
        q[axis] /= length;
}

/* Luanti does not animate a node that has a matrix. */
static void take_matrix_apart(fitter *f, place node)
{
    float m[16] = {0};
    if (!member_of(node.value, "matrix"))
        return;
    lumat_place_numbers(node, "matrix", m, 16);
    double scale[3];
    double rotation[3][3];
    for (size_t i = 0; i < 3; i++) {
        const float *column = m + 4 * i;
        scale[i] =
            sqrt((double)(column[0] * column[0] + column[1] * column[1] + column[2] * column[2]));
        scale[i] *= i == 0 && determinant(m) < 0 ? -1 : 1;
        for (size_t j = 0; j < 3; j++)
            rotation[i][j] = scale[i] != 0 ? (double)column[j] / scale[i] : i == j;
    }
    double quaternion[4];
    quaternion_of(rotation, quaternion);
    lumat_json_remove(node.value, "matrix");
    set_numbers(f, node.value, "translation",
                (const double[]){(double)m[12], (double)m[13], (double)m[14]}, 3);
    set_numbers(f, node.value, "rotation", quaternion, 4);
    set_numbers(f, node.value, "scale", scale, 3);
}

static void free_animated_nodes(fitter *f)
{
    gltf_document *d = f->document;
    for (size_t i = 0; i < count_in(d, "animations"); i++) {
        place channels = place_array(element_of(d, f->faults, "animations", i), "channels");
        for (size_t j = 0; j < lumat_place_count(channels); j++) {
            size_t node = lumat_place_index(place_object(lumat_place_item(channels, j), "target"),
                                            "node", d->root, "nodes");
            if (node != NO_INDEX)
                take_matrix_apart(f, element_of(d, f->faults, "nodes", node));
        }
    }
}

/* A second mirror, under which a mirrored copy lies, cancels the first for every viewer. */
static void cancel_mirrors(fitter *f, const family *nodes)
{
    gltf_document *d = f->document;
    size_t *copies = calloc(count_in(d, "meshes") + 1, sizeof *copies);
    d->failed |= !copies;
    for (size_t i = 0; copies && i < nodes->count && fitter_goes_on(f); i++) {
        size_t index = nodes->order[i];
        size_t parent = nodes->parents[index];
        place node = element_of(d, f->faults, "nodes", index);
        size_t mesh = mesh_of(f, node);
        nodes->flags[index] = mirrors(node) != (parent != NO_INDEX && nodes->flags[parent]);
        if (!nodes->flags[index] || mesh == NO_INDEX || member_of(node.value, "skin"))
            continue;
        if (!copies[mesh])
            copies[mesh] = lumat_add_mirrored_mesh(f, mesh);
        lumat_json_remove(node.value, "mesh");
        set_numbers(f, add_child(f, node.value, copies[mesh]), "scale", (const double[]){-1, 1, 1},
                    3);
    }
    free(copies);
}

void lumat_fit_transforms(fitter *f)
{
    free_animated_nodes(f);
    family nodes = family_of(f);
    cancel_mirrors(f, &nodes);
    free_family(&nodes);
}
