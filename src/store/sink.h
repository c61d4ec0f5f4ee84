#ifndef LUMAT_STORE_SINK_H
#define LUMAT_STORE_SINK_H

#include "core/lock.h"
#include "os/output.h"

#include <lumat/sink.h>

typedef enum sink_kind { SINK_FOLDER, SINK_ZIP, SINK_CALLBACK } sink_kind;

/* A path that this run has written, or is writing. */
typedef struct sink_entry {
    char *path;
    bool is_spooled;
    size_t offset, size; /* In a zip's spool. */
} sink_entry;

struct lumat_sink {
    sink_kind kind;
    char *path; /* Empty for the current folder, and NULL for a callback. */
    bool force;
    uint64_t max_memory;
    lumat_status (*take)(void *user, const lumat_file *file);
    void *user;

    lumat_tree **trees;
    size_t tree_count, tree_capacity;
    file_identity *inputs;
    size_t input_count, input_capacity;

    mutex lock; /* For all that follows, and for the callback. */
    sink_entry *entries;
    size_t entry_count, entry_capacity;
    index_map by_path;
    lumat_output *spool; /* A zip's files wait in a file that has no name. */
    size_t spooled;
    bool is_broken; /* A zip that would lack part of a batch is never written. */
    lumat_sink_totals totals;
};

/* Where a path is on disk, or for messages: a new string, or NULL. */
char *lumat_sink_locate(const lumat_sink *sink, const char *path);
/* Of what is at a path now. */
file_facts lumat_sink_facts(const lumat_sink *sink, const char *path);
/* Whether a file is safe from this run. `is_own` vouches for one that cannot show that lumat
 * wrote it. */
bool lumat_sink_protects(const lumat_sink *sink, const char *place, file_identity file,
                         bool is_own);
/* Counts a refusal, and says why. */
lumat_status lumat_sink_refuse(lumat_sink *sink, const char *place, lumat_error *error);
/* Refuses now what writing would refuse, before the work is done. */
lumat_status lumat_sink_require_free(lumat_sink *sink, const char *path, bool is_own,
                                     lumat_error *error);
/* lumat_sink_guard_file(), by identity. */
lumat_status lumat_sink_guard_identity(lumat_sink *sink, file_identity file);
/* With the lock held. NULL when memory runs out. */
sink_entry *lumat_sink_claim(lumat_sink *sink, const char *path);
/* Whether the file at a path is in a guarded tree, so that reading could yet make it an input. */
bool lumat_sink_is_in_source(const lumat_sink *sink, const char *path);
/* Whether writing to the path would be refused. */
bool lumat_sink_would_refuse(const lumat_sink *sink, const char *path, bool is_own);
/* For the path functions of the first release: the sink of a folder, whatever its name. */
lumat_status lumat_sink_folder(const char *path, const lumat_sink_options *options,
                               lumat_sink **out, lumat_error *error);

/* sink_zip.c. With the lock held. */
lumat_status lumat_zip_spool(lumat_sink *sink, const lumat_file *file, lumat_error *error);

/* batch.c */

/* What lets a file replace one in a source. A file that this run reads is safe from the first. */
typedef enum batch_right {
    RIGHT_NONE,
    RIGHT_OWNED, /* It belongs to an earlier output of lumat's that is being replaced. */
    RIGHT_MERGED /* The new bytes keep all that the old ones said. */
} batch_right;

lumat_status lumat_batch_add_with(lumat_batch *batch, const char *path, batch_right right,
                                  const void *data, size_t size);
lumat_status lumat_batch_remove_with(lumat_batch *batch, const char *path, batch_right right);
/* Fails the batch, unless it has failed already. Returns its status. `cause` may be NULL. */
lumat_status lumat_batch_fail(lumat_batch *batch, lumat_status status, const lumat_error *cause);
/* Moves a batch's files, or its failure, into another, and frees it. */
void lumat_batch_join(lumat_batch *whole, lumat_batch *part);
/* The batch's first failure so far. */
lumat_status lumat_batch_check(const lumat_batch *batch, lumat_error *error);
lumat_sink *lumat_batch_sink(const lumat_batch *batch);
/* Keeps a note on a file for the commit. */
void lumat_batch_note(lumat_batch *batch, const char *code, const char *path, const char *fate);

/* material_files.c */

/* lumat_batch_add_material(), leaving alone the planes whose bits are set in `others`: their
 * names belong to other textures. */
lumat_status lumat_batch_add_planes(lumat_batch *batch, const char *stem,
                                    const lumat_bytes pngs[LUMAT_PLANE_COUNT], unsigned others);

#endif
