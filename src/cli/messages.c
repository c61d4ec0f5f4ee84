#include "cli/cli.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, CONTEXT_BEFORE = 40, EXCERPT_LENGTH = 100 };

static pthread_mutex_t screen_lock = PTHREAD_MUTEX_INITIALIZER;
static bool bar_shown;

static bool use_colour(void)
{
    const char *refused = getenv("NO_COLOR");
    return !(refused && refused[0]) && isatty(STDERR_FILENO);
}

static void erase_bar(void)
{
    if (bar_shown)
        (void)fprintf(stderr, "\r%*s\r", BAR_WIDTH + 24, "");
    bar_shown = false;
}

void cli_print_error_text(const buffer *text)
{
    if (!text->size)
        return;
    pthread_mutex_lock(&screen_lock);
    erase_bar();
    (void)fwrite(text->data, 1, text->size, stderr);
    pthread_mutex_unlock(&screen_lock);
}

void cli_progress(size_t done, size_t total)
{
    static int64_t last_tick;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t tick = (int64_t)now.tv_sec * 10 + now.tv_nsec / 100000000;
    pthread_mutex_lock(&screen_lock);
    if (done == total) {
        erase_bar();
    } else if (last_tick && tick != last_tick && !cli.quiet && isatty(STDERR_FILENO)) {
        char bar[BAR_WIDTH + 1] = {0};
        for (size_t i = 0; i < BAR_WIDTH; i++)
            bar[i] = i < done * BAR_WIDTH / total ? '#' : '-';
        (void)fprintf(stderr, "\r[%s] %zu/%zu", bar, done, total);
        bar_shown = true;
    }
    last_tick = tick;
    pthread_mutex_unlock(&screen_lock);
}

size_t cli_add_printable(buffer *out, const char *text, size_t length)
{
    size_t columns = 0;
    for (size_t i = 0; i < length; columns++) {
        size_t count = lumat_utf8_length(text + i, length - i);
        uint8_t first = (uint8_t)text[i];
        bool control = first < ' ' || first == 0x7F ||
                       (count == 2 && first == 0xC2 && (uint8_t)text[i + 1] < 0xA0);
        if (count == 0 || control)
            lumat_buffer_add(out, "?", 1);
        else
            lumat_buffer_add(out, text + i, count);
        i += MAX(count, 1);
    }
    return columns;
}

static void add_string(buffer *out, const char *text)
{
    cli_add_printable(out, text, strlen(text));
}

/* A message may have lines of its own, such as a server's log. They are indented, so that a name
 * with a newline in it cannot pass for another message. */
static void add_lines(buffer *out, const char *text)
{
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        cli_add_printable(out, text, (size_t)(end - text));
        lumat_buffer_add(out, "\n  ", end[1] == ' ' ? 1 : 3);
    }
    add_string(out, text);
}

PRINTF_LIKE(2, 0) static void say(const char *prefix, const char *format, va_list arguments)
{
    char *message = NULL;
    if (vasprintf(&message, format, arguments) < 0)
        message = NULL;
    buffer text = {0};
    add_string(&text, prefix);
    add_lines(&text, message ? message : format);
    lumat_buffer_add(&text, "\n", 1);
    cli_print_error_text(&text);
    free(text.data);
    free(message);
}

int cli_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("lumat: ", format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "Try 'lumat %s%s--help'.\n", cli.command ? cli.command->name : "",
                  cli.command ? " " : "");
    return EXIT_USAGE;
}

int cli_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("lumat: error: ", format, arguments);
    va_end(arguments);
    return EXIT_BAD_INPUT;
}

void cli_summary(const char *format, ...)
{
    if (cli.quiet || cli.json)
        return;
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
}

void *cli_need(void *memory)
{
    if (!memory) {
        (void)fputs("lumat: error: out of memory\n", stderr);
        (void)fflush(stdout);
        _exit(EXIT_BAD_INPUT);
    }
    return memory;
}

