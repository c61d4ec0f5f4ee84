/* Merging into files that people edit: no byte of theirs is lost. */
#include "support.h"

#include "store/merge.h"

#include <stdlib.h>
#include <string.h>

static bool holds_in_order(const buffer *whole, text_part part)
{
    size_t found = 0;
    for (size_t i = 0; i < whole->size && found < part.length; i++)
        found += whole->data[i] == part.start[found];
    return found == part.length;
}

/* The old text and the new are separated by a NUL. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    const text_part old = {text, size ? strnlen(text, size) : 0};
    size_t skipped = MIN(old.length + 1, size);
    const text_part fresh = {text + skipped, size - skipped};
    for (lumat_merge how = LUMAT_MERGE_SETTINGS; how <= LUMAT_MERGE_KEEP; how++) {
        buffer merged = {0};
        lumat_merge_text(how, old, fresh, &merged);
        if (!holds_in_order(&merged, lumat_after_bom(old)))
            abort();
        free(merged.data);
    }
    return 0;
}
