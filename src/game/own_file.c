/* Tells a scan or an index that lumat wrote from another file of the same name. */
#include "game/game.h"

#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

/* lumat names the format first, where a reformatted copy still has it. */
static bool names_format(lumat_bytes file, const char *format)
{
    enum { HEAD = 100 };
    char *head = strndup((const char *)file.data, MIN(file.size, HEAD));
    char *quoted = lumat_printed("\"%s\"", format);
    bool found = head && quoted && strstr(head, quoted);
    free(head);
    free(quoted);
    return found;
}

lumat_status lumat_require_own_file(lumat_sink *sink, const char *name, const char *format,
                                    lumat_error *error)
{
    if (sink->force)
        return LUMAT_OK;
    lumat_bytes file;
    lumat_status status = lumat_sink_read(sink, name, &file, error);
    bool is_foreign = file.size && !names_format(file, format);
    free(file.data);
    if (!is_foreign)
        return status;
    char *place = lumat_sink_locate(sink, name);
    status = FAIL(error, lumat_sink_refuse(sink, name, NULL),
                  "%s is not a %s file, so it is not replaced", place ? place : name, format);
    free(place);
    return status;
}
