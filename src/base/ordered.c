#include "base/ordered.h"

#include "core/lock.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW = ORDERED_WINDOW, MOST_BYTES_WAITING = 8 << 20, LONGEST_ROUND = 16384 };

void lumat_run(const lumat_runner *runner, size_t count, void (*job)(void *argument, size_t index),
               void *argument)
{
    if (runner && runner->run) {
        runner->run(runner->user, count, job, argument);
        return;
    }
    for (size_t i = 0; i < count; i++)
        job(argument, i);
}

typedef struct queue {
    const ordered_jobs *jobs;
    const void *caller;
    uint8_t *results;
    mutex lock;
    size_t started, finished, bytes_waiting;
    bool is_full, stopped;
    struct {
        bool ready;
        size_t bytes;
    } slots[WINDOW];
} queue;

static const void *this_thread(void)
{
    static _Thread_local char mark;
    return &mark;
}

static void *result_of(const queue *q, size_t index)
{
    return q->results + index % WINDOW * q->jobs->result_size;
}

static void finish_ready(queue *q)
{
    mutex_lock(&q->lock);
    for (size_t i = q->finished; q->slots[i % WINDOW].ready; i = ++q->finished) {
        mutex_unlock(&q->lock);
        bool going = q->jobs->finish(q->jobs->user, i, result_of(q, i));
        mutex_lock(&q->lock);
        q->stopped |= !going;
        q->slots[i % WINDOW].ready = false;
        q->bytes_waiting -= q->slots[i % WINDOW].bytes;
    }
    mutex_unlock(&q->lock);
}

/* A runner may start its jobs in any order, so each takes the next piece of work, not its own.
 * No thread ever waits for another: when too much is waiting, the rest of the round does nothing.
 * That is rare if the runner uses the calling thread too, which finishes results as it goes. */
static void take_next(void *argument, size_t unused)
{
    (void)unused;
    queue *q = argument;
    mutex_lock(&q->lock);
    q->is_full |= q->started - q->finished == WINDOW || q->bytes_waiting >= MOST_BYTES_WAITING;
    bool may_start = !q->is_full && !q->stopped;
    size_t index = q->started;
    q->started += may_start;
    mutex_unlock(&q->lock);
    if (!may_start)
        return;
    void *result = memset(result_of(q, index), 0, q->jobs->result_size);
    size_t bytes = q->jobs->work(q->jobs->user, index, result);
    mutex_lock(&q->lock);
    q->slots[index % WINDOW].ready = true;
    q->slots[index % WINDOW].bytes = bytes;
    q->bytes_waiting += bytes;
    mutex_unlock(&q->lock);
    if (this_thread() == q->caller)
        finish_ready(q);
}

bool lumat_run_in_order(const lumat_runner *runner, const ordered_jobs *jobs)
{
    queue q = {jobs, this_thread(),
               .results = malloc(MIN(jobs->count, WINDOW) * jobs->result_size + 1)};
    if (!q.results)
        return false;
    mutex_init(&q.lock);
    while (!q.stopped && q.started < jobs->count) {
        q.is_full = false;
        lumat_run(runner, MIN(jobs->count - q.started, LONGEST_ROUND), take_next, &q);
        finish_ready(&q);
    }
    mutex_destroy(&q.lock);
    free(q.results);
    return true;
}
