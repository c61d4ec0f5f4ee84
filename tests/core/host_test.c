/* What the core promises a host: memory, invalidation, limits and diagnostics. */
#include "support/testing.h"

#include <lumat/arrays.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ledger {
    size_t calls, failing_call, live;
} ledger;

static void *allocate(void *user, size_t size)
{
    ledger *l = user;
    if (++l->calls == l->failing_call)
        return NULL;
    l->live++;
    return malloc(size);
}

static void deallocate(void *user, void *block)
{
    ((ledger *)user)->live--;
    free(block);
}

static lumat_status upload_nowhere(void *user, lumat_plane plane, uint32_t layer, uint32_t level,
                                   lumat_image image)
{
    (void)user, (void)plane, (void)layer, (void)level, (void)image;
    return LUMAT_OK;
}

static lumat_status build_arrays(lumat_context *context, const lumat_material *material)
{
    const lumat_layer_options layer = {sizeof layer, 8, 8, .flags = LUMAT_KEEP_LOOK};
    lumat_arrays *arrays;
    uint32_t layers[LUMAT_PLANE_COUNT];
    lumat_status status = lumat_arrays_create(context, &layer, 0, &arrays);
    if (status == LUMAT_OK)
        status = lumat_arrays_add(arrays, material, (lumat_frames){1, 2}, 1, layers);
    if (status == LUMAT_OK)
        status = lumat_arrays_upload(arrays, upload_nowhere, NULL);
    lumat_arrays_destroy(arrays);
    return status;
}

/* Bakes thrice, so that results are stored and recalled, then uses the material in every way. */
static lumat_status use_everything(ledger *l, const char *text)
{
    noise_host host = {0};
    lumat_options options = noise_options(&host);
    options.allocator = (lumat_allocator){allocate, deallocate, l};
    lumat_context *context = NULL;
    lumat_material *made[5] = {NULL};
    lumat_status status = lumat_create(&options, &context);
    for (int i = 0; i < 3 && status == LUMAT_OK; i++)
        status = lumat_bake(context, text, strlen(text), NULL, &made[i]);
    if (status == LUMAT_OK)
        status = build_arrays(context, made[0]);
    if (status == LUMAT_OK)
        status = lumat_tint(context, made[0], (lumat_colour){9, 9, 9, 9}, &made[3]);
    if (status == LUMAT_OK)
        status = lumat_frame(context, made[3], (lumat_frames){2, 2}, 3, &made[4]);
    lumat_destroy(context);
    assert_true((status == LUMAT_OK) == (made[4] != NULL));
    for (size_t i = 0; i < COUNT_OF(made); i++)
        lumat_release(made[i]);
    return status;
}

static void fail_each_allocation(const char *text)
{
    ledger clean = {0};
    use_everything(&clean, text);
    assert_int_equal(clean.live, 0);
    for (size_t call = 1; call <= clean.calls; call++) {
        ledger l = {.failing_call = call};
        if (use_everything(&l, text) != LUMAT_NO_MEMORY || l.live != 0)
            fail_msg("allocation %zu of %s", call, text);
    }
}

static void each_failed_allocation_is_an_error_with_no_leak(void **state)
{
    generator g = {7};
    char text[EXPRESSION_CAPACITY];
    for (int round = 0; round < 25; round++) {
        random_expression(&g, text);
        fail_each_allocation(text);
    }
    /* Deep enough for the stack, wide enough for the table, and large enough for spare planes. */
    fail_each_allocation(
        "a.png^(b.png^(c.png^(d.png^(e.png^(f.png^(g.png^(h.png^(a.png^b.png))))))))");
    size_t length = (size_t)snprintf(text, sizeof text, "[png:AAAA^h.png");
    for (int i = 0; i < 260; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "^%d", i);
    fail_each_allocation(text);
    fail_each_allocation("d.png^[resize:256x128^[transform1^[transform1");
    (void)state;
}

