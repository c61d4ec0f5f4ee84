/* A CSV table that gives textures their Luanti names. */
#ifndef LUMAT_PACK_IMPORT_NAME_TABLE_H
#define LUMAT_PACK_IMPORT_NAME_TABLE_H

#include "base/support.h"

enum { LARGEST_NAME_TABLE = 16 << 20 };

typedef struct name_row {
    size_t line;
    char *source;        /* In lower case, with any folders and without its extension. */
    char *target;        /* Without its extension. */
    const char *skipped; /* Why it cannot be used, or NULL. */
} name_row;

/* Start it as {0}, and free it whatever the status. */
typedef struct name_table {
    name_row *rows;
    size_t count, capacity;
} name_table;

lumat_status lumat_name_table_parse(const char *text, size_t size, name_table *table,
                                    lumat_error *error);
void lumat_name_table_free(name_table *table);

#endif
