/* The layout of a contact sheet: a title, then a grid of cards. */
#include "preview/labels.h"
#include "preview/lettering.h"
#include "preview/scene.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CHANNEL_COLUMNS = 5, LEAST_SIZE_WITH_CHANNELS = 64 };

struct lumat_sheet {
    lumat_preview_options options;
    size_t count;
    font labels;
    label_set fitted; /* With no texts, each subject brings its own. */
    texel paper, ink;
    uint32_t gap, top;
    uint32_t swatch; /* The side of one channel's picture, or 0. */
    uint32_t card_width, card_height;
    uint32_t width, height;
    texel *pixels;
};

static uint32_t size_for(size_t count, bool channels)
{
    static const struct {
        size_t most;
        uint32_t size;
    } steps[] = {{4, 384}, {24, 256}, {120, 192}, {400, 144}, {1200, 112}, {4000, 80}};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (count <= steps[i].most / (channels ? 4 : 1))
            return steps[i].size;
    return 64;
}

/* The grid that is nearest to 16:10 and leaves few cells empty. */
static uint32_t columns_for(const lumat_sheet *s)
{
    float ideal = sqrtf(1.6F * (float)s->count * (float)s->card_height / (float)s->card_width);
    size_t rows = (size_t)divide_up(s->count, (uint64_t)MAX(ceilf(ideal), 1.0F));
    return (uint32_t)divide_up(s->count, s->count <= 3 && !s->swatch ? 1 : rows);
}

static uint32_t title_advance(const lumat_sheet *s)
{
    return 2 * s->labels.advance;
}

static lumat_status lay_out(lumat_sheet *s, const char *const *labels, lumat_error *error)
{
    lumat_preview_options *o = &s->options;
    o->size = o->size ? o->size : size_for(s->count, o->channels);
    o->size = MAX(o->size, o->channels ? LEAST_SIZE_WITH_CHANNELS : 0);
    s->labels = lumat_font_make(CLAMP(4 + o->size / 50, 6, MOST_ADVANCE / 2));
    s->gap = s->labels.advance + o->size / 64;
    s->top = 2 * s->gap + (o->title ? 2 * title_advance(s) + s->gap : 0);
    s->swatch = o->channels ? (o->size - s->labels.height - s->gap) / 2 : 0;
    s->card_width = o->size + (o->channels ? CHANNEL_COLUMNS * (s->swatch + s->gap) : 0);
    s->fitted.lines = LEAST_LABEL_LINES;
    if (labels && !lumat_fit_labels(labels, s->count, o->size / s->labels.advance, &s->fitted))
        return OUT_OF_MEMORY(error);
    s->card_height = o->size + s->gap / 2 + s->fitted.lines * s->labels.height;
    o->columns = o->columns ? (uint32_t)MIN(o->columns, s->count) : columns_for(s);

    uint64_t width = (uint64_t)o->columns * (s->card_width + s->gap) + 3 * s->gap;
    uint64_t height = s->top + divide_up(s->count, o->columns) * (s->card_height + s->gap / 2);
    if (width > UINT32_MAX || height > MIN(o->max_memory, INT32_MAX) / sizeof(texel) / width)
        return FAIL(error, LUMAT_OVER_LIMIT,
                    "a sheet of %" PRIu64 "x%" PRIu64 " is over the memory limit", width, height);
    s->width = (uint32_t)width;
    s->height = (uint32_t)height;
    return s->labels.coverage ? LUMAT_OK : OUT_OF_MEMORY(error);
}

static texel *pixel_at(const lumat_sheet *s, size_t x, size_t y)
{
    return s->pixels + y * s->width + x;
}

static lumat_status prepare_paper(lumat_sheet *s, lumat_error *error)
{
    s->paper = s->options.plain_background ? s->options.background : (texel){17, 19, 24, 255};
    bool pale = 2 * s->paper.r + 5 * s->paper.g + s->paper.b > 8 * 140;
    s->ink = s->paper.a < 128 ? (texel){128, 132, 140, 255}
             : pale           ? (texel){40, 44, 52, 255}
                              : (texel){206, 212, 222, 255};
    size_t area = (size_t)s->width * s->height;
    s->pixels = malloc(area * sizeof(texel));
    if (!s->pixels)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < area; i++)
        s->pixels[i] = s->paper;
    if (!s->options.title)
        return LUMAT_OK;
    /* A long title shrinks to the size of the labels before it loses its middle. */
    size_t letters = lumat_count_characters(s->options.title);
    uint32_t fitting = (uint32_t)((s->width - 4 * s->gap) / MAX(letters, 1));
    font large = lumat_font_make(CLAMP(fitting, s->labels.advance, title_advance(s)));
    if (!large.coverage)
        return OUT_OF_MEMORY(error);
    text_box box = {pixel_at(s, 2 * s->gap, 2 * s->gap), s->width, s->width - 4 * s->gap, 1, false};
    lumat_draw_text(&large, box, s->options.title, s->ink);
    free(large.coverage);
    return LUMAT_OK;
}

lumat_status lumat_sheet_create_labelled(const char *const *labels, size_t count,
                                         const lumat_preview_options *options, lumat_sheet **out,
                                         lumat_error *error)
{
    if (out)
        *out = NULL;
    if (!out || count == 0 || count > UINT32_MAX)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a sheet needs a result and some subjects");
    lumat_sheet *s = calloc(1, sizeof *s);
    if (!s)
        return OUT_OF_MEMORY(error);
    s->count = count;
    lumat_status status = lumat_preview_settings(options, &s->options, error);
    if (status == LUMAT_OK)
        status = lay_out(s, labels, error);
    if (status == LUMAT_OK)
        status = prepare_paper(s, error);
    if (status == LUMAT_OK)
        *out = s;
    else
        lumat_sheet_destroy(s);
    return status;
}

