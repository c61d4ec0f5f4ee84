/* Diagnostics that a job keeps, so that they are sent in one order whatever thread ran it. */
#ifndef LUMAT_BASE_NOTES_H
#define LUMAT_BASE_NOTES_H

#include "base/support.h"

typedef struct note {
    lumat_severity severity;
    const char *code, *file; /* Both outlive the note, or lie after its message. */
    char *message;
    bool repaired;
    const char *suggestion;
    size_t offset, length;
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

/* A lumat_reporter's function, which copies a whole diagnostic into the notes at `list`. */
void lumat_notes_keep(void *list, const lumat_diagnostic *diagnostic);

/* Sends and frees them. Either reporter may be NULL. False if some were missing. */
bool lumat_notes_send(notes *list, const lumat_reporter *report, const lumat_reporter *repairs);
/* The same for notes that name no file of their own. Each is sent as "SUBJECT: message", unless
 * `subject` is NULL. */
bool lumat_notes_send_about(notes *list, const lumat_reporter *report, const char *file,
                            const char *subject);

#endif
