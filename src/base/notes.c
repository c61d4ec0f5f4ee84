#include "base/notes.h"

#include <stdlib.h>

note *lumat_notes_add(notes *list, lumat_severity severity, const char *code, const char *file,
                      char *message)
{
    if (!message || !GROW(list->items, list->count, list->capacity)) {
        free(message);
        list->failed = true;
        return NULL;
    }
    list->items[list->count] = (note){severity, code, file, message, false};
    return &list->items[list->count++];
}

bool lumat_notes_send(notes *list, const lumat_reporter *report, const lumat_reporter *repairs)
{
    for (size_t i = 0; i < list->count; i++) {
        const note *n = &list->items[i];
        lumat_report(n->repaired ? repairs : report, n->severity, n->code, n->file, "%s",
                     n->message);
        free(n->message);
    }
    bool complete = !list->failed;
    free(list->items);
    *list = (notes){0};
    return complete;
}
