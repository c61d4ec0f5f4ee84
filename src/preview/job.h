/* What every preview job shares: subjects that are still to be baked, and the run over them. */
#ifndef LUMAT_PREVIEW_JOB_INTERNAL_H
#define LUMAT_PREVIEW_JOB_INTERNAL_H

#include "base/support.h"

#include <lumat/preview_job.h>

typedef struct planned_layer {
    const char *expression;   /* NULL for an absent layer. */
    lumat_preview_layer look; /* All but its material. */
    /* With `strip`, the frames come from lumat_vertical_frames() and last `strip_ms` in all. With
     * `guess_strip`, they come from lumat_square_frames(). */
    bool strip, guess_strip;
    uint32_t aspect_w, aspect_h, strip_ms;
} planned_layer;

typedef struct planned_surface {
    const lumat_mesh_part *part; /* May be NULL in the only surface of a subject `on_faces`. */
    planned_layer layers[LUMAT_PREVIEW_LAYERS];
    bool clamp_u, clamp_v, double_sided;
} planned_surface;

typedef struct planned_subject {
    const char *label, *detail;
    const planned_surface *surfaces;
    size_t surface_count;
    bool on_faces; /* It is shown as lumat_preview_faces() gives it, without its triangles. */
    bool fit;
    uint32_t span;
    bool lacks_albedo; /* It is a texture of companions alone, shown on white. */
} planned_subject;

bool lumat_is_page_name(const char *name);
/* Checks and copies a caller's job, and clears the totals, which may be NULL. */
lumat_status lumat_job_settings(const lumat_preview_job *given, lumat_preview_job *out,
                                lumat_preview_totals *totals, lumat_error *error);
/* Equal expressions of one subject are baked and reported once. */
lumat_status lumat_show_subjects(const lumat_preview_job *job, const planned_subject *subjects,
                                 size_t count, lumat_preview_totals *totals, lumat_error *error);

/* mark.c: a picture is marked, so that it is never taken for the art in the same folder. */

lumat_status lumat_encode_preview(lumat_image image, int level, lumat_bytes *out);
bool lumat_is_preview(lumat_tree *tree, const lumat_tree_entry *entry);

#endif