const char *cli_quoted(const char *text)
{
    static cli_paths kept;
    char *word = cli_need(lumat_shell_word(text));
    pthread_mutex_lock(&screen_lock);
    cli_need(GROW(kept.items, kept.count, kept.capacity) ? word : NULL);
    kept.items[kept.count++] = word;
    pthread_mutex_unlock(&screen_lock);
    return word;
}

const char *cli_severity_name(lumat_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

static void add_caret(buffer *out, const lumat_diagnostic *d, const char *text, size_t length)
{
    size_t start = d->offset + d->length > EXCERPT_LENGTH && d->offset > CONTEXT_BEFORE
                       ? d->offset - CONTEXT_BEFORE
                       : 0;
    size_t end = MIN(length, start + EXCERPT_LENGTH);
    size_t fault_end = MIN(d->offset + d->length, end);
    lumat_buffer_print(out, "  %s", start ? "..." : "");
    size_t before = (start ? 3 : 0) + cli_add_printable(out, text + start, d->offset - start);
    size_t under = cli_add_printable(out, text + d->offset, fault_end - d->offset);
    cli_add_printable(out, text + fault_end, end - fault_end);
    lumat_buffer_print(out, "%s\n  %*s^", end < length ? "..." : "", (int)before, "");
    for (size_t i = 1; i < under; i++)
        lumat_buffer_add(out, "~", 1);
    lumat_buffer_add(out, "\n", 1);
}

/* The library knows no flags, so those that answer its diagnostics are named here. */
static const struct {
    const char *code, *text;
} hints[] = {
    {"outside-uri", "if you trust the model, give --allow-outside-uris"},
    {"emission-colour", "--keep-glow makes such light the albedo"},
};

void cli_format_diagnostic(buffer *out, const char *where, const lumat_diagnostic *diagnostic,
                           const char *expression, size_t length)
{
    static const char *const colours[] = {"\033[1;36m", "\033[1;33m", "\033[1;31m"};
    if (where) {
        add_string(out, where);
        add_string(out, ": ");
    }
    bool colour = use_colour();
    lumat_buffer_print(out, "%s%s%s: ", colour ? colours[diagnostic->severity] : "",
                       cli_severity_name(diagnostic->severity), colour ? "\033[0m" : "");
    add_lines(out, diagnostic->message);
    lumat_buffer_print(out, " [%s]\n", diagnostic->code);
    if (expression)
        add_caret(out, diagnostic, expression, length);
    if (diagnostic->suggestion) {
        add_string(out, "  did you mean \"");
        add_string(out, diagnostic->suggestion);
        lumat_buffer_print(out, "\"?\n");
    }
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strcmp(hints[i].code, diagnostic->code) == 0)
            lumat_buffer_print(out, "  %s\n", hints[i].text);
}

void cli_print_json(json_object *object)
{
    pthread_mutex_lock(&screen_lock);
    erase_bar();
    puts(cli_need((void *)json_object_to_json_string_ext(object, JSON_ONE_LINE)));
    pthread_mutex_unlock(&screen_lock);
    json_object_put(object);
}

json_object *cli_finding_as_json(const lumat_diagnostic *d, lumat_severity severity)
{
    json_object *line = cli_need(json_object_new_object());
    json_object_object_add(line, "code", lumat_json_text(d->code));
    json_object_object_add(line, "severity", lumat_json_text(cli_severity_name(severity)));
    json_object_object_add(line, "file", lumat_json_text(d->file));
    json_object_object_add(line, "message", lumat_json_text(d->message));
    return line;
}

static void print_diagnostic(void *user, const lumat_diagnostic *diagnostic)
{
    (void)user;
    if (cli.json)
        cli_print_json(cli_finding_as_json(diagnostic, diagnostic->severity));
    if (cli.quiet && diagnostic->severity == LUMAT_NOTE)
        return;
    buffer text = {0};
    cli_format_diagnostic(&text, diagnostic->file, diagnostic, NULL, 0);
    cli_print_error_text(&text);
    free(text.data);
}

const lumat_reporter cli_reporter = {print_diagnostic, NULL};
