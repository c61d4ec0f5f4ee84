/* Texture arrays: what is numbered, and what is uploaded. */
#include "support/testing.h"

#include <lumat/arrays.h>

enum { SIDE = 8, CHAIN_BYTES = 340, MOST_LAYERS = 1024 };

static const lumat_frames still = {1, 1};
static const lumat_layer_options small = {sizeof small, SIDE, SIDE, .flags = LUMAT_KEEP_LOOK};

/* Stands for a graphics card. Uploads must come in order, so each is appended. */
typedef struct card {
    uint8_t arrays[LUMAT_PLANE_COUNT][MOST_LAYERS * CHAIN_BYTES];
    size_t bytes[LUMAT_PLANE_COUNT];
} card;

typedef struct client {
    noise_host host;
    lumat_context *context;
    lumat_arrays *arrays;
    card card;
} client;

static lumat_status append(void *user, lumat_plane plane, uint32_t layer, uint32_t level,
                           lumat_image image)
{
    card *c = user;
    assert_int_equal(layer, c->bytes[plane] / CHAIN_BYTES);
    assert_int_equal(image.width, SIDE >> level);
    size_t size = sizeof(texel) * image.width * image.height;
    memcpy(c->arrays[plane] + c->bytes[plane], image.rgba, size);
    c->bytes[plane] += size;
    return LUMAT_OK;
}

static client *start(uint32_t max_layers)
{
    client *c = test_calloc(1, sizeof *c);
    c->context = create(noise_options(&c->host));
    assert_int_equal(lumat_arrays_create(c->context, &small, max_layers, &c->arrays), LUMAT_OK);
    return c;
}

static void finish(client *c)
{
    lumat_arrays_destroy(c->arrays);
    lumat_destroy(c->context);
    test_free(c);
}

static lumat_status add(client *c, const char *text, uint32_t layers[LUMAT_PLANE_COUNT])
{
    lumat_material *material = bake(c->context, text);
    lumat_status status = lumat_arrays_add(c->arrays, material, still, 0, layers);
    lumat_release(material);
    return status;
}

static void each_frame_finds_its_own_chains(void **state)
{
    enum { ROUNDS = 600 };
    static uint8_t wanted[ROUNDS][LUMAT_PLANE_COUNT][CHAIN_BYTES];
    static uint32_t layers[ROUNDS][LUMAT_PLANE_COUNT];
    client *c = start(0);
    generator g = {5};
    size_t count = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        char text[EXPRESSION_CAPACITY];
        random_expression(&(generator){round / 3}, text);
        lumat_material *material = bake(c->context, text);
        if (!material)
            continue;
        lumat_layer_options one = small;
        one.frames = (lumat_frames){1, 1 + random_below(&g, 2)};
        one.frame = random_below(&g, one.frames.rows);
        uint8_t *chains[] = {wanted[count][0], wanted[count][1], wanted[count][2]};
        assert_int_equal(lumat_layer(c->context, material, &one, chains), LUMAT_OK);
        assert_int_equal(
            lumat_arrays_add(c->arrays, material, one.frames, one.frame, layers[count++]),
            LUMAT_OK);
        lumat_release(material);
        if (random_below(&g, 50) == 0)
            assert_int_equal(lumat_arrays_upload(c->arrays, append, &c->card), LUMAT_OK);
    }
    assert_int_equal(lumat_arrays_upload(c->arrays, append, &c->card), LUMAT_OK);
    for (lumat_plane p = 0; p <= LUMAT_SPECULAR; p++) {
        assert_int_equal(c->card.bytes[p], lumat_arrays_count(c->arrays, p) * CHAIN_BYTES);
        assert_in_range(lumat_arrays_count(c->arrays, p), count / 8, count * 3 / 4);
        for (size_t i = 0; i < count; i++)
            assert_memory_equal(c->card.arrays[p] + (size_t)layers[i][p] * CHAIN_BYTES,
                                wanted[i][p], CHAIN_BYTES);
    }
    finish(c);
    (void)state;
}

static void equal_layers_are_kept_once(void **state)
{
    static const struct {
        const char *text;
        uint32_t layers[LUMAT_PLANE_COUNT];
    } rows[] = {{"[fill:4x4:red", {0, 0, 0}},
                {"[fill:4x4:blue", {1, 0, 0}},
                {"[fill:4x4:white^[multiply:red", {0, 0, 0}}};
    client *c = start(0);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint32_t layers[LUMAT_PLANE_COUNT];
        assert_int_equal(add(c, rows[i].text, layers), LUMAT_OK);
        assert_memory_equal(layers, rows[i].layers, sizeof layers);
    }
    assert_int_equal(lumat_arrays_count(c->arrays, LUMAT_ALBEDO), 2);
    assert_int_equal(lumat_arrays_count(c->arrays, LUMAT_NORMAL), 1);
    assert_int_equal(lumat_arrays_shape(c->arrays).bytes, CHAIN_BYTES);
    finish(c);
    (void)state;
}

