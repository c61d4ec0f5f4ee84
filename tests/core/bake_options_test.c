/* Options for one bake, cover by alpha, green-up normals, and single steps. */
#include "support/testing.h"

#include <lumat/labpbr.h>

static const texel skin[LUMAT_PLANE_COUNT] = {
    {9, 9, 9, 255}, {228, 28, 55, 55}, {200, 231, 0, 254}};

static lumat_status lend_skin(void *user, lumat_request *request)
{
    (void)user;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        lumat_lend(request, (lumat_plane)i, (lumat_image){&skin[i].r, 1, 1}, NULL, NULL);
    if (strcmp(lumat_request_name(request), "up.png") == 0)
        lumat_request_green_up(request);
    return LUMAT_OK;
}

static lumat_status try_with(lumat_context *context, const char *text, lumat_bake_options options,
                             lumat_material **out)
{
    options.struct_size = sizeof options;
    return lumat_bake_with(context, text, strlen(text), &options, NULL, out);
}

static void assert_texel(lumat_context *context, const char *text, uint32_t with, lumat_plane plane,
                         texel wanted)
{
    lumat_material *material;
    assert_int_equal(try_with(context, text, (lumat_bake_options){.with = with}, &material), 0);
    assert_memory_equal(lumat_material_plane(material, plane).rgba, &wanted, sizeof wanted);
    lumat_release(material);
}

static void cover_goes_by_alpha(void **state)
{
    lumat_context *context = create((lumat_options){sizeof(lumat_options), .load = lend_skin});
    const uint32_t cover = LUMAT_COVER_BY_ALPHA;
    const char *faint = "a.png^[fill:1x1:#f003";
    assert_texel(context, faint, cover, LUMAT_NORMAL, (texel){208, 48, 95, 95});
    assert_texel(context, faint, cover, LUMAT_SPECULAR, (texel){160, 231, 0, 203});
    assert_texel(context, faint, 0, LUMAT_NORMAL, skin[LUMAT_NORMAL]);
    assert_texel(context, "a.png^([fill:1x1:red)", cover, LUMAT_SPECULAR,
                 lumat_neutral(LUMAT_SPECULAR));
    assert_texel(context, "a.png^[fill:1x1:#f000", cover, LUMAT_NORMAL, skin[LUMAT_NORMAL]);
    lumat_destroy(context);
    (void)state;
}

static void green_up_is_inverted_once(void **state)
{
    const texel inverted = {228, 227, 55, 55};
    lumat_options options = {sizeof options, .load = lend_skin};
    lumat_context *context = create(options);
    assert_texel(context, "up.png", 0, LUMAT_NORMAL, inverted);
    assert_texel(context, "up.png", 0, LUMAT_NORMAL, inverted);
    assert_texel(context, "a.png", 0, LUMAT_NORMAL, skin[LUMAT_NORMAL]);
    lumat_destroy(context);
    options.flags = LUMAT_GREEN_UP_NORMALS;
    context = create(options);
    assert_texel(context, "up.png", 0, LUMAT_NORMAL, inverted);
    assert_texel(context, "a.png", 0, LUMAT_NORMAL, inverted);
    lumat_destroy(context);
    (void)state;
}

/* The rounds repeat each text under every setting, so that a stale cached result would show. */
static void a_bakes_flags_act_as_a_contexts(void **state)
{
    const uint32_t flags[] = {0, LUMAT_COVER_BARE_OVERLAYS, LUMAT_COVER_BY_ALPHA,
                              LUMAT_ALBEDO_ONLY};
    noise_host host = {0};
    lumat_options options = noise_options(&host);
    lumat_context *own[COUNT_OF(flags)];
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        options.flags = flags[i];
        own[i] = create(options);
    }
    options.flags = LUMAT_COVER_BY_ALPHA;
    lumat_context *shared = create(options);
    for (uint64_t round = 0; round < 2400; round++) {
        char text[EXPRESSION_CAPACITY];
        random_expression(&(generator){round / 12}, text);
        size_t i = round % COUNT_OF(flags);
        lumat_material *wanted = bake(own[i], text);
        lumat_material *got;
        try_with(shared, text, (lumat_bake_options){.with = flags[i], .without = options.flags},
                 &got);
        assert_true(same_material(got, wanted));
        lumat_release(got);
        lumat_release(wanted);
    }
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        lumat_destroy(own[i]);
    lumat_destroy(shared);
    (void)state;
}

static void a_bake_has_its_own_limits(void **state)
{
    lumat_context *context =
        create((lumat_options){sizeof(lumat_options), .flags = LUMAT_ALBEDO_ONLY});
    const char *text = "(([fill:9x9:red))^[brighten";
    lumat_material *material;
    const lumat_bake_options tight[] = {{.max_work = 80},
                                        {.max_memory = 80},
                                        {.max_length = 9},
                                        {.max_depth = 1},
                                        {.max_parts = 2}};
    for (size_t i = 0; i < COUNT_OF(tight); i++)
        assert_int_equal(try_with(context, text, tight[i], &material), LUMAT_OVER_LIMIT);
    const lumat_bake_options bad[] = {{.without = LUMAT_ALBEDO_ONLY},
                                      {.with = LUMAT_GREEN_UP_NORMALS},
                                      {.with = 1 << 20},
                                      {.max_depth = 1025}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(try_with(context, text, bad[i], &material), LUMAT_BAD_ARGUMENT);
    lumat_release(bake(context, text));
    lumat_destroy(context);
    (void)state;
}

typedef struct stepper {
    lumat_context *context;
    const char *text;
    size_t number;
    lumat_material *last;
} stepper;

static void bake_this_step(void *user, const lumat_step *step)
{
    stepper *s = user;
    lumat_release(s->last);
    lumat_status status =
        lumat_bake_step(s->context, s->text, strlen(s->text), s->number++, &s->last);
    assert_int_equal(status, step->width ? LUMAT_OK : LUMAT_NO_IMAGE);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        assert_int_equal(lumat_material_plane(s->last, (lumat_plane)i).height,
                         step->height * step->scale[i]);
}

static void each_step_leaves_what_it_describes(void **state)
{
    noise_host host = {0};
    lumat_context *context = create(noise_options(&host));
    for (uint64_t round = 0; round < 300; round++) {
        char text[EXPRESSION_CAPACITY];
        random_expression(&(generator){round}, text);
        stepper s = {context, text, 0, NULL};
        lumat_explain(context, text, strlen(text), NULL, bake_this_step, &s);
        lumat_material *whole = bake(context, text);
        assert_true(!s.last || same_material(whole, s.last));
        lumat_release(whole);
        lumat_release(s.last);
        assert_int_equal(lumat_bake_step(context, text, strlen(text), s.number, &whole),
                         LUMAT_NO_IMAGE);
    }
    lumat_destroy(context);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cover_goes_by_alpha),
        cmocka_unit_test(green_up_is_inverted_once),
        cmocka_unit_test(a_bakes_flags_act_as_a_contexts),
        cmocka_unit_test(a_bake_has_its_own_limits),
        cmocka_unit_test(each_step_leaves_what_it_describes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
