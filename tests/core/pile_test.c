/* Large overlays are drawn in one pass, by maps of their blocks. Small ones go a row at a time, so
 * a part of a large result must equal the same expression over that part of each file. */
#include "support/testing.h"

#include <stdio.h>

enum { WIDTH = 96, HEIGHT = 72, AREA = WIDTH * HEIGHT, BANDS = 4 };

/* The name's first letter is the seed, and its second, as a digit, has a bit for each companion.
 * A third makes it a square. */
static lumat_status supply_overlay(void *user, lumat_request *request)
{
    (void)user;
    const char *name = lumat_request_name(request);
    generator g = {(uint64_t)name[0]};
    for (int plane = 0; plane < LUMAT_PLANE_COUNT; plane++) {
        static texel texels[AREA];
        random_texels(&g, texels, AREA);
        for (size_t i = 0, kind = 0; i < AREA && plane == LUMAT_ALBEDO; i++) {
            kind = random_below(&g, 90) ? kind : random_below(&g, 3);
            texels[i].a = kind == 2 ? texels[i].a : (uint8_t)(255 * kind);
        }
        if (plane == LUMAT_ALBEDO || (name[1] - '0') & plane)
            lumat_supply(request, (lumat_plane)plane,
                         (lumat_image){&texels->r, name[2] ? 64 : WIDTH, name[2] ? 64 : HEIGHT});
    }
    return LUMAT_OK;
}

static void write_stack(generator g, char text[EXPRESSION_CAPACITY], const char *after_each)
{
    static const char *const changes[] = {"^[opacity:200", "^[transformFX", "^[invert:a"};
    uint32_t planes = random_below(&g, 4);
    int length = 0;
    for (uint32_t count = 2 + random_below(&g, 10); count > 0; count--) {
        int letter = 'a' + (int)random_below(&g, 6);
        uint32_t own = random_below(&g, 12) ? planes : random_below(&g, 4);
        const char *inside = random_below(&g, 3) ? "" : changes[random_below(&g, 3)];
        const char *outside = random_below(&g, 8) ? "" : changes[random_below(&g, 3)];
        length += snprintf(text + length, EXPRESSION_CAPACITY - (size_t)length, "%s(%c%u%s%s)%s",
                           length ? "^" : "", letter, own, after_each, inside, outside);
    }
}

static void assert_commutes(lumat_context *context, generator g, const char *modifier)
{
    char stack[EXPRESSION_CAPACITY];
    char text[2 * EXPRESSION_CAPACITY];
    write_stack(g, stack, "");
    /* Cached whole, it is drawn at full size; the first time, it may be scaled first. */
    (void)snprintf(text, sizeof text, "(%s)%s", stack, modifier);
    lumat_material *first = bake(context, text);
    lumat_material *second = bake(context, text);
    assert_true(same_material(first, second));
    if (strstr(modifier, "verticalframe")) {
        write_stack(g, text, modifier);
        lumat_material *by_rows = bake(context, text);
        assert_true(same_material(first, by_rows));
        lumat_release(by_rows);
    }
    lumat_release(first);
    lumat_release(second);
}

static void one_pass_equals_drawing_in_turn(void **state)
{
    lumat_context *context = create((lumat_options){sizeof(lumat_options), .load = supply_overlay});
    for (uint64_t round = 0; round < 500; round++) {
        char modifier[40] = "^[resize:20x9";
        if (round % (BANDS + 1) < BANDS)
            (void)snprintf(modifier, sizeof modifier, "^[verticalframe:%d:%d", BANDS,
                           (int)(round % (BANDS + 1)));
        assert_commutes(context, (generator){round}, modifier);
    }
    lumat_destroy(context);
    (void)state;
}

/* A part that changes nothing hides the turn from the shortcut for turned overlays. */
static void an_overlay_turns_as_it_is_drawn(void **state)
{
    lumat_context *context = create((lumat_options){sizeof(lumat_options), .load = supply_overlay});
    generator g = {5};
    for (int round = 0; round < 200; round++) {
        uint32_t planes = random_below(&g, 4);
        uint32_t turns[] = {random_below(&g, 8), random_below(&g, 8)};
        lumat_material *results[2];
        for (int hidden = 0; hidden < 2; hidden++) {
            char text[EXPRESSION_CAPACITY];
            const char *idle = hidden ? "^[opacity:255" : "";
            (void)snprintf(text, sizeof text, "a%us^(b%us^[transform%u%s)^(b%us^[transform%u%s)%s",
                           planes, planes, turns[0], idle, planes, turns[1], idle,
                           round % 4 ? "" : "^[resize:9x9");
            results[hidden] = bake(context, text);
        }
        assert_true(same_material(results[0], results[1]));
        lumat_release(results[0]);
        lumat_release(results[1]);
    }
    lumat_destroy(context);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_pass_equals_drawing_in_turn),
                                       cmocka_unit_test(an_overlay_turns_as_it_is_drawn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
