#include "base/notes.h"

#include <stdlib.h>
#include <string.h>

note *lumat_notes_add(notes *list, lumat_severity severity, const char *code, const char *file,
                      char *message)
{
    if (!message || !GROW(list->items, list->count, list->capacity)) {
        free(message);
        list->failed = true;
        return NULL;
    }
    list->items[list->count] = (note){severity, code, file, message, .repaired = false};
    return &list->items[list->count++];
}

void lumat_notes_keep(void *list, const lumat_diagnostic *diagnostic)
{
    const char *texts[] = {diagnostic->message, diagnostic->code, diagnostic->file,
                           diagnostic->suggestion};
    size_t starts[COUNT_OF(texts)];
    buffer block = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        starts[i] = block.size;
        lumat_buffer_add(&block, texts[i], texts[i] ? strlen(texts[i]) + 1 : 0);
    }
    if (block.failed)
        free(block.data);
    note *kept =
        lumat_notes_add(list, diagnostic->severity, NULL, NULL, block.failed ? NULL : block.data);
    if (!kept)
        return;
    const char **copies[] = {NULL, &kept->code, &kept->file, &kept->suggestion};
    for (size_t i = 1; i < COUNT_OF(texts); i++)
        *copies[i] = texts[i] ? kept->message + starts[i] : NULL;
    kept->offset = diagnostic->offset;
    kept->length = diagnostic->length;
}

static bool send(notes *list, const lumat_reporter *report, const lumat_reporter *repairs,
                 const char *file, const char *subject)
{
    for (size_t i = 0; i < list->count; i++) {
        const note *n = &list->items[i];
        const lumat_reporter *to = n->repaired ? repairs : report;
        char *whole = subject ? lumat_printed("%s: %s", subject, n->message) : NULL;
        if (to && to->report)
            to->report(to->user,
                       &(lumat_diagnostic){n->severity, n->code, whole ? whole : n->message,
                                           n->suggestion, n->file ? n->file : file, n->offset,
                                           n->length});
        free(whole);
        free(n->message);
    }
    bool complete = !list->failed;
    if (!complete && report && report->report)
        report->report(report->user,
                       &(lumat_diagnostic){LUMAT_ERROR, "no-memory",
                                           "out of memory, so some findings are missing",
                                           .file = file});
    free(list->items);
    *list = (notes){0};
    return complete;
}

bool lumat_notes_send(notes *list, const lumat_reporter *report, const lumat_reporter *repairs)
{
    return send(list, report, repairs, NULL, NULL);
}

bool lumat_notes_send_about(notes *list, const lumat_reporter *report, const char *file,
                            const char *subject)
{
    return send(list, report, NULL, file, subject);
}
