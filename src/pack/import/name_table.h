/* A CSV table that gives textures their Luanti names. */
#ifndef LUMAT_PACK_IMPORT_NAME_TABLE_H
#define LUMAT_PACK_IMPORT_NAME_TABLE_H

#include "base/support.h"

enum { LARGEST_NAME_TABLE = 16 << 20 };

/* A piece of the source and where it goes, in the texels of a pack of 16 to a node. */
typedef struct crop {
    uint32_t x, y, width, height, to_x, to_y;
} crop;

typedef struct name_row {
    size_t line;
    char *source;        /* In lower case, with any folders and without its extension. */
    char *target;        /* Without its extension. */
    const char *skipped; /* Why it cannot be used, or NULL. */
    crop crop;           /* Its width is 0 for the whole image. */
    const struct name_row *next_piece;
} name_row;

/* Start it as {0}, and free it whatever the status. */
typedef struct name_table {
    name_row *rows;
    size_t count, capacity;
} name_table;

/* Adds to the rows that the table has. */
lumat_status lumat_name_table_parse(const char *text, size_t size, name_table *table,
                                    lumat_error *error);
void lumat_name_table_free(name_table *table);

#endif
