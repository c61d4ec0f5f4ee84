/* Draws the steps of expressions as rows of cards. */
#include "preview/job.h"
#include "preview/lettering.h"

#include <lumat/steps.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 160, GAP = 16, MOST_COLUMNS = 6, LEAST_COLUMNS = 4, LABEL_LINES = 3, ADVANCE = 8 };
enum { HALF = SIDE / 2 - 2, CHECK = 8 };

static const texel paper = {32, 34, 38, 255}, ink = {232, 232, 232, 255},
                   faint = {160, 166, 176, 255};

typedef struct card {
    size_t expression, number;
    lumat_step step; /* Only its numbers, and its action, which is a literal, stay valid. */
    uint32_t left, top;
} card;

typedef struct board {
    const lumat_titled_expression *expressions;
    card *cards;
    size_t count;              /* It goes on past the room for cards. */
    size_t expression, number; /* Of the step that comes next. */
    bool has_companions;
    font face;
    lumat_bitmap bitmap;
} board;

static void add_card(void *user, const lumat_step *step)
{
    board *p = user;
    if (p->count < LUMAT_MOST_DRAWN_STEPS)
        p->cards[p->count] = (card){p->expression, p->number++, .step = *step};
    p->count++;
    p->has_companions |= step->scale[LUMAT_NORMAL] || step->scale[LUMAT_SPECULAR];
}

static uint32_t title_height(const board *p)
{
    return p->face.height + GAP / 2;
}

static uint32_t images_height(const board *p)
{
    return (p->has_companions ? SIDE + SIDE / 2 + 2U : SIDE) + GAP / 4;
}

/* Each expression starts a row, under its title. */
static void lay_out(board *p)
{
    uint32_t columns = LEAST_COLUMNS;
    uint32_t height = images_height(p) + (LABEL_LINES + 1) * p->face.height;
    uint32_t bottom = GAP;
    for (card *c = p->cards; c < p->cards + p->count; c++) {
        uint32_t column = (uint32_t)(c->number % MOST_COLUMNS);
        if (column == 0)
            bottom += (c->number ? 0 : title_height(p)) + height + GAP / 2;
        c->left = GAP + column * (SIDE + GAP);
        c->top = bottom - height - GAP / 2;
        columns = MAX(columns, column + 1);
    }
    p->bitmap.width = GAP + columns * (SIDE + GAP);
    p->bitmap.height = bottom;
}

static texel *pixel_at(const board *p, uint32_t x, uint32_t y)
{
    return (texel *)p->bitmap.rgba + (size_t)y * p->bitmap.width + x;
}

static uint8_t over(uint8_t top, uint8_t alpha, unsigned beneath)
{
    return (uint8_t)((top * alpha + beneath * (255U - alpha) + 127) / 255);
}

/* As large as fits, with square texels. A companion's alpha is data, so it is not shown. */
static void draw_plane(const board *p, lumat_image image, bool has_alpha, texel *corner,
                       uint32_t side)
{
    uint64_t longer = MAX(image.width, image.height);
    if (!image.rgba)
        return;
    uint32_t width = (uint32_t)divide_up((uint64_t)image.width * side, longer);
    uint32_t height = (uint32_t)divide_up((uint64_t)image.height * side, longer);
    for (uint32_t y = 0; y < height; y++) {
        const texel *row = (const texel *)image.rgba + (2 * y + 1) * (uint64_t)image.height /
                                                           (2 * (uint64_t)height) * image.width;
        for (uint32_t x = 0; x < width; x++) {
            texel t = row[(2 * x + 1) * (uint64_t)image.width / (2 * (uint64_t)width)];
            uint8_t alpha = has_alpha ? t.a : 255;
            unsigned grey = (x / CHECK + y / CHECK) % 2 ? 72 : 96;
            corner[(size_t)y * p->bitmap.width + x] = (texel){
                over(t.r, alpha, grey), over(t.g, alpha, grey), over(t.b, alpha, grey), 255};
        }
    }
}

/* Takes over the text. */
static bool draw_words(const board *p, text_box box, char *text, texel colour)
{
    if (text)
        lumat_draw_text(&p->face, box, text, colour);
    free(text);
    return text != NULL;
}

