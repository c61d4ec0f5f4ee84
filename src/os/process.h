/* Other programs: finding one, running it, and the temporary folder that it runs in. */
#ifndef LUMAT_OS_PROCESS_H
#define LUMAT_OS_PROCESS_H

#include "base/support.h"

/* Paths */

enum { LONGEST_PATH = 4096 };

typedef struct path_text {
    char text[LONGEST_PATH];
} path_text;

/* "folder/name"; empty, so that nothing is found there, if that is too long for a path. */
path_text lumat_path_in(const char *folder, const char *name);
bool lumat_folder_has(const char *folder, const char *name);
/* Absolute and without links. False if nothing is there. */
bool lumat_real_path(const char *path, path_text *out);
/* The first FOLDER/name that is accepted, of folders separated by colons, which may be NULL. */
bool lumat_search_folders(const char *folders, const char *name, bool (*accept)(const char *path),
                          path_text *out);
/* With a shell's wildcards. */
bool lumat_name_matches(const char *pattern, const char *name);
/* The names in a folder, sorted, apart from "." and "..". Give `out->names` to free(). */
lumat_status lumat_folder_names(const char *folder, lumat_names *out, lumat_error *error);

/* Temporary folders */

/* A new PREFIX-XXXXXX in TMPDIR, by its real path. `out` is empty on failure. */
lumat_status lumat_make_temporary(const char *prefix, path_text *out, lumat_error *error);
lumat_status lumat_make_link(const char *target, const char *path, lumat_error *error);
/* Removes a folder with all that it holds; of a link, never what it leads to. "" is allowed. */
void lumat_remove_temporary(const char *path);

/* Programs */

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
