/* Deriving as a client does it: from memory, and to a callback. */
#include "support/testing.h"

#include <lumat/deriving.h>
#include <stdlib.h>

enum { SIDE = 16 };

static lumat_image stripes(void)
{
    static lumat_colour texels[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        uint8_t grey = (uint8_t)(80 + 30 * (i % SIDE / 4));
        texels[i] = (lumat_colour){grey, grey, grey, 255};
    }
    return (lumat_image){(const uint8_t *)texels, SIDE, SIDE};
}

static int make_rules(void **state)
{
    return lumat_rules_create(NULL, (lumat_rules **)state) != LUMAT_OK;
}

static int destroy_rules(void **state)
{
    lumat_rules_destroy(*state);
    return 0;
}

static void heights_are_those_of_the_normal_map(void **state)
{
    lumat_art art = {sizeof art, "stone.png", stripes(), .skip = 1U << LUMAT_SPECULAR};
    lumat_derived *d = NULL;
    assert_int_equal(lumat_derive(*state, &art, &d), LUMAT_OK);
    assert_string_equal(d->class_name, "stone");
    assert_null(d->planes[LUMAT_SPECULAR].rgba);
    lumat_image normal = d->planes[LUMAT_NORMAL];
    assert_int_equal(normal.width, LUMAT_DEFAULT_DETAIL);
    for (size_t x = 0; x < normal.width; x++)
        assert_int_equal(normal.rgba[4 * x + 3], d->heights[x * SIDE / normal.width]);
    assert_true(d->heights[0] < d->heights[SIDE - 1]);
    lumat_derived_free(d);
}

static void the_order_of_nodes_does_not_matter(void **state)
{
    const lumat_node_facts nodes[] = {{"m:a", "normal", .footstep = "metal_step"},
                                      {"m:b", "normal", .footstep = "wood_step"},
                                      {"m:a", "normal", .footstep = "metal_step"}};
    for (size_t first = 0; first < 2; first++) {
        lumat_art art = {sizeof art, "x.png", stripes(), nodes + first, .node_count = 2};
        lumat_derived *d = NULL;
        assert_int_equal(lumat_derive(*state, &art, &d), LUMAT_OK);
        assert_string_equal(d->class_name, "metal");
        lumat_derived_free(d);
    }
}

static void wrong_text_adds_no_rules(void **state)
{
    static const char text[] = "a.png glow=1\nb.png glow=2";
    size_t count = 0;
    while (lumat_rules_at(*state, count))
        count++;
    assert_int_equal(lumat_rules_add(*state, "mine", text, strlen(text), NULL), LUMAT_BAD_INPUT);
    assert_null(lumat_rules_at(*state, count));
    assert_int_equal(lumat_rules_line(text, strlen(text), strlen(text)).number, 2);
}

static void every_shipped_file_parses(void **state)
{
    (void)state;
    static const char *const games[] = {"minetest_game", "VoxeLibre", "mineclone2"};
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        lumat_rules *rules = NULL;
        assert_non_null(lumat_builtin_rules(games[i]));
        assert_int_equal(lumat_rules_create(games[i], &rules), LUMAT_OK);
        lumat_rules_destroy(rules);
    }
    assert_null(lumat_builtin_rules("another"));
}

static void bad_art_is_refused(void **state)
{
    lumat_derived *d = NULL;
    lumat_art art = {.struct_size = sizeof art};
    assert_int_equal(lumat_derive(*state, &art, &d), LUMAT_BAD_ARGUMENT);
    art = (lumat_art){sizeof art, .albedo = stripes(), .max_memory = 10000};
    assert_int_equal(lumat_derive(*state, &art, &d), LUMAT_OVER_LIMIT);
    assert_null(d);
}

static lumat_status take_file(void *user, const lumat_file *file)
{
    *(unsigned *)user += strcmp(file->path, "stone_n.png") == 0;
    *(unsigned *)user += 10U * (strcmp(file->path, "stone_s.png") == 0);
    return LUMAT_OK;
}

static void a_pack_goes_from_memory_to_a_callback(void **state)
{
    (void)state;
    lumat_bytes png;
    assert_int_equal(lumat_encode_png(stripes(), 1, &png), LUMAT_OK);
    const lumat_file file = {"stone.png", png.data, png.size};
    lumat_tree *tree = NULL;
    lumat_sink *sink = NULL;
    lumat_deriver *deriver = NULL;
    lumat_deriver_options options = {.struct_size = sizeof options};
    lumat_derive_totals totals = {.struct_size = sizeof totals};
    unsigned taken = 0;
    assert_int_equal(lumat_tree_from_files("pack", &file, 1, NULL, &tree, NULL), LUMAT_OK);
    assert_int_equal(lumat_sources_create(NULL, &options.sources), LUMAT_OK);
    assert_int_equal(lumat_sources_add_tree(options.sources, LUMAT_PACK, tree, NULL), LUMAT_OK);
    assert_int_equal(lumat_sink_callback(take_file, &taken, &sink), LUMAT_OK);
    assert_int_equal(lumat_deriver_create(&options, &deriver, NULL), LUMAT_OK);
    assert_int_equal(lumat_derive_all(deriver, NULL, sink, &totals, NULL), LUMAT_OK);
    assert_int_equal(taken, 11);
    assert_int_equal(totals.files, 2);
    lumat_sink_close(sink);
    lumat_deriver_destroy(deriver);
    lumat_sources_destroy(options.sources);
    free(png.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_are_those_of_the_normal_map),
        cmocka_unit_test(the_order_of_nodes_does_not_matter),
        cmocka_unit_test(wrong_text_adds_no_rules),
        cmocka_unit_test(every_shipped_file_parses),
        cmocka_unit_test(bad_art_is_refused),
        cmocka_unit_test(a_pack_goes_from_memory_to_a_callback),
    };
    return cmocka_run_group_tests(tests, make_rules, destroy_rules);
}
