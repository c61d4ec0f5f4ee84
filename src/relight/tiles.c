#include "relight/tiles.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_WITH_OVERLAYS = 516,   /* The client version from which override.txt can name them. */
    FIRST_TO_COPY_FRAMES = 513,  /* Older ones draw each frame onto black, by its alpha. */
    CLIENT_BYTES_PER_TEXEL = 12, /* It holds about three copies of each texture. */
    MOST_CELLS = 4096,
    EAGER_CELLS = 64 * 64,    /* A carrier this small is made at once, as it will likely fit. */
    LONGEST_TILE_NAME = 65000 /* What a server can send, less room for the client's modifiers. */
};

static bool is_overlay(size_t slot)
{
    return slot >= LUMAT_OVERLAY && slot < LUMAT_SPECIAL;
}

static bool can_override(const lumat_relight_job *job, size_t slot)
{
    return !is_overlay(slot) || !job->client_version || job->client_version >= FIRST_WITH_OVERLAYS;
}

static bool add_use(relit_tiles *tiles, const lumat_item *node, const lumat_tile *source)
{
    size_t length = strlen(source->expression);
    size_t index = lumat_map_get(&tiles->by_expression, source->expression, length);
    if (index == NOT_IN_MAP) {
        index = tiles->count;
        if (!GROW(tiles->items, tiles->count, tiles->capacity) ||
            !lumat_map_set(&tiles->by_expression, source->expression, length, index))
            return false;
        tiles->items[tiles->count++] = (relit_tile){.source = source};
    }
    if (tiles->items[index].source->animation == LUMAT_STILL)
        tiles->items[index].source = source;
    return lumat_item_list_add(&tiles->items[index].users, node);
}

static bool gather(relit_tiles *tiles)
{
    const lumat_item *node;
    const lumat_item *first_missed = NULL;
    size_t missed = 0;
    for (size_t i = 0; (node = lumat_game_item(tiles->job->game, i)); i++) {
        bool misses = false;
        for (size_t slot = 0; lumat_is_visible_node(node) && slot < LUMAT_INVENTORY; slot++) {
            if (!node->tiles[slot]->expression[0])
                continue;
            if (!can_override(tiles->job, slot))
                misses = true;
            else if (!add_use(tiles, node, node->tiles[slot]))
                return false;
        }
        if (misses && !missed++)
            first_missed = node;
    }
    if (first_missed)
        lumat_report(tiles->job->report, LUMAT_WARNING, "overlays-left-plain", NULL,
                     "overlay tiles stay plain on %zu node%s, such as %s: a pack can override them "
                     "only from Luanti 5.16",
                     missed, missed == 1 ? "" : "s", first_missed->name);
    return true;
}

static void leave_plain(relit_tile *tile, const char *why)
{
    if (!tile->why_plain && !(tile->why_plain = lumat_printed("%s", why)))
        tile->status = LUMAT_NO_MEMORY;
}

static void hear(void *user, const lumat_diagnostic *diagnostic)
{
    if (diagnostic->severity == LUMAT_ERROR)
        leave_plain(user, diagnostic->message);
}

static lumat_frames frames_of(const lumat_tile *source, lumat_image albedo)
{
    lumat_frames frames = {1, 1};
    if (source->animation == LUMAT_VERTICAL_FRAMES)
        frames = lumat_vertical_frames(albedo.width, albedo.height, source->across, source->down);
    else if (source->animation == LUMAT_SHEET_2D)
        frames = (lumat_frames){source->across, source->down};
    return frames;
}

/* False if it is to stay plain. */
static bool plan_tile(relit_tile *tile, const lumat_image *planes)
{
    lumat_image albedo = planes[LUMAT_ALBEDO];
    lumat_frames frames = frames_of(tile->source, albedo);
    if (!planes[LUMAT_NORMAL].rgba && !planes[LUMAT_SPECULAR].rgba)
        leave_plain(tile, "it has no companions");
    else if (!frames.columns || !frames.rows || albedo.width % frames.columns ||
             albedo.height % frames.rows)
        leave_plain(tile, "its frames do not divide it evenly");
    else
        tile->plan = lumat_carrier_plan(planes, frames);
    return tile->plan.width != 0;
}

