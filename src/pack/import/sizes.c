/* Scaling and cropping. Each frame is scaled apart, so that none bleeds into the next. */
#include "pack/import/import.h"

#include "pack/findings.h"
#include "pack/texels.h"

#include <stdlib.h>
#include <string.h>

enum { VANILLA_RESOLUTION = 16, VANILLA_GUI_WIDTH = 256, MOST_MEASURED = 15 };

bool lumat_reshape(const pack_import *import, material *m, plane_set *planes, lumat_plane plane,
                   lumat_frames grid, uint32_t width, uint32_t height)
{
    lumat_bitmap *source = &planes->bitmaps[plane];
    uint64_t frames = MAX(planes->frames[plane], 1);
    uint64_t count = (uint64_t)grid.columns * grid.rows;
    lumat_image frame = {source->rgba, source->width, (uint32_t)(source->height / frames)};
    if (grid.columns == 1 && count == frames && width == frame.width && height == frame.height)
        return true;
    lumat_bitmap whole = lumat_import_bitmap(import, m, (uint64_t)width * grid.columns,
                                             (uint64_t)height * grid.rows);
    lumat_bitmap cell = whole.rgba ? lumat_import_bitmap(import, m, width, height) : whole;
    bool has_room = cell.rgba != NULL;
    for (uint64_t i = 0; has_room && i < count; i++) {
        frame.rgba = source->rgba + i * frames / count * frame.height * frame.width * sizeof(texel);
        lumat_resample(plane, frame, cell.rgba, width, height);
        lumat_paste(whole, i % grid.columns * width, i / grid.columns * height,
                    (const texel *)cell.rgba, width, width, height);
    }
    free(cell.rgba);
    free(source->rgba);
    *source = whole;
    planes->frames[plane] = grid.columns == 1 ? grid.rows : 0;
    return has_room;
}

lumat_plane lumat_leading_plane(const plane_set *planes)
{
    return planes->bitmaps[LUMAT_ALBEDO].rgba   ? LUMAT_ALBEDO
           : planes->bitmaps[LUMAT_NORMAL].rgba ? LUMAT_NORMAL
                                                : LUMAT_SPECULAR;
}

static bool is_skin(const output *as)
{
    return as->texture && as->texture->is_skin && !as->texture->is_on_node;
}

/* Outside Minecraft's folders, anything may be a block. */
static bool may_be_block(const material *m)
{
    return lumat_is_block(m->key) ||
           (!lumat_is_for_minecraft(m->layer) && !(m->output_count && is_skin(m->outputs)));
}

static uint32_t width_of(pack_import *import, const material *m)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        lumat_bitmap image =
            lumat_peek(m->maps[i].file, import->options.max_memory, &import->notes);
        free(image.rgba);
        if (image.width)
            return image.height % image.width ? 0 : image.width;
    }
    return 0;
}

void lumat_measure_resolution(pack_import *import)
{
    size_t blocks = 0;
    for (size_t i = 0; i < import->material_count; i++)
        blocks += may_be_block(&import->materials[i]);
    uint32_t widths[MOST_MEASURED];
    size_t count = 0;
    for (size_t i = 0, seen = 0; i < import->material_count && count < MOST_MEASURED; i++)
        if (may_be_block(&import->materials[i]) && seen++ % (blocks / MOST_MEASURED + 1) == 0)
            widths[count++] = width_of(import, &import->materials[i]);
    import->resolution = VANILLA_RESOLUTION;
    for (size_t i = 0, most = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t j = 0; j < count; j++)
            alike += widths[j] == widths[i];
        if (widths[i] && (alike > most || (alike == most && widths[i] < import->resolution))) {
            most = alike;
            import->resolution = widths[i];
        }
    }
}

/* Whether its width is one node, whatever the resolution of the rest. */
static bool is_tile(const material *m, const output *as)
{
    if (as->crop || is_skin(as))
        return false;
    return lumat_is_block(m->key) || lumat_is_item(m->key) ||
           m->layer->layout == LUMAT_LAYOUT_LOOSE ||
           (m->layer->texture_set && !strstr(m->key.text, "textures/")) ||
           (as->texture && as->texture->is_on_node && !as->texture->is_skin);
}

static uint64_t width_per_node(const pack_import *import, const material *m, const output *as,
                               uint64_t width)
{
    uint64_t wanted = import->options.texels_per_node;
    if (is_tile(m, as))
        return wanted;
    /* No skin is under two nodes wide, so this one was left at Minecraft's resolution. */
    bool is_vanilla = (is_skin(as) || strstr(m->key.text, "textures/entity/")) &&
                      width < 2 * (uint64_t)import->resolution;
    uint64_t resolution = is_vanilla ? VANILLA_RESOLUTION : import->resolution;
    return CLAMP((width * wanted + resolution / 2) / resolution, 1, UINT32_MAX);
}

