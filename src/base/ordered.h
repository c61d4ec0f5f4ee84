/* Parallel work whose results are taken in order. */
#ifndef LUMAT_BASE_ORDERED_H
#define LUMAT_BASE_ORDERED_H

#include "base/support.h"

/* Work is never further ahead of `finish` than this. */
enum { ORDERED_WINDOW = 512 };

/* `work` runs on any thread, fills a zeroed result and returns the bytes that this holds. `finish`
 * then runs once for each result, in order, on the calling thread, and frees what it holds; once it
 * has returned false, no more work starts. Results never pile up beyond a few megabytes. */
typedef struct ordered_jobs {
    size_t count, result_size;
    size_t (*work)(void *user, size_t index, void *result);
    bool (*finish)(void *user, size_t index, void *result);
    void *user;
} ordered_jobs;

/* False when memory runs out, before any work is done. */
bool lumat_run_in_order(const lumat_runner *runner, const ordered_jobs *jobs);

#endif
