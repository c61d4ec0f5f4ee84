/* Writes a carrier's texels. */
#include "relight/carrier.h"

#include <lumat/labpbr.h>

#include <math.h>
#include <stdlib.h>

enum { MOST_DIGIT = 15, LEAST_RANGE = 32 /* The depth of digit 15 in range 0, in _n's units. */ };

enum { WHOLE = 256, LEAST_DARKENED_ALPHA = 64 };

typedef enum substance { ORDINARY, WATERY, GEM, WAXY, LEAFY, METAL, GOLD, COPPER } substance;
enum { GOLD_NUMBER = 231, COPPER_NUMBER = 234 };

/* What is added to the blue of a cell's four texels. */
static const uint8_t markers[][4] = {[CARRIER_STEPS] = {0, 4, 3, 1}, [CARRIER_MAPS] = {4, 0, 1, 3}};

static uint8_t rounded(unsigned value, unsigned from, unsigned to)
{
    return (uint8_t)((value * to + from / 2) / from);
}

static substance substance_of(texel specular)
{
    if (specular.g == GOLD_NUMBER || specular.g == COPPER_NUMBER)
        return specular.g == GOLD_NUMBER ? GOLD : COPPER;
    if (specular.g >= LUMAT_FIRST_METAL)
        return METAL;
    if (specular.b > LUMAT_MAX_POROSITY + 38)
        return specular.b > LUMAT_MAX_POROSITY + 114 ? LEAFY : WAXY;
    if (specular.g >= 20)
        return GEM;
    return specular.g && specular.g < 8 ? WATERY : ORDINARY;
}

static void write_finish(texel specular, unsigned range, uint8_t digits[3])
{
    unsigned emission = specular.a == LUMAT_NO_EMISSION ? 0 : specular.a;
    digits[0] = rounded(specular.r, 255, MOST_DIGIT);
    digits[1] = (uint8_t)(substance_of(specular) | (range & 1) << 3);
    digits[2] = (uint8_t)(rounded(emission, 254, 7) | (range & 2) << 2);
}

/* Slight leans are the commonest and the easiest to see, so they get the finer steps. */
static uint8_t lean_digit(uint8_t byte)
{
    float lean = (float)byte / 127.5F - 1;
    float s = fminf((sqrtf(0.09F + 2.4F * fabsf(lean)) - 0.3F) / 1.2F, 1);
    return (uint8_t)(7 + lrintf(copysignf(7 * s, lean)));
}

/* The one of four neighbouring values around `value` that ends in these two bits. */
static int with_low_bits(int value, int most, int bits)
{
    int first = CLAMP(value - 1 - (value & 1), 0, most - 3);
    return first + ((bits - first + 256) & 3);
}

/* A client will keep `kept` 256ths of each colour, rounded down, and the data is for after that. */
static void write_cell(lumat_bitmap carrier, size_t x, size_t y, carrier_kind kind, texel colour,
                       int kept, const uint8_t digits[4])
{
    int most = 255 * kept / WHOLE;
    for (size_t i = 0; i < 4; i++) {
        const int wanted[] = {with_low_bits(colour.r * kept / WHOLE, most, digits[i] >> 2),
                              with_low_bits(colour.g * kept / WHOLE, most, digits[i] & 3),
                              CLAMP(colour.b * kept / WHOLE - 2, 0, most - 4) + markers[kind][i]};
        uint8_t *out = carrier.rgba + ((2 * y + i / 2) * carrier.width + 2 * x + i % 2) * 4;
        for (size_t c = 0; c < 3; c++)
            out[c] = (uint8_t)(kept == WHOLE ? wanted[c] : (wanted[c] * WHOLE + kept - 1) / kept);
        out[3] = colour.a;
    }
}

/* The texel in the middle of a cell. */
static texel pick(const lumat_image *planes, lumat_plane plane, carrier_size size, size_t x,
                  size_t y)
{
    lumat_image image = planes[plane];
    if (!image.rgba)
        return lumat_neutral(plane);
    size_t row = (2 * y + 1) * image.height / (2 * (size_t)size.height);
    size_t column = (2 * x + 1) * image.width / (2 * (size_t)size.width);
    return ((const texel *)image.rgba)[row * image.width + column];
}

