/* One planned subject with its materials, and what baking them had to say. */
#ifndef LUMAT_PREVIEW_BAKED_H
#define LUMAT_PREVIEW_BAKED_H

#include "base/notes.h"
#include "preview/job.h"

typedef struct baked_expression {
    const char *text;
    lumat_material *material;
    notes notes;
} baked_expression;

/* Start it as {0}. */
typedef struct baked_subject {
    baked_expression *expressions;
    size_t count;
    lumat_preview_surface *surfaces;
    lumat_preview_model model; /* An empty card if it has an error. */
    bool out_of_memory;
} baked_subject;

void lumat_bake_subject(const lumat_preview_job *job, const planned_subject *plan,
                        baked_subject *out);
/* Makes it an empty card. `why` must outlive it. */
void lumat_fail_subject(baked_subject *subject, const char *why);
/* Returns about how many bytes the subject still holds. */
size_t lumat_release_materials(baked_subject *subject);
/* Sends the diagnostics, and frees the subject. False if memory ran out at any time. */
bool lumat_report_subject(const lumat_preview_job *job, size_t index, baked_subject *subject);

#endif
