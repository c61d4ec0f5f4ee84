/* Bakes and converts materials in parallel, and writes them in order. */
#include "core/context.h"
#include "gltf/declaration.h"
#include "gltf/mapping.h"
#include "gltf/material_json.h"
#include "store/names.h"
#include "store/sink.h"

#include <string.h>

enum { LARGEST_PIXEL_ART = 128 };

typedef struct exporter {
    lumat_export what;
    lumat_gltf_options options;
    declarations declarations;
    gltf_writer writer;
    char *place; /* Of the model, for messages. */
    name_set stems;
    placed_material *placed;
    size_t unset_count;
    bool inputs_known, has_rmo;
} exporter;

typedef struct material_job {
    exporter *exporter;
    size_t index;
    bool has_error, ready, out_of_memory;
    unsigned sampling;
    notes notes;
    converted converted;
    char *first_file;
    bool rearranged; /* Its first file is not simply stretched over the whole. */
    const gltf_document *declaration;
    size_t declared_index;
    const char *stem;
} material_job;

static void pass_on(void *user, const lumat_diagnostic *diagnostic)
{
    material_job *job = user;
    const lumat_export *what = &job->exporter->what;
    job->has_error |= diagnostic->severity == LUMAT_ERROR;
    if (what->report)
        what->report(what->user, job->index, diagnostic);
    else
        NOTE(&job->notes, diagnostic->severity, diagnostic->code, NULL, "%s", diagnostic->message);
}

#define REPORT(job, severity, code, ...)                                                           \
    lumat_report(&(lumat_reporter){pass_on, job}, severity, code, NULL, __VA_ARGS__)

static lumat_material *cut_frame(material_job *job, const lumat_export_material *given,
                                 lumat_material *whole)
{
    lumat_image albedo = lumat_material_plane(whole, LUMAT_ALBEDO);
    lumat_frames frames = given->frames;
    if (frames.rows == LUMAT_SQUARE_FRAMES)
        frames = lumat_square_frames(albedo.width, albedo.height);
    frames.columns = MAX(frames.columns, 1);
    uint64_t count = (uint64_t)frames.columns * frames.rows;
    if (count <= 1)
        return whole;
    lumat_material *frame = NULL;
    lumat_status status =
        lumat_frame(job->exporter->what.context, whole, frames, given->frame, &frame);
    job->out_of_memory |= status == LUMAT_NO_MEMORY;
    if (given->frame >= count)
        REPORT(job, LUMAT_ERROR, "no-such-frame", "there is no frame %u: the frames are 0 to %u",
               given->frame, (uint32_t)count - 1);
    else if (status != LUMAT_OK)
        REPORT(job, LUMAT_ERROR, "export-failed", "%s", lumat_status_text(status));
    job->rearranged = true;
    lumat_release(whole);
    return frame;
}

static void note_step(void *user, const lumat_step *step)
{
    material_job *job = user;
    if (step->colour_only)
        return;
    if (step->file && !job->first_file)
        job->first_file = strdup(step->file);
    job->rearranged |= strstr("canvas cut turn project", step->action) != NULL;
}

/* Returns the ior that the material will have. */
static float find_declaration(material_job *job, const char *expression)
{
    const exporter *e = job->exporter;
    float ior = DEFAULT_IOR;
    if (e->declarations.count)
        lumat_explain(e->what.context, expression, strlen(expression), NULL, note_step, job);
    if (job->first_file)
        job->declaration =
            lumat_declarations_find(&e->declarations, job->first_file, &job->declared_index);
    if (!job->declaration)
        return ior;
    gltf_faults faults = {0};
    place material = element_of(job->declaration, &faults, "materials", job->declared_index);
    lumat_place_numbers(lumat_place_extension(material, EXT_IOR), "ior", &ior, 1);
    return ior;
}

