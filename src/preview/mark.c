#include "preview/job.h"

#include "store/own_output.h"
#include "store/tree.h"

#include <stdlib.h>
#include <string.h>

/* A whole PNG chunk, with its length and CRC, that follows the header. */
static const char mark[] = "\0\0\0\x16tEXtSoftware\0lumat preview\x4b\x96\xc2\x14";
enum { PNG_HEADER_BYTES = 33, MARK_BYTES = sizeof mark - 1 };

lumat_status lumat_encode_preview(lumat_image image, int level, lumat_bytes *out)
{
    lumat_status status = lumat_encode_png(image, level, out);
    if (status != LUMAT_OK)
        return status;
    uint8_t *file = realloc(out->data, out->size + MARK_BYTES);
    if (!file) {
        free(out->data);
        return LUMAT_NO_MEMORY;
    }
    uint8_t *chunks = file + PNG_HEADER_BYTES;
    memmove(chunks + MARK_BYTES, chunks, out->size - PNG_HEADER_BYTES);
    memcpy(chunks, mark, MARK_BYTES);
    *out = (lumat_bytes){file, out->size + MARK_BYTES};
    return LUMAT_OK;
}

bool lumat_is_preview(lumat_tree *tree, const lumat_tree_entry *entry)
{
    lumat_bytes file;
    if (lumat_tree_peek(tree, entry, &file, NULL) != LUMAT_OK)
        return false;
    bool marked = lumat_is_preview_picture(file);
    free(file.data);
    return marked;
}
