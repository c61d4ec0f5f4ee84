/* Layers, their identities, and statistics. */
#include "support/testing.h"

#include <lumat/labpbr.h>
#include <lumat/layers.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 16, AREA = SIDE * SIDE, GOLD = 231, ROOM = 1 << 17 };

static texel art[LUMAT_PLANE_COUNT][AREA];
static uint8_t chains[LUMAT_PLANE_COUNT][ROOM];
static uint8_t *const every_chain[] = {chains[0], chains[1], chains[2]};

static lumat_status supply_art(void *user, lumat_request *request)
{
    (void)user;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        lumat_supply(request, (lumat_plane)i, (lumat_image){(const uint8_t *)art[i], SIDE, SIDE});
    return LUMAT_OK;
}

static void paint_art(texel albedo)
{
    for (int i = 0; i < AREA; i++) {
        art[LUMAT_ALBEDO][i] = albedo;
        art[LUMAT_NORMAL][i] = lumat_neutral(LUMAT_NORMAL);
        art[LUMAT_SPECULAR][i] = lumat_neutral(LUMAT_SPECULAR);
    }
}

/* A gold frame, one texel wide, around nothing. */
static void paint_frame(void)
{
    paint_art((texel){0});
    for (int i = 0; i < AREA; i++)
        if (i % SIDE % (SIDE - 1) == 0 || i / SIDE % (SIDE - 1) == 0) {
            art[LUMAT_ALBEDO][i] = (texel){250, 200, 90, 255};
            art[LUMAT_SPECULAR][i] = (texel){200, GOLD, 0, LUMAT_NO_EMISSION};
        }
}

static lumat_material *bake_art(lumat_context **context)
{
    *context = create((lumat_options){sizeof(lumat_options), .load = supply_art});
    return bake(*context, "art.png");
}

static lumat_chain_shape layer_art(lumat_layer_options options)
{
    options.struct_size = sizeof options;
    lumat_context *context;
    lumat_material *material = bake_art(&context);
    lumat_chain_shape shape = lumat_layer_shape(material, &options);
    assert_int_equal(lumat_layer(context, material, &options, every_chain), LUMAT_OK);
    lumat_release(material);
    lumat_destroy(context);
    return shape;
}

static const texel *texels_at(lumat_chain_shape shape, lumat_plane plane, uint32_t level)
{
    return (const texel *)lumat_chain_level(shape, chains[plane], level).rgba;
}

static int count_covered(lumat_chain_shape shape, uint32_t level)
{
    int count = 0;
    for (uint32_t i = 0; i < (shape.width >> level) * (shape.height >> level); i++)
        count += texels_at(shape, LUMAT_ALBEDO, level)[i].a >= 128;
    return count;
}

static void a_frame_keeps_its_coverage(void **state)
{
    paint_frame();
    assert_int_equal(count_covered(layer_art((lumat_layer_options){0}), 2), 0);
    lumat_chain_shape shape = layer_art((lumat_layer_options){.flags = LUMAT_KEEP_COVERAGE});
    const int wanted[] = {60, 15, 4, 1, 0};
    for (uint32_t level = 0; level < shape.levels; level++)
        assert_int_equal(count_covered(shape, level), wanted[level]);
    shape = layer_art((lumat_layer_options){.max_side = 4, .flags = LUMAT_KEEP_COVERAGE});
    assert_int_equal(count_covered(shape, 0), 4);
    (void)state;
}

static void translucency_is_cut_only_when_asked(void **state)
{
    paint_art((texel){9, 9, 200, 160});
    art[LUMAT_ALBEDO][0].a = 0;
    lumat_layer_options options = {.flags = LUMAT_KEEP_LOOK};
    assert_int_equal(texels_at(layer_art(options), LUMAT_ALBEDO, 1)[9].a, 160);
    options.alpha_cutoff = 100;
    assert_int_equal(texels_at(layer_art(options), LUMAT_ALBEDO, 1)[9].a, 255);
    (void)state;
}

static void bleeding_keeps_a_cut_outs_colour_and_metal(void **state)
{
    paint_frame();
    const int bottom_edge = 7 * 8 + 3; /* In level 1, where half of its block is gold. */
    lumat_chain_shape shape = layer_art((lumat_layer_options){0});
    assert_int_not_equal(texels_at(shape, LUMAT_SPECULAR, 1)[bottom_edge].g, GOLD);
    shape = layer_art((lumat_layer_options){.flags = LUMAT_BLEED});
    assert_int_equal(texels_at(shape, LUMAT_SPECULAR, 1)[bottom_edge].g, GOLD);
    assert_int_equal(texels_at(shape, LUMAT_SPECULAR, 4)->g, GOLD);
    for (int i = 0; i < AREA; i++)
        assert_memory_equal(texels_at(shape, LUMAT_ALBEDO, 0) + i,
                            (&(texel){250, 200, 90, art[LUMAT_ALBEDO][i].a}), 4);
    (void)state;
}

