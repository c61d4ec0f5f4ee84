#include "pack/check/texels.h"

#include "pack/evidence.h"
#include "pack/old_layouts.h"

#include <lumat/labpbr.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool lumat_check_ignores(const lumat_check_options *options, const char *code)
{
    for (size_t i = 0; i < options->ignored_count; i++)
        if (strcmp(options->ignored[i], code) == 0)
            return true;
    return false;
}

typedef struct inspection {
    const texel_review *review;
    lumat_bitmap bitmap;
    bool converted;
    bool changed; /* In this pass, so what was measured before is out of date. */
} inspection;

/* Filler stays as it is, so that it is still known for filler. */
static void apply(const inspection *in, texel_converter *repair)
{
    texel *texels = (texel *)in->bitmap.rgba;
    for (size_t i = 0; i < texel_count(in->bitmap); i++)
        if (in->review->plane != LUMAT_NORMAL || !is_filler(texels[i]))
            texels[i] = repair(texels[i]);
}

/* Takes over `evidence`. `repair` is NULL where none is safe. */
static void find(inspection *in, const char *code, texel_converter *repair, char *evidence)
{
    if (in->changed || lumat_check_ignores(in->review->options, code)) {
        free(evidence);
        return;
    }
    note *n = lumat_notes_add(in->review->notes, LUMAT_WARNING, code, in->review->path, evidence);
    if (n && repair && in->review->may_repair) {
        apply(in, repair);
        in->changed = n->repaired = true;
    }
}

#define FIND(in, code, repair, ...) find(in, code, repair, lumat_printed(__VA_ARGS__))

static uint8_t linear_byte(uint8_t value)
{
    return (uint8_t)lroundf(255 * lumat_srgb_to_linear(value));
}

static texel undo_srgb(texel t)
{
    return (texel){linear_byte(t.r), linear_byte(t.g), linear_byte(t.b), t.a};
}

static texel flip_red(texel t)
{
    return (texel){(uint8_t)(255 - t.r), t.g, t.b, t.a};
}

static texel flip_green(texel t)
{
    return (texel){t.r, (uint8_t)(255 - t.g), t.b, t.a};
}

static texel open_occlusion(texel t)
{
    return (texel){t.r, t.g, 255, t.a};
}

static texel pull_into_disc(texel t)
{
    if (!is_outside_disc(t))
        return t;
    texel rim = unit_normal(t.r / 127.5 - 1, t.g / 127.5 - 1, 0, t.a);
    return (texel){rim.r, rim.g, t.b, t.a};
}

static texel set_default_f0(texel t)
{
    return (texel){t.r, LUMAT_DEFAULT_F0, t.b, t.a};
}

/* Messages use whole numbers, which no locale writes differently. */
static int percent(double share)
{
    return (int)lround(100 * share);
}

static void check_orientation(inspection *in)
{
    orientation o = lumat_orientation_of(in->bitmap);
    const char *doubt = o.certain ? "" : "; too weak to repair";
    if (o.verdict == Y_UP && !o.by_height)
        FIND(in, "normal-y-up", o.certain ? flip_green : NULL,
             "its slopes fit a surface only when mirrored (curl %+d%%%s)", percent(o.curl), doubt);
    else if (o.verdict == Y_UP)
        FIND(in, "normal-y-up", o.certain ? flip_green : NULL,
             "green runs against its height map (red %+d%%, green %+d%%%s)", percent(o.across),
             percent(o.down), doubt);
    else if (o.verdict == X_FLIPPED)
        FIND(in, "normal-x-flipped", o.certain ? flip_red : NULL,
             "red runs against its height map (red %+d%%, green %+d%%%s)", percent(o.across),
             percent(o.down), doubt);
    else if (o.verdict == HEIGHT_INVERTED)
        FIND(in, "height-inverted", NULL,
             "both slopes run against its height map (red %+d%%, green %+d%%)", percent(o.across),
             percent(o.down));
}

