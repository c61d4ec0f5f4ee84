/* Fits a model's animations to Luanti, which moves only nodes, and only in lines or steps. */
#include "gltf/model_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A curve is cut until lines stay within this share of its range, or into so many. */
#define TOLERANCE 0.001
enum { MOST_CUTS = 64 };

/* Each key has three elements: the tangent that arrives, the value and the tangent that leaves. */
typedef struct spline {
    accessor times, keys;
    double tolerance;
} spline;

static void value_at(const spline *s, size_t key, double t, double out[4])
{
    size_t width = s->keys.width;
    size_t next = MIN(key + 1, s->times.count - 1);
    const double *from = s->keys.values + (3 * key + 1) * width;
    const double *to = s->keys.values + (3 * next + 1) * width;
    double span = s->times.values[next] - s->times.values[key];
    double rise = t * t * (3 - 2 * t);
    double square = 0;
    for (size_t i = 0; i < width; i++) {
        out[i] = from[i] + rise * (to[i] - from[i]) +
                 span * t * (t - 1) * ((t - 1) * (from + width)[i] + t * (to - width)[i]);
        square += out[i] * out[i];
    }
    for (size_t i = 0; width == 4 && square > 0 && i < width; i++)
        out[i] /= sqrt(square);
}

static bool lines_suffice(const spline *s, size_t key, size_t cuts)
{
    for (size_t cut = 0; cut < cuts; cut++) {
        double points[4][4] = {{0}};
        for (size_t i = 0; i < 4; i++)
            value_at(s, key, ((double)cut + (double)i / 3) / (double)cuts, points[i]);
        for (size_t i = 0; i < s->keys.width; i++)
            if (fabs(3 * points[1][i] - 2 * points[0][i] - points[3][i]) > 3 * s->tolerance ||
                fabs(3 * points[2][i] - points[0][i] - 2 * points[3][i]) > 3 * s->tolerance)
                return false;
    }
    return true;
}

static size_t cuts_after(const spline *s, size_t key)
{
    size_t cuts = 1;
    while (key + 1 < s->times.count && cuts < MOST_CUTS && !lines_suffice(s, key, cuts))
        cuts *= 2;
    return cuts;
}

static double range_of(const spline *s)
{
    double range = 0;
    size_t width = s->keys.width;
    for (size_t key = 1; key < s->times.count; key++)
        for (size_t i = 0; i < width; i++)
            range = MAX(
                range, fabs(s->keys.values[(3 * key + 1) * width + i] - s->keys.values[width + i]));
    return range;
}

static void write_lines(fitter *f, json_object *sampler, const spline *s)
{
    size_t most = 0;
    for (size_t key = 0; key < s->times.count; key++)
        most += cuts_after(s, key);
    accessor times = lumat_fitter_numbers(f, most, 1);
    accessor values = lumat_fitter_numbers(f, most, s->keys.width);
    size_t count = 0;
    for (size_t key = 0; times.values && values.values && key < s->times.count; key++) {
        const double *time = s->times.values + key;
        for (size_t cut = 0, cuts = cuts_after(s, key); cut < cuts; cut++) {
            double t = (double)cut / (double)cuts;
            times.values[count] =
                (double)(float)(cut ? time[0] + t * (time[1] - time[0]) : time[0]);
            if (!count || times.values[count] > times.values[count - 1])
                value_at(s, key, t, values.values + count++ * values.width);
        }
    }
    times.count = values.count = count;
    lumat_fitter_write(f, sampler, "input", times, USE_ANIMATION);
    lumat_fitter_write(f, sampler, "output", values, USE_ANIMATION);
    lumat_json_remove(sampler, "interpolation");
    free(times.values);
    free(values.values);
}

static bool is_cubic(place sampler)
{
    const char *kind = lumat_place_text(sampler, "interpolation");
    return kind && strcmp(kind, "CUBICSPLINE") == 0;
}

