/* Follows a server's log, keeping little of it: a mod that hangs may print without end. */
#include "game/scan.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 1 << 20, LONGEST_QUOTE = 500, KEPT_BYTES = 3000 };

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void keep_latest(buffer *lines, const char *line)
{
    /* A traceback's frames are indented by a tab. Those of the probe are no help to a modder. */
    size_t tabs = strspn(line, "\t");
    if (tabs && strstr(line, "~probe/init.lua"))
        return;
    lumat_buffer_print(lines, "\n  %s%.*s", tabs ? "  " : "", LONGEST_QUOTE, line + tabs);
    const char *start =
        lines->size > KEPT_BYTES ? strchr(lines->data + lines->size - KEPT_BYTES, '\n') : NULL;
    if (start) {
        lines->size -= (size_t)(start - lines->data);
        memmove(lines->data, start, lines->size + 1);
    }
}

static void keep_first(buffer *kept, const char *text)
{
    if (text && !kept->size)
        lumat_buffer_add(kept, text, strlen(text));
}

/* The Lua API gives the mods only by name, so the log is the one source of their order. It lists
 * them first, on a line that some servers break anywhere, and then names each that has loaded. */
static void read_mods(server_log *log, const char *message)
{
    const char *names = log->planned.data ? NULL : after(message, "Server: Loading mods: ");
    bool goes_on = log->is_listing && !message[strspn(message, MOD_LETTERS " ")];
    log->is_listing = names || goes_on;
    if (log->is_listing) {
        names = names ? names : message;
        lumat_buffer_add(&log->planned, names, strlen(names));
        for (; *names; names++)
            log->mod_count += *names == ' ';
    }
    const char *name = after(message, "Mod \"");
    size_t length = name ? strspn(name, MOD_LETTERS) : 0;
    if (length && after(name + length, "\" loaded after ") && log->loaded < log->mod_count) {
        lumat_buffer_print(&log->order, "%.*s ", (int)length, name);
        log->loaded++;
    }
}

static void read_call(server_log *log, const char *message)
{
    const char *name = after(message, PROBE_MOD ": calling ");
    if (name) {
        log->called.size = 0;
        lumat_buffer_add(&log->called, name, strspn(name, MOD_LETTERS));
    }
}

/* A line is "DATE TIME: LEVEL[THREAD]: MESSAGE", unless a mod or a launcher printed it. */
static void read_line(server_log *log, const char *line)
{
    const char *level = ascii_digit(line[0]) ? strstr(line, ": ") : NULL;
    const char *message = level ? strstr(level, "]: ") : NULL;
    if (!message) {
        if (line[0])
            keep_latest(&log->tail, line);
        return;
    }
    level += 2;
    message += 3;
    if (after(level, "INFO")) {
        read_mods(log, message);
        read_call(log, message);
        keep_first(&log->user, after(message, "Detected user path: "));
        keep_first(&log->engine, after(message, PROBE_MOD ": running in "));
    }
    log->finished |= strcmp(message, PROBE_MOD ": finished") == 0;
    if (after(level, "ERROR"))
        keep_latest(&log->errors, message);
    /* An old server has a line for each mod. A new one has a heading, and then a list. */
    if (after(level, "ERROR") && !log->mod_count &&
        (strstr(message, "unsatisfied dependencies") || (log->unmet.size && after(message, " - "))))
        keep_latest(&log->unmet, message);
    if (!after(level, "INFO") && !after(level, "WARNING"))
        keep_latest(&log->tail, message);
}

void lumat_log_feed(server_log *log, const char *data, size_t size)
{
    while (size) {
        const char *end = memchr(data, '\n', size);
        size_t length = end ? (size_t)(end - data) : size;
        lumat_buffer_add(&log->line, data, MIN(length, LONGEST_LINE - log->line.size));
        if (!end || log->line.failed)
            return;
        if (log->line.size)
            read_line(log, log->line.data);
        log->line.size = 0;
        data = end + 1;
        size -= length + 1;
    }
}

const char *lumat_log_mod(const buffer *names, size_t index, size_t *length)
{
    const char *name = names->data ? names->data : "";
    for (; index > 0 && *name; name++)
        index -= *name == ' ';
    *length = strcspn(name, " ");
    return *name ? name : NULL;
}

void lumat_log_free(server_log *log)
{
    free(log->line.data);
    free(log->planned.data);
    free(log->order.data);
    free(log->errors.data);
    free(log->tail.data);
    free(log->unmet.data);
    free(log->called.data);
    free(log->user.data);
    free(log->engine.data);
    *log = (server_log){0};
}
