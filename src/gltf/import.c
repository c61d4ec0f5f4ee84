/* Converts a file's materials in parallel, and writes them in order. */
#include "core/context.h"
#include "gltf/declaration.h"
#include "gltf/model.h"
#include "gltf/surface.h"
#include "store/names.h"
#include "store/sink.h"

#include <stdio.h>
#include <string.h>

#define VERTEX_COLOURS "its mesh has vertex colours, which are in no texture; bake them to one"

typedef struct importer {
    lumat_import how;
    lumat_gltf_options options;
    gltf_document document;
    lumat_sink *sink;
    char *model_stem, *declaration_name; /* The latter is a path in the sink. */
    name_set names;
    const char **stems;
    bool *painted; /* For each material: some mesh multiplies it by vertex colours. */
    declaration_draft draft;
    bool drafting;
    size_t failures;
    gltf_faults fatal;
} importer;

typedef struct import_job {
    gltf_faults faults;
    notes notes;
    lumat_bytes files[LUMAT_PLANE_COUNT];
    lumat_declared sizes;
} import_job;

/* The path in the sink of a stem's file, as a new string. */
static char *path_of(const importer *im, const char *stem, const char *ending)
{
    const char *folder = im->how.subfolder;
    return lumat_printed("%s%s%s%s", folder ? folder : "", folder ? "/" : "", stem, ending);
}

static const char *name_of(const importer *im, size_t index)
{
    json_object *material = item_of(member_of(im->document.root, "materials"), index);
    return json_object_get_string(member_of(material, "name"));
}

/* Names that Luanti accepts go first, so that they stay as they are. */
static bool choose_stems(importer *im)
{
    size_t count = count_in(&im->document, "materials");
    im->stems = calloc(count + 1, sizeof *im->stems);
    for (int pass = 0; pass < 2 && im->stems; pass++)
        for (size_t i = 0; i < count; i++) {
            const char *name = name_of(im, i);
            if (im->stems[i] || (pass == 0 && !lumat_is_safe_name(name)))
                continue;
            char fallback[256];
            (void)snprintf(fallback, sizeof fallback, "%s_%zu", im->model_stem, i);
            im->stems[i] = lumat_claim_stem(&im->names, name, fallback);
            if (!im->stems[i])
                return false;
        }
    return im->stems != NULL;
}

static bool find_painted(importer *im)
{
    json_object *meshes = member_of(im->document.root, "meshes");
    im->painted = calloc(count_in(&im->document, "materials") + 1, sizeof *im->painted);
    for (size_t i = 0; i < length_of(meshes) && im->painted; i++) {
        json_object *primitives = member_of(item_of(meshes, i), "primitives");
        for (size_t j = 0; j < length_of(primitives); j++) {
            json_object *material = member_of(item_of(primitives, j), "material");
            if (member_of(member_of(item_of(primitives, j), "attributes"), "COLOR_0"))
                im->painted[material ? (size_t)json_object_get_int64(material)
                                     : count_in(&im->document, "materials")] = true;
        }
    }
    return im->painted != NULL;
}

static size_t convert_one(void *user, size_t index, void *result)
{
    const importer *im = user;
    import_job *job = result;
    lumat_status *status = &job->faults.status;
    place material = element_of(&im->document, &job->faults, "materials", index);
    surface s;
    lumat_bitmap planes[LUMAT_PLANE_COUNT] = {0};
    lumat_vet_declared_values(material.value, true, &job->notes);
    lumat_surface_read(&im->document, material, im->how.model, &s, &job->notes);
    if (im->painted[index])
        NOTE(&job->notes, LUMAT_WARNING, "vertex-colours", NULL, VERTEX_COLOURS);
    if (lumat_place_extension(material, EXT_COMPANIONS).value && !s.maps[MAP_BASE].rgba)
        lumat_place_fault(material, LUMAT_BAD_INPUT,
                          "only declares a texture of a pack, and has no texels to import");
    if (*status == LUMAT_OK && s.layout == LAYOUT_GLOSS)
        *status = lumat_find_gloss_metals(&s, &im->options, &job->faults.error);
    if (*status == LUMAT_OK && im->how.keep_glow)
        *status = lumat_keep_glow(&s, &im->options, &job->faults.error);
    if (*status == LUMAT_OK)
        *status = lumat_from_gltf(&s, &im->options, planes, &job->notes, &job->faults.error);
    lumat_surface_free(&s);
    size_t size = 0;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        job->sizes.width[i] = planes[i].width;
        job->sizes.height[i] = planes[i].height;
        if (*status == LUMAT_OK && planes[i].rgba)
            *status =
                lumat_gltf_encode(&im->options, &planes[i], &job->files[i], &job->faults.error);
        free(planes[i].rgba);
        size += job->files[i].size;
    }
    return size;
}