static bool draw_labels(const board *p, const card *c)
{
    const lumat_titled_expression *e = &p->expressions[c->expression];
    size_t stride = p->bitmap.width;
    uint32_t top = c->top + images_height(p);
    const lumat_step *s = &c->step;
    char size[32] = "";
    if (s->width)
        (void)snprintf(size, sizeof size, " %ux%u", s->width, s->height);
    return (c->number || draw_words(p,
                                    (text_box){pixel_at(p, GAP, c->top - title_height(p)), stride,
                                               p->bitmap.width - 2 * GAP, 1, false},
                                    lumat_printed("%s%s%s", e->title ? e->title : "",
                                                  e->title ? ": " : "", e->text),
                                    ink)) &&
           draw_words(p, (text_box){pixel_at(p, c->left, top), stride, SIDE, 1, false},
                      lumat_printed("%zu %s%s", c->number + 1, s->action, size), ink) &&
           draw_words(p,
                      (text_box){pixel_at(p, c->left, top + p->face.height), stride, SIDE,
                                 LABEL_LINES, false},
                      lumat_printed("%.*s", (int)s->length, e->text + s->offset), faint);
}

static lumat_status draw_card(const board *p, lumat_context *context, const card *c)
{
    const char *text = p->expressions[c->expression].text;
    lumat_material *material = NULL;
    lumat_status status = lumat_bake_step(context, text, strlen(text), c->number, &material);
    if (material) {
        uint32_t below = c->top + SIDE + 4;
        draw_plane(p, lumat_material_plane(material, LUMAT_ALBEDO), true,
                   pixel_at(p, c->left, c->top), SIDE);
        draw_plane(p, lumat_material_plane(material, LUMAT_NORMAL), false,
                   pixel_at(p, c->left, below), HALF);
        draw_plane(p, lumat_material_plane(material, LUMAT_SPECULAR), false,
                   pixel_at(p, c->left + SIDE - HALF, below), HALF);
    }
    lumat_release(material);
    if (status != LUMAT_OK && status != LUMAT_NO_IMAGE)
        return status;
    return draw_labels(p, c) ? LUMAT_OK : LUMAT_NO_MEMORY;
}

static lumat_status draw(board *p, lumat_context *context, size_t count, lumat_error *error)
{
    lumat_status status = LUMAT_OK;
    for (; p->expression < count && status == LUMAT_OK && p->count <= LUMAT_MOST_DRAWN_STEPS;
         p->expression++) {
        const char *text = p->expressions[p->expression].text;
        p->number = 0;
        status = lumat_explain(context, text, strlen(text), NULL, add_card, p);
        status = status == LUMAT_NO_IMAGE ? LUMAT_OK : status;
    }
    if (p->count > LUMAT_MOST_DRAWN_STEPS)
        return FAIL(error, LUMAT_OVER_LIMIT, "one picture holds at most %d steps",
                    LUMAT_MOST_DRAWN_STEPS);
    if (status == LUMAT_OK && !p->count)
        return FAIL(error, LUMAT_NO_IMAGE, "there is no step to draw");
    if (status == LUMAT_OK) {
        lay_out(p);
        size_t area = (size_t)p->bitmap.width * p->bitmap.height;
        p->bitmap.rgba = malloc(area * 4);
        if (!p->bitmap.rgba)
            return OUT_OF_MEMORY(error);
        for (size_t i = 0; i < area; i++)
            pixel_at(p, 0, 0)[i] = paper;
    }
    for (size_t i = 0; i < p->count && status == LUMAT_OK; i++)
        status = draw_card(p, context, &p->cards[i]);
    return status == LUMAT_OK ? status : FAIL(error, status, "%s", lumat_status_text(status));
}

lumat_status lumat_preview_steps(lumat_context *context, const lumat_titled_expression *expressions,
                                 size_t count, lumat_sink *sink, const char *name,
                                 lumat_error *error)
{
    if (!context || !sink || !name || (count && !expressions))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    board p = {expressions, calloc(LUMAT_MOST_DRAWN_STEPS, sizeof *p.cards),
               .face = lumat_font_make(ADVANCE)};
    lumat_status status =
        p.cards && p.face.coverage ? draw(&p, context, count, error) : OUT_OF_MEMORY(error);
    lumat_bytes png = {0};
    if (status == LUMAT_OK)
        status = lumat_encode_preview(lumat_bitmap_image(p.bitmap), LUMAT_DEFAULT_PNG_LEVEL,
                                      &png) == LUMAT_OK
                     ? lumat_sink_write(sink, name, png.data, png.size, error)
                     : OUT_OF_MEMORY(error);
    free(png.data);
    free(p.bitmap.rgba);
    free(p.cards);
    free(p.face.coverage);
    return status;
}
