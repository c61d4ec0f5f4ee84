/* override.txt: lines of "item targets expression" that replace an item's textures. */
#include "game/game.h"

#include "game/spans.h"

#include <stdlib.h>
#include <string.h>

/* A bit for each slot that a target names. */
static uint32_t slots_of(span target)
{
    enum { ALL_FACES = 0x3F, SIDES = 0x3C };
    for (unsigned slot = 0; slot <= LUMAT_WIELD; slot++)
        if (slot != LUMAT_INVENTORY_OVERLAY &&
            span_equals(target, lumat_slot_name((lumat_slot)slot)))
            return 1U << slot;
    unsigned first = span_take_prefix(&target, "overlay_") ? LUMAT_OVERLAY : LUMAT_TOP;
    if (span_equals(target, "all") || span_equals(target, "*"))
        return (uint32_t)ALL_FACES << first;
    return span_equals(target, "sides") ? (uint32_t)SIDES << first : 0;
}

/* Over 255 unless it is a number from 0 to 255. */
static uint32_t scale_of(span digits)
{
    uint32_t scale = digits.length ? 0 : UINT32_MAX;
    for (size_t i = 0; i < digits.length && scale <= UINT8_MAX; i++)
        scale = ascii_digit(digits.text[i]) ? scale * 10 + (uint32_t)(digits.text[i] - '0')
                                            : UINT32_MAX;
    return scale;
}

typedef struct rule {
    span item, expression;
    uint32_t slots, world_scale;
} rule;

/* A pack may well dress mods that are not installed, so only the names of the others are noted. */
static void note_unknown(const lumat_game *game, span name, size_t line, const char *file,
                         const lumat_reporter *report)
{
    span rest = name;
    size_t prefix = lumat_take(&rest, ':').length + 1;
    near_miss search = {.word = name.text, .length = name.length};
    bool has_mod = false;
    for (size_t i = 0; i < game->item_count && rest.length; i++) {
        const lumat_item *item = &game->items[i];
        if (item->type != LUMAT_ENTITY && strncmp(item->name, name.text, prefix) == 0) {
            has_mod = true;
            lumat_near_miss_offer(&search, item->name);
        }
    }
    char *message = has_mod && report && report->report
                        ? lumat_printed("line %zu: no item is named \"%.*s\"", line,
                                        (int)MIN(name.length, 80), name.text)
                        : NULL;
    if (message)
        report->report(report->user, &(lumat_diagnostic){LUMAT_NOTE, "unknown-item", message,
                                                         search.best, .file = file});
    free(message);
}

/* Tiles are shared between slots, so each gets a changed copy. */
static void apply(lumat_game *game, const lumat_item *item, const rule *r)
{
    const char *expression = lumat_game_keep(game, r->expression.text, r->expression.length);
    for (size_t slot = item->type == LUMAT_NODE ? 0 : LUMAT_INVENTORY; slot < LUMAT_SLOT_COUNT;
         slot++) {
        lumat_tile *tile = r->slots >> slot & 1 ? lumat_game_allocate(game, sizeof *tile) : NULL;
        if (!tile)
            continue;
        *tile = *item->tiles[slot];
        tile->expression = expression;
        if (r->world_scale && slot < LUMAT_INVENTORY) {
            tile->align_style = "world";
            tile->scale = r->world_scale;
        }
        item->tiles[slot] = tile;
    }
}

void lumat_game_override_text(lumat_game *game, const char *text, size_t size, const char *file,
                              const lumat_reporter *report)
{
    span rest = span_of(text, size);
    if (memchr(text, '\0', size)) {
        lumat_report(report, LUMAT_WARNING, "bad-override", file,
                     "it holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8");
        return;
    }
    size_t number = 1;
    span marked = rest;
    if (span_take_prefix(&marked, "\xEF\xBB\xBF")) {
        span first = span_trimmed(lumat_take(&marked, '\n'));
        if (first.length && first.text[0] != '#')
            lumat_report(report, LUMAT_WARNING, "bad-override", file,
                         "line 1 does nothing: Luanti takes the byte order mark before it as part "
                         "of the item's name; save it as UTF-8 without one");
        rest = marked;
        number++;
    }
    for (; rest.length; number++) {
        span line = span_trimmed(lumat_take(&rest, '\n'));
        if (memchr(line.text, '\r', line.length)) {
            lumat_report(report, LUMAT_WARNING, "bad-override", file,
                         "line %zu has CR alone between its lines; save it with LF or CRLF",
                         number);
            continue;
        }
        if (!line.length || line.text[0] == '#')
            continue;
        rule r = {.item = lumat_take(&line, ' ')};
        span targets = lumat_take(&line, ' ');
        r.expression = lumat_take(&line, ' ');
        if (!targets.length || !r.expression.length) {
            lumat_report(report, LUMAT_WARNING, "bad-override", file,
                         "line %zu is not \"item targets expression\", with single spaces", number);
            continue;
        }
        span ignored = span_trimmed(line);
        if (ignored.length && ignored.text[0] != '#')
            lumat_report(report, LUMAT_WARNING, "bad-override", file,
                         "line %zu: a space ends the expression, so \"%.*s\" is ignored", number,
                         (int)MIN(ignored.length, 80), ignored.text);
        while (targets.length) {
            span target = lumat_take(&targets, ',');
            span digits = target;
            if (span_take_prefix(&digits, "align_world=") && scale_of(digits) <= UINT8_MAX)
                r.world_scale = scale_of(digits);
            else if (slots_of(target))
                r.slots |= slots_of(target);
            else
                lumat_report(report, LUMAT_WARNING, "bad-override", file,
                             "line %zu has the unknown target \"%.*s\"", number,
                             (int)MIN(target.length, 80), target.text);
        }
        size_t index = lumat_map_get(&game->by_name, r.item.text, r.item.length);
        if (index == NOT_IN_MAP) {
            note_unknown(game, r.item, number, file, report);
            continue;
        }
        const lumat_item *item = &game->items[index];
        if (!span_equals(r.item, item->name) && r.slots >> LUMAT_INVENTORY) {
            lumat_report(report, LUMAT_WARNING, "bad-override", file,
                         "line %zu: inventory and wield do not follow an alias; write %s", number,
                         item->name);
            r.slots &= (1U << LUMAT_INVENTORY) - 1;
        }
        apply(game, item, &r);
    }
}

/* Luanti does not look in a folder that starts with "_" or ".". */
static bool is_hidden(const lumat_tree_entry *entry)
{
    for (const char *part = entry->path; strchr(part, '/'); part = strchr(part, '/') + 1)
        if (part[0] == '_' || part[0] == '.')
            return true;
    return false;
}

lumat_status lumat_game_override(lumat_game *game, lumat_tree *pack, const lumat_reporter *report,
                                 lumat_error *error)
{
    for (size_t i = 0; i < lumat_tree_count(pack); i++) {
        const lumat_tree_entry *entry = lumat_tree_at(pack, i);
        if (entry->escapes || strcmp(entry->name, "override.txt") != 0 || is_hidden(entry))
            continue;
        lumat_bytes bytes;
        lumat_status status = lumat_tree_read(pack, entry, &bytes, error);
        if (status != LUMAT_OK)
            return status;
        char *file = lumat_printed("%s/%s", lumat_tree_root(pack), entry->path);
        lumat_game_override_text(game, (const char *)bytes.data, bytes.size, file, report);
        free(file);
        free(bytes.data);
    }
    return game->out_of_memory ? OUT_OF_MEMORY(error) : LUMAT_OK;
}
