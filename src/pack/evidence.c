#include "pack/evidence.h"

#include <lumat/labpbr.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_SAMPLE = 1024 };
static const double height_decides = 0.3, curl_decides = 0.2, strong = 0.5, significant = 3.0;

/* The corners of red and green are far outside the disc, and stay corners when one is flipped. */
static bool has_slope(texel t)
{
    return (uint8_t)(t.r + 1) > 1 || (uint8_t)(t.g + 1) > 1;
}

typedef struct moments {
    int64_t a, b, aa, bb, ab;
} moments;

static void add_pair(moments *m, int a, int b)
{
    m->a += a;
    m->b += b;
    m->aa += a * a;
    m->bb += b * b;
    m->ab += a * b;
}

/* 0 where so few texels could give it by chance. */
static double correlation(moments m, int64_t count)
{
    double spread = (double)(count * m.aa - m.a * m.a) * (double)(count * m.bb - m.b * m.b);
    double r = spread > 0 ? (double)(count * m.ab - m.a * m.b) / sqrt(spread) : 0;
    return fabs(r) * sqrt((double)count) >= significant ? r : 0;
}

static bool has_height(const texel *texels, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (texels[i].a != texels[0].a)
            return true;
    return false;
}

static void test_height(const texel *texels, size_t stride, size_t width, size_t height,
                        orientation *o)
{
    moments across = {0};
    moments down = {0};
    int64_t count = 0;
    for (size_t y = 1; y + 1 < height; y++)
        for (size_t x = 1; x + 1 < width; x++) {
            const texel *t = &texels[y * stride + x];
            if (!has_slope(*t))
                continue;
            add_pair(&across, t->r, t[-1].a - t[1].a);
            add_pair(&down, t->g, (t - stride)->a - t[stride].a);
            count++;
        }
    o->across = correlation(across, count);
    o->down = correlation(down, count);
}

/* On a real surface, x changes down the rows as y changes along them. */
static double test_curl(const texel *texels, size_t stride, size_t width, size_t height)
{
    int64_t products = 0;
    int64_t squares = 0;
    int64_t squared_products = 0;
    for (size_t y = 0; y + 1 < height; y++)
        for (size_t x = 0; x + 1 < width; x++) {
            const texel *top = &texels[y * stride + x];
            const texel *bottom = top + stride;
            int64_t a = bottom[0].r + bottom[1].r - top[0].r - top[1].r;
            int64_t b = top[1].g + bottom[1].g - top[0].g - bottom[0].g;
            if (!(a | b) || !has_slope(top[0]) || !has_slope(top[1]) || !has_slope(bottom[0]) ||
                !has_slope(bottom[1]))
                continue;
            products += a * b;
            squares += a * a + b * b;
            squared_products += a * b * a * b;
        }
    if (!products || fabs((double)products) < significant * sqrt((double)squared_products))
        return 0;
    return 2.0 * (double)products / (double)squares;
}

orientation lumat_orientation_of(lumat_bitmap normals)
{
    const texel *texels = (const texel *)normals.rgba;
    size_t width = MIN(normals.width, LARGEST_SAMPLE);
    size_t height = MIN(normals.height, width); /* The first frame of a strip. */
    orientation o = {.curl = test_curl(texels, normals.width, width, height)};
    if (has_height(texels, (size_t)normals.width * height))
        test_height(texels, normals.width, width, height, &o);
    double weaker = fmin(fabs(o.across), fabs(o.down));
    o.by_height = weaker >= height_decides;
    if (o.by_height) {
        static const facing by_signs[2][2] = {{Y_DOWN, Y_UP}, {X_FLIPPED, HEIGHT_INVERTED}};
        o.verdict = by_signs[o.across < 0][o.down < 0];
        double agreement = o.across * o.down < 0 ? -o.curl : o.curl;
        o.certain = agreement >= (weaker >= strong ? 0 : strong);
    } else if (fabs(o.curl) >= curl_decides) {
        o.verdict = o.curl > 0 ? Y_DOWN : Y_UP;
        /* Curl sees a mirror but not its axis, so half a height test may still blame red. */
        bool blames_red = o.across <= -height_decides || o.down >= height_decides;
        o.certain = fabs(o.curl) >= strong && !(o.verdict == Y_UP && blames_red);
    }
    return o;
}

/* Real maps have long runs of one texel, and each is tallied once. */
static size_t run_length(const texel *texels, size_t count)
{
    size_t length = 1;
    while (length < count && memcmp(texels, texels + length, sizeof *texels) == 0)
        length++;
    return length;
}

static void tally_blue(texel t, size_t run, normal_tally *tally)
{
    int x = 2 * t.r - 255;
    int y = 2 * t.g - 255;
    int squared_z = 255 * 255 - x * x - y * y;
    /* Where Z is over 0.95, it looks the same as no occlusion, and only dark blue tells. */
    enum { NEARLY_FLAT = 242 };
    if (squared_z > NEARLY_FLAT * NEARLY_FLAT) {
        tally->flat_and_dark += t.b < NEARLY_FLAT - 3 ? run : 0;
        return;
    }
    if (squared_z < 0)
        return;
    float z = sqrtf((float)squared_z);
    float blue = t.b;
    tally->tilted += run;
    tally->z_in_blue += run * (size_t)((fabsf(blue - z) <= 3) | (fabsf(blue - (z + 255) / 2) <= 3));
}

