/* The findings in one image's texels, and the repairs that are safe. */
#include "pack/check/check.h"

#include "pack/evidence.h"

#include <lumat/labpbr.h>
#include <math.h>
#include <stdlib.h>

typedef void repair_texel(texel *t);

typedef struct inspection {
    const pack_check *check;
    checked_file *file;
    lumat_bitmap bitmap;
    bool may_repair;
    bool changed; /* In this pass, so what was measured before is out of date. */
} inspection;

/* Filler stays as it is, so that it is still known for filler. */
static void apply(const inspection *in, repair_texel *repair)
{
    texel *texels = (texel *)in->bitmap.rgba;
    for (size_t i = 0; i < texel_count(in->bitmap); i++)
        if (in->file->plane != LUMAT_NORMAL || !is_filler(texels[i]))
            repair(&texels[i]);
}

/* Takes over `evidence`. `repair` is NULL where none is safe. */
static void find(inspection *in, const char *code, repair_texel *repair, char *evidence)
{
    if (in->changed || lumat_check_ignores(in->check, code)) {
        free(evidence);
        return;
    }
    note *n =
        lumat_notes_add(&in->file->notes, LUMAT_WARNING, code, in->file->entry->path, evidence);
    if (n && repair && in->may_repair) {
        apply(in, repair);
        in->changed = n->repaired = true;
    }
}

#define FIND(in, code, repair, ...) find(in, code, repair, lumat_printed(__VA_ARGS__))

static uint8_t linear_byte(uint8_t value)
{
    return (uint8_t)lroundf(255 * lumat_srgb_to_linear(value));
}

static void undo_srgb(texel *t)
{
    *t = (texel){linear_byte(t->r), linear_byte(t->g), linear_byte(t->b), t->a};
}

static void flip_red(texel *t)
{
    t->r = (uint8_t)(255 - t->r);
}

static void flip_green(texel *t)
{
    t->g = (uint8_t)(255 - t->g);
}

static void open_occlusion(texel *t)
{
    t->b = 255;
}

static void pull_into_disc(texel *t)
{
    if (!is_outside_disc(*t))
        return;
    double x = t->r / 127.5 - 1;
    double y = t->g / 127.5 - 1;
    double length = sqrt(x * x + y * y);
    t->r = slope_byte(x / length);
    t->g = slope_byte(y / length);
}

static void set_default_f0(texel *t)
{
    t->g = LUMAT_DEFAULT_F0;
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
        if (in->changed || !certain || in->may_repair)
            return;
        apply(in, undo_srgb);
        t = lumat_tally_normals(in->bitmap);
    }
    check_orientation(in);
    if (t.tilted >= MAX(4, t.count / 100) && t.z_in_blue * 10 > t.tilted * 9)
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
    const char *sign = in->check->declares_labpbr ? NULL : lumat_old_layout_sign(&t);
    if (sign)
        FIND(in, "old-specular-layout", NULL, "%s", sign);
    /* Setting F0 would hide the sign of an old layout. */
    bool in_doubt = sign && !lumat_check_ignores(in->check, "old-specular-layout");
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
    if (!gamma || lumat_check_ignores(in->check, "gamma-tag"))
        return false;
    note *n = NOTE(&in->file->notes, LUMAT_WARNING, "gamma-tag", in->file->entry->path,
                   "its gAMA of %u.%05u makes Luanti's loader read 128 as %ld", gamma / 100000,
                   gamma % 100000, lround(255 * pow(128 / 255.0, 100000 / (2.2 * gamma))));
    /* An albedo's tag may be meant. Saving a companion again drops it. */
    if (n)
        n->repaired = in->may_repair;
    return in->may_repair;
}

bool lumat_check_texels(const pack_check *check, checked_file *file, lumat_bitmap bitmap,
                        uint32_t gamma)
{
    enum { MOST_PASSES = 8 };
    /* Among albedos, a lone NAME_s.png may be one of them. */
    bool is_companion =
        file->plane == LUMAT_NORMAL || (file->plane == LUMAT_SPECULAR &&
                                        (!file->lacks_albedo || file->normal || check->is_overlay));
    bool is_png = lumat_ends_with(file->entry->name, ".png");
    inspection in = {check, file, bitmap, check->options.fix_folder && is_companion && is_png,
                     false};
    bool repaired = false;
    /* One repair can uncover the next, so go on until a pass changes nothing. */
    for (int pass = 0; file->plane != LUMAT_ALBEDO && pass < MOST_PASSES; pass++) {
        (file->plane == LUMAT_NORMAL ? check_normal : check_specular)(&in);
        if (!in.changed)
            break;
        forget_unrepaired(&file->notes);
        repaired = true;
        in.changed = false;
    }
    return check_gamma(&in, gamma) || repaired;
}
