/* Lists of rules, and the lines that they are read from. */
#include "derive/rules.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ERRORS = 50 };

static const unsigned char builtin_text[] = {
#include "rules_builtin.inc"
    0};
static const unsigned char minetest_game_text[] = {
#include "rules_minetest_game.inc"
    0};
static const unsigned char voxelibre_text[] = {
#include "rules_voxelibre.inc"
    0};

static const struct shipped {
    const char *ids[5], *name;
    const unsigned char *text;
} shipped[] = {
    {{"minetest_game", "minetest", "minetest game"}, "minetest_game.rules", minetest_game_text},
    {{"voxelibre", "mineclone2", "mineclone 2"}, "voxelibre.rules", voxelibre_text},
};

static const struct shipped *shipped_for(const char *game)
{
    for (size_t i = 0; game && i < COUNT_OF(shipped); i++)
        if (lumat_find_choice((rule_text){game, strlen(game)}, shipped[i].ids) != NO_CHOICE)
            return &shipped[i];
    return NULL;
}

const char *lumat_builtin_rules(const char *game)
{
    const struct shipped *found = shipped_for(game);
    if (found)
        return (const char *)found->text;
    return game ? NULL : (const char *)builtin_text;
}

static lumat_line line_from(const char *text, size_t size, size_t number, size_t offset)
{
    /* Files that were joined together have a byte order mark on a later line too. */
    if (size - offset >= 3 && memcmp(text + offset, "\xEF\xBB\xBF", 3) == 0)
        offset += 3;
    size_t end = offset;
    while (end < size && text[end] != '\n' && text[end] != '\r')
        end++;
    return (lumat_line){number, offset, end - offset};
}

static bool next_line(const char *text, size_t size, lumat_line *line)
{
    size_t end = line->offset + line->length;
    if (end == size)
        return false;
    end += text[end] == '\r' && end + 1 < size && text[end + 1] == '\n';
    *line = line_from(text, size, line->number + 1, end + 1);
    return true;
}

lumat_line lumat_rules_line(const char *text, size_t size, size_t offset)
{
    lumat_line line = line_from(text, size, 1, 0);
    while (offset > line.offset + line.length && next_line(text, size, &line)) {
    }
    return line;
}

/* Up to a blank or "=". A list goes on past the blanks after a comma. */
static rule_text take_token(rule_text *rest)
{
    rule_text token = {rest->text, 0};
    while (rest->length && rest->text[0] != '=') {
        rule_text after = *rest;
        lumat_skip_blanks(&after);
        if (after.text != rest->text && !(token.length && token.text[token.length - 1] == ','))
            break;
        size_t step = after.text != rest->text ? rest->length - after.length
                                               : 1U + (rest->text[0] == '\\' && rest->length > 1);
        *rest = (rule_text){rest->text + step, rest->length - step};
        token.length += step;
    }
    lumat_skip_blanks(rest);
    return token;
}

static bool take_equals(rule_text *rest)
{
    if (!rest->length || rest->text[0] != '=')
        return false;
    *rest = (rule_text){rest->text + 1, rest->length - 1};
    lumat_skip_blanks(rest);
    return true;
}

static bool at_end(rule_text rest)
{
    return !rest.length || rest.text[0] == '#';
}

static bool parse_rule(rule_parser *p, rule_text rest, rule *out)
{
    rule_text selector = take_token(&rest);
    if (take_equals(&rest))
        return lumat_rule_error(p, "bad-selector", selector, NULL,
                                "a rule starts with a selector, such as * or default_stone.png");
    if (!lumat_parse_selector(p, selector, out))
        return false;
    size_t settings = 0;
    for (; !at_end(rest); settings++) {
        rule_text key = take_token(&rest);
        rule_text value = take_equals(&rest) ? take_token(&rest) : (rule_text){rest.text, 0};
        if (!lumat_parse_setting(p, key, value, out))
            return false;
    }
    return settings > (out->values[KEY_WHERE] != NULL) ||
           lumat_rule_error(p, "bad-rule-key", selector, NULL,
                            "this rule sets nothing: add KEY=VALUE, such as smoothness=0.5");
}

static bool append(lumat_rules *rules, const rule *parsed)
{
    if (rules->count == rules->capacity) {
        size_t capacity = MAX(2 * rules->capacity, 256);
        rule *items = realloc(rules->items, capacity * sizeof *items);
        if (!items)
            return false;
        rules->items = items;
        rules->capacity = capacity;
    }
    rules->items[rules->count++] = *parsed;
    return true;
}

static lumat_status add(lumat_rules *rules, rule_parser *p, size_t size, bool built_in)
{
    const char *file = lumat_arena_copy(p->memory, p->name, strlen(p->name));
    lumat_line line = line_from(p->start, size, 1, 0);
    do {
        rule_text rest = {p->start + line.offset, line.length};
        lumat_skip_blanks(&rest);
        rule parsed = {.about = {file, line.number, .built_in = built_in, .index = rules->count}};
        if (!at_end(rest) && parse_rule(p, rest, &parsed) && !append(rules, &parsed))
            return LUMAT_NO_MEMORY;
    } while (p->errors < MOST_ERRORS && next_line(p->start, size, &line));
    if (p->memory->failed)
        return LUMAT_NO_MEMORY;
    return p->errors ? LUMAT_BAD_INPUT : LUMAT_OK;
}

lumat_status lumat_rules_add(lumat_rules *rules, const char *name, const char *text, size_t size,
                             const lumat_reporter *report)
{
    if (!rules || (!text && size))
        return LUMAT_BAD_ARGUMENT;
    rule_parser p = {name ? name : "rules", text ? text : "", report, &rules->memory, 0};
    const rule_text start = {p.start, 0};
    if (size > LUMAT_MAX_RULES_BYTES) {
        lumat_rule_error(&p, "over-limit", start, NULL, "rules may be at most 1 MiB");
        return LUMAT_OVER_LIMIT;
    }
    if (memchr(p.start, 0, size)) {
        lumat_rule_error(&p, "bad-encoding", start, NULL,
                         "this is UTF-16, or not text: save it as UTF-8");
        return LUMAT_BAD_INPUT;
    }
    size_t before = rules->count;
    rules->memory.failed = false;
    lumat_status status = add(rules, &p, size, false);
    if (status != LUMAT_OK)
        rules->count = before;
    return status;
}

static lumat_status add_shipped(lumat_rules *rules, const char *name, const unsigned char *text)
{
    rule_parser p = {name, (const char *)text, NULL, &rules->memory, 0};
    return add(rules, &p, strlen(p.start), true);
}

lumat_status lumat_rules_create(const char *game, lumat_rules **out)
{
    if (!out)
        return LUMAT_BAD_ARGUMENT;
    *out = calloc(1, sizeof **out);
    lumat_status status = *out ? add_shipped(*out, "builtin.rules", builtin_text) : LUMAT_NO_MEMORY;
    const struct shipped *own = shipped_for(game);
    if (status == LUMAT_OK && own)
        status = add_shipped(*out, own->name, own->text);
    if (status != LUMAT_OK) {
        lumat_rules_destroy(*out);
        *out = NULL;
    }
    return status;
}

void lumat_rules_destroy(lumat_rules *rules)
{
    if (!rules)
        return;
    lumat_arena_free(&rules->memory);
    free(rules->items);
    free(rules);
}

const lumat_rule *lumat_rules_at(const lumat_rules *rules, size_t index)
{
    return rules && index < rules->count ? &rules->items[index].about : NULL;
}