static void a_full_array_takes_only_what_it_has(void **state)
{
    client *c = start(2);
    uint32_t layers[LUMAT_PLANE_COUNT];
    assert_int_equal(add(c, "[fill:4x4:red", layers), LUMAT_OK);
    assert_int_equal(add(c, "[fill:4x4:blue", layers), LUMAT_OK);
    assert_int_equal(add(c, "a.png", layers), LUMAT_OVER_LIMIT);
    assert_int_equal(lumat_arrays_count(c->arrays, LUMAT_NORMAL), 1);
    assert_int_equal(add(c, "[fill:4x4:blue", layers), LUMAT_OK);
    assert_int_equal(layers[LUMAT_ALBEDO], 1);
    finish(c);
    (void)state;
}

static lumat_status refuse_second_layer(void *user, lumat_plane plane, uint32_t layer,
                                        uint32_t level, lumat_image image)
{
    return layer == 1 ? LUMAT_HOST_FAILED : append(user, plane, layer, level, image);
}

static void a_failed_upload_can_be_resumed(void **state)
{
    client *c = start(0);
    uint32_t layers[LUMAT_PLANE_COUNT];
    assert_int_equal(add(c, "[fill:4x4:red", layers), LUMAT_OK);
    assert_int_equal(add(c, "[fill:4x4:blue", layers), LUMAT_OK);
    assert_int_equal(lumat_arrays_upload(c->arrays, refuse_second_layer, &c->card),
                     LUMAT_HOST_FAILED);
    assert_int_equal(lumat_arrays_upload(c->arrays, append, &c->card), LUMAT_OK);
    assert_int_equal(c->card.bytes[LUMAT_ALBEDO], 2 * CHAIN_BYTES);
    assert_memory_equal(c->card.arrays[LUMAT_ALBEDO] + CHAIN_BYTES, (&(texel){0, 0, 255, 255}), 4);
    finish(c);
    (void)state;
}

static void note_release(void *user)
{
    *(bool *)user = true;
}

static lumat_status lend_large_art(void *user, lumat_request *request)
{
    static const uint8_t texels[64 * 64 * 4];
    return lumat_lend(request, LUMAT_ALBEDO, (lumat_image){texels, 64, 64}, note_release, user);
}

static void large_art_is_not_held_until_the_upload(void **state)
{
    bool released = false;
    client *c = test_calloc(1, sizeof *c);
    c->context = create((lumat_options){sizeof(lumat_options), lend_large_art, &released,
                                        .cache_bytes = LUMAT_NO_CACHE});
    assert_int_equal(lumat_arrays_create(c->context, &small, 0, &c->arrays), LUMAT_OK);
    uint32_t layers[LUMAT_PLANE_COUNT];
    assert_int_equal(add(c, "large.png", layers), LUMAT_OK);
    assert_true(released);
    finish(c);
    (void)state;
}

static void bad_arguments_are_refused(void **state)
{
    client *c = start(0);
    lumat_arrays *other;
    const size_t size = sizeof(lumat_layer_options);
    const lumat_layer_options bad[] = {{.struct_size = size}, {size, 8, 8, .frames = {1, 2}}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(lumat_arrays_create(c->context, &bad[i], 0, &other), LUMAT_BAD_ARGUMENT);
    assert_int_equal(lumat_arrays_create(c->context, NULL, 0, &other), LUMAT_BAD_ARGUMENT);
    const lumat_layer_options huge = {size, 16384, 16384, .max_side = 16384};
    assert_int_equal(lumat_arrays_create(c->context, &huge, 0, &other), LUMAT_OVER_LIMIT);
    assert_null(other);
    uint32_t layers[LUMAT_PLANE_COUNT];
    lumat_material *material = bake(c->context, "a.png");
    assert_int_equal(lumat_arrays_add(c->arrays, material, still, 1, layers), LUMAT_BAD_ARGUMENT);
    assert_int_equal(lumat_arrays_add(c->arrays, NULL, still, 0, layers), LUMAT_BAD_ARGUMENT);
    lumat_release(material);
    finish(c);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_finds_its_own_chains),
        cmocka_unit_test(equal_layers_are_kept_once),
        cmocka_unit_test(a_full_array_takes_only_what_it_has),
        cmocka_unit_test(a_failed_upload_can_be_resumed),
        cmocka_unit_test(large_art_is_not_held_until_the_upload),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