static bool is_translucent(lumat_bitmap image)
{
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        if (image.rgba[i * 4 + 3] != 0 && image.rgba[i * 4 + 3] != UINT8_MAX)
            return true;
    return false;
}

/* A client draws a missing file as one texel. With a row to spare, that falls outside the tile. */
static lumat_status add_spare_row(lumat_bitmap *image)
{
    size_t row = (size_t)image->width * 4;
    uint8_t *taller = realloc(image->rgba, row * (image->height + 1));
    if (!taller)
        return LUMAT_NO_MEMORY;
    memmove(taller + row, taller, row * image->height++);
    image->rgba = taller;
    return LUMAT_OK;
}

static lumat_status write_override(relit_tile *tile, bool for_guests)
{
    buffer text = {0};
    unsigned width = 2 * tile->size.width;
    unsigned height = 2 * tile->size.height;
    (void)snprintf(tile->file, sizeof tile->file, "lumat_%016" PRIx64 ".png",
                   lumat_hash(tile->png.data, tile->png.size, 0));
    if (tile->is_inline) {
        lumat_buffer_print(&text, "[png:");
        lumat_buffer_add_base64(&text, tile->png.data, tile->png.size);
    } else if (for_guests) {
        lumat_buffer_print(&text, "%s^[resize:%ux%u^[combine:%ux%u:0,-1=%s",
                           tile->source->expression, width, height, width, height, tile->file);
    } else {
        lumat_buffer_print(&text, "%s", tile->file);
    }
    free(tile->override);
    tile->override = text.data;
    if (text.size > LONGEST_TILE_NAME)
        leave_plain(tile, "it is too large to send to guests");
    return text.failed ? LUMAT_NO_MEMORY : tile->status;
}

static lumat_status encode(relit_tile *tile, const lumat_image *planes,
                           const lumat_relight_job *job)
{
    bool for_guests = job->for_guests;
    bool is_darkened = tile->source->animation != LUMAT_STILL && job->client_version &&
                       job->client_version < FIRST_TO_COPY_FRAMES;
    lumat_bitmap carrier;
    lumat_status status =
        lumat_carrier_encode(planes, tile->plan.kind, tile->size, is_darkened, &carrier);
    if (status == LUMAT_OK && for_guests) {
        /* Drawing over the plain tile would blend the data away; a space would end the line. */
        tile->is_inline = is_translucent(carrier) || strpbrk(tile->source->expression, " \t\r\n");
        status = tile->is_inline ? LUMAT_OK : add_spare_row(&carrier);
    }
    if (status == LUMAT_OK)
        status = lumat_encode_png(lumat_bitmap_image(carrier),
                                  tile->is_inline ? 9 : LUMAT_DEFAULT_PNG_LEVEL, &tile->png);
    free(carrier.rgba);
    return status == LUMAT_OK ? write_override(tile, for_guests) : status;
}

typedef struct baking {
    relit_tiles *tiles;
    lumat_context *context;
    bool is_first_pass;
} baking;

static void bake_tile(void *argument, size_t index)
{
    const baking *b = argument;
    relit_tile *tile = &b->tiles->items[index];
    if (tile->why_plain || tile->png.data || tile->status != LUMAT_OK)
        return;
    const char *text = tile->source->expression;
    lumat_material *material = NULL;
    lumat_status status =
        lumat_bake(b->context, text, strlen(text), &(lumat_reporter){hear, tile}, &material);
    if (status == LUMAT_NO_MEMORY)
        tile->status = status;
    else if (status != LUMAT_OK)
        leave_plain(tile, lumat_status_text(status));
    lumat_image planes[LUMAT_PLANE_COUNT] = {0};
    for (lumat_plane p = LUMAT_ALBEDO; material && p <= LUMAT_SPECULAR; p++)
        planes[p] = lumat_material_plane(material, p);
    if (material && !tile->why_plain && tile->status == LUMAT_OK &&
        (!b->is_first_pass || plan_tile(tile, planes))) {
        tile->size = lumat_carrier_size(&tile->plan, b->tiles->limits);
        uint64_t frames = (uint64_t)tile->plan.frames.columns * tile->plan.frames.rows;
        uint64_t cells = (uint64_t)tile->size.width * tile->size.height;
        if (cells && (!b->is_first_pass || cells / frames <= EAGER_CELLS))
            tile->status = encode(tile, planes, b->tiles->job);
    }
    lumat_release(material);
}

