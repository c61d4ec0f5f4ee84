/* In a pack, a bad file is a finding and the job goes on. A lack of memory is not the file's fault,
 * so each of these sets `failed` for that. */
#ifndef LUMAT_PACK_FINDINGS_H
#define LUMAT_PACK_FINDINGS_H

#include "base/notes.h"
#include "store/sources.h"

#include <lumat/sink.h>

/* Adds an error unless the status is LUMAT_OK. Returns whether it was a failure. */
bool lumat_note_failure(notes *list, lumat_status status, const char *code, const char *file,
                        const lumat_error *error);
/* Returns the status of a write, with the message of the list's first "write-failed". */
lumat_status lumat_fail_as_noted(const notes *list, lumat_status status, lumat_error *error);
/* Empties one list into another, which may be NULL. `from->failed` stays. */
void lumat_move_notes(notes *from, notes *to);
/* Empty if there is no entry, or it is "unreadable". */
lumat_bytes lumat_read_or_note(located file, notes *list);
/* Whether a sink has something other than these bytes at a path. */
bool lumat_sink_differs(const lumat_sink *sink, const char *path, lumat_bytes bytes, notes *list);
/* Decodes a file whose faults are told elsewhere, or need no telling. It may give nothing. */
lumat_bitmap lumat_peek(located file, uint64_t max_bytes, notes *list);

#endif
