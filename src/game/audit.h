/* The parts of lumat_check_game(). */
#ifndef LUMAT_GAME_AUDIT_H
#define LUMAT_GAME_AUDIT_H

#include "game/uses.h"

/* A diagnostic that owns its strings. */
typedef struct kept_fault {
    lumat_severity severity;
    char *code, *message, *file, *suggestion;
    size_t offset, length;
} kept_fault;

typedef struct drawn_file {
    char *name;
    bool has[LUMAT_PLANE_COUNT];
    bool is_clear; /* It has no visible texel. */
    bool is_from_pack;
} drawn_file;

/* What is known of one expression. */
typedef struct examined {
    kept_fault *faults;
    size_t fault_count, fault_capacity;
    drawn_file *files; /* Those whose companions count, in order, each once. */
    size_t file_count, file_capacity;
    bool has[LUMAT_PLANE_COUNT];
    uint32_t width, height;
    bool is_clear;
    bool is_sound; /* It has no error. */
    bool out_of_memory;
} examined;

typedef struct audit {
    const lumat_game *game;
    lumat_game_check check;
    lumat_options baking;
    lumat_context *keeping, *covering; /* Without and with LUMAT_COVER_BARE_OVERLAYS. */
    game_uses uses;
    examined *results; /* For each use. */
} audit;

/* A lumat_reporter's function; `user` is an `examined`. */
void lumat_keep_fault(void *user, const lumat_diagnostic *diagnostic);
void lumat_find_bare_overlays(const audit *a, const char *expression, examined *result);
/* These are false when memory runs out. lumat_tell_finding() takes over `message`. */
bool lumat_report_coverage(const audit *a);
bool lumat_report_definitions(const audit *a);
bool lumat_report_totals(const audit *a, const item_list *nodes);
lumat_coverage lumat_count_dressed(const audit *a, const lumat_item *const *nodes, size_t count);
/* Names the users, which share a mod, and the expression around the diagnostic's message. */
bool lumat_report_to_users(const audit *a, const char *expression, const lumat_item *const *users,
                           size_t count, lumat_diagnostic diagnostic);
bool lumat_tell_finding(const audit *a, lumat_diagnostic diagnostic, buffer *message,
                        lumat_game_finding finding);
/* For qsort on an item_list: by mod, and then in the game's order. */
int lumat_compare_by_mod(const void *first, const void *second);
/* How many items from `start` on share a mod. */
size_t lumat_run_of_mod(const item_list *list, size_t start);

#endif
