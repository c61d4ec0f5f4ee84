#include "image/decode.h"

#include <png.h>
#include <string.h>

typedef struct png_source {
    decoder *decoder;
    size_t position;
} png_source;

static void read_bytes(png_structp png, png_bytep out, size_t size)
{
    png_source *source = png_get_io_ptr(png);
    if (size > source->decoder->size - source->position)
        png_error(png, "the file is truncated");
    memcpy(out, source->decoder->data + source->position, size);
    source->position += size;
}

static void on_error(png_structp png, png_const_charp message)
{
    lumat_set_error(png_get_error_ptr(png), "corrupt PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static uint32_t effective_gamma(png_structp png, png_infop info)
{
    png_fixed_point gamma = 0;
    if (png_get_valid(png, info, PNG_INFO_sRGB) || !png_get_gAMA_fixed(png, info, &gamma))
        return 0;
    return lumat_effective_gamma((uint32_t)gamma);
}

static lumat_status read_image(decoder *d, png_structp png, png_infop info)
{
    /* Text and profiles never change a texel, and inflating them could take any time. */
    static const png_byte skipped[] = "iCCP\0iTXt\0zTXt\0tEXt\0sPLT\0eXIf";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, skipped, sizeof skipped / 5);
    png_read_info(png, info);
    lumat_status status =
        lumat_decoder_allocate(d, png_get_image_width(png, info), png_get_image_height(png, info));
    if (status != LUMAT_OK)
        return status;
    d->facts.has_alpha = (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) ||
                         png_get_valid(png, info, PNG_INFO_tRNS);
    d->facts.gamma = effective_gamma(png, info);
    if (d->facts.gamma && d->decoding == LUMAT_DECODE_ALBEDO)
        png_set_gamma_fixed(png, 220000, (png_fixed_point)d->facts.gamma);
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < d->bitmap.height; y++)
            png_read_row(png, d->bitmap.rgba + y * d->bitmap.width * sizeof(texel), NULL);
    png_read_end(png, NULL);
    return LUMAT_OK;
}

static lumat_status read_or_recover(decoder *d, png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return LUMAT_BAD_INPUT;
    return read_image(d, png, info);
}

lumat_status lumat_decode_png(decoder *d)
{
    d->facts.format = LUMAT_PNG;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, d->error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    png_source source = {d, 0};
    if (info)
        png_set_read_fn(png, &source, read_bytes);
    lumat_status status = info ? read_or_recover(d, png, info) : OUT_OF_MEMORY(d->error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}