static void check_normal(inspection *in)
{
    normal_tally t = lumat_tally_normals(in->bitmap);
    odds encoded = lumat_srgb_odds(&t);
    if (encoded != UNLIKELY) {
        bool certain = encoded == CERTAIN;
        FIND(in, "normal-srgb", certain ? undo_srgb : NULL,
             "its median texel is %d,%d; flat is 128,128, which sRGB turns into 188,188%s",
             t.median[0], t.median[1], certain ? "" : " (too far off to repair)");
        /* The other tests mean nothing until it is linear. */
        if (in->changed || !certain || in->review->may_repair)
            return;
        apply(in, undo_srgb);
        t = lumat_tally_normals(in->bitmap);
    }
    check_orientation(in);
    if (t.tilted >= MAX(4, t.count / 100) && t.z_in_blue * 10 > t.tilted * 9 &&
        t.flat_and_dark < t.tilted)
        FIND(in, "normal-z-in-blue", open_occlusion, "blue equals Z in %d%% of its tilted texels",
             percent((double)t.z_in_blue / (double)t.tilted));
    if (t.outside * 100 > t.count)
        FIND(in, "normal-out-of-range", t.outside * 2 < t.count ? pull_into_disc : NULL,
             "red and green are too long for a unit vector in %d%% of its texels",
             percent((double)t.outside / (double)t.count));
    double lean = hypot(t.mean[0] - 127.5, t.mean[1] - 127.5) / 127.5;
    if (t.count && lean >= 0.15)
        FIND(in, "normal-biased", NULL, "its mean texel is %ld,%ld, a lean of %ld degrees",
             lround(t.mean[0]), lround(t.mean[1]), lround(asin(fmin(lean, 1)) * 180 / M_PI));
}

static void check_specular(inspection *in)
{
    specular_tally t;
    lumat_tally_specular(in->bitmap, &t);
    layout_sign sign = in->review->is_labpbr ? (layout_sign){0} : lumat_old_layout_sign(&t);
    lumat_layout named = in->review->options->old_layout;
    lumat_layout layout = named ? named : sign.certain ? sign.layout : LUMAT_LAYOUT_DETECT;
    /* Half of a pack that declares an old format would be converted again when it is imported. */
    texel_converter *convert =
        in->review->is_declared_old ? NULL : lumat_converter_of(layout, LUMAT_SPECULAR);
    if (sign.words && !in->converted) {
        FIND(in, "old-specular-layout", convert, "%s", sign.words);
        in->converted = in->changed;
    }
    /* Setting F0 would hide the sign of an old layout. */
    bool in_doubt = sign.words && !lumat_check_ignores(in->review->options, "old-specular-layout");
    if (t.greens[0] == t.count)
        FIND(in, "f0-unset", in_doubt ? NULL : set_default_f0, "green is 0 throughout");
    size_t unnamed = 0;
    int commonest = 254;
    for (int value = 254; !lumat_named_metal((uint8_t)value); value--) {
        unnamed += t.greens[value];
        commonest = t.greens[value] > t.greens[commonest] ? value : commonest;
    }
    if (unnamed)
        FIND(in, "unnamed-metal", NULL, "green is 238 to 254 in %zu of %zu texels, most often %d",
             unnamed, t.count, commonest);
}

/* The next pass finds these again, if they are still true. */
static void forget_unrepaired(notes *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].repaired)
            list->items[kept++] = list->items[i];
        else
            free(list->items[i].message);
    list->count = kept;
}

static bool check_gamma(const inspection *in, uint32_t gamma)
{
    if (!gamma || lumat_check_ignores(in->review->options, "gamma-tag"))
        return false;
    note *n = NOTE(in->review->notes, LUMAT_WARNING, "gamma-tag", in->review->path,
                   "its gAMA of %u.%05u makes Luanti's loader read 128 as %ld", gamma / 100000,
                   gamma % 100000, lround(255 * pow(128 / 255.0, 100000 / (2.2 * gamma))));
    /* An albedo's tag may be meant. Saving a companion again drops it. */
    if (n)
        n->repaired = in->review->may_repair;
    return in->review->may_repair;
}

bool lumat_review_texels(const texel_review *review, lumat_bitmap bitmap, uint32_t gamma)
{
    enum { MOST_PASSES = 8 };
    inspection in = {review, .bitmap = bitmap};
    bool repaired = false;
    /* One repair can uncover the next, so go on until a pass changes nothing. */
    for (int pass = 0; review->plane != LUMAT_ALBEDO && pass < MOST_PASSES; pass++) {
        (review->plane == LUMAT_NORMAL ? check_normal : check_specular)(&in);
        if (!in.changed)
            break;
        forget_unrepaired(review->notes);
        repaired = true;
        in.changed = false;
    }
    return check_gamma(&in, gamma) || repaired;
}
