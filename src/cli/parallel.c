#include "cli/cli.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Lowering recurses, and some C libraries give threads very small stacks. */
enum { STACK_BYTES = 8 << 20 };

typedef struct batch {
    size_t count;
    void (*work)(void *argument, size_t index);
    void *argument;
    atomic_size_t started, finished;
} batch;

static atomic_int interruption;
static _Thread_local bool in_batch;

static void on_signal(int number)
{
    atomic_store(&interruption, number);
}

static void *serve(void *argument)
{
    batch *b = argument;
    in_batch = true;
    for (size_t index;
         !atomic_load(&interruption) && (index = atomic_fetch_add(&b->started, 1)) < b->count;) {
        b->work(b->argument, index);
        size_t finished = atomic_fetch_add(&b->finished, 1) + 1;
        if (finished < b->count)
            cli_progress(finished, b->count);
    }
    in_batch = false;
    return NULL;
}

static unsigned thread_count(void)
{
    if (cli.jobs)
        return (unsigned)cli.jobs;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (unsigned)online : 1;
}

static void serve_on_threads(batch *b)
{
    size_t wanted = MIN(thread_count(), b->count);
    pthread_t *helpers = cli_need(calloc(MAX(wanted, 1), sizeof *helpers));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t running = 0;
    while (running + 1 < wanted && pthread_create(&helpers[running], &attributes, serve, b) == 0)
        running++;
    serve(b);
    for (size_t i = 0; i < running; i++)
        pthread_join(helpers[i], NULL);
    pthread_attr_destroy(&attributes);
    free(helpers);
}

static void run_jobs(void *user, size_t count, void (*job)(void *argument, size_t index),
                     void *argument)
{
    (void)user;
    /* Inside another batch, the threads are busy already. */
    if (in_batch) {
        lumat_run(NULL, count, job, argument);
        return;
    }
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before[COUNT_OF(signals)];
    /* The handler resets itself, so a second interrupt stops the process at once. */
    const struct sigaction deferring = {.sa_handler = on_signal,
                                        .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (sigaction(signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &deferring, NULL);

    batch b = {count, job, .argument = argument};
    serve_on_threads(&b);
    cli_progress(count, count);

    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &before[i], NULL);
    int number = atomic_load(&interruption);
    if (number) {
        (void)fflush(stdout);
        (void)raise(number);
        _exit(128 + number);
    }
}

const lumat_runner *cli_runner(void)
{
    static lumat_runner runner = {.run = run_jobs};
    if (!runner.threads)
        runner.threads = thread_count();
    return &runner;
}