static bool start_draft(importer *im)
{
    if (!im->drafting && im->fatal.status == LUMAT_OK) {
        im->drafting = true;
        im->fatal.status =
            lumat_sink_require_free(im->sink, im->declaration_name, true, &im->fatal.error);
        if (im->fatal.status == LUMAT_OK)
            im->fatal.status = lumat_draft_open(&im->draft, im->sink, im->declaration_name,
                                                &im->options, &im->fatal.error);
    }
    return im->fatal.status == LUMAT_OK;
}

static size_t add_texture(void *user, gltf_bytes image, const char *key)
{
    importer *im = user;
    return start_draft(im) ? lumat_draft_texture(&im->draft, image, key) : 0;
}

static void declare(importer *im, const char *stem, import_job *job, json_object *declared)
{
    bool known = lumat_map_get(&im->draft.materials_by_stem, stem, strlen(stem)) != NOT_IN_MAP;
    if (!(declared || known) || !start_draft(im))
        return;
    char name[300];
    (void)snprintf(name, sizeof name, "%s.png", stem);
    lumat_declared entry = job->sizes;
    entry.name = name;
    lumat_draft_companions(&im->draft, &entry);
    lumat_draft_merge(&im->draft, name, declared, &job->notes);
}

static void keep_note(void *user, const lumat_diagnostic *diagnostic)
{
    NOTE(user, LUMAT_WARNING, diagnostic->code, NULL, "%s", diagnostic->message);
}

static lumat_status write_planes(const importer *im, const char *stem, import_job *job)
{
    lumat_status status = LUMAT_OK;
    for (int i = 0; i < LUMAT_PLANE_COUNT && status == LUMAT_OK; i++) {
        char *name = lumat_printed("%s%s.png", stem, lumat_plane_suffix((lumat_plane)i));
        if (!name)
            return OUT_OF_MEMORY(&job->faults.error);
        /* An input named like a companion that the material lacks would dress it all the same. */
        status = lumat_sink_require_free(im->sink, name, !job->files[i].data, &job->faults.error);
        lumat_gltf_check_media_size(&im->options, name, job->files[i].size);
        free(name);
    }
    if (status != LUMAT_OK)
        return status;
    size_t replaced = lumat_sink_count(im->sink).replaced;
    lumat_batch *batch = lumat_batch_begin(im->sink);
    lumat_batch_report_to(batch, &(lumat_reporter){keep_note, &job->notes});
    lumat_batch_add_material(batch, stem, job->files);
    status = lumat_batch_commit(batch, &job->faults.error);
    /* Exporters call many a material "Material", so two models in one folder often collide. */
    char *place = lumat_sink_locate(im->sink, stem);
    if (lumat_sink_count(im->sink).replaced > replaced)
        NOTE(&job->notes, LUMAT_NOTE, "replaced", NULL,
             "it replaces a different %s.png or its companions", place ? place : stem);
    free(place);
    return status;
}

static void write_material(importer *im, size_t index, import_job *job)
{
    const gltf_document *d = &im->document;
    const char *stem = im->stems[index];
    json_object *declared =
        lumat_copy_declared(d, element_of(d, &job->faults, "materials", index), add_texture, im);
    char *path = path_of(im, stem, "");
    if (job->faults.status == LUMAT_OK)
        job->faults.status = path ? write_planes(im, path, job) : OUT_OF_MEMORY(&job->faults.error);
    free(path);
    if (job->faults.status == LUMAT_OK)
        declare(im, stem, job, declared);
    json_object_put(declared);
    const char *name = name_of(im, index);
    if (name && (lumat_stem_length(name) != strlen(stem) || strncmp(name, stem, strlen(stem)) != 0))
        NOTE(&job->notes, LUMAT_NOTE, "renamed", NULL, "its name for Luanti is %s.png", stem);
}