static void a_small_glow_keeps_its_light(void **state)
{
    paint_art((texel){60, 60, 60, 255});
    for (int i = 0; i < AREA; i += 37) {
        art[LUMAT_ALBEDO][i] = (texel){240, 240, 240, 255};
        art[LUMAT_SPECULAR][i].a = 254;
    }
    assert_int_equal(texels_at(layer_art((lumat_layer_options){0}), LUMAT_SPECULAR, 1)->a, 255);
    lumat_chain_shape shape = layer_art((lumat_layer_options){.flags = LUMAT_KEEP_GLOW});
    for (uint32_t level = 0; level < shape.levels; level++) {
        float light = 0;
        for (int i = 0; i < AREA >> 2 * level; i++) {
            lumat_texel t = lumat_decode_texel(&texels_at(shape, LUMAT_ALBEDO, level)[i].r, NULL,
                                               &texels_at(shape, LUMAT_SPECULAR, level)[i].r);
            light += t.emission * t.albedo[1] * (float)(1 << 2 * level);
        }
        assert_float_equal(light / (7 * lumat_srgb_to_linear(240)), 1, 0.03);
    }
    (void)state;
}

static void lost_relief_becomes_roughness(void **state)
{
    paint_art((texel){99, 99, 99, 255});
    for (int i = 0; i < AREA; i++) {
        art[LUMAT_SPECULAR][i].r = 255;
        art[LUMAT_NORMAL][i].r = i % 4 < 2 ? 96 : 160; /* Ridges two texels wide. */
    }
    lumat_chain_shape shape = layer_art((lumat_layer_options){.flags = LUMAT_RELIEF_TO_ROUGHNESS});
    /* Slopes of a quarter each way: GGX alpha is a quarter, so smoothness is a half. */
    const int wanted[] = {255, 255, 127, 127, 127};
    for (uint32_t level = 0; level < shape.levels; level++)
        assert_int_equal(texels_at(shape, LUMAT_SPECULAR, level)->r, wanted[level]);
    (void)state;
}