static void fit_sampler(fitter *f, place sampler, size_t width)
{
    size_t count = lumat_fitter_count(f, sampler, "input", 1);
    if (!count ||
        lumat_fitter_count(f, sampler, "output", width) != count * (is_cubic(sampler) ? 3 : 1)) {
        lumat_fitter_give_up(f, sampler, "its times and values differ in number");
        return;
    }
    if (!is_cubic(sampler)) {
        lumat_fitter_make_floats(f, sampler, "output", width, USE_ANIMATION);
        return;
    }
    spline s = {lumat_fitter_read(f, sampler, "input", 1),
                lumat_fitter_read(f, sampler, "output", width), 0};
    if (s.times.values && s.keys.values) {
        s.tolerance = TOLERANCE * (width == 4 ? 1 : range_of(&s)) + 1e-7;
        write_lines(f, sampler.value, &s);
    }
    free(s.times.values);
    free(s.keys.values);
}

/* The numbers in one value of a channel, or 0 if Luanti cannot play it. */
static size_t width_of(const fitter *f, place channel)
{
    place target = place_object(channel, "target");
    const char *path = lumat_place_text(target, "path");
    if (!path || lumat_place_index(target, "node", f->document->root, "nodes") == NO_INDEX)
        return 0;
    if (strcmp(path, "rotation") == 0)
        return 4;
    return strcmp(path, "translation") == 0 || strcmp(path, "scale") == 0 ? 3 : 0;
}

/* Returns how many channels were dropped. */
static size_t fit_channels(fitter *f, place animation, bool *lost, bool *idle)
{
    place channels = place_array(animation, "channels");
    place samplers = place_array(animation, "samplers");
    size_t count = 0;
    for (size_t i = 0; i < lumat_place_count(samplers); i++)
        idle[i] = true;
    for (size_t i = 0; i < lumat_place_count(channels) && fitter_goes_on(f); i++) {
        place channel = lumat_place_item(channels, i);
        size_t sampler = lumat_place_index(channel, "sampler", animation.value, "samplers");
        size_t width = width_of(f, channel);
        lost[i] = !width || sampler == NO_INDEX;
        count += lost[i];
        if (!lost[i]) {
            fit_sampler(f, lumat_place_item(samplers, sampler), width);
            idle[sampler] = false;
        }
    }
    if (!fitter_goes_on(f))
        return 0;
    free(lumat_fitter_remove(f, animation.value, "channels", lost));
    size_t *moved = lumat_fitter_remove(f, animation.value, "samplers", idle);
    json_object *kept = member_of(animation.value, "channels");
    for (size_t i = 0; moved && fitter_goes_on(f) && i < length_of(kept); i++)
        set_whole(&f->document->failed, item_of(kept, i), "sampler",
                  moved[json_object_get_int64(member_of(item_of(kept, i), "sampler"))]);
    free(moved);
    return count;
}

static void fit_animation(fitter *f, place animation)
{
    place samplers = place_array(animation, "samplers");
    bool has_curves = false;
    for (size_t i = 0; i < lumat_place_count(samplers); i++)
        has_curves |= is_cubic(lumat_place_item(samplers, i));
    size_t total = length_of(member_of(animation.value, "channels"));
    bool *lost = calloc(total + 1, sizeof *lost);
    bool *idle = calloc(lumat_place_count(samplers) + 1, sizeof *idle);
    f->document->failed |= !lost || !idle;
    size_t dropped = lost && idle ? fit_channels(f, animation, lost, idle) : 0;
    free(lost);
    free(idle);
    if (dropped)
        FITTER_REPORT(f, LUMAT_WARNING, "animation-dropped",
                      "%s: Luanti animates only a node's place, turn and size; dropped %zu of its "
                      "%zu channel%s",
                      animation.path, dropped, total, total == 1 ? "" : "s");
    if (has_curves && (!total || dropped < total) && fitter_goes_on(f))
        FITTER_REPORT(f, LUMAT_NOTE, "cubic-spline",
                      "%s: Luanti has no CUBICSPLINE; its curves are now short lines",
                      animation.path);
}

void lumat_fit_animations(fitter *f)
{
    gltf_document *d = f->document;
    size_t count = count_in(d, "animations");
    bool *empty = calloc(count + 1, sizeof *empty);
    for (size_t i = 0; empty && i < count && fitter_goes_on(f); i++) {
        place animation = element_of(d, f->faults, "animations", i);
        fit_animation(f, animation);
        empty[i] = !member_of(animation.value, "channels");
    }
    free(lumat_fitter_remove(f, d->root, "animations", empty));
    free(empty);
}
