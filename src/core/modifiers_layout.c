/* The modifiers that move, scale and combine images. */
#include "core/modifiers.h"

#include <string.h>

typedef struct size_argument {
    span text;
    int32_t width, height;
} size_argument;

static size_argument take_size(span *rest)
{
    size_argument size = {.text = *rest};
    size.width = lumat_take_integer(rest, 'x');
    span height = lumat_take(rest, ':');
    size.text.length = (size_t)(height.text - size.text.text) + height.length;
    size.height = lumat_take_integer(&height, ':');
    return size;
}

static bool check_size(plan *p, size_argument size)
{
    if (size.width >= 1 && size.width <= LUMAT_MAX_SIDE && size.height >= 1 &&
        size.height <= LUMAT_MAX_SIDE)
        return true;
    PLAN_ERROR(p, "bad-size", size.text,
               "\"%.*s\" is not a size; write two numbers from 1 to %d, such as 16x16",
               QUOTED(size.text), LUMAT_MAX_SIDE);
    return false;
}

/* The text that was taken from `before` to leave `after`, less its delimiter. */
static span taken(span before, span after)
{
    size_t length = before.length - after.length;
    return span_slice(before, 0, length - (after.length > 0 && length > 0));
}

/* Returns the transform's number and moves past it, or returns -1. */
static int take_transform(span *rest)
{
    static const char *const names[] = {"i", "r90", "r180", "r270", "fx", NULL, "fy"};
    if (rest->length && rest->text[0] >= '0' && rest->text[0] <= '7') {
        int number = rest->text[0] - '0';
        *rest = span_from(*rest, 1);
        return number;
    }
    for (int number = 0; number < (int)COUNT_OF(names); number++) {
        const char *name = names[number];
        size_t i = 0;
        while (name && name[i] && i < rest->length && ascii_lower(rest->text[i]) == name[i])
            i++;
        if (name && !name[i]) {
            *rest = span_from(*rest, i);
            return number;
        }
    }
    return -1;
}

shape lumat_lower_transform(plan *p, shape image, span arguments)
{
    static const orientation numbered[8] = {
        {false, false, false}, {true, false, true},  {false, true, true},  {true, true, false},
        {false, true, false},  {true, false, false}, {false, false, true}, {true, true, true},
    };
    orientation total = numbered[0];
    for (int number; (number = take_transform(&arguments)) >= 0;) {
        orientation next = numbered[number];
        total = (orientation){total.swap != next.swap,
                              (next.swap ? total.flip_y : total.flip_x) != next.flip_x,
                              (next.swap ? total.flip_x : total.flip_y) != next.flip_y};
    }
    if (arguments.length)
        PLAN_HINT(p, arguments, "this is ignored; a transform is written like [transformR90");
    return lumat_plan_turn(p, image, total);
}

shape lumat_lower_resize(plan *p, shape image, span arguments)
{
    lumat_take(&arguments, ':');
    size_argument size = take_size(&arguments);
    if (!check_size(p, size))
        return image;
    return lumat_plan_scale(p, image, (uint32_t)size.width, (uint32_t)size.height, 0);
}

shape lumat_lower_verticalframe(plan *p, shape image, span arguments)
{
    span rest = arguments;
    lumat_frames grid = {1, (uint32_t)lumat_take_integer(&rest, ':')};
    if (grid.rows == 0) {
        PLAN_ERROR(p, "bad-count", taken(arguments, rest), "the frame count must be at least 1");
        return image;
    }
    uint32_t index = (uint32_t)lumat_take_integer(&rest, ':');
    index = MIN(index, grid.rows - 1);
    return lumat_plan_cut(p, image, lumat_grid_cell(image.width, image.height, grid, 0, index));
}

shape lumat_lower_sheet(plan *p, shape image, span arguments)
{
    size_argument size = take_size(&arguments);
    if (!check_size(p, size))
        return image;
    span rest = arguments;
    int32_t x = lumat_take_integer(&rest, ',');
    int32_t y = lumat_take_integer(&rest, ':');
    if (x < 0 || x >= size.width || y < 0 || y >= size.height) {
        PLAN_ERROR(p, "bad-position", taken(arguments, rest),
                   "tile %d,%d is outside the %dx%d sheet; tiles count from 0", x, y, size.width,
                   size.height);
        return image;
    }
    lumat_frames grid = {(uint32_t)size.width, (uint32_t)size.height};
    return lumat_plan_cut(
        p, image, lumat_grid_cell(image.width, image.height, grid, (uint32_t)x, (uint32_t)y));
}

