/* Where a job's files go: a folder, a zip or a callback. A sink keeps the rules of writing in
 * docs/files.md, so no job can lose a user's file. Threads may share one. */
#ifndef LUMAT_SINK_H
#define LUMAT_SINK_H

#include <lumat/media.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lumat_sink lumat_sink;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_sink_options {
    size_t struct_size;
    bool force;          /* Originals may be replaced. */
    uint64_t max_memory; /* For an image that is decoded to tell whether it is an original. */
} lumat_sink_options;

/* A zip if the name ends in .zip, else a folder. Nothing is created until a file is written.
 * `options` may be NULL. */
LUMAT_API lumat_status lumat_sink_open(const char *path, const lumat_sink_options *options,
                                       lumat_sink **out, lumat_error *error);
/* For a job that writes one named file: the sink of its folder. `*name` points into `path`. */
LUMAT_API lumat_status lumat_sink_beside(const char *path, const lumat_sink_options *options,
                                         lumat_sink **out, const char **name, lumat_error *error);
/* `take` gets each file whole, one call at a time. Any status but LUMAT_OK fails the write. */
LUMAT_API lumat_status lumat_sink_callback(lumat_status (*take)(void *user, const lumat_file *file),
                                           void *user, lumat_sink **out);
/* Writes a zip, in which the same files always give the same bytes. The others need no finish. */
LUMAT_API lumat_status lumat_sink_finish(lumat_sink *sink, lumat_error *error);
/* NULL is allowed. A zip that was not finished is not written. */
LUMAT_API void lumat_sink_close(lumat_sink *sink);

/* The folder or zip, as it was given; NULL for a callback. */
LUMAT_API const char *lumat_sink_path(const lumat_sink *sink);

/* These name the inputs of a run, before it writes. Their files are originals, apart from lumat's
 * own earlier output, and a write that would replace one fails with LUMAT_BAD_ARGUMENT. Each job
 * guards what it is given. */
LUMAT_API lumat_status lumat_sink_guard(lumat_sink *sink, const lumat_tree *tree);
LUMAT_API lumat_status lumat_sink_guard_sources(lumat_sink *sink, const lumat_sources *sources);
LUMAT_API lumat_status lumat_sink_guard_file(lumat_sink *sink, const char *path);

/* This struct never grows. */
typedef struct lumat_sink_totals {
    size_t written;  /* Every file, including those that were already so. */
    size_t replaced; /* Those of them that took the place of a different file. */
    size_t removed;
    size_t refused; /* Writes that failed because an original was in the way. */
} lumat_sink_totals;

LUMAT_API lumat_sink_totals lumat_sink_count(lumat_sink *sink);

/* Below, a path starts from the sink's root, has "/" between folders, and never leaves it. */

/* Whether anything is at this path. Only a folder has files from before. */
LUMAT_API bool lumat_sink_has(const lumat_sink *sink, const char *path);
/* What is there now. `out->data` is NULL if nothing is. */
LUMAT_API lumat_status lumat_sink_read(const lumat_sink *sink, const char *path, lumat_bytes *out,
                                       lumat_error *error);
/* One file, which appears whole or not at all. */
LUMAT_API lumat_status lumat_sink_write(lumat_sink *sink, const char *path, const void *data,
                                        size_t size, lumat_error *error);
/* A batch of one material, from images: see lumat_batch_add_material(). */
LUMAT_API lumat_status lumat_sink_write_planes(lumat_sink *sink, const char *stem,
                                               const lumat_image planes[LUMAT_PLANE_COUNT],
                                               int level, lumat_error *error);

/* Batches: files that refer to one another, and appear together or not at all. A batch belongs to
 * one thread at a time. It keeps its first failure for the commit, and ignores what follows, so
 * the statuses on the way need checking only to stop early. */

typedef struct lumat_batch lumat_batch;

/* NULL when memory runs out, which the calls below take and report. */
LUMAT_API lumat_batch *lumat_batch_begin(lumat_sink *sink);
/* After a commit, `reporter` gets a "stale-companion" note for each one removed or left, and a
 * "kept-line" note for each line of a merged file that prevails over a new one. */
LUMAT_API void lumat_batch_report_to(lumat_batch *batch, const lumat_reporter *reporter);
LUMAT_API lumat_status lumat_batch_add(lumat_batch *batch, const char *path, const void *data,
                                       size_t size);
/* Adds to the end of a file of the batch, or starts one. */
LUMAT_API lumat_status lumat_batch_append(lumat_batch *batch, const char *path, const void *data,
                                          size_t size);
/* Removes a file, if it is there, such as one that only the output being replaced refers to. */
LUMAT_API lumat_status lumat_batch_remove(lumat_batch *batch, const char *path);
/* Adds STEM.png, STEM_n.png and STEM_s.png, skipping each whose `data` is NULL. If that replaces
 * an albedo, the companions that it leaves stale are removed. */
LUMAT_API lumat_status lumat_batch_add_material(lumat_batch *batch, const char *stem,
                                                const lumat_bytes pngs[LUMAT_PLANE_COUNT]);

/* How new text joins a file that people edit. Their lines always stay. */
typedef enum lumat_merge {
    /* KEY = VALUE, as in mod.conf. A key that is there keeps its value; the lists `depends` and
     * `optional_depends` gain what they lack. */
    LUMAT_MERGE_SETTINGS,
    LUMAT_MERGE_LINES, /* As in override.txt: the lines that it lacks go first, so that its own win.
                        */
    LUMAT_MERGE_KEEP   /* As for init.lua: a file that is there stays as it is. */
} lumat_merge;

LUMAT_API lumat_status lumat_batch_merge(lumat_batch *batch, const char *path, lumat_merge how,
                                         const char *text, size_t size);

/* Both of these free the batch. */
LUMAT_API lumat_status lumat_batch_commit(lumat_batch *batch, lumat_error *error);
LUMAT_API void lumat_batch_discard(lumat_batch *batch);

#ifdef __cplusplus
}
#endif
#endif
