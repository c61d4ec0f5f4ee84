/* The preview jobs, from memory to a callback. No file is opened. */
#include "support/testing.h"

#include "preview/labels.h"

#include <lumat/preview_job.h>
#include <stdlib.h>

typedef struct bench {
    lumat_bytes png;
    lumat_preview_options options;
    lumat_preview_job job;
    lumat_reporter reporter;
    buffer written, codes;
} bench;

static lumat_status take(void *user, const lumat_file *file)
{
    bench *b = user;
    assert_string_equal(file->path, b->job.name);
    b->written.size = 0;
    lumat_buffer_add(&b->written, file->data, file->size);
    return LUMAT_OK;
}

static void note_code(void *user, const lumat_diagnostic *diagnostic)
{
    lumat_buffer_print(&((bench *)user)->codes, "%s ", diagnostic->code);
}

static int start(void **state)
{
    static const uint8_t red[] = {200, 0, 0, 255};
    bench *b = *state = calloc(1, sizeof(bench));
    assert_int_equal(lumat_encode_png((lumat_image){red, 1, 1}, 1, &b->png), LUMAT_OK);
    const lumat_file files[] = {{"a.png", b->png.data, b->png.size},
                                {"b.png", b->png.data, b->png.size},
                                {"screenshot.png", b->png.data, b->png.size}};
    b->options = (lumat_preview_options){sizeof b->options, .size = 32};
    b->reporter = (lumat_reporter){note_code, b};
    b->job = (lumat_preview_job){sizeof b->job, .name = "out.png", .options = &b->options,
                                 .reporter = &b->reporter};
    lumat_tree *tree = NULL;
    assert_int_equal(lumat_tree_from_files("pack", files, 3, NULL, &tree, NULL), LUMAT_OK);
    assert_int_equal(lumat_sources_create(NULL, &b->job.sources), LUMAT_OK);
    assert_int_equal(lumat_sources_add_tree(b->job.sources, LUMAT_PACK, tree, NULL), LUMAT_OK);
    lumat_options options = {.struct_size = sizeof options};
    lumat_sources_attach(b->job.sources, &options);
    b->job.context = create(options);
    assert_int_equal(lumat_sink_callback(take, b, &b->job.sink), LUMAT_OK);
    return 0;
}

static int stop(void **state)
{
    bench *b = *state;
    lumat_sink_close(b->job.sink);
    lumat_destroy(b->job.context);
    lumat_sources_destroy(b->job.sources);
    free(b->png.data);
    free(b->written.data);
    free(b->codes.data);
    free(b);
    return 0;
}

static void a_page_of_the_sources_leaves_out_the_screenshot(void **state)
{
    bench *b = *state;
    lumat_preview_totals totals;
    b->job.name = "out.HTML";
    assert_int_equal(lumat_preview_sources(&b->job, &totals, NULL), LUMAT_OK);
    assert_true(totals.subjects == 2 && totals.shown == 2 && totals.errors == 0);
    assert_non_null(strstr(b->written.data, "\"label\":\"b.png\""));
    assert_null(strstr(b->written.data, "screenshot.png"));
}

static void an_error_is_reported_and_alone_writes_nothing(void **state)
{
    bench *b = *state;
    const lumat_preview_item items[] = {{"gone.png", NULL}, {"a.png", "A"}};
    lumat_preview_totals totals;
    assert_int_equal(lumat_preview_expressions(&b->job, items, 1, &totals, NULL), LUMAT_NO_IMAGE);
    assert_string_equal(b->codes.data, "missing-file ");
    assert_int_equal(b->written.size, 0);
    assert_int_equal(lumat_preview_expressions(&b->job, items, 2, &totals, NULL), LUMAT_OK);
    assert_true(totals.subjects == 2 && totals.shown == 1 && totals.errors == 1);
    assert_memory_equal(b->written.data, "\x89PNG", 4);
}