static void invalidation_reloads_one_name_and_what_was_made_from_it(void **state)
{
    noise_host host = {0};
    lumat_context *context = create(noise_options(&host));
    const char *text = "a.png^(b.png^[transform1)";
    lumat_material *old[3];
    for (int i = 0; i < 3; i++)
        old[i] = bake(context, text);
    assert_int_equal(host.loads, 2);
    assert_ptr_equal(lumat_material_plane(old[1], LUMAT_ALBEDO).rgba,
                     lumat_material_plane(old[2], LUMAT_ALBEDO).rgba);

    host.edition = 1;
    lumat_invalidate(context, "b.png");
    lumat_material *half_new = bake(context, text);
    assert_int_equal(host.loads, 3);
    assert_false(same_plane(half_new, old[0], LUMAT_ALBEDO));

    host.edition = 0;
    lumat_invalidate(context, NULL);
    lumat_material *again = bake(context, text);
    assert_int_equal(host.loads, 5);
    lumat_destroy(context);
    assert_true(same_material(again, old[0]));
    lumat_release(again);
    lumat_release(half_new);
    for (int i = 0; i < 3; i++)
        lumat_release(old[i]);
    (void)state;
}

static void a_file_is_loaded_again_only_after_eviction(void **state)
{
    noise_host host = {0};
    lumat_options options = noise_options(&host);
    options.cache_bytes = 4000; /* Room for a.png, and not for d.png as well. */
    lumat_context *context = create(options);
    static const char *const texts[] = {"a.png^a.png", "a.png", "d.png", "a.png"};
    static const unsigned loads[] = {1, 1, 2, 3};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        lumat_release(bake(context, texts[i]));
        assert_int_equal(host.loads, loads[i]);
    }
    lumat_destroy(context);
    (void)state;
}

static const uint8_t lent_pixels[] = {0, 10, 20, 30, 40, 50, 60, 70, 80};

static void count_release(void *user)
{
    ++*(int *)user;
}

static lumat_status lend(void *user, lumat_request *request)
{
    if (strcmp(lumat_request_name(request), "fail") == 0)
        return LUMAT_IO_FAILED;
    uint32_t height = strcmp(lumat_request_name(request), "empty") != 0;
    lumat_lend(request, LUMAT_ALBEDO, (lumat_image){lent_pixels + 1, 2, height}, count_release,
               user);
    return LUMAT_OK;
}

static void lent_pixels_are_not_copied_or_written_and_come_back_once(void **state)
{
    int releases = 0;
    lumat_context *context = create(
        (lumat_options){sizeof(lumat_options), lend, &releases, .cache_bytes = LUMAT_NO_CACHE});
    lumat_material *inverted = bake(context, "x^[invert:r");
    assert_int_equal(lumat_material_plane(inverted, LUMAT_ALBEDO).rgba[0], 245);
    assert_int_equal(releases, 1);
    lumat_material *plain = bake(context, "x");
    assert_ptr_equal(lumat_material_plane(plain, LUMAT_ALBEDO).rgba, lent_pixels + 1);

    lumat_material *none = NULL;
    assert_int_equal(lumat_bake(context, "fail", 4, NULL, &none), LUMAT_HOST_FAILED);
    assert_int_equal(lumat_bake(context, "empty", 5, NULL, &none), LUMAT_HOST_FAILED);
    assert_null(none);
    lumat_destroy(context);
    assert_int_equal(releases, 2);
    lumat_release(plain);
    lumat_release(inverted);
    assert_int_equal(releases, 3);
    (void)state;
}

static void options_of_other_releases_are_read_by_their_size(void **state)
{
    noise_host host = {0};
    struct {
        lumat_options known;
        uint64_t later;
    } options = {noise_options(&host), 0};
    lumat_context *context = NULL;
    options.known.struct_size = sizeof options;
    lumat_destroy(create(noise_options(&host)));
    assert_int_equal(lumat_create(&options.known, &context), LUMAT_OK);
    lumat_destroy(context);
    options.later = 1;
    assert_int_equal(lumat_create(&options.known, &context), LUMAT_BAD_ARGUMENT);
    options.known.struct_size = 0;
    assert_int_equal(lumat_create(&options.known, &context), LUMAT_BAD_ARGUMENT);

    options.known.struct_size = offsetof(lumat_options, cache_bytes);
    options.known.max_work = 1;
    context = create(options.known);
    lumat_release(bake(context, "a.png^b.png"));
    lumat_destroy(context);
    (void)state;
}

