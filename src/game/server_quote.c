/* Passes on a failed server's words, with paths that outlast its temporary world. */
#include "game/scan.h"

#include "os/files.h"

#include <stdlib.h>
#include <string.h>

/* The start of the path of `root` that ends at `end`, or NULL. Lua cuts a long path's front. */
static const char *start_of_root(const char *text, const char *end, const char *root)
{
    size_t left = strlen(root);
    for (; left && end > text && end[-1] == root[left - 1]; left--)
        end--;
    if (!left)
        return end;
    return end - text >= 3 && memcmp(end - 3, "...", 3) == 0 ? end - 3 : NULL;
}

/* Appends text of the log. The world is about to go, so each link in it gives way to the folder
 * that the user knows. */
static void add_with_real_paths(buffer *out, const char *text, const char *root)
{
    for (const char *world; root[0] && (world = strstr(text, "/world/"));) {
        const char *start = start_of_root(text, world, root);
        const char *end = world + strlen("/world/");
        bool is_added = strncmp(end, "worldmods/", strlen("worldmods/")) == 0;
        const char *name = is_added ? end + strlen("worldmods/") : end;
        end = name + strcspn(name, "/");
        char *link = start ? lumat_printed("%s%.*s", root, (int)(end - world), world) : NULL;
        char *original = lumat_printed("%s/originals/%.*s", root, (int)(end - name), name);
        path_text real;
        bool is_link = link && ((is_added && original && lumat_real_path(original, &real)) ||
                                lumat_real_path(link, &real));
        lumat_buffer_print(out, "%.*s%s", (int)((is_link ? start : world + 1) - text), text,
                           is_link ? real.text : "");
        free(link);
        free(original);
        text = is_link ? end : world + 1;
    }
    lumat_buffer_print(out, "%s", text);
}

void lumat_quote_server(const server_log *log, const char *root, lumat_status status,
                        const lumat_reporter *report)
{
    const buffer *lines =
        log->errors.size && status != LUMAT_OVER_LIMIT ? &log->errors : &log->tail;
    if (log->unmet.size)
        lines = &log->unmet;
    if (!report || !report->report || !lines->size || status == LUMAT_HOST_FAILED)
        return;
    buffer message = {0};
    lumat_buffer_print(&message, "the server said:");
    add_with_real_paths(&message, lines->data, root);
    if (!message.failed)
        report->report(report->user,
                       &(lumat_diagnostic){LUMAT_ERROR, "server-log", .message = message.data});
    free(message.data);
}