static size_t convert_one(void *user, size_t index, void *result)
{
    exporter *e = user;
    material_job *job = result;
    *job = (material_job){e, .index = index};
    const lumat_export_material *given = &e->what.materials[index];
    lumat_material *material = NULL;
    lumat_status status = lumat_bake(e->what.context, given->expression, strlen(given->expression),
                                     &(lumat_reporter){pass_on, job}, &material);
    job->out_of_memory = status == LUMAT_NO_MEMORY;
    if (status != LUMAT_OK && !job->has_error)
        REPORT(job, LUMAT_ERROR, "export-failed", "%s", lumat_status_text(status));
    if (material && job->has_error && !e->what.lenient) {
        lumat_release(material);
        return 0;
    }
    material = material ? cut_frame(job, given, material) : NULL;
    if (!material)
        return 0;
    lumat_image planes[LUMAT_PLANE_COUNT];
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        planes[i] = lumat_material_plane(material, (lumat_plane)i);
    bool nearest = e->what.filter == LUMAT_FILTER_AUTO
                       ? MIN(planes[0].width, planes[0].height) <= LARGEST_PIXEL_ART
                       : e->what.filter == LUMAT_FILTER_NEAREST;
    unsigned clamps = e->what.clamps ? e->what.clamps[index] & (LUMAT_CLAMP_U | LUMAT_CLAMP_V) : 0;
    job->sampling = clamps | (nearest ? SAMPLE_NEAREST : 0);
    lumat_error error;
    status = lumat_to_gltf(planes, &e->what, find_declaration(job, given->expression), &e->options,
                           &job->converted, &error);
    lumat_release(material);
    job->ready = status == LUMAT_OK;
    job->out_of_memory |= status == LUMAT_NO_MEMORY;
    if (!job->ready)
        REPORT(job, LUMAT_ERROR, status == LUMAT_OVER_LIMIT ? "limit-memory" : "export-failed",
               "%s", error.message);
    size_t size = 0;
    for (int i = 0; i < IMAGE_COUNT; i++)
        size += job->converted.images[i].size;
    return size;
}

static size_t add_declared_texture(void *user, gltf_bytes image, const char *key)
{
    material_job *job = user;
    gltf_writer *w = &job->exporter->writer;
    if (job->rearranged)
        REPORT(job, LUMAT_WARNING, "declared-texture-unmoved",
               "the declared %s of %s is not cut or turned with it", key, job->first_file);
    char name[256];
    (void)snprintf(name, sizeof name, "%s.declared-%zu", job->stem, w->counts[LIST_IMAGES]);
    return lumat_writer_texture(w, (byte_span){image.data, image.size}, name, job->sampling);
}

static json_object *take_declared(material_job *job)
{
    const gltf_document *d = job->declaration;
    gltf_faults faults = {0};
    json_object *declared = lumat_copy_declared(
        d, element_of(d, &faults, "materials", job->declared_index), add_declared_texture, job);
    if (faults.status != LUMAT_OK) {
        REPORT(job, LUMAT_ERROR, "bad-declaration", "%s: %s", d->path, faults.error.message);
        job->ready = false;
    }
    if (member_of(declared, EXT_VOLUME) && !member_of(declared, EXT_TRANSMISSION)) {
        REPORT(job, LUMAT_NOTE, "volume-without-transmission",
               "the declared volume of %s is left out, since it declares no transmission",
               job->first_file);
        lumat_json_remove(declared, EXT_VOLUME);
    }
    return declared;
}

static void write_material(exporter *e, material_job *job, const char *name)
{
    /* Only a plain file name lends its stem. An expression never becomes a path. */
    char fallback[32];
    (void)snprintf(fallback, sizeof fallback, "material%zu", e->writer.counts[LIST_MATERIALS]);
    job->stem = lumat_claim_stem(&e->stems, lumat_is_safe_name(name) ? name : NULL, fallback);
    if (!job->stem) {
        e->writer.faults.status = OUT_OF_MEMORY(&e->writer.faults.error);
        return;
    }
    const converted *c = &job->converted;
    const material_parts parts = {&e->what.materials[job->index],
                                  c,
                                  job->stem,
                                  job->sampling,
                                  e->what.emissive_strength,
                                  job->declaration ? take_declared(job) : NULL};
    if (job->ready) {
        e->placed[job->index] = (placed_material){lumat_writer_material(&e->writer, &parts),
                                                  (float)c->width[0] / (float)c->height[0]};
        e->unset_count += c->f0_unset;
        e->has_rmo |= c->images[IMAGE_RMO].data != NULL;
    }
    json_object_put(parts.declared);
}

static bool finish_one(void *user, size_t index, void *result)
{
    exporter *e = user;
    material_job *job = result;
    const lumat_export_material *given = &e->what.materials[index];
    const char *name = given->name ? given->name : given->expression;
    e->placed[index].index = NO_INDEX;
    if (job->out_of_memory && e->writer.faults.status == LUMAT_OK)
        e->writer.faults.status = OUT_OF_MEMORY(&e->writer.faults.error);
    if (job->ready && e->writer.faults.status == LUMAT_OK)
        write_material(e, job, name);
    lumat_notes_send_about(&job->notes, e->options.reporter, name, NULL);
    bool going = e->writer.faults.status == LUMAT_OK;
    size_t placed = e->placed[index].index;
    if (e->what.done)
        e->what.done(e->what.user, index, going && placed != NO_INDEX ? (int64_t)placed : -1);
    lumat_converted_free(&job->converted);
    free(job->first_file);
    return going;
}