static shape lower_combine_entry(plan *p, shape canvas, span *rest)
{
    span start = *rest;
    drawing how = {0};
    how.x = lumat_take_integer(rest, ',');
    how.y = lumat_take_integer(rest, '=');
    span position = taken(start, *rest);
    span argument = lumat_take_nested(rest);
    if (how.x > (int32_t)canvas.width || how.y > (int32_t)canvas.height) {
        plan_within(p, LIMIT_PARTS, ++p->parts);
        PLAN_WARNING(p, "outside-canvas", position, "%d,%d is outside the %ux%u canvas", how.x,
                     how.y, canvas.width, canvas.height);
        return canvas;
    }
    shape entry = lumat_lower_escaped(p, argument);
    if (!entry.width)
        return canvas;
    if (how.x == -(int32_t)entry.width || how.y == -(int32_t)entry.height)
        PLAN_WARNING(p, "outside-canvas", position, "at %d,%d this %ux%u image misses the canvas",
                     how.x, how.y, entry.width, entry.height);
    return lumat_plan_draw(p, canvas, entry, how);
}

shape lumat_lower_combine(plan *p, shape image, span arguments)
{
    lumat_take(&arguments, ':');
    size_argument size = take_size(&arguments);
    if (!image.width) {
        if (!check_size(p, size))
            return image;
        image = lumat_plan_canvas(p, (uint32_t)size.width, (uint32_t)size.height, (texel){0}, 0);
    } else if (p->explaining && is_enlarged(image, (shape){.width = (uint32_t)size.width,
                                                           .height = (uint32_t)size.height})) {
        PLAN_WARNING(
            p, "partial-layer", size.text,
            "[combine is not scaled, so it covers only %dx%d of the %ux%u image before it; "
            "put it on its own canvas, in brackets, ending with ^[resize:%ux%u",
            size.width, size.height, image.width, image.height, image.width, image.height);
    } else if ((uint32_t)size.width != image.width || (uint32_t)size.height != image.height) {
        PLAN_HINT(p, size.text, "this size is ignored: the canvas is the %ux%u image before it",
                  image.width, image.height);
    }
    while (arguments.length && p->status == LUMAT_OK)
        image = lower_combine_entry(p, image, &arguments);
    return image;
}

shape lumat_lower_fill(plan *p, shape image, span arguments)
{
    lumat_take(&arguments, ':');
    size_argument size = take_size(&arguments);
    drawing how = {.width = (uint32_t)size.width, .height = (uint32_t)size.height};
    span rest = arguments;
    span first = lumat_take(&rest, ',');
    span position = first;
    if (!lumat_parse_colour(first.text, first.length, &how.colour)) {
        /* With no comma there is no colour after a position either; blame what was written. */
        if (first.length == arguments.length) {
            if (check_size(p, size) && lumat_take_colour(p, &first, &how.colour))
                PLAN_ERROR(p, "bad-colour", arguments, "nothing may follow the colour of [fill");
            return image;
        }
        how.x = lumat_take_integer(&first, ',');
        how.y = lumat_take_integer(&rest, ':');
        position = taken(arguments, rest);
        if (!lumat_take_colour(p, &rest, &how.colour))
            return image;
    }
    if (!check_size(p, size))
        return image;
    if (!image.width)
        return lumat_plan_canvas(p, how.width, how.height, how.colour, 0);
    if ((uint32_t)how.x >= image.width || (uint32_t)how.y >= image.height) {
        PLAN_ERROR(p, "bad-position", position, "%d,%d is outside the %ux%u image", how.x, how.y,
                   image.width, image.height);
        return image;
    }
    return lumat_plan_draw(p, image, NO_SHAPE, how);
}

shape lumat_lower_lowpart(plan *p, shape image, span arguments)
{
    int32_t percent = lumat_take_integer(&arguments, ':');
    shape top = lumat_lower_escaped(p, lumat_take_nested(&arguments));
    if (!top.width)
        return image;
    if (!image.width)
        image = lumat_plan_canvas(p, top.width, top.height, (texel){0}, 1);
    uint32_t hidden = 100 - (uint32_t)CLAMP(percent, 0, 100);
    return lumat_plan_draw(p, image, top, (drawing){.first_row = top.height * hidden / 100});
}

