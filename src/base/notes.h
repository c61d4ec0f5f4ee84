/* Diagnostics that a job keeps, so that they are sent in one order whatever thread ran it. */
#ifndef LUMAT_BASE_NOTES_H
#define LUMAT_BASE_NOTES_H

#include "base/support.h"

typedef struct note {
    lumat_severity severity;
    const char *code, *file; /* Both outlive the note. */
    char *message;
    bool repaired;
} note;

/* Start it as {0}. */
typedef struct notes {
    note *items;
    size_t count, capacity;
    bool failed; /* Memory ran out, so some are missing. */
} notes;

/* Takes over `message`, which may be NULL. Returns NULL when memory runs out. */
note *lumat_notes_add(notes *list, lumat_severity severity, const char *code, const char *file,
                      char *message);
#define NOTE(list, severity, code, file, ...)                                                      \
    lumat_notes_add(list, severity, code, file, lumat_printed(__VA_ARGS__))

/* Sends and frees them. Either reporter may be NULL. False if some were missing. */
bool lumat_notes_send(notes *list, const lumat_reporter *report, const lumat_reporter *repairs);

#endif