static bool finish_one(void *user, size_t index, void *result)
{
    importer *im = user;
    import_job *job = result;
    if (job->faults.status == LUMAT_OK && im->fatal.status == LUMAT_OK)
        write_material(im, index, job);
    bool written = job->faults.status == LUMAT_OK && im->fatal.status == LUMAT_OK;
    if (job->faults.status != LUMAT_OK) {
        lumat_notes_send_about(&job->notes, NULL, NULL, NULL);
        NOTE(&job->notes, LUMAT_ERROR, "not-imported", NULL, "%s", job->faults.error.message);
        im->failures++;
    }
    lumat_error label = lumat_gltf_material_label(&im->document, index);
    lumat_notes_send_about(&job->notes, im->options.reporter, im->document.path, label.message);
    lumat_imported imported = {index, name_of(im, index), im->stems[index],
                               .count = count_in(&im->document, "materials")};
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        imported.planes |= (uint8_t)(written && job->files[i].data ? 1U << i : 0);
        free(job->files[i].data);
    }
    if (im->how.material)
        im->how.material(im->how.user, &imported);
    return im->fatal.status == LUMAT_OK;
}

static bool choose_names(importer *im)
{
    size_t length = 0;
    const char *name = lumat_gltf_file_name(im->document.path, &length);
    char *stem = strndup(name, length);
    im->model_stem =
        stem ? lumat_safe_stem(im->options.input && strcmp(stem, "-") == 0 ? NULL : stem, "model")
             : NULL;
    free(stem);
    if (im->model_stem)
        im->declaration_name = path_of(im, im->model_stem, LUMAT_DECLARATION_SUFFIX);
    return im->declaration_name && choose_stems(im);
}

static lumat_status import(importer *im, lumat_error *error)
{
    gltf_document *d = &im->document;
    size_t count = count_in(d, "materials");
    if (!choose_names(im) || !find_painted(im) ||
        lumat_gltf_guard_inputs(d, im->sink, NULL) != LUMAT_OK)
        return OUT_OF_MEMORY(error);
    lumat_gltf_check_rmo_listed(d);
    if (!count)
        lumat_report(im->options.reporter, LUMAT_WARNING, "no-materials", d->path,
                     "it has no materials");
    if (im->painted[count])
        lumat_report(im->options.reporter, LUMAT_WARNING, "vertex-colours", d->path,
                     "the default material: " VERTEX_COLOURS);
    if (lumat_sink_has(im->sink, im->declaration_name))
        start_draft(im);
    const ordered_jobs jobs = {count, sizeof(import_job), convert_one, finish_one, im};
    if (im->fatal.status == LUMAT_OK && !lumat_run_in_order(im->options.runner, &jobs))
        return OUT_OF_MEMORY(error);
    if (im->fatal.status == LUMAT_OK && im->drafting && im->failures < count) {
        im->fatal.status = lumat_draft_save(&im->draft, &im->fatal.error);
        if (im->fatal.status == LUMAT_OK && im->how.declaration)
            im->how.declaration(im->how.user, im->draft.document.path);
    }
    if (im->fatal.status != LUMAT_OK)
        return FAIL(error, im->fatal.status, "%s", im->fatal.error.message);
    if (im->failures)
        return FAIL(error, LUMAT_BAD_INPUT, "%s: %zu of %zu materials could not be imported%s",
                    d->path, im->failures, count, im->how.model ? ", so no model is written" : "");
    if (!im->how.model)
        return LUMAT_OK;
    char *stem = path_of(im, im->model_stem, "");
    lumat_status status =
        stem ? lumat_gltf_write_model(d, im->sink, stem, im->stems, &im->how, error)
             : OUT_OF_MEMORY(error);
    free(stem);
    return status;
}

lumat_status lumat_gltf_import_to(const char *path, lumat_sink *sink, const lumat_import *how,
                                  const lumat_gltf_options *options, lumat_error *error)
{
    importer im = {.sink = sink};
    if (!path || !sink || (how && !lumat_copy_options(&im.how, sizeof im.how, how)))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "an import needs a file and a folder");
    lumat_status status = lumat_gltf_settle(options, &im.options, error);
    if (status == LUMAT_OK)
        status = lumat_gltf_open(&im.document, path, im.options.tree, &im.options, error);
    if (status == LUMAT_OK)
        status = import(&im, error);
    lumat_draft_close(&im.draft);
    lumat_gltf_close(&im.document);
    lumat_name_set_free(&im.names);
    free((void *)im.stems);
    free(im.painted);
    free(im.model_stem);
    free(im.declaration_name);
    return status;
}
