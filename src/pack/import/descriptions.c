#include "pack/import/descriptions.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_DESCRIPTION = 4 << 20 };

lumat_status lumat_read_description(lumat_tree *tree, const lumat_tree_entry *entry,
                                    json_object **out, lumat_error *error)
{
    *out = NULL;
    if (entry->size > LARGEST_DESCRIPTION)
        return FAIL(error, LUMAT_OVER_LIMIT, "it is over the limit of 4 MiB");
    lumat_bytes text;
    lumat_status status = lumat_tree_read(tree, entry, &text, error);
    if (status == LUMAT_OK)
        status = lumat_json_parse(text.data, text.size, DEFAULT_JSON_DEPTH, out, NULL, error);
    free(text.data);
    return status;
}

static json_object *member(json_object *object, const char *name)
{
    json_object *value = NULL;
    json_object_object_get_ex(object, name, &value);
    return value;
}

/* Leaves *out alone if there is no value. */
static bool read_number(json_object *value, uint32_t least, uint32_t most, uint32_t *out)
{
    if (!value)
        return true;
    double number = json_object_get_double(value);
    bool is_number =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    if (!is_number || !(number >= least && number <= most))
        return false;
    *out = (uint32_t)number;
    return true;
}

static lumat_status read_order(json_object *frames, uint32_t frame_time, animation *out,
                               lumat_error *error)
{
    size_t count = json_object_array_length(frames);
    out->order = malloc(2 * count * sizeof *out->order);
    if (!out->order)
        return OUT_OF_MEMORY(error);
    out->times = out->order + count;
    for (size_t i = 0; i < count; i++) {
        json_object *frame = json_object_array_get_idx(frames, i);
        json_object *index =
            json_object_is_type(frame, json_type_object) ? member(frame, "index") : frame;
        uint32_t cell = 0;
        uint32_t time = frame_time;
        if (!index || !read_number(index, 0, INT32_MAX, &cell) ||
            !read_number(member(frame, "time"), 1, INT32_MAX, &time))
            return FAIL(error, LUMAT_BAD_INPUT,
                        "frames[%zu] is neither a frame's number nor an index and a time", i);
        if (cell >= out->grid.columns * out->grid.rows) {
            out->dropped++;
            continue;
        }
        out->times[out->count] = time;
        out->ticks += time;
        out->order[out->count++] = cell;
    }
    return out->count ? LUMAT_OK
                      : FAIL(error, LUMAT_BAD_INPUT, "the image has none of the frames listed");
}

/* How the two editions differ. */
typedef struct dialect {
    const char *frame_time, *blends;
    bool counts_frames; /* Its `frames` may be how many to play from the top. */
} dialect;

static lumat_status parse_frames(json_object *section, dialect names, uint32_t width,
                                 uint32_t height, animation *out, lumat_error *error)
{
    *out = (animation){0};
    if (!section)
        return LUMAT_OK;
    if (!json_object_is_type(section, json_type_object))
        return FAIL(error, LUMAT_BAD_INPUT, "an animation must be an object, in { }");
    bool is_sized = member(section, "width") || member(section, "height");
    uint32_t frame_width = is_sized ? width : MIN(width, height);
    uint32_t frame_height = is_sized ? height : frame_width;
    uint32_t frame_time = 1;
    json_object *frames = member(section, "frames");
    uint32_t played = 0;
    if (names.counts_frames && read_number(frames, 1, INT32_MAX, &played))
        frames = NULL;
    if (!read_number(member(section, "width"), 1, INT32_MAX, &frame_width) ||
        !read_number(member(section, "height"), 1, INT32_MAX, &frame_height) ||
        !read_number(member(section, names.frame_time), 1, INT32_MAX, &frame_time) ||
        (frames && !json_object_is_type(frames, json_type_array)))
        return FAIL(error, LUMAT_BAD_INPUT,
                    "width, height and %s must be positive numbers, and frames a list",
                    names.frame_time);
    if (width % frame_width || height % frame_height)
        return FAIL(error, LUMAT_BAD_INPUT, "frames of %ux%u do not divide the %ux%u image",
                    frame_width, frame_height, width, height);
    out->grid = (lumat_frames){width / frame_width, height / frame_height};
    /* As text, so that "false" in quotes is false too. */
    const char *blends = json_object_get_string(member(section, names.blends));
    out->blends = blends && (strcmp(blends, "true") == 0 || strcmp(blends, "1") == 0);
    size_t cells = (size_t)out->grid.columns * out->grid.rows;
    /* A still often comes with a copy of its albedo's file. */
    if (cells == 1 || !frames || json_object_array_length(frames) == 0) {
        out->count = played ? MIN(played, cells) : cells;
        out->dropped = played > cells && cells > 1 ? played - cells : 0;
        out->ticks = (uint64_t)out->count * frame_time;
        return LUMAT_OK;
    }
    lumat_status status = read_order(frames, frame_time, out, error);
    if (status != LUMAT_OK) {
        free(out->order);
        *out = (animation){0};
    }
    return status;
}

lumat_status lumat_parse_animation(json_object *document, uint32_t width, uint32_t height,
                                   animation *out, lumat_error *error)
{
    bool is_object = json_object_is_type(document, json_type_object);
    return parse_frames(is_object ? member(document, "animation") : document,
                        (dialect){"frametime", "interpolate", false}, width, height, out, error);
}

