#include "game/shaper.h"

#include "core/context.h"
#include "mesh/model.h"

#include <stdlib.h>
#include <string.h>

/* glTF has no second layer, so an overlay floats this far above its tile. */
#define OVERLAY_HEIGHT 0.001

void *lumat_shaper_keep(lumat_shaper *s, void *block)
{
    if (block && GROW(s->blocks, s->block_count, s->block_capacity))
        return s->blocks[s->block_count++] = block;
    free(block);
    return NULL;
}

static bool keep_mesh(lumat_shaper *s, lumat_mesh *mesh)
{
    if (!lumat_grow(&s->meshes, s->mesh_count, &s->mesh_capacity, sizeof(lumat_mesh *))) {
        lumat_mesh_free(mesh);
        return false;
    }
    s->meshes[s->mesh_count++] = mesh;
    return true;
}

/* The first folder to have a name wins. A texture pack cannot replace a model. */
static bool list_models(lumat_shaper *s)
{
    lumat_source_kind kind;
    lumat_tree *tree = NULL;
    for (size_t i = 0; (tree = lumat_sources_tree(s->options.sources, i, &kind)); i++)
        for (size_t j = 0; kind == LUMAT_MEDIA && j < lumat_tree_count(tree); j++) {
            const lumat_tree_entry *entry = lumat_tree_at(tree, j);
            size_t length = strlen(entry->name);
            if (entry->escapes || !lumat_is_model_name(entry->name) ||
                lumat_map_get(&s->models_by_name, entry->name, length) != NOT_IN_MAP)
                continue;
            if (!GROW(s->models, s->model_count, s->model_capacity) ||
                !lumat_map_set(&s->models_by_name, entry->name, length, s->model_count))
                return false;
            s->models[s->model_count++] = (model_file){tree, .entry = entry};
        }
    return true;
}

lumat_status lumat_shaper_create(const lumat_shaper_options *options, lumat_shaper **out)
{
    lumat_shaper_options ours;
    if (out)
        *out = NULL;
    if (!out || !options || !lumat_copy_options(&ours, sizeof ours, options) || !ours.game ||
        !ours.sources || !ours.context)
        return LUMAT_BAD_ARGUMENT;
    lumat_shaper *s = calloc(1, sizeof *s);
    if (s)
        s->options = ours;
    if (!s || !list_models(s)) {
        lumat_shaper_destroy(s);
        return LUMAT_NO_MEMORY;
    }
    *out = s;
    return LUMAT_OK;
}

void lumat_shaper_destroy(lumat_shaper *shaper)
{
    if (!shaper)
        return;
    for (size_t i = 0; i < shaper->block_count; i++)
        free(shaper->blocks[i]);
    for (size_t i = 0; i < shaper->mesh_count; i++)
        lumat_mesh_free(shaper->meshes[i]);
    for (size_t i = 0; i < shaper->palette_count; i++)
        lumat_release(shaper->palettes[i].material);
    free(shaper->blocks);
    free(shaper->meshes);
    free(shaper->models);
    free(shaper->palettes);
    lumat_map_free(&shaper->meshes_by_key);
    lumat_map_free(&shaper->models_by_name);
    lumat_map_free(&shaper->palettes_by_expression);
    free(shaper);
}

static lumat_severity count_fault(lumat_shaper *s, bool can_go_on)
{
    bool is_error = !s->options.lenient || !can_go_on;
    s->errors += is_error;
    return is_error ? LUMAT_ERROR : LUMAT_WARNING;
}

static lumat_status report_mesh(lumat_shaper *s, const lumat_item *node, const char *fault)
{
    lumat_report(s->options.report, count_fault(s, true), "bad-mesh", NULL,
                 "%s is shown as a cube: %s", node->name, fault);
    return LUMAT_BAD_INPUT;
}