normal_tally lumat_tally_normals(lumat_bitmap normals)
{
    normal_tally tally = {0};
    size_t histograms[2][256] = {{0}};
    const texel *texels = (const texel *)normals.rgba;
    for (size_t i = 0, run; i < texel_count(normals); i += run) {
        texel t = texels[i];
        run = run_length(texels + i, texel_count(normals) - i);
        if (is_filler(t))
            continue;
        histograms[0][t.r] += run;
        histograms[1][t.g] += run;
        tally.count += run;
        tally.outside += run * is_outside_disc(t);
        tally_blue(t, run, &tally);
    }
    for (int axis = 0; axis < 2; axis++) {
        size_t below = 0;
        for (int value = 0; value < 256 && tally.count; value++) {
            if (below * 2 < tally.count)
                tally.median[axis] = value;
            below += histograms[axis][value];
            double share = (double)histograms[axis][value] / (double)tally.count;
            tally.mean[axis] += share * value;
            tally.decoded_mean[axis] += share * 255 * lumat_srgb_to_linear((uint8_t)value);
        }
    }
    return tally;
}

static bool medians_within(const normal_tally *tally, int least, int most)
{
    return MIN(tally->median[0], tally->median[1]) >= least &&
           MAX(tally->median[0], tally->median[1]) <= most;
}

odds lumat_srgb_odds(const normal_tally *tally)
{
    if (medians_within(tally, 180, 196))
        return CERTAIN;
    /* A steep map's median strays further than its mean. */
    bool decodes_level =
        fabs(tally->decoded_mean[0] - 130) <= 24 && fabs(tally->decoded_mean[1] - 130) <= 24;
    return medians_within(tally, 175, 200) || (medians_within(tally, 165, 215) && decodes_level)
               ? LIKELY
               : UNLIKELY;
}

void lumat_tally_specular(lumat_bitmap specular, specular_tally *out)
{
    specular_tally tally = {.count = texel_count(specular)};
    const texel *texels = (const texel *)specular.rgba;
    for (size_t i = 0, run; i < tally.count; i += run) {
        texel t = texels[i];
        run = run_length(texels + i, tally.count - i);
        tally.greens[t.g] += run;
        tally.grey += run * (t.r == t.g && t.g == t.b);
        tally.bright_blue += run * (t.b > LUMAT_MAX_POROSITY);
        tally.without_blue += run * (t.r && !t.b);
        tally.with_alpha += run * (t.a != LUMAT_NO_EMISSION);
    }
    *out = tally;
}

static size_t greens_between(const specular_tally *tally, int least, int most)
{
    size_t count = 0;
    for (int value = least; value <= most; value++)
        count += tally->greens[value];
    return count;
}

layout_sign lumat_old_layout_sign(const specular_tally *tally)
{
    /* The darkest greys are ordinary LabPBR: rough, with a usual F0. */
    if (tally->grey == tally->count && greens_between(tally, 21, 255))
        return (layout_sign){
            "red, green and blue are equal throughout, as in a grey gloss map (layout \"grey\")",
            LUMAT_LAYOUT_GREY_SPECULAR, !tally->with_alpha};
    /* Blue all over, with no metal, may as well be a leaf whose F0 was left unset. */
    if (!tally->with_alpha && tally->bright_blue && !greens_between(tally, 1, 254))
        return (layout_sign){
            "green is only 0 or 255, alpha is unused and blue is lit, as in oldPBR, where blue "
            "is glow rather than scattering (layout \"oldpbr\")",
            LUMAT_LAYOUT_OLD_PBR, tally->greens[255] || tally->without_blue};
    size_t dielectric = greens_between(tally, 1, LUMAT_FIRST_METAL - 1);
    if (dielectric * 2 > tally->count && greens_between(tally, 48, 56) * 10 > dielectric * 9)
        return (layout_sign){"green is near 51, an F0 of 20%, which is how LabPBR 1.2 wrote 4% "
                             "(layout \"labpbr-1.2\")",
                             LUMAT_LAYOUT_LABPBR_1_2, true};
    return (layout_sign){0};
}

double lumat_colourfulness(lumat_bitmap image)
{
    const texel *texels = (const texel *)image.rgba;
    uint64_t spread = 0;
    uint64_t count = 0;
    for (size_t i = 0; i < texel_count(image); i++) {
        texel t = texels[i];
        int most = MAX(t.r, MAX(t.g, t.b));
        /* Black has no hue, and most of a glow map is black. */
        if (!t.a || most < 8)
            continue;
        spread += (uint64_t)(most - MIN(t.r, MIN(t.g, t.b)));
        count++;
    }
    return count ? (double)spread / (double)count : 0;
}

bool lumat_read_property(const char *text, const char *name, char out[LONGEST_FORMAT])
{
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    bool found = false;
    for (const char *line = text; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        size_t key = strcspn(line, " \t=:\r\n");
        if (key != strlen(name) || memcmp(line, name, key) != 0)
            continue;
        const char *value = line + key + strspn(line + key, " \t=:");
        size_t length = MIN(strcspn(value, " \t\r\n"), LONGEST_FORMAT - 1);
        for (size_t i = 0; i < length; i++)
            out[i] = ascii_lower(value[i]);
        out[length] = '\0';
        found = length > 0;
    }
    return found;
}

bool lumat_declared_format(const char *text, size_t size, char out[LONGEST_FORMAT])
{
    if (memchr(text, 0, size))
        return snprintf(out, LONGEST_FORMAT, "? (the file is not UTF-8)") > 0;
    return lumat_read_property(text, "format", out);
}