shape lumat_lower_crack(plan *p, shape image, span arguments)
{
    static const char strip_name[] = "crack_anylength.png";
    drawing how = {.tiles = 1, .only_on_opaque = arguments.length && arguments.text[0] == 'o'};
    lumat_take(&arguments, ':');
    int32_t bands = lumat_take_integer(&arguments, ':');
    int32_t progress = lumat_take_integer(&arguments, ':');
    span third = lumat_take(&arguments, ':');
    if (third.length) {
        how.tiles = (uint8_t)bands;
        bands = progress;
        progress = lumat_take_integer(&third, ':');
    }
    how.bands = (uint32_t)CLAMP(bands, 1, (int32_t)image.height);
    how.band_height = image.height / how.bands;
    if (progress < 0 || how.tiles == 0 || how.tiles > image.width || how.tiles > how.band_height)
        return image;

    shape crack =
        lumat_plan_source(p, &(source_name){.text = strip_name, .length = sizeof strip_name - 1});
    if (!crack.width || crack.height < crack.width) {
        lumat_plan_report(
            p, (lumat_diagnostic){.severity = LUMAT_NOTE, .code = "no-crack"}, p->part,
            "no crack is drawn without %s, a strip of squares in Luanti's base pack", strip_name);
        lumat_plan_discard(p, crack);
        return image;
    }
    uint32_t square = MIN((uint32_t)progress, crack.height / crack.width - 1);
    crack =
        lumat_plan_cut(p, crack, (rectangle){0, square * crack.width, crack.width, crack.width});
    crack = lumat_plan_scale(p, crack, image.width / how.tiles, how.band_height / how.tiles, 0);
    return lumat_plan_draw(p, image, crack, how);
}

shape lumat_lower_png(plan *p, shape image, span arguments)
{
    uint8_t *bytes = lumat_plan_scratch(p, arguments.length);
    source_name name = {p->part.text, p->part.length, bytes, 0};
    if (!bytes)
        return image;
    if (!lumat_decode_base64(arguments, bytes, &name.size)) {
        PLAN_ERROR(p, "bad-base64", arguments, "this is not valid base64");
        return image;
    }
    size_t errors = p->errors;
    shape file = lumat_plan_source(p, &name);
    if (file.width)
        return lumat_lower_layer(p, image, file);
    if (p->errors == errors)
        PLAN_ERROR(p, "unreadable", arguments, "%s",
                   p->context->options.decode ? "these bytes are not an image"
                                              : "the host cannot decode [png");
    return image;
}

/* A face writes "&" for "^". */
static shape lower_face(plan *p, span face)
{
    if (memchr(face.text, '&', face.length)) {
        char *text = lumat_plan_scratch(p, face.length);
        if (!text)
            return NO_SHAPE;
        for (size_t i = 0; i < face.length; i++)
            text[i] = (char)(face.text[i] == '&' ? '^' : face.text[i]);
        face.text = text;
    }
    return lumat_lower_inner(p, face);
}

shape lumat_lower_inventorycube(plan *p, shape image, span arguments)
{
    if (image.width) {
        PLAN_ERROR(p, "needs-no-image", span_slice(p->part, 0, p->part.length - arguments.length),
                   "[inventorycube must come first: no image may be before it");
        return image;
    }
    lumat_take(&arguments, '{');
    shape faces[3];
    uint32_t side = 4;
    for (int i = 0; i < 3; i++) {
        faces[i] = lower_face(p, lumat_take(&arguments, '{'));
        while (side < 64 && side < MAX(faces[i].width, faces[i].height))
            side *= 2;
    }
    if (!faces[0].width || !faces[1].width || !faces[2].width) {
        for (int i = 2; i >= 0; i--)
            lumat_plan_discard(p, faces[i]);
        return NO_SHAPE;
    }
    for (uint32_t i = 0; i < 3; i++)
        faces[i] = lumat_plan_scale(p, faces[i], side, side, 2 - i);
    return lumat_plan_project(p, faces);
}