/* The highest and lowest that can be seen. The highest becomes the face of the node. */
static void find_heights(const lumat_image *planes, carrier_size size, uint8_t *top, uint8_t *floor)
{
    *top = 0;
    *floor = UINT8_MAX;
    for (size_t y = 0; y < size.height; y++)
        for (size_t x = 0; x < size.width; x++)
            if (pick(planes, LUMAT_ALBEDO, size, x, y).a) {
                uint8_t height = pick(planes, LUMAT_NORMAL, size, x, y).a;
                *top = MAX(*top, height);
                *floor = MIN(*floor, height);
            }
}

static void write_cells(const lumat_image *planes, carrier_kind kind, carrier_size size,
                        bool is_darkened, lumat_bitmap carrier)
{
    uint8_t top = 0;
    uint8_t floor = 0;
    find_heights(planes, size, &top, &floor);
    unsigned range = 0;
    while (kind == CARRIER_STEPS && range < 3 && top - floor > LEAST_RANGE << range)
        range++;
    const carrier_size groups = {size.width / 2, size.height / 2};
    for (size_t y = 0; y < size.height; y++)
        for (size_t x = 0; x < size.width; x++) {
            texel normal = pick(planes, LUMAT_NORMAL, size, x, y);
            unsigned depth = (unsigned)MAX(top - normal.a, 0);
            uint8_t digits[4];
            if (kind == CARRIER_STEPS) {
                digits[0] =
                    MIN(rounded(depth, (unsigned)LEAST_RANGE << range, MOST_DIGIT), MOST_DIGIT);
                write_finish(pick(planes, LUMAT_SPECULAR, size, x, y), range, digits + 1);
            } else {
                uint8_t shared[4];
                write_finish(pick(planes, LUMAT_SPECULAR, groups, x / 2, y / 2), 0, shared);
                shared[3] = rounded(255U - normal.b, 255, MOST_DIGIT);
                digits[0] = (uint8_t)lrintf(sqrtf((float)depth / 255) * MOST_DIGIT);
                digits[1] = lean_digit(normal.r);
                digits[2] = lean_digit(normal.g);
                digits[3] = shared[y % 2 * 2 + x % 2];
            }
            texel colour = pick(planes, LUMAT_ALBEDO, size, x, y);
            int kept = is_darkened && colour.a >= LEAST_DARKENED_ALPHA ? colour.a + (colour.a >> 7)
                                                                       : WHOLE;
            write_cell(carrier, x, y, kind, colour, kept, digits);
        }
}

lumat_status lumat_carrier_encode(const lumat_image planes[LUMAT_PLANE_COUNT], carrier_kind kind,
                                  carrier_size size, bool is_darkened, lumat_bitmap *out)
{
    *out = (lumat_bitmap){malloc((size_t)size.width * size.height * 16), 2 * size.width,
                          2 * size.height};
    lumat_status status = out->rgba ? LUMAT_OK : LUMAT_NO_MEMORY;
    lumat_image fitted[LUMAT_PLANE_COUNT];
    uint8_t *reduced[LUMAT_PLANE_COUNT] = {0};
    for (lumat_plane p = LUMAT_ALBEDO; p <= LUMAT_SPECULAR; p++) {
        uint32_t share = kind == CARRIER_MAPS && p == LUMAT_SPECULAR ? 2 : 1;
        lumat_image wanted = {NULL, size.width / share, size.height / share};
        fitted[p] = planes[p];
        /* A step's height is that of its middle, which an average would blur. */
        if (status != LUMAT_OK || !planes[p].rgba || planes[p].width <= wanted.width ||
            (kind == CARRIER_STEPS && p == LUMAT_NORMAL))
            continue;
        wanted.rgba = reduced[p] = malloc((size_t)wanted.width * wanted.height * 4);
        status = reduced[p] ? lumat_resample(p, planes[p], reduced[p], wanted.width, wanted.height)
                            : LUMAT_NO_MEMORY;
        fitted[p] = wanted;
    }
    if (status == LUMAT_OK)
        write_cells(fitted, kind, size, is_darkened, *out);
    for (size_t p = 0; p < LUMAT_PLANE_COUNT; p++)
        free(reduced[p]);
    if (status != LUMAT_OK) {
        free(out->rgba);
        *out = (lumat_bitmap){0};
    }
    return status;
}
