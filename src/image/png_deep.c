#include "image/png_deep.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH_OFFSET = 24, DEEP_TEXEL = 8 };

bool lumat_png_is_deep(const uint8_t *data, size_t size)
{
    return size > DEPTH_OFFSET && png_sig_cmp(data, 0, 8) == 0 && data[DEPTH_OFFSET] == 16;
}

static void take_bytes(png_structp png, png_bytep out, size_t size)
{
    lumat_file *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_longjmp(png, 1);
    memcpy(out, rest->data, size);
    rest->data += size;
    rest->size -= size;
}

static void give_up(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void carry_on(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static lumat_status read_deep(png_structp png, png_infop info, uint64_t max_bytes, deep_bitmap *out)
{
    /* A negative count skips every chunk that cannot change a texel. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    out->width = png_get_image_width(png, info);
    out->height = png_get_image_height(png, info);
    size_t row_size = (size_t)out->width * DEEP_TEXEL;
    if ((uint64_t)row_size * out->height > (max_bytes ? max_bytes : LUMAT_DEFAULT_MAX_MEMORY))
        return LUMAT_OVER_LIMIT;
    out->rgba = malloc(row_size * out->height);
    if (!out->rgba)
        return LUMAT_NO_MEMORY;
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (size_t row = 0; row < (size_t)passes * out->height; row++)
        png_read_row(png, out->rgba + row % out->height * row_size, NULL);
    return LUMAT_OK;
}

/* The file is known to be sound, so libpng can only have run out of memory. */
static lumat_status try_deep(png_structp png, png_infop info, uint64_t max_bytes, deep_bitmap *out)
{
    if (setjmp(png_jmpbuf(png)))
        return LUMAT_NO_MEMORY;
    return read_deep(png, info, max_bytes, out);
}

lumat_status lumat_decode_deep_png(const uint8_t *data, size_t size, uint64_t max_bytes,
                                   deep_bitmap *out)
{
    *out = (deep_bitmap){0};
    lumat_file rest = {NULL, data, size};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, carry_on);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    lumat_status status = LUMAT_NO_MEMORY;
    if (info) {
        png_set_read_fn(png, &rest, take_bytes);
        status = try_deep(png, info, max_bytes, out);
    }
    png_destroy_read_struct(&png, &info, NULL);
    if (status != LUMAT_OK) {
        free(out->rgba);
        *out = (deep_bitmap){0};
    }
    return status;
}