/* A server takes an ending only in lower case. */
static bool is_sent(const char *name)
{
    const char *ending = strrchr(name, '.');
    return lumat_is_media_name(name) && !strpbrk(ending, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

/* False when memory runs out. */
static bool read_model(lumat_shaper *s, model_file *file)
{
    const lumat_tree_entry *entry = file->entry;
    lumat_bytes bytes = {0};
    lumat_mesh *mesh = NULL;
    lumat_error error;
    lumat_status status = is_sent(entry->name)
                              ? lumat_check_model_size(entry->name, entry->size, &error)
                              : FAIL(&error, LUMAT_BAD_INPUT,
                                     "%s: a server sends only names of a-z, A-Z, 0-9, \"_\", \".\" "
                                     "and \"-\", with an ending in lower case",
                                     entry->name);
    if (status == LUMAT_OK)
        status = lumat_tree_read(file->tree, entry, &bytes, &error);
    if (status == LUMAT_OK)
        status = lumat_mesh_read(entry->name, bytes.data, bytes.size, &mesh, &error);
    free(bytes.data);
    if (status == LUMAT_OK && keep_mesh(s, mesh))
        file->mesh = mesh;
    else if (status != LUMAT_OK && status != LUMAT_NO_MEMORY)
        file->fault = lumat_shaper_keep(s, strdup(error.message));
    return file->mesh || file->fault;
}

static lumat_status report_missing(lumat_shaper *s, const lumat_item *node)
{
    near_miss search = {node->mesh, .length = strlen(node->mesh)};
    for (size_t i = 0; i < s->model_count; i++)
        lumat_near_miss_offer(&search, s->models[i].entry->name);
    lumat_error error;
    if (search.best)
        lumat_set_error(&error, "no model is named \"%s\"; did you mean \"%s\"?", node->mesh,
                        search.best);
    else
        lumat_set_error(&error, "no model is named \"%s\"", node->mesh);
    return report_mesh(s, node, error.message);
}

lumat_status lumat_shaper_model(lumat_shaper *s, const lumat_item *node, const lumat_mesh **out)
{
    if (!node->mesh || !node->mesh[0])
        return report_mesh(s, node, "it is drawn as a mesh, but names none");
    size_t index = lumat_map_get(&s->models_by_name, node->mesh, strlen(node->mesh));
    if (index == NOT_IN_MAP)
        return report_missing(s, node);
    model_file *file = &s->models[index];
    if (!file->mesh && !file->fault && !read_model(s, file))
        return LUMAT_NO_MEMORY;
    *out = file->mesh;
    return file->mesh ? LUMAT_OK : report_mesh(s, node, file->fault);
}

static void keep_first_error(void *user, const lumat_diagnostic *diagnostic)
{
    lumat_error *error = user;
    if (diagnostic->severity == LUMAT_ERROR && !error->message[0])
        lumat_set_error(error, "%s", diagnostic->message);
}

/* NULL when memory runs out. */
static const baked_palette *bake_palette(lumat_shaper *s, const char *expression)
{
    size_t length = strlen(expression);
    size_t index = lumat_map_get(&s->palettes_by_expression, expression, length);
    if (index != NOT_IN_MAP)
        return &s->palettes[index];
    if (!GROW(s->palettes, s->palette_count, s->palette_capacity))
        return NULL;
    baked_palette *palette = &s->palettes[s->palette_count++];
    *palette = (baked_palette){0};
    lumat_error error = {""};
    lumat_status status =
        lumat_bake(s->options.context, expression, length,
                   &(lumat_reporter){keep_first_error, &error}, &palette->material);
    if (status != LUMAT_OK && !error.message[0])
        lumat_set_error(&error, "%s", lumat_status_text(status));
    if (error.message[0])
        palette->fault = lumat_shaper_keep(s, strdup(error.message));
    bool is_whole =
        status != LUMAT_NO_MEMORY && (palette->fault || !error.message[0]) &&
        lumat_map_set(&s->palettes_by_expression, expression, length, s->palette_count - 1);
    return is_whole ? palette : NULL;
}

lumat_status lumat_shaper_palette(lumat_shaper *s, const lumat_item *node, lumat_image *out)
{
    *out = (lumat_image){0};
    if (!lumat_item_uses_palette(node))
        return LUMAT_OK;
    const char *expression = lumat_item_expression(node, LUMAT_PALETTE);
    const baked_palette *palette = bake_palette(s, expression);
    if (!palette)
        return LUMAT_NO_MEMORY;
    lumat_severity severity = palette->fault ? count_fault(s, palette->material) : LUMAT_NOTE;
    if (palette->fault)
        lumat_report(s->options.report, severity, "bad-palette", expression,
                     "%s is %s, since its palette has an error: %s", node->name,
                     severity == LUMAT_ERROR ? "left out" : "tinted wrongly", palette->fault);
    if (severity == LUMAT_ERROR)
        return LUMAT_NO_IMAGE;
    *out = lumat_material_plane(palette->material, LUMAT_ALBEDO);
    return LUMAT_OK;
}

/* Cheaper to compare than a model's triangles. No list of triangles has this size. */
typedef struct posed_model {
    uint64_t model, facing;
    double degrees, scale;
} posed_model;

lumat_status lumat_shaper_mesh(lumat_shaper *s, const lumat_item *node, const draw_type *type,
                               const node_form *form, const lumat_mesh **out)
{
    const posed_model posed = {(uintptr_t)form->model, form->pose.facing, form->pose.degrees,
                               form->scale};
    mesh_builder b = {0};
    if (!form->model)
        type->draw(&b, form);
    const void *key = form->model ? (const void *)&posed : b.count ? (void *)b.triangles : "";
    size_t size = form->model ? sizeof posed : b.count * sizeof *b.triangles;
    size_t index = b.status == LUMAT_OK ? lumat_map_get(&s->meshes_by_key, key, size) : NOT_IN_MAP;
    if (index != NOT_IN_MAP) {
        free(b.triangles);
        *out = s->meshes[index];
        return LUMAT_OK;
    }
    void *kept_key = lumat_shaper_keep(s, malloc(size + 1));
    if (builder_has_room(&b, kept_key != NULL))
        memcpy(kept_key, key, size);
    if (form->model)
        type->draw(&b, form);
    lumat_mesh *mesh = NULL;
    lumat_error error;
    lumat_status status = lumat_builder_finish(&b, &mesh, &error);
    if (status != LUMAT_OK)
        return status == LUMAT_NO_MEMORY ? status : report_mesh(s, node, error.message);
    if (!keep_mesh(s, mesh) || !lumat_map_set(&s->meshes_by_key, kept_key, size, s->mesh_count - 1))
        return LUMAT_NO_MEMORY;
    *out = mesh;
    return LUMAT_OK;
}

const lumat_mesh *lumat_shaper_lifted(lumat_shaper *s, const lumat_mesh_part *part, bool both_sides)
{
    const uint64_t key[2] = {(uintptr_t)part, both_sides};
    size_t index = lumat_map_get(&s->meshes_by_key, key, sizeof key);
    if (index != NOT_IN_MAP)
        return s->meshes[index];
    void *kept_key = lumat_shaper_keep(s, malloc(sizeof key));
    lumat_mesh *mesh = NULL;
    return kept_key && lumat_mesh_lifted(part, OVERLAY_HEIGHT, both_sides, &mesh) == LUMAT_OK &&
                   keep_mesh(s, mesh) &&
                   lumat_map_set(&s->meshes_by_key, memcpy(kept_key, key, sizeof key), sizeof key,
                                 s->mesh_count - 1)
               ? mesh
               : NULL;
}