static void the_cube_as_a_mesh_is_the_cube_of_an_expression(void **state)
{
    bench *b = *state;
    const char *const textures[] = {"a.png", "a.png", "a.png", "a.png", "a.png", "a.png"};
    lumat_mesh *cube = NULL;
    assert_int_equal(lumat_mesh_cube(0, LUMAT_FLAT, &cube), LUMAT_OK);
    assert_int_equal(lumat_preview_mesh(&b->job, "cube", cube, textures, 6, NULL), LUMAT_OK);
    buffer as_mesh = b->written;
    b->written = (buffer){0};
    const lumat_preview_item item = {"a.png", NULL};
    assert_int_equal(lumat_preview_expressions(&b->job, &item, 1, NULL, NULL), LUMAT_OK);
    assert_int_equal(b->written.size, as_mesh.size);
    assert_memory_equal(b->written.data, as_mesh.data, as_mesh.size);
    assert_int_equal(b->codes.size, 0);
    free(as_mesh.data);
    lumat_mesh_free(cube);
}

/* Under the sanitizers, this finds any read out of bounds, or conversion out of range. */
static void wild_triangles_are_drawn_or_refused(void **state)
{
    static const float values[] = {0, 0.5F, -0.5F, 1, 1e-30F, -1e30F, 7e5F, 3e37F, 1e-3F};
    enum { VERTICES = 9 };
    bench *b = *state;
    lumat_material *material = bake(b->job.context, "a.png");
    generator g = {3};
    for (uint32_t round = 0; round < 300; round++) {
        float places[3 * VERTICES];
        float directions[4 * VERTICES];
        uint32_t indices[VERTICES];
        for (size_t i = 0; i < COUNT_OF(places); i++)
            places[i] = values[random_below(&g, 1 + round % COUNT_OF(values))];
        for (size_t i = 0; i < COUNT_OF(directions); i++)
            directions[i] = values[random_below(&g, 5)];
        for (size_t i = 0; i < VERTICES; i++)
            indices[i] = random_below(&g, VERTICES);
        const lumat_mesh_part part = {places,   directions, directions, places,
                                      VERTICES, indices,    VERTICES,   0};
        const lumat_preview_surface surface = {
            &part, {{.material = material}}, round & 1, .double_sided = true};
        const lumat_preview_model model = {sizeof model, .surfaces = &surface, 1, round & 2};
        lumat_bitmap picture;
        assert_int_equal(lumat_preview_render_model(&model, &b->options, NULL, &picture, NULL),
                         LUMAT_OK);
        lumat_free(picture.rgba);
        indices[round % VERTICES] = VERTICES;
        assert_int_equal(lumat_preview_render_model(&model, &b->options, NULL, &picture, NULL),
                         LUMAT_BAD_ARGUMENT);
    }
    lumat_release(material);
}

static void labels_fit_and_differ_wherever_their_texts_do(void **state)
{
    (void)state;
    enum { COUNT = 60, LONGEST = 90 };
    generator g = {8};
    for (size_t columns = 2; columns < 24; columns++) {
        char texts[COUNT][LONGEST + 1] = {0};
        const char *labels[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            size_t length = LONGEST - 40 * random_below(&g, 3);
            labels[i] = memset(texts[i], 'a', length);
            for (uint32_t changes = random_below(&g, 3); changes > 0; changes--)
                texts[i][random_below(&g, (uint32_t)length)] = 'b';
        }
        label_set set;
        assert_true(lumat_fit_labels(labels, COUNT, columns, &set));
        for (size_t i = 0; i < COUNT; i++) {
            assert_true(lumat_count_characters(set.texts[i]) <= columns * set.lines);
            if (strlen(labels[i]) <= columns * MOST_LABEL_LINES)
                assert_string_equal(set.texts[i], labels[i]);
            for (size_t j = 0; j < i; j++)
                assert_true(strcmp(labels[i], labels[j]) == 0 ||
                            strcmp(set.texts[i], set.texts[j]) != 0);
        }
        lumat_labels_free(&set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_page_of_the_sources_leaves_out_the_screenshot, start,
                                        stop),
        cmocka_unit_test_setup_teardown(an_error_is_reported_and_alone_writes_nothing, start, stop),
        cmocka_unit_test_setup_teardown(the_cube_as_a_mesh_is_the_cube_of_an_expression, start,
                                        stop),
        cmocka_unit_test_setup_teardown(wild_triangles_are_drawn_or_refused, start, stop),
        cmocka_unit_test(labels_fit_and_differ_wherever_their_texts_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
