/* The CSV reader of --names. Every row that it keeps must be whole. */
#include "pack/import/name_table.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    name_table table = {0};
    if (lumat_name_table_parse((const char *)data, size, &table, NULL) == LUMAT_OK)
        for (size_t i = 0; i < table.count; i++)
            if (!table.rows[i].source || !table.rows[i].target ||
                (i > 0 && table.rows[i].line <= table.rows[i - 1].line))
                abort();
    lumat_name_table_free(&table);
    return 0;
}
