/* The vectors that need no image files: mips.tsv and frames.tsv. */
#include "core/average.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIELD_COUNT = 5, LONGEST_LINE = 1024 };

/* Returns how many rows there were. */
static int for_each_row(const char *path, void (*check)(char *fields[FIELD_COUNT]))
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char line[LONGEST_LINE];
    int count = -1;
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        char *fields[FIELD_COUNT];
        for (int i = 0; i < FIELD_COUNT; i++)
            assert_non_null(fields[i] = strsep(&rest, "\t\n"));
        if (count++ >= 0)
            check(fields);
    }
    assert_int_equal(fclose(file), 0);
    return count;
}

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

static size_t read_hex(const char *text, uint8_t *out)
{
    size_t size = strlen(text) / 2;
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    return size;
}

static void check_mip(char *fields[FIELD_COUNT])
{
    uint8_t in[LONGEST_LINE];
    uint8_t wanted[LONGEST_LINE];
    uint8_t got[LONGEST_LINE];
    lumat_plane plane = (lumat_plane)strcspn("ans", (char[]){fields[0][0], '\0'});
    read_hex(fields[3], in);
    lumat_image level =
        lumat_mip(plane, (lumat_image){in, number(fields[1]), number(fields[2])}, got);
    size_t size = read_hex(fields[4], wanted);
    assert_int_equal(sizeof(texel) * level.width * level.height, size);
    assert_memory_equal(got, wanted, size);
}

static void check_frames(char *fields[FIELD_COUNT])
{
    lumat_frames frames = lumat_vertical_frames(number(fields[0]), number(fields[1]),
                                                number(fields[2]), number(fields[3]));
    assert_int_equal(frames.rows, number(fields[4]));
}

static void lumat_passes(void **state)
{
    assert_true(for_each_row("conformance/mips.tsv", check_mip) >= 100);
    assert_true(for_each_row("conformance/frames.tsv", check_frames) >= 10);
    (void)state;
}

static void the_tables_of_light_follow_their_formulas(void **state)
{
    for (int byte = 0; byte < 256; byte++)
        assert_int_equal(lumat_light_of_byte[byte],
                         lround(FULL_LIGHT * (double)lumat_srgb_to_linear((uint8_t)byte)));
    for (int light = 0; light <= FULL_LIGHT; light++)
        assert_int_equal(lumat_byte_of_light[light],
                         lumat_linear_to_srgb((float)light / FULL_LIGHT));
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lumat_passes),
        cmocka_unit_test(the_tables_of_light_follow_their_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
