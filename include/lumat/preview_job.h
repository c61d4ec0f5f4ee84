/* Previews as whole jobs: each bakes its subjects, and writes one picture, sheet or page. */
#ifndef LUMAT_PREVIEW_JOB_H
#define LUMAT_PREVIEW_JOB_H

#include <lumat/preview.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One expression of one subject. Valid during the callback. Later versions only append fields. */
typedef struct lumat_preview_bake {
    size_t index; /* Of the subject. */
    const char *label, *expression;
    /* Those of the bake, then "preview-failed" if the subject could not be drawn. */
    const lumat_diagnostic *diagnostics;
    size_t diagnostic_count;
} lumat_preview_bake;

/* A page that passes this size is still written, after the warning "large-page". */
#define LUMAT_LARGE_PAGE_BYTES 100000000

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_preview_job {
    size_t struct_size;
    lumat_context *context;
    lumat_sources *sources; /* Those of the context, which the sink then guards; or NULL. */
    lumat_sink *sink;
    /* The file to write. One that ends in .html or .htm is a page. Any other is a PNG: a sheet if
     * there are several subjects, a title or channels, and else one picture. */
    const char *name;
    const lumat_preview_options *options;
    const lumat_runner *runner;
    /* These run on the calling thread, in the order of the subjects. Without `baked`, the
     * reporter also gets the diagnostics of each bake. */
    const lumat_reporter *reporter;
    void (*baked)(void *user, const lumat_preview_bake *bake);
    void *user;
    int png_level;     /* From 1 to 12, or LUMAT_PNG_STORED. */
    uint32_t map_size; /* A page shrinks each frame of a map to at most this many texels a side. */
    lumat_colour tint; /* With `tinted`: of expressions and of a mesh's textures. */
    bool tinted;
    bool lenient;      /* Show a subject whose expression has an error. */
    bool still;        /* A column of whole squares is one image, and not an animation. */
    bool double_sided; /* A mesh shows its back faces too. */
    bool cubes;        /* Nodes are cubes of their tiles, whatever their shapes. */
} lumat_preview_job;

/* This struct never grows. */
typedef struct lumat_preview_totals {
    size_t subjects, shown;
    size_t errors; /* Empty cards, and nodes that an error left out or made a cube. */
} lumat_preview_totals;

/* This struct never grows. */
typedef struct lumat_preview_item {
    const char *expression;
    const char *label; /* NULL for the expression itself. */
} lumat_preview_item;

/* In each job, a subject with an error is an empty card and the rest go on. If none can be shown,
 * nothing is written and that is LUMAT_NO_IMAGE. `totals` may be NULL. */

LUMAT_API lumat_status lumat_preview_expressions(const lumat_preview_job *job,
                                                 const lumat_preview_item *items, size_t count,
                                                 lumat_preview_totals *totals, lumat_error *error);
/* Every albedo of the job's sources, but for screenshots, icons and earlier previews. */
LUMAT_API lumat_status lumat_preview_sources(const lumat_preview_job *job,
                                             lumat_preview_totals *totals, lumat_error *error);
/* A model with an expression for each tile, as an entity has. Tiles past the last are grey, and a
 * list of the wrong length is reported as "texture-count". */
LUMAT_API lumat_status lumat_preview_mesh(const lumat_preview_job *job, const char *label,
                                          const lumat_mesh *mesh, const char *const *textures,
                                          size_t count, lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
