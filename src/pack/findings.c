#include "pack/findings.h"

#include <stdlib.h>
#include <string.h>

bool lumat_note_failure(notes *list, lumat_status status, const char *code, const char *file,
                        const lumat_error *error)
{
    if (status == LUMAT_NO_MEMORY)
        list->failed = true;
    else if (status != LUMAT_OK)
        NOTE(list, LUMAT_ERROR, code, file, "%s", error->message);
    return status != LUMAT_OK;
}

lumat_status lumat_fail_as_noted(const notes *list, lumat_status status, lumat_error *error)
{
    for (size_t i = 0; status != LUMAT_OK && i < list->count; i++)
        if (strcmp(list->items[i].code, "write-failed") == 0)
            return FAIL(error, status, "the output is incomplete: %s", list->items[i].message);
    return status == LUMAT_OK ? status : OUT_OF_MEMORY(error);
}

void lumat_move_notes(notes *from, notes *to)
{
    for (size_t i = 0; i < from->count; i++) {
        const note *n = &from->items[i];
        if (to)
            lumat_notes_add(to, n->severity, n->code, n->file, n->message);
        else
            free(n->message);
    }
    free(from->items);
    *from = (notes){.failed = from->failed};
}

lumat_bytes lumat_read_or_note(located file, notes *list)
{
    lumat_bytes bytes = {0};
    lumat_error error;
    if (file.entry)
        lumat_note_failure(list, lumat_tree_read(file.tree, file.entry, &bytes, &error),
                           "unreadable", file.entry->path, &error);
    return bytes;
}

lumat_bitmap lumat_peek(located file, uint64_t max_bytes, notes *list)
{
    lumat_bitmap bitmap = {0};
    if (file.tree)
        list->failed |=
            lumat_located_decode(file, LUMAT_SPECULAR, max_bytes, &bitmap, NULL) == LUMAT_NO_MEMORY;
    return bitmap;
}

bool lumat_sink_differs(const lumat_sink *sink, const char *path, lumat_bytes bytes, notes *list)
{
    lumat_bytes there = {0};
    if (!lumat_sink_has(sink, path))
        return false;
    list->failed |= lumat_sink_read(sink, path, &there, NULL) == LUMAT_NO_MEMORY;
    bool differs =
        !there.data || there.size != bytes.size || memcmp(there.data, bytes.data, bytes.size) != 0;
    free(there.data);
    return differs;
}