/* An earlier output may lie among the sources. It is an input only if some expression reads it,
 * and that may be one whose turn has not come. */
static void read_inputs(void *user, const char *path)
{
    exporter *e = user;
    if (e->inputs_known || !lumat_sink_is_in_source(e->writer.files.sink, path))
        return;
    for (size_t i = 0; i < e->what.material_count; i++) {
        const char *text = e->what.materials[i].expression;
        lumat_explain(e->what.context, text, strlen(text), NULL, NULL, NULL);
    }
    e->inputs_known = true;
}

static lumat_status check_request(lumat_export *ours, const lumat_export *what, lumat_error *error)
{
    bool sound = lumat_copy_options(ours, sizeof *ours, what) && ours->context &&
                 (ours->materials || !ours->material_count) &&
                 (ours->objects || !ours->object_count) && isfinite(ours->emissive_strength);
    for (size_t i = 0; sound && i < ours->material_count; i++)
        sound = ours->materials[i].expression != NULL;
    return sound ? lumat_check_objects(ours, error)
                 : FAIL(error, LUMAT_BAD_ARGUMENT, "an export needs a context and expressions");
}

static void run(exporter *e)
{
    gltf_faults *faults = &e->writer.faults;
    const ordered_jobs jobs = {e->what.material_count, sizeof(material_job), convert_one,
                               finish_one, e};
    const model_files *files = &e->writer.files;
    if (!e->place ||
        (e->what.sources && lumat_sink_guard_sources(files->sink, e->what.sources) != LUMAT_OK))
        faults->status = OUT_OF_MEMORY(&faults->error);
    else
        faults->status = lumat_sink_require_free(files->sink, files->path, false, &faults->error);
    if (faults->status != LUMAT_OK)
        return;
    if (!e->placed || !lumat_run_in_order(e->options.runner, &jobs))
        faults->status = OUT_OF_MEMORY(&faults->error);
    else if (faults->status == LUMAT_OK && !e->writer.counts[LIST_MATERIALS])
        faults->status = FAIL(&faults->error, LUMAT_NO_IMAGE, "there is no material to export");
    if (faults->status != LUMAT_OK)
        return;
    e->inputs_known = true;
    lumat_writer_scene(&e->writer, &e->what, e->placed);
    lumat_writer_commit(&e->writer);
    if (e->unset_count)
        lumat_report(e->options.reporter, LUMAT_NOTE, "f0-unset", e->place,
                     "%zu material%s an F0 of 0 throughout, which means unset: glTF's default of "
                     "4%% applies",
                     e->unset_count, e->unset_count == 1 ? " has" : "s have");
    if (e->has_rmo && e->what.packing == LUMAT_PACKING_RMO)
        lumat_gltf_warn_of_rmo(&e->options, e->place);
}

lumat_status lumat_gltf_export_to(const lumat_export *what, lumat_sink *sink, const char *name,
                                  const lumat_gltf_options *options, lumat_error *error)
{
    exporter e = {.writer = {.read_inputs = read_inputs, .user = &e}};
    lumat_status status = sink && name ? check_request(&e.what, what, error)
                                       : FAIL(error, LUMAT_BAD_ARGUMENT, "an export needs a path");
    if (status == LUMAT_OK)
        status = lumat_gltf_settle(options, &e.options, error);
    if (status != LUMAT_OK)
        return status;
    lumat_gltf_options for_declarations = e.options;
    for_declarations.input = NULL;
    lumat_declarations_gather(&e.declarations, e.what.sources, &for_declarations);
    e.placed = calloc(e.what.material_count + 1, sizeof *e.placed);
    e.place = lumat_sink_locate(sink, name);
    lumat_model_files_begin(&e.writer.files, sink, name);
    run(&e);
    status = e.writer.faults.status;
    if (status != LUMAT_OK)
        lumat_set_error(error, "%s", e.writer.faults.error.message);
    free(e.placed);
    free(e.place);
    lumat_name_set_free(&e.stems);
    lumat_writer_free(&e.writer);
    lumat_declarations_free(&e.declarations);
    return status;
}
