/* A picture of how expressions are evaluated, one card for each step of lumat_explain(). */
#ifndef LUMAT_STEPS_H
#define LUMAT_STEPS_H

#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This struct never grows. */
typedef struct lumat_titled_expression {
    const char *title; /* Goes before the text; may be NULL. */
    const char *text;
} lumat_titled_expression;

enum { LUMAT_MOST_DRAWN_STEPS = 400 };

/* Writes a PNG. Each card shows the albedo after its step and, beneath that, any companions. More
 * steps than LUMAT_MOST_DRAWN_STEPS are LUMAT_OVER_LIMIT, and none is LUMAT_NO_IMAGE. */
LUMAT_API lumat_status lumat_preview_steps(lumat_context *context,
                                           const lumat_titled_expression *expressions, size_t count,
                                           lumat_sink *sink, const char *name, lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