uint64_t lumat_carrier_memory(carrier_size size)
{
    return (uint64_t)size.width * size.height * 4 * CLIENT_BYTES_PER_TEXEL;
}

static uint64_t memory_within(const relit_tiles *tiles, carrier_limits limits)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < tiles->count; i++)
        if (!tiles->items[i].why_plain)
            sum += lumat_carrier_memory(lumat_carrier_size(&tiles->items[i].plan, limits));
    return sum;
}

/* The maps' detail goes first, then the art's, and last whole tiles. */
static void fit(relit_tiles *tiles)
{
    const lumat_relight_job *job = tiles->job;
    uint64_t room = job->texture_memory ? job->texture_memory : LUMAT_DEFAULT_TEXTURE_MEMORY;
    carrier_limits *limits = &tiles->limits;
    uint64_t finest = memory_within(tiles, *limits);
    while (limits->detail > CARRIER_LEAST_CELLS && memory_within(tiles, *limits) > room)
        limits->detail /= 2;
    uint64_t with_all_art = memory_within(tiles, *limits);
    while (limits->art > CARRIER_LEAST_CELLS && memory_within(tiles, *limits) > room)
        limits->art /= 2;
    uint64_t needed = memory_within(tiles, *limits);
    if (needed < with_all_art)
        lumat_report(job->report, LUMAT_WARNING, "art-reduced", NULL,
                     "large art is reduced to %u px to fit the texture memory; it needs %" PRIu64
                     " MB at full size",
                     limits->art, divide_up(with_all_art, 1 << 20));
    else if (needed < finest)
        lumat_report(job->report, LUMAT_NOTE, "maps-reduced", NULL,
                     "maps are reduced to %u px to fit the texture memory; they need %" PRIu64
                     " MB at full size",
                     limits->detail, divide_up(finest, 1 << 20));
    for (size_t i = 0; i < tiles->count; i++) {
        relit_tile *tile = &tiles->items[i];
        if (tile->why_plain)
            continue;
        carrier_size size = lumat_carrier_size(&tile->plan, *limits);
        if (!size.width)
            leave_plain(tile, "it is too large for a carrier");
        else if (lumat_carrier_memory(size) > room)
            leave_plain(tile, "the texture memory is full");
        else
            room -= lumat_carrier_memory(size);
        if (size.width != tile->size.width) {
            free(tile->png.data);
            tile->png = (lumat_bytes){0};
        }
    }
}

static lumat_status first_failure(const relit_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++)
        if (tiles->items[i].status != LUMAT_OK)
            return tiles->items[i].status;
    return LUMAT_OK;
}

lumat_status lumat_make_carriers(const lumat_relight_job *job, relit_tiles *out, lumat_error *error)
{
    *out = (relit_tiles){.job = job, .limits = {MOST_CELLS, MOST_CELLS}};
    baking b = {.tiles = out, .is_first_pass = true};
    lumat_status status = gather(out) ? lumat_create(job->baking, &b.context) : LUMAT_NO_MEMORY;
    if (status == LUMAT_OK) {
        lumat_run(job->runner, out->count, bake_tile, &b);
        status = first_failure(out);
    }
    if (status == LUMAT_OK) {
        fit(out);
        b.is_first_pass = false;
        lumat_run(job->runner, out->count, bake_tile, &b);
        status = first_failure(out);
    }
    lumat_destroy(b.context);
    return status == LUMAT_OK ? status : FAIL(error, status, "%s", lumat_status_text(status));
}

const relit_tile *lumat_relit_tile(const relit_tiles *tiles, const lumat_item *node, size_t slot)
{
    const char *text = node->tiles[slot]->expression;
    size_t index = lumat_map_get(&tiles->by_expression, text, strlen(text));
    if (index == NOT_IN_MAP || !can_override(tiles->job, slot) || tiles->items[index].why_plain)
        return NULL;
    return &tiles->items[index];
}

void lumat_free_carriers(relit_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++) {
        free(tiles->items[i].users.items);
        free(tiles->items[i].why_plain);
        free(tiles->items[i].png.data);
        free(tiles->items[i].override);
    }
    free(tiles->items);
    lumat_map_free(&tiles->by_expression);
}