static void statistics_describe_what_is_visible(void **state)
{
    paint_frame();
    art[LUMAT_SPECULAR][0].a = 127;
    art[LUMAT_NORMAL][1].a = 51;
    art[LUMAT_NORMAL][SIDE + 1].a = 0;
    lumat_context *context;
    lumat_material *frame = bake_art(&context);
    lumat_statistics s = {.struct_size = sizeof s};
    assert_int_equal(lumat_material_statistics(frame, &s), LUMAT_OK);
    assert_int_equal(s.alpha_kind, LUMAT_CUT_OUT);
    const float pairs[][2] = {{s.coverage, 60.0F / AREA},
                              {s.alpha, 60.0F / AREA},
                              {s.albedo[2], lumat_srgb_to_linear(90)},
                              {s.emission[0], lumat_srgb_to_linear(250) / 120},
                              {s.smoothness, 200.0F / 255},
                              {s.metalness, 1},
                              {s.occlusion, 1},
                              {s.height, 59.2F / 60},
                              {s.lowest, 0.2F}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_float_equal(pairs[i][0], pairs[i][1], 1e-5);
    lumat_release(frame);
    const char *const texts[] = {"[fill:2x2:red", "[fill:2x2:#ff000000", "[fill:2x2:#ff000080"};
    for (size_t kind = 0; kind < COUNT_OF(texts); kind++) {
        lumat_material *plain = bake(context, texts[kind]);
        assert_int_equal(lumat_material_statistics(plain, &s), LUMAT_OK);
        assert_true(s.alpha_kind == kind && s.albedo[0] == 1 && s.height == 1 && s.metalness == 0);
        lumat_release(plain);
    }
    lumat_destroy(context);
    (void)state;
}

static void a_plain_layer_is_the_chain_of_lumat_mip(void **state)
{
    noise_host host = {0};
    lumat_context *context = create(noise_options(&host));
    lumat_material *strip = bake(context, "e.png");
    lumat_layer_options options = {sizeof options, 64, 64, .frames = {1, 4}, .frame = 2};
    lumat_material *frame = bake(context, "e.png^[verticalframe:4:2");
    lumat_chain_shape shape = lumat_layer_shape(NULL, &options);
    assert_true(shape.levels == 7 && shape.bytes == 21844);
    assert_int_equal(lumat_layer(context, strip, &options, every_chain), LUMAT_OK);
    for (lumat_plane p = 0; p <= LUMAT_SPECULAR; p++) {
        static uint8_t wanted[ROOM];
        lumat_colour neutral = lumat_neutral(p);
        lumat_image image = lumat_material_plane(frame, p);
        lumat_resample(p, image.rgba ? image : (lumat_image){&neutral.r, 1, 1}, wanted, 64, 64);
        for (uint32_t i = 1; i < shape.levels; i++)
            lumat_mip(p, lumat_chain_level(shape, wanted, i - 1),
                      (uint8_t *)lumat_chain_level(shape, wanted, i).rgba);
        assert_memory_equal(chains[p], wanted, shape.bytes);
    }
    assert_null(lumat_chain_level(shape, chains[0], 7).rgba);
    lumat_release(frame);
    lumat_release(strip);
    lumat_destroy(context);
    (void)state;
}

static void a_cap_drops_the_first_levels(void **state)
{
    generator g = {3};
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        random_texels(&g, art[i], AREA);
    lumat_chain_shape whole = layer_art((lumat_layer_options){.flags = LUMAT_KEEP_LOOK});
    texel wanted[LUMAT_PLANE_COUNT][5];
    for (lumat_plane p = 0; p <= LUMAT_SPECULAR; p++)
        memcpy(wanted[p], texels_at(whole, p, 3), sizeof wanted[p]);
    lumat_chain_shape capped =
        layer_art((lumat_layer_options){.max_side = 3, .flags = LUMAT_KEEP_LOOK});
    assert_int_equal(capped.bytes, sizeof wanted[0]);
    for (int p = 0; p < LUMAT_PLANE_COUNT; p++)
        assert_memory_equal(chains[p], wanted[p], capped.bytes);
    (void)state;
}

typedef struct sighting {
    uint64_t identity, content;
} sighting;

/* A chain must not depend on which others are asked for, and must stay within its bytes. */
static uint64_t content_alone(lumat_context *context, const lumat_material *material,
                              const lumat_layer_options *options, int plane)
{
    size_t bytes = lumat_layer_shape(material, options).bytes;
    uint8_t *alone[LUMAT_PLANE_COUNT] = {NULL};
    alone[plane] = test_malloc(bytes);
    assert_int_equal(lumat_layer(context, material, options, alone), LUMAT_OK);
    assert_memory_equal(alone[plane], chains[plane], bytes);
    test_free(alone[plane]);
    return lumat_hash(chains[plane], bytes, 0);
}

static void chains_of_one_identity_are_equal(void **state)
{
    enum { ROUNDS = 1500 };
    static sighting seen[ROUNDS * LUMAT_PLANE_COUNT];
    static const uint32_t sizes[][2] = {{0, 0}, {16, 16}, {5, 24}, {1, 1}};
    size_t count = 0;
    size_t repeats = 0;
    noise_host host = {0};
    lumat_context *context = create(noise_options(&host));
    generator g = {8};
    for (uint64_t round = 0; round < ROUNDS; round++) {
        char text[EXPRESSION_CAPACITY];
        random_expression(&(generator){round / 15}, text);
        append_colour_modifier(&g, text);
        lumat_material *material = bake(context, text);
        const uint32_t *size = sizes[random_below(&g, COUNT_OF(sizes))];
        lumat_layer_options options = {sizeof options, size[0], size[1], .max_side = 40,
                                       .flags = random_below(&g, 16)};
        options.alpha_cutoff = 100 * random_below(&g, 3);
        uint64_t identities[LUMAT_PLANE_COUNT];
        if (lumat_layer_identities(material, &options, identities) != LUMAT_OK)
            continue;
        assert_int_equal(lumat_layer(context, material, &options, every_chain), LUMAT_OK);
        for (int p = 0; p < LUMAT_PLANE_COUNT; p++) {
            seen[count] = (sighting){identities[p], content_alone(context, material, &options, p)};
            size_t first = 0;
            while (seen[first].identity != identities[p])
                first++;
            assert_int_equal(seen[first].content, seen[count].content);
            repeats += first != count++;
        }
        lumat_release(material);
    }
    assert_true(repeats > count / 4);
    lumat_destroy(context);
    (void)state;
}

static void identity_follows_content(void **state)
{
    paint_frame();
    lumat_context *context;
    lumat_material *m[] = {bake_art(&context),
                           bake(context, "copy.png^[transformR180^[transformR180"),
                           bake(context, "art.png^[multiply:red"), bake(context, "[fill:9x9:red")};
    uint64_t of_chains[COUNT_OF(m)][LUMAT_PLANE_COUNT];
    const lumat_layer_options options = {sizeof options, 32, 32, .flags = LUMAT_KEEP_LOOK};
    for (size_t i = 0; i < COUNT_OF(m); i++)
        assert_int_equal(lumat_layer_identities(m[i], &options, of_chains[i]), LUMAT_OK);
    assert_memory_equal(of_chains[0], of_chains[1], sizeof of_chains[0]);
    assert_int_not_equal(of_chains[0][LUMAT_ALBEDO], of_chains[2][LUMAT_ALBEDO]);
    assert_int_equal(of_chains[0][LUMAT_SPECULAR], of_chains[2][LUMAT_SPECULAR]);
    assert_int_equal(of_chains[0][LUMAT_NORMAL], of_chains[3][LUMAT_NORMAL]); /* Both neutral. */
    assert_int_equal(lumat_plane_identity(m[0], LUMAT_ALBEDO),
                     lumat_plane_identity(m[1], LUMAT_ALBEDO));
    assert_int_not_equal(lumat_plane_identity(m[0], LUMAT_ALBEDO),
                         lumat_plane_identity(m[2], LUMAT_ALBEDO));
    assert_int_equal(lumat_plane_identity(m[3], LUMAT_NORMAL), 0);
    for (size_t i = 0; i < COUNT_OF(m); i++)
        lumat_release(m[i]);
    lumat_destroy(context);
    (void)state;
}

static uint64_t identity_of_art(void)
{
    lumat_context *context;
    lumat_material *material = bake_art(&context);
    uint64_t identity = lumat_plane_identity(material, LUMAT_NORMAL);
    lumat_release(material);
    lumat_destroy(context);
    return identity;
}

/* A hash that multiplies once passes a change in a word's top bit straight on, for a small change
 * in the next row to undo. */
static void small_changes_never_cancel(void **state)
{
    paint_frame();
    uint64_t original = identity_of_art();
    for (int column = 0; column < 2; column++)
        for (unsigned bit = 0; bit < 24; bit++) {
            paint_frame();
            texel *changed = art[LUMAT_NORMAL] + column;
            changed->a ^= 128;
            changed[SIDE].a ^= 128;
            ((uint8_t *)&changed[SIDE])[bit / 8] ^= (uint8_t)(1 << bit % 8);
            assert_int_not_equal(identity_of_art(), original);
        }
    (void)state;
}

static void bad_options_are_refused(void **state)
{
    lumat_context *context;
    lumat_material *material = bake_art(&context);
    const size_t size = sizeof(lumat_layer_options);
    const lumat_layer_options bad[] = {{0},
                                       {size, .width = 4},
                                       {size, .flags = 16},
                                       {size, .alpha_cutoff = 256},
                                       {size, .frame = 1},
                                       {size, .frames = {0, 2}}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_equal(lumat_layer_shape(material, &bad[i]).bytes, 0);
        assert_int_equal(lumat_layer(context, material, &bad[i], every_chain), LUMAT_BAD_ARGUMENT);
    }
    lumat_context *small = create((lumat_options){sizeof(lumat_options), .max_memory = 100});
    assert_int_equal(
        lumat_layer(small, material, &(lumat_layer_options){size, .max_side = 2}, every_chain),
        LUMAT_OVER_LIMIT);
    lumat_destroy(small);
    lumat_release(material);
    lumat_destroy(context);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_keeps_its_coverage),
        cmocka_unit_test(translucency_is_cut_only_when_asked),
        cmocka_unit_test(bleeding_keeps_a_cut_outs_colour_and_metal),
        cmocka_unit_test(a_small_glow_keeps_its_light),
        cmocka_unit_test(lost_relief_becomes_roughness),
        cmocka_unit_test(statistics_describe_what_is_visible),
        cmocka_unit_test(a_plain_layer_is_the_chain_of_lumat_mip),
        cmocka_unit_test(a_cap_drops_the_first_levels),
        cmocka_unit_test(chains_of_one_identity_are_equal),
        cmocka_unit_test(identity_follows_content),
        cmocka_unit_test(small_changes_never_cancel),
        cmocka_unit_test(bad_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
