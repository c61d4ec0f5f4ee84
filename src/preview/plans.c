/* The jobs for expressions, for all of the sources, and for a model file's mesh. */
#include "preview/job.h"
#include "store/names.h"

#include <stdlib.h>

#define UNTEXTURED "[fill:1x1:#b4b4b4"

static planned_layer layer_of(const lumat_preview_job *job, const char *expression)
{
    return (planned_layer){expression, .look = {.tinted = job->tinted, .tint = job->tint}};
}

static void note_albedo(void *user, const lumat_candidate *candidate)
{
    if (candidate->chosen && candidate->plane == LUMAT_ALBEDO)
        *(lumat_candidate *)user = *candidate;
}

/* Its `entry` is NULL if the sources have none. */
static lumat_candidate albedo_of(lumat_sources *sources, const char *name)
{
    lumat_candidate albedo = {0};
    lumat_sources_trace(sources, name, false, note_albedo, &albedo);
    return albedo;
}

/* With `are_names`, each expression is a texture of the job's sources. */
static lumat_status show_items(const lumat_preview_job *job, const lumat_preview_item *items,
                               size_t count, bool are_names, lumat_preview_totals *totals,
                               lumat_error *error)
{
    planned_subject *subjects = calloc(count + 1, sizeof *subjects);
    planned_surface *surfaces = calloc(count + 1, sizeof *surfaces);
    lumat_status status = subjects && surfaces ? LUMAT_OK : OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count && status == LUMAT_OK; i++) {
        const char *text = items ? items[i].expression : NULL;
        if (!text) {
            status = FAIL(error, LUMAT_BAD_ARGUMENT, "item %zu has no expression", i);
            break;
        }
        surfaces[i].layers[0] = layer_of(job, text);
        surfaces[i].layers[0].guess_strip = !job->still;
        subjects[i] = (planned_subject){items[i].label ? items[i].label : text, text, &surfaces[i],
                                        1, .on_faces = true};
        subjects[i].lacks_albedo = are_names && !albedo_of(job->sources, text).entry;
    }
    if (status == LUMAT_OK)
        status = lumat_show_subjects(job, subjects, count, totals, error);
    free(subjects);
    free(surfaces);
    return status;
}

lumat_status lumat_preview_expressions(const lumat_preview_job *job,
                                       const lumat_preview_item *items, size_t count,
                                       lumat_preview_totals *totals, lumat_error *error)
{
    lumat_preview_job settings;
    lumat_status status = lumat_job_settings(job, &settings, totals, error);
    return status == LUMAT_OK ? show_items(&settings, items, count, false, totals, error) : status;
}

lumat_status lumat_preview_sources(const lumat_preview_job *job, lumat_preview_totals *totals,
                                   lumat_error *error)
{
    lumat_preview_job settings;
    lumat_status status = lumat_job_settings(job, &settings, totals, error);
    if (status != LUMAT_OK)
        return status;
    if (!settings.sources)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "the job has no sources");
    lumat_names albedos;
    if (lumat_sources_albedos(settings.sources, &albedos) != LUMAT_OK)
        return OUT_OF_MEMORY(error);
    lumat_preview_item *items = calloc(albedos.count + 1, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < albedos.count && items; i++) {
        lumat_candidate file = albedo_of(settings.sources, albedos.names[i]);
        if (!file.entry ||
            !(lumat_is_menu_picture(file.entry) || lumat_is_preview(file.tree, file.entry)))
            items[count++].expression = albedos.names[i];
    }
    status = !items  ? OUT_OF_MEMORY(error)
             : count ? show_items(&settings, items, count, true, totals, error)
                     : FAIL(error, LUMAT_NO_IMAGE, "the sources hold no textures");
    free(items);
    lumat_free(albedos.names);
    return status;
}

static void check_texture_count(const lumat_preview_job *job, const char *label,
                                const lumat_mesh *mesh, size_t given)
{
    size_t wanted = (size_t)mesh->parts[mesh->part_count - 1].tile + 1;
    if (given != wanted)
        lumat_report(job->reporter, given ? LUMAT_WARNING : LUMAT_NOTE, "texture-count", label,
                     "the model takes %zu texture%s and has %zu, so %s", wanted,
                     wanted == 1 ? "" : "s", given,
                     given > wanted ? "the rest are not shown"
                     : given        ? "the rest of it is grey"
                                    : "it is grey");
}

lumat_status lumat_preview_mesh(const lumat_preview_job *job, const char *label,
                                const lumat_mesh *mesh, const char *const *textures, size_t count,
                                lumat_error *error)
{
    lumat_preview_job settings;
    lumat_status status = lumat_job_settings(job, &settings, NULL, error);
    if (status != LUMAT_OK)
        return status;
    if (!mesh || mesh->part_count == 0 || (count && !textures))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a mesh and its textures are needed");
    check_texture_count(&settings, label, mesh, count);
    planned_surface *surfaces = calloc(mesh->part_count, sizeof *surfaces);
    if (!surfaces)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < mesh->part_count; i++) {
        const lumat_mesh_part *part = &mesh->parts[i];
        const char *text = part->tile < count ? textures[part->tile] : NULL;
        surfaces[i] = (planned_surface){part,
                                        {layer_of(&settings, text ? text : UNTEXTURED)},
                                        .double_sided = settings.double_sided};
    }
    const planned_subject subject = {label, NULL, surfaces, mesh->part_count, .fit = true};
    status = lumat_show_subjects(&settings, &subject, 1, NULL, error);
    free(surfaces);
    return status;
}