lumat_status lumat_sheet_create(size_t count, const lumat_preview_options *options,
                                lumat_sheet **out, lumat_error *error)
{
    return lumat_sheet_create_labelled(NULL, count, options, out, error);
}

static uint8_t between(uint8_t from, uint8_t to, float t)
{
    return (uint8_t)((float)from + (float)(to - from) * t + 0.5F);
}

static void round_corners(const lumat_sheet *s, canvas card)
{
    uint32_t radius = card.size / 28;
    for (uint32_t i = 0; i < 4 * radius * radius; i++) {
        uint32_t x = i / 4 % radius;
        uint32_t y = i / 4 / radius;
        float out = saturate(hypotf((float)(radius - x) - 0.5F, (float)(radius - y) - 0.5F) -
                             (float)radius + 0.5F);
        texel *p = &card.pixels[(i & 2 ? card.size - 1 - y : y) * card.stride +
                                (i & 1 ? card.size - 1 - x : x)];
        *p = (texel){between(p->r, s->paper.r, out), between(p->g, s->paper.g, out),
                     between(p->b, s->paper.b, out), between(p->a, s->paper.a, out)};
    }
}

static void write_under(const lumat_sheet *s, canvas picture, const char *text, uint32_t lines)
{
    text_box box = {picture.pixels + (picture.size + s->gap / 2) * picture.stride, picture.stride,
                    picture.size, lines, true};
    lumat_draw_text(&s->labels, box, text, s->ink);
}

static lumat_status draw_channels(const lumat_sheet *s, const lumat_preview_subject *subject,
                                  uint32_t span, size_t left, size_t top,
                                  const lumat_runner *runner)
{
    lumat_preview_options flat = s->options;
    flat.shape = LUMAT_PREVIEW_PLANE;
    flat.turn[0] = flat.turn[1] = 0;
    flat.no_parallax = true;
    flat.wall = 0;
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < CHANNEL_COUNT - CHANNEL_ALBEDO && status == LUMAT_OK; i++) {
        channel which = (channel)(CHANNEL_ALBEDO + i);
        canvas swatch = {pixel_at(s, left + i % CHANNEL_COLUMNS * (s->swatch + s->gap),
                                  top + i / CHANNEL_COLUMNS * (s->options.size - s->swatch)),
                         s->width, s->swatch};
        status = lumat_draw_subject(subject, span, &flat, which, swatch, runner);
        write_under(s, swatch, lumat_channel_name(which), 1);
    }
    return status;
}

static void write_on(const lumat_sheet *s, canvas card, const char *text)
{
    uint32_t width = card.size - MIN(2 * s->gap, card.size / 8);
    uint32_t wanted =
        (uint32_t)MIN(lumat_count_characters(text), card.size) / (width / s->labels.advance);
    uint32_t lines = MIN(wanted + 2, card.size / s->labels.height);
    size_t top = (card.size - lines * s->labels.height) / 2;
    text_box box = {card.pixels + top * card.stride + (card.size - width) / 2, card.stride, width,
                    lines, true};
    lumat_draw_text(&s->labels, box, text, s->ink);
}

/* With a model, the subject is its faces. */
static lumat_status draw_card(const lumat_sheet *s, size_t index,
                              const lumat_preview_subject *subject,
                              const lumat_preview_model *model, const lumat_runner *runner)
{
    const lumat_preview_options *o = &s->options;
    size_t left = 2 * s->gap + index % o->columns * (s->card_width + s->gap);
    size_t top = s->top + index / o->columns * (s->card_height + s->gap / 2);
    canvas card = {pixel_at(s, left, top), s->width, o->size};
    lumat_status status = model ? lumat_draw_model(model, o, card, runner)
                                : lumat_draw_subject(subject, 1, o, CHANNEL_LIT, card, runner);
    if (status != LUMAT_OK)
        return status;
    if (model && model->error)
        write_on(s, card, model->error);
    round_corners(s, card);
    const char *label = s->fitted.texts ? s->fitted.texts[index] : subject->label;
    if (label)
        write_under(s, card, label, s->fitted.lines);
    if (!o->channels)
        return LUMAT_OK;
    return draw_channels(s, subject, model ? model->span : 1, left + o->size + s->gap, top, runner);
}

lumat_status lumat_sheet_draw(lumat_sheet *sheet, size_t index,
                              const lumat_preview_subject *subject, const lumat_runner *runner)
{
    if (!sheet || !subject || index >= sheet->count)
        return LUMAT_BAD_ARGUMENT;
    return draw_card(sheet, index, subject, NULL, runner);
}

lumat_status lumat_sheet_draw_model(lumat_sheet *sheet, size_t index,
                                    const lumat_preview_model *model, const lumat_runner *runner)
{
    lumat_preview_model checked;
    if (!sheet || index >= sheet->count || lumat_model_settings(model, &checked, NULL) != LUMAT_OK)
        return LUMAT_BAD_ARGUMENT;
    lumat_preview_subject faces = lumat_preview_faces(&checked);
    return draw_card(sheet, index, &faces, &checked, runner);
}

lumat_image lumat_sheet_image(const lumat_sheet *sheet)
{
    return sheet ? (lumat_image){(const uint8_t *)sheet->pixels, sheet->width, sheet->height}
                 : (lumat_image){0};
}

void lumat_sheet_destroy(lumat_sheet *sheet)
{
    if (!sheet)
        return;
    free(sheet->labels.coverage);
    lumat_labels_free(&sheet->fitted);
    free(sheet->pixels);
    free(sheet);
}
