#include "preview/lettering.h"

#include "base/json.h"
#include "preview/alphabet.h"
#include "preview/vector.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_GLYPH = ' ', ASCII_GLYPHS = 95, CURVE_PIECES = 6, MOST_SHOWN = 512 };

typedef struct pen {
    const font *face;
    uint8_t *cell;
    vec3 at;
    float top; /* The row to which a capital is squeezed. */
} pen;

static bool is_corner(const char *point)
{
    return point[0] >= 'a';
}

/* The outer columns and the main rows fall on the centres of pixels, which keeps stems sharp. */
static vec3 place_of(const pen *p, const char *point)
{
    float advance = (float)p->face->advance;
    float column = (float)(point[0] - (is_corner(point) ? 'a' : '0'));
    float row = (float)(point[1] - '0');
    row = row < 6 ? p->top + row * (6 - p->top) / 6 : row;
    float small = 2 * roundf(advance * 0.42F);
    float capital = roundf(small * 1.4F);
    float rise = row < 2 ? capital - (capital - small) * row / 2 : small * (6 - row) / 4;
    return (vec3){floorf(advance * 0.17F) + 0.5F + column * roundf(advance * 0.32F) / 2,
                  roundf(advance * 1.4F) + 0.5F - (row > 6 ? rise * 0.8F : rise), 0};
}

static void line_to(pen *p, vec3 end)
{
    vec3 along = add_scaled(end, p->at, -1);
    float span = dot(along, along);
    float radius = MAX((float)p->face->advance * 0.065F, 0.55F) * (span > 0 ? 1 : 1.5F);
    for (uint32_t y = 0; y < p->face->height; y++)
        for (uint32_t x = 0; x < p->face->advance; x++) {
            vec3 away = add_scaled((vec3){(float)x + 0.5F, (float)y + 0.5F, 0}, p->at, -1);
            away = add_scaled(away, along, span > 0 ? -saturate(dot(away, along) / span) : 0);
            uint8_t ink = (uint8_t)(255 * saturate(radius + 0.5F - sqrtf(dot(away, away))));
            uint8_t *pixel = &p->cell[y * p->face->advance + x];
            *pixel = MAX(*pixel, ink);
        }
    p->at = end;
}

static void draw_glyph(pen *p, const char *strokes)
{
    for (const char *point = strokes; *point; point += 2) {
        bool starts = point == strokes || *point == ' ';
        point += *point == ' ';
        vec3 here = place_of(p, point);
        if (starts) {
            p->at = here;
        } else if (is_corner(point)) {
            vec3 start = p->at;
            vec3 end = mix(place_of(p, point + 2), here, is_corner(point + 2) ? 0.5F : 0);
            for (int i = 1; i <= CURVE_PIECES; i++) {
                float t = (float)i / CURVE_PIECES;
                line_to(p, mix(mix(start, here, t), mix(here, end, t), t));
            }
        } else if (!is_corner(point - 2)) {
            line_to(p, here);
        }
    }
}

font lumat_font_make(uint32_t advance)
{
    font face = {advance, 2 * advance, calloc(ASCII_GLYPHS, (size_t)2 * advance * advance)};
    for (uint32_t i = 0; i < ASCII_GLYPHS && face.coverage; i++)
        draw_glyph(&(pen){&face, .cell = face.coverage + (size_t)i * advance * face.height},
                   lumat_glyph_of(FIRST_GLYPH + i).strokes);
    return face;
}

/* Straight alpha, since a sheet may be transparent. */
static texel inked(texel paper, texel ink, unsigned coverage)
{
    unsigned rest = paper.a * (255 - coverage) / 255;
    unsigned all = coverage + rest;
    return (texel){(uint8_t)((ink.r * coverage + paper.r * rest) / all),
                   (uint8_t)((ink.g * coverage + paper.g * rest) / all),
                   (uint8_t)((ink.b * coverage + paper.b * rest) / all), (uint8_t)all};
}

/* ASCII is drawn beforehand, and the rest in `spare` when it is met. */
static const uint8_t *coverage_of(const font *face, glyph g, uint8_t *spare)
{
    size_t area = (size_t)face->advance * face->height;
    if (g.ascii)
        return face->coverage + (size_t)(g.ascii - FIRST_GLYPH) * area;
    memset(spare, 0, area);
    draw_glyph(&(pen){face, spare, .top = g.top}, g.strokes);
    if (g.accent)
        draw_glyph(&(pen){face, .cell = spare}, g.accent);
    return spare;
}

static void stamp(const font *face, glyph g, texel *corner, size_t stride, texel ink)
{
    uint8_t spare[2 * MOST_ADVANCE * MOST_ADVANCE];
    const uint8_t *coverage = coverage_of(face, g, spare);
    for (size_t y = 0; y < face->height; y++)
        for (size_t x = 0; x < face->advance; x++, coverage++)
            if (*coverage)
                corner[y * stride + x] = inked(corner[y * stride + x], ink, *coverage);
}

/* A byte that is not UTF-8 stands for no character. */
static uint32_t character_at(const char *text, size_t length)
{
    uint32_t character = (uint8_t)text[0];
    if (length == 1)
        return character < 128 ? character : 0;
    character &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++)
        character = character << 6 | ((uint8_t)text[i] & 63U);
    return character;
}

/* Returns how many glyphs, at most `room`, now stand in `out`. */
static size_t spell(const char *text, glyph *out, size_t room)
{
    size_t count = 0;
    for (size_t left = strlen(text); left > 0 && room > 0;) {
        size_t length = MAX(lumat_utf8_length(text, left), 1);
        uint32_t character = character_at(text, length);
        text += length;
        left -= length;
        if (count > 0 && lumat_glyph_combine(&out[count - 1], character))
            continue;
        if (count == room) {
            memmove(out + room / 2, out + room / 2 + 1, (--count - room / 2) * sizeof *out);
            out[room / 2] = lumat_glyph_of(ELLIPSIS);
        }
        out[count++] = lumat_glyph_of(character);
    }
    return count;
}

/* A line ends after a separator if what is left still fits. */
static size_t line_length(const glyph *text, size_t count, size_t columns, size_t room_below)
{
    for (size_t length = columns; count > columns && length > 0 && count - length <= room_below;
         length--)
        if ((text[length - 1].ascii && strchr(" _:/", text[length - 1].ascii)) ||
            text[length].ascii == '^')
            return length;
    return MIN(count, columns);
}

void lumat_draw_text(const font *face, text_box box, const char *text, texel ink)
{
    glyph spelt[MOST_SHOWN] = {0};
    size_t columns = box.width / face->advance;
    size_t count = spell(text, spelt, MIN(columns * box.lines, MOST_SHOWN));
    for (size_t line = 0, done = 0; done < count; line++) {
        size_t length =
            line_length(spelt + done, count - done, columns, (box.lines - 1 - line) * columns);
        texel *corner = box.pixels + line * face->height * box.stride +
                        (box.centred ? (box.width - length * face->advance) / 2 : 0);
        for (size_t i = 0; i < length; i++)
            stamp(face, spelt[done++], corner + i * face->advance, box.stride, ink);
    }
}
