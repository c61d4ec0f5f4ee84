#include "image/decode.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

/* A progressive file may hold any number of scans, each a pass over the whole image. */
enum { MOST_SCANS = 500 };

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf recover;
    decoder *decoder;
} jpeg_reader;

static void give_up(j_common_ptr jpeg, const char *why)
{
    jpeg_reader *reader = jpeg->client_data;
    lumat_set_error(reader->decoder->error, "corrupt JPEG: %s", why);
    longjmp(reader->recover, 1);
}

static void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    give_up(jpeg, message);
}

/* libjpeg only warns when the data runs out, and would fill the rest of the image with grey. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER))
        give_up(jpeg, "the file is truncated");
}

static void on_progress(j_common_ptr jpeg)
{
    if (((j_decompress_ptr)jpeg)->input_scan_number > MOST_SCANS)
        give_up(jpeg, "it has too many scans");
}

/* Adobe's files store the light that each ink leaves, and others the ink. Luanti takes every file
 * for Adobe's, and swaps red with blue. */
static void convert_inks(const jpeg_reader *reader, texel *row)
{
    bool foreign = reader->decoder->decoding == LUMAT_DECODE_FOREIGN;
    int flip = foreign && !reader->jpeg.saw_Adobe_marker ? 255 : 0;
    for (size_t x = 0; x < reader->jpeg.output_width; x++) {
        texel ink = row[x];
        uint8_t red = (uint8_t)((ink.r ^ flip) * (ink.a ^ flip) / 255);
        uint8_t green = (uint8_t)((ink.g ^ flip) * (ink.a ^ flip) / 255);
        uint8_t blue = (uint8_t)((ink.b ^ flip) * (ink.a ^ flip) / 255);
        row[x] = foreign ? (texel){red, green, blue, 255} : (texel){blue, green, red, 255};
    }
}

static lumat_status read_image(jpeg_reader *reader)
{
    decoder *d = reader->decoder;
    j_decompress_ptr jpeg = &reader->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, d->data, d->size);
    jpeg_read_header(jpeg, TRUE);
    lumat_status status = lumat_decoder_allocate(d, jpeg->image_width, jpeg->image_height);
    if (status != LUMAT_OK)
        return status;
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg->do_fancy_upsampling = d->decoding == LUMAT_DECODE_FOREIGN;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = d->bitmap.rgba + sizeof(texel) * jpeg->output_scanline * d->bitmap.width;
        jpeg_read_scanlines(jpeg, &row, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            convert_inks(reader, (texel *)row);
    }
    return LUMAT_OK;
}

static lumat_status read_or_recover(jpeg_reader *reader)
{
    if (setjmp(reader->recover))
        return LUMAT_BAD_INPUT;
    return read_image(reader);
}

lumat_status lumat_decode_jpeg(decoder *d)
{
    d->facts.format = LUMAT_JPEG;
    jpeg_reader reader = {.decoder = d, .progress.progress_monitor = on_progress};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.jpeg.client_data = &reader;
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    lumat_status status = read_or_recover(&reader);
    jpeg_destroy_decompress(&reader.jpeg);
    return status;
}