uint64_t lumat_wanted_width(const pack_import *import, const material *m, const output *as,
                            uint32_t width)
{
    if (import->options.texels_per_node)
        return width_per_node(import, m, as, width);
    return import->options.size ? import->options.size : width;
}

bool lumat_import_resize(const pack_import *import, material *m, const output *as,
                         plane_set *planes)
{
    if (!import->options.size && !import->options.texels_per_node)
        return true;
    uint32_t before = planes->bitmaps[lumat_leading_plane(planes)].width;
    uint64_t width = lumat_wanted_width(import, m, as, before);
    if (import->options.size && width < before && !is_tile(m, as) &&
        (before > import->resolution || strstr(m->key.text, "textures/entity/")))
        NOTE(&m->notes, LUMAT_WARNING, "skin-shrunk", lumat_material_path(m),
             "it was %u texels wide where a block is %u, and now both are %u", before,
             import->resolution, import->options.size);
    bool done = true;
    for (lumat_plane i = 0; done && (int)i < LUMAT_PLANE_COUNT; i++) {
        lumat_bitmap image = planes->bitmaps[i];
        if (!image.rgba)
            continue;
        uint32_t frames = MAX(planes->frames[i], 1);
        uint64_t height = (image.height / frames * width + image.width / 2) / image.width;
        done = lumat_reshape(import, m, planes, i, (lumat_frames){1, frames}, (uint32_t)width,
                             (uint32_t)CLAMP(height, 1, UINT32_MAX));
    }
    return done;
}

/* The width that an image would have in a pack of 16 texels to a node. */
static uint64_t vanilla_width(const pack_import *import, const material *m, uint64_t width,
                              uint64_t least)
{
    uint64_t guess = MAX(width * VANILLA_RESOLUTION / import->resolution, 1);
    if (lumat_is_block(m->key) || lumat_is_item(m->key))
        guess = VANILLA_RESOLUTION;
    else if (strstr(m->key.text, "textures/gui/") && width % VANILLA_GUI_WIDTH == 0)
        guess = VANILLA_GUI_WIDTH;
    while (guess < least)
        guess *= 2;
    return MIN(guess, width);
}

static bool crop_plane(const pack_import *import, material *m, const name_row *first,
                       lumat_bitmap *image, uint64_t across, lumat_plane plane)
{
    uint64_t scale = MAX(image->width / across, 1);
    uint64_t width = 0;
    uint64_t height = 0;
    for (const name_row *row = first; row; row = row->next_piece) {
        const crop *c = &row->crop;
        width = MAX(width, (c->to_x + c->width) * scale);
        height = MAX(height, (c->to_y + c->height) * scale);
        if ((c->x + c->width) * scale > image->width ||
            (c->y + c->height) * scale > image->height) {
            NOTE(&m->notes, LUMAT_WARNING, "row-skipped", lumat_material_path(m),
                 "line %zu crops %s.png from outside this %ux%u image", row->line, row->target,
                 image->width, image->height);
            return false;
        }
    }
    lumat_bitmap canvas = lumat_import_bitmap(import, m, width, height);
    for (size_t i = 0; i < texel_count(canvas); i++)
        ((texel *)canvas.rgba)[i] = plane == LUMAT_ALBEDO ? (texel){0} : lumat_neutral(plane);
    for (const name_row *row = first; row && canvas.rgba; row = row->next_piece) {
        const crop *c = &row->crop;
        lumat_paste(canvas, c->to_x * scale, c->to_y * scale,
                    (const texel *)image->rgba + ((size_t)c->y * image->width + c->x) * scale,
                    image->width, c->width * scale, c->height * scale);
    }
    free(image->rgba);
    *image = canvas;
    return canvas.rgba != NULL;
}

bool lumat_import_crop(const pack_import *import, material *m, const name_row *first,
                       plane_set *planes)
{
    uint64_t right = 0;
    for (const name_row *row = first; row; row = row->next_piece)
        right = MAX(right, row->crop.x + row->crop.width);
    uint64_t across =
        vanilla_width(import, m, planes->bitmaps[lumat_leading_plane(planes)].width, right);
    bool done = true;
    for (lumat_plane i = 0; done && (int)i < LUMAT_PLANE_COUNT; i++) {
        planes->frames[i] = 0;
        if (texel_count(planes->bitmaps[i]) > 1 || i == lumat_leading_plane(planes))
            done = crop_plane(import, m, first, &planes->bitmaps[i], across, i);
    }
    return done;
}