lumat_status lumat_parse_flipbook(json_object *flipbook, uint32_t width, uint32_t height,
                                  animation *out, lumat_error *error)
{
    return parse_frames(flipbook, (dialect){"ticks_per_frame", "blend_frames", true}, width, height,
                        out, error);
}

/* A number, or the first or last of a list. */
static int number_at(json_object *value, bool last)
{
    size_t count =
        json_object_is_type(value, json_type_array) ? json_object_array_length(value) : 0;
    return json_object_get_int(count ? json_object_array_get_idx(value, last ? count - 1 : 0)
                                     : value);
}

/* One end of the major versions that an entry is for, or 0. */
static int format_bound(json_object *entry, bool last)
{
    json_object *version = member(entry, last ? "max_format" : "min_format");
    json_object *range = member(entry, "formats");
    json_object *named = member(range, last ? "max_inclusive" : "min_inclusive");
    return version ? number_at(version, false) : number_at(named ? named : range, last);
}

bool lumat_overlay_applies(json_object *pack, json_object *entry)
{
    int format = json_object_get_int(member(pack, "pack_format"));
    format = format ? format : format_bound(pack, true);
    return !format || (format_bound(entry, false) <= format && format <= format_bound(entry, true));
}

/* A number, a list of one, or two hexadecimal digits. */
static bool read_level(json_object *value, texel *out)
{
    if (json_object_is_type(value, json_type_array) && json_object_array_length(value) == 1)
        value = json_object_array_get_idx(value, 0);
    uint32_t level = 0;
    if (json_object_get_string_len(value) == 3) {
        const char *digits = json_object_get_string(value) + 1;
        const char colour[] = {'#', digits[0], digits[1], '0', '0', '0', '0'};
        return lumat_parse_colour(colour, sizeof colour, out);
    }
    bool valid = value && read_number(value, 0, 255, &level);
    *out = (texel){.r = (uint8_t)level};
    return valid;
}

/* [R, G, B], [R, G, B, A], "#RRGGBB" or "#AARRGGBB". `alpha` stands in for a missing one. */
static bool read_constant(json_object *value, uint8_t alpha, texel *out)
{
    uint32_t channels[4] = {0, 0, 0, alpha};
    if (json_object_is_type(value, json_type_array)) {
        size_t count = json_object_array_length(value);
        bool valid = count == 3 || count == 4;
        for (size_t i = 0; i < count && valid; i++) {
            json_object *item = json_object_array_get_idx(value, i);
            valid = item && read_number(item, 0, 255, &channels[i]);
        }
        *out = (texel){(uint8_t)channels[0], (uint8_t)channels[1], (uint8_t)channels[2],
                       (uint8_t)channels[3]};
        return valid;
    }
    size_t length = (size_t)json_object_get_string_len(value);
    texel t;
    if ((length != 7 && length != 9) ||
        !lumat_parse_colour(json_object_get_string(value), length, &t))
        return false;
    *out = length == 7 ? (texel){t.r, t.g, t.b, alpha} : (texel){t.g, t.b, t.a, t.r};
    return true;
}

static const char *unknown_layer(json_object *set, const char *const names[SET_LAYERS])
{
    json_object_iter layer;
    json_object_object_foreachC(set, layer)
    {
        int i = 0;
        while (i < SET_LAYERS && strcmp(layer.key, names[i]) != 0)
            i++;
        if (i == SET_LAYERS)
            return layer.key;
    }
    return NULL;
}

lumat_status lumat_parse_texture_set(json_object *document, texture_set *out, lumat_error *error)
{
    static const char *const names[SET_LAYERS] = {"color", "normal", "heightmap",
                                                  "metalness_emissive_roughness",
                                                  "metalness_emissive_roughness_subsurface"};
    *out = (texture_set){0};
    json_object *set = member(document, "minecraft:texture_set");
    lumat_status status = LUMAT_OK;
    for (int i = 0; i < SET_LAYERS; i++) {
        json_object *value = member(set, names[i]);
        if (json_object_is_type(value, json_type_string) && json_object_get_string(value)[0] != '#')
            out->images[i] = json_object_get_string(value);
        else if (i == SET_HEIGHT
                     ? read_level(value, &out->constants[i])
                     : read_constant(value, i == SET_COLOUR ? 255 : 0, &out->constants[i]))
            out->is_constant[i] = true;
        else if (value)
            status = FAIL(error, LUMAT_BAD_INPUT, "%s must be an image's name, %s", names[i],
                          i == SET_HEIGHT ? "0 to 255 or #HH"
                                          : "a list of 0 to 255, #RRGGBB or #AARRGGBB");
    }
    if (!member(set, names[SET_COLOUR]))
        return FAIL(error, LUMAT_BAD_INPUT, "it has no minecraft:texture_set with a color");
    out->unknown = unknown_layer(set, names);
    for (int i = SET_NORMAL; i < SET_LAYERS; i += 2)
        if (member(set, names[i]) && member(set, names[i + 1]))
            return FAIL(error, LUMAT_BAD_INPUT, "it may have %s or %s, but not both", names[i],
                        names[i + 1]);
    return status;
}
