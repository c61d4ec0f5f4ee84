/* Failures and diagnostics, in words. */
#include "base/support.h"

#include <stdio.h>
#include <stdlib.h>

void lumat_set_error(lumat_error *error, const char *format, ...)
{
    if (!error)
        return;
    lumat_error fresh;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void lumat_report(const lumat_reporter *reporter, lumat_severity severity, const char *code,
                  const char *file, const char *format, ...)
{
    if (!reporter || !reporter->report)
        return;
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    lumat_buffer_print_list(&text, format, arguments);
    va_end(arguments);
    lumat_diagnostic diagnostic = {severity, code, text.data ? text.data : code, .file = file};
    reporter->report(reporter->user, &diagnostic);
    free(text.data);
}
