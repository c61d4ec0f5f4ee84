#include "derive/recipe.h"

/* For a line that does not select the texture. */
enum { UNSELECTED = 255 };

static const rule_value zero = {.text = "0"};

static bool sets_class(const rule *r)
{
    return r->values[KEY_CLASS] && !r->values[KEY_WHERE];
}

/* The class is settled first, so that `class:stone` takes in a texture that a later line makes
 * stone. Sets selected[i] to the class under which line i selects the texture. */
static uint32_t select_lines(const lumat_rules *rules, const texture_facts *facts,
                             uint8_t *selected)
{
    uint32_t class = CLASS_PLAIN;
    for (size_t i = 0; i < rules->count; i++) {
        const rule *r = &rules->items[i];
        bool chosen = sets_class(r) && lumat_selects(r, facts, class);
        selected[i] = chosen ? (uint8_t) class : UNSELECTED;
        class = chosen ? r->values[KEY_CLASS]->choice : class;
    }
    for (size_t i = 0; i < rules->count; i++)
        if (!sets_class(&rules->items[i]) && lumat_selects(&rules->items[i], facts, class))
            selected[i] = (uint8_t) class;
    return class;
}

static void add_stroke(recipe *out, stroke s)
{
    size_t kept = 0;
    for (size_t i = 0; !s.where && out->whole[s.key] != &zero && i < out->stroke_count; i++)
        if (out->strokes[i].key != s.key)
            out->strokes[kept++] = out->strokes[i];
    if (!s.where) {
        out->stroke_count = out->whole[s.key] != &zero ? kept : out->stroke_count;
        out->whole[s.key] = s.value;
    }
    out->strokes[out->stroke_count++] = s;
}

/* `where=grey class=metal` gives those texels the surface of that class. */
static void borrow_surface(const lumat_rules *rules, const rule *line, const texture_facts *facts,
                           recipe *out)
{
    const rule_value *surface[KEY_COUNT] = {0};
    for (size_t i = 0; i < rules->count; i++) {
        const rule *r = &rules->items[i];
        bool of_class = r->asks_class && !r->values[KEY_WHERE] && !r->values[KEY_CLASS] &&
                        lumat_selects(r, facts, line->values[KEY_CLASS]->choice);
        if (i > 0 && !of_class) /* The first line has the defaults. */
            continue;
        for (rule_key key = KEY_SMOOTHNESS; key < KEY_GLOW; key++)
            surface[key] = r->values[key] ? r->values[key] : surface[key];
    }
    for (rule_key key = KEY_SMOOTHNESS; key < KEY_GLOW; key++)
        if (surface[key] && !line->values[key])
            add_stroke(out, (stroke){key, surface[key], line->values[KEY_WHERE], line, out->class});
}

static void follow(const lumat_rules *rules, const rule *r, uint32_t class,
                   const texture_facts *facts, recipe *out)
{
    out->matched[out->matched_count++] = r->about.index;
    if (r->values[KEY_CLASS] && r->values[KEY_WHERE])
        borrow_surface(rules, r, facts, out);
    for (rule_key key = 0; key < KEY_WHERE; key++) {
        const rule_value *value = r->values[key];
        if (!value)
            continue;
        if (key == KEY_GLOW && value->dark + value->light > 0 &&
            lumat_spills_light(r, facts, class))
            out->withheld_glow = r;
        else
            add_stroke(out, (stroke){key, value, r->values[KEY_WHERE], r, class});
    }
}

bool lumat_make_recipe(const lumat_rules *rules, const texture_facts *facts, arena *memory,
                       recipe *out)
{
    uint8_t *selected = lumat_arena_take(memory, rules->count, 1);
    if (!selected)
        return false;
    *out = (recipe){.class = select_lines(rules, facts, selected)};
    size_t lines = 0;
    size_t most_strokes = KEY_COUNT;
    for (size_t i = 0; i < rules->count; i++) {
        lines += selected[i] != UNSELECTED;
        most_strokes +=
            selected[i] != UNSELECTED && rules->items[i].values[KEY_WHERE] ? KEY_COUNT : 0;
    }
    out->strokes = lumat_arena_take(memory, most_strokes, sizeof *out->strokes);
    out->matched = lumat_arena_take(memory, lines, sizeof *out->matched);
    if (memory->failed)
        return false;
    for (rule_key key = 0; key < KEY_COUNT; key++)
        out->whole[key] = &zero;
    for (size_t i = 0; i < rules->count; i++)
        if (selected[i] != UNSELECTED)
            follow(rules, &rules->items[i], selected[i], facts, out);
    return true;
}
