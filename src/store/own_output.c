/* A texture has no mark, which would survive an edit, and which the first release did not write. It
 * is lumat's if encoding its texels gives the very same bytes. Other files name their maker. */
#include "store/own_output.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK_TYPE = 37, ZLIB_FLAGS = 42, PNG_OVERHEAD = 57, MARKED_WITHIN = 400 };

static bool has_one_plain_chunk(lumat_bytes png)
{
    uint64_t length = 0;
    for (size_t i = FIRST_CHUNK_TYPE - 4; i < FIRST_CHUNK_TYPE; i++)
        length = length << 8 | png.data[i];
    return memcmp(png.data + FIRST_CHUNK_TYPE, "IDAT", 4) == 0 && length + PNG_OVERHEAD == png.size;
}

static bool is_own_png(lumat_bytes png, uint64_t max_memory)
{
    /* The zlib header tells which of four ranges the level was in. The likeliest comes first. */
    static const int levels[4][6] = {
        {1, 0, -1}, {2, 3, 4, 5, -1}, {6, 7, -1}, {12, 9, 8, 10, 11, -1}};
    lumat_bitmap bitmap;
    if (png.size <= PNG_OVERHEAD || !has_one_plain_chunk(png) ||
        lumat_decode_image(png.data, png.size, LUMAT_DECODE_DATA, max_memory, &bitmap, NULL,
                           NULL) != LUMAT_OK)
        return false;
    bool same = false;
    for (const int *level = levels[png.data[ZLIB_FLAGS] >> 6]; *level >= 0 && !same; level++) {
        lumat_bytes again = {0};
        same = lumat_encode_png(lumat_bitmap_image(bitmap), *level, &again) == LUMAT_OK &&
               again.size == png.size && memcmp(again.data, png.data, png.size) == 0;
        free(again.data);
    }
    free(bitmap.rgba);
    return same;
}

static bool holds(const uint8_t *data, size_t size, const char *mark)
{
    return memmem(data, size, mark, strlen(mark)) != NULL;
}

bool lumat_is_preview_picture(lumat_bytes file)
{
    static const char mark[] = "tEXtSoftware\0lumat preview";
    return file.size >= FIRST_CHUNK_TYPE + sizeof mark &&
           memcmp(file.data + FIRST_CHUNK_TYPE, mark, sizeof mark - 1) == 0;
}

bool lumat_is_own_file(lumat_bytes file, uint64_t max_memory)
{
    static const char *const marks[] = {"\"generator\":\"lumat ", "\"format\": \"lumat-",
                                        "<meta name=\"generator\" content=\"lumat"};
    if (file.size < sizeof OWN_ZIP_COMMENT)
        return false;
    if (memcmp(file.data, "\x89PNG", 4) == 0)
        return lumat_is_preview_picture(file) || is_own_png(file, max_memory);
    if (memcmp(file.data, "PK", 2) == 0)
        return holds(file.data + file.size - sizeof OWN_ZIP_COMMENT, sizeof OWN_ZIP_COMMENT,
                     OWN_ZIP_COMMENT);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (holds(file.data, MIN(file.size, MARKED_WITHIN), marks[i]))
            return true;
    return false;
}
