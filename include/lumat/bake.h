/* Baking many expressions to files. */
#ifndef LUMAT_BAKE_H
#define LUMAT_BAKE_H

#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This struct never grows. */
typedef struct lumat_bake_entry {
    const char *expression;
    const char *name; /* Of its albedo's file, with any ending or none; NULL to use `number`. */
    uint32_t number;  /* From 1, and rising along the list. */
} lumat_bake_entry;

/* Valid during the callback. Later versions only append fields. */
typedef struct lumat_baked {
    size_t index;
    const lumat_bake_entry *entry;
    const char *stem; /* Of its files in the sink. */
    uint8_t planes;   /* Bit (1 << plane) for each file written; 0 after an error. */
} lumat_baked;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_bake_job {
    size_t struct_size;
    lumat_context *context;
    lumat_sources *sources; /* If set, their originals are never replaced. */
    const lumat_runner *runner;
    /* Each may be NULL. `report` gets an expression's diagnostics, on any thread. The others run
     * for each entry in order, on the calling thread; `report_output` gets "bad-output-name",
     * "duplicate-output", "overwrites-input", "write-failed" and "stale-companion". */
    void (*report)(void *user, const lumat_baked *baked, const lumat_diagnostic *diagnostic);
    void (*report_output)(void *user, const lumat_baked *baked, const lumat_diagnostic *diagnostic);
    void (*done)(void *user, const lumat_baked *baked);
    void *user;
    int png_level; /* Or LUMAT_PNG_STORED. */
    lumat_colour tint;
    uint32_t tinted;
    uint32_t lenient; /* Write what Luanti would show for an expression that has an error. */
} lumat_bake_job;

/* Writes NAME.png and its companions for each entry. One with an error writes nothing, the rest go
 * on, and the result is then LUMAT_BAD_INPUT. */
LUMAT_API lumat_status lumat_bake_list(const lumat_bake_job *job, const lumat_bake_entry *entries,
                                       size_t count, lumat_sink *sink, lumat_error *error);

#ifdef __cplusplus
}
#endif
#endif
