/* Other programs: finding one and running it. */
#ifndef LUMAT_OS_PROCESS_H
#define LUMAT_OS_PROCESS_H

#include "os/paths.h"

/* A path, or a name that is on PATH or in the system's folder of games. Gives an absolute path. */
bool lumat_find_program(const char *wanted, path_text *out);
/* A UDP port that is free on 127.0.0.1 just now. */
lumat_status lumat_find_free_port(unsigned *out, lumat_error *error);
/* On a clock that never steps back. */
double lumat_seconds_now(void);

/* Each list ends in NULL. Only `arguments` is required. */
typedef struct child_job {
    const char *const *arguments; /* The first is the program's path. */
    const char *folder;           /* To run in. */
    const char *const *dropped;   /* How the variables start that it must not inherit. */
    const char *const *added;     /* NAME=VALUE. Drop the name too. */
    /* Gets its standard output and error. Without this, it shares ours and our terminal. */
    void (*heard)(void *user, const char *data, size_t size);
    /* Asked several times a second. False ends the child. */
    bool (*goes_on)(void *user);
    void *user;
    double seconds; /* After which it is ended, or 0. */
} child_job;

typedef struct child_end {
    bool was_late;
    int signal; /* That ended it, or 0. */
    int code;   /* Its exit code otherwise. */
} child_end;

/* Returns once the child is gone; if it was heard, its own children are gone too. */
lumat_status lumat_run_child(const child_job *job, child_end *end, lumat_error *error);

#endif