static void describe(void *user, const lumat_diagnostic *d)
{
    (void)snprintf(user, 128, "%s %zu+%zu %s", d->code, d->offset, d->length,
                   d->suggestion ? d->suggestion : "-");
}

static void diagnostics_have_a_code_a_range_and_a_suggestion(void **state)
{
    static const char *const cases[][2] = {
        {"a.png^[colourize:red", "unknown-modifier 6+10 [colorize:"},
        {"a.png^[tranformR90", "unknown-modifier 6+10 [transform"},
        {"a.png^[opacity", "unknown-modifier 6+8 [opacity:"},
        {"a.png^[xyzzy:1", "unknown-modifier 6+6 -"},
        {"a.png^[multiply:gren", "bad-colour 16+4 green"},
        {"a.png^[multiply:ff0000", "bad-colour 16+6 #ff0000"},
        {"[fill:4x4:rde", "bad-colour 10+3 red"},
        {"a.png^[resize:0x4", "bad-size 14+3 -"},
        {"a.png^[sheet:2x2:2,0", "bad-position 17+3 -"},
        {"a.png^[verticalframe:0:0", "bad-count 21+1 -"},
        {"a.png^(b.png^c.png", "unbalanced-parenthesis 6+1 -"},
        {"[brighten", "needs-image 0+9 -"},
        {"^a.png", "empty-part 0+0 -"},
        {"[png:A", "bad-base64 5+1 -"},
        {"[combine:4x4:5,0=a.png", "outside-canvas 13+3 -"},
        {"[inventorycube{a.png&x.png{a.png{a.png", "missing-file 21+5 -"},
        {"a.png^[mask:a.png\\^[mask\\:a.png\\\\\\^x.png\\\\\\^b.png", "missing-file 35+5 -"},
    };
    noise_host host = {0};
    lumat_context *context = create(noise_options(&host));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char last[128] = "";
        lumat_material *material = NULL;
        lumat_bake(context, cases[i][0], strlen(cases[i][0]), &(lumat_reporter){describe, last},
                   &material);
        assert_string_equal(last, cases[i][1]);
        lumat_release(material);
    }
    lumat_destroy(context);
    (void)state;
}

static void assert_limit(lumat_options options, const char *within, const char *over,
                         const char *code)
{
    lumat_context *context = create(options);
    lumat_release(bake(context, within));
    char last[128] = "";
    lumat_material *material = NULL;
    assert_int_equal(
        lumat_bake(context, over, strlen(over), &(lumat_reporter){describe, last}, &material),
        LUMAT_OVER_LIMIT);
    assert_null(material);
    assert_memory_equal(last, code, strlen(code));
    lumat_destroy(context);
}

static void each_limit_allows_its_value_and_names_itself(void **state)
{
    noise_host host = {0};
    lumat_options limited[5];
    for (size_t i = 0; i < COUNT_OF(limited); i++)
        limited[i] = noise_options(&host);
    limited[0].max_length = 5;
    assert_limit(limited[0], "d.png", "d.png^", "limit-length");
    limited[1].max_depth = 2;
    assert_limit(limited[1], "((d.png))", "((d.png^[mask:d.png))", "limit-depth");
    limited[2].max_parts = 2;
    assert_limit(limited[2], "d.png^d.png", "[combine:1x1:9,9=x:9,9=x", "limit-parts");
    limited[3].max_work = 512;
    assert_limit(limited[3], "d.png^[noalpha^[noalpha", "a.png^[transform1", "limit-work");
    assert_limit(limited[3], "d.png^[fill:1x1:red^[fill:1x1:red", "a.png^[fill:1x1:red",
                 "limit-work");
    limited[4].max_memory = 2048;
    assert_limit(limited[4], "d.png^[noalpha", "a.png", "limit-memory");
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_is_an_error_with_no_leak),
        cmocka_unit_test(invalidation_reloads_one_name_and_what_was_made_from_it),
        cmocka_unit_test(a_file_is_loaded_again_only_after_eviction),
        cmocka_unit_test(lent_pixels_are_not_copied_or_written_and_come_back_once),
        cmocka_unit_test(options_of_other_releases_are_read_by_their_size),
        cmocka_unit_test(diagnostics_have_a_code_a_range_and_a_suggestion),
        cmocka_unit_test(each_limit_allows_its_value_and_names_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
