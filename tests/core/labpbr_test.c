/* Encoding texels, and counting square frames. */
#include "support/testing.h"

#include <lumat/labpbr.h>
#include <math.h>

static void encoding_undoes_decoding(void **state)
{
    (void)state;
    for (int i = 0; i < 256; i++) {
        uint8_t v = (uint8_t)i;
        uint8_t in[3][4] = {{v, (uint8_t)~v, 7, v}, {v, 128, v, (uint8_t)~v}, {v, v, v, v}};
        uint8_t out[3][4];
        lumat_texel value = lumat_decode_texel(in[0], in[1], in[2]);
        lumat_encode_texel(&value, out[0], out[1], out[2]);
        /* Three bytes mean the same as another. */
        in[2][1] = v ? v : LUMAT_DEFAULT_F0;
        in[2][2] = v == LUMAT_MAX_POROSITY + 1 ? 0 : v;
        in[2][3] = v ? v : LUMAT_NO_EMISSION;
        assert_memory_equal(in, out, sizeof in);
    }
}

static void values_out_of_range_stay_in_their_class(void **state)
{
    (void)state;
    assert_int_equal(lumat_encode_f0(1), LUMAT_FIRST_METAL - 1);
    assert_int_equal(lumat_encode_f0(0), 1);
    assert_int_equal(lumat_encode_porosity(9), LUMAT_MAX_POROSITY);
    assert_int_equal(lumat_encode_scattering(-1), LUMAT_MAX_POROSITY + 1);
    assert_int_equal(lumat_encode_emission(9), 254);
    assert_int_equal(lumat_encode_emission(NAN), LUMAT_NO_EMISSION);
    assert_int_equal(lumat_encode_slope(NAN), 128);
    uint8_t normal[4];
    lumat_encode_texel(&(lumat_texel){.normal = {3, 0, 4}}, NULL, normal, NULL);
    assert_memory_equal(normal, ((uint8_t[]){204, 128, 0, 0}), 4);
}

static void only_whole_squares_are_frames(void **state)
{
    (void)state;
    assert_int_equal(lumat_square_frames(16, 48).rows, 3);
    assert_int_equal(lumat_square_frames(16, 40).rows, 1);
    assert_int_equal(lumat_square_frames(32, 16).rows, 1);
    assert_int_equal(lumat_square_frames(0, 16).rows, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encoding_undoes_decoding),
        cmocka_unit_test(values_out_of_range_stay_in_their_class),
        cmocka_unit_test(only_whole_squares_are_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
