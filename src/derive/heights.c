/* Height from brightness: lighter is higher, by about one level for each standard deviation. */
#include "derive/maps.h"

enum { FEW_TONES = 12 /* Up to this many, each was chosen; more are noise or a gradient. */ };

static const float farthest_level = 2.5F, hole_level = -3, joint_level = -2.5F;
static const float usual_range = 3.5F; /* Art with fewer levels is shallower than its `depth`. */
static const float kept_remainder = 0.3F, brick_face = 0.6F;
/* A highlight is mostly painted light, where a shadow is mostly a real hollow. */
static const float highlight_share = 0.7F;
static const float calm_step = 0.1F * 255;

static float units_of(float depth)
{
    return MIN(depth, FULL_DEPTH) / FULL_DEPTH * 255 * SINK_UNITS;
}

/* Tones that the eye tells apart keep their order even in a height of eight bits: from the median
 * outwards, each is at least `least` beyond the last. */
static void keep_tones_apart(const picture *p, uint32_t median, int gap, float least,
                             float levels[256])
{
    for (int way = -1; way <= 1; way += 2) {
        int last = (int)median;
        float reached = 0;
        for (int luma = last + way; luma >= 0 && luma < 256; luma += way) {
            if (!p->lumas.counts[luma])
                continue;
            bool apart = (luma - last) * way >= gap;
            float level = MAX(levels[luma] * (float)way, reached + (apart ? least : 0));
            levels[luma] = MIN(level, farthest_level + 1) * (float)way;
            last = apart ? luma : last;
            reached = apart ? level : reached;
        }
    }
}

static spread tones_of_faces(const masker *m)
{
    const picture *p = m->picture;
    if (!m->joints)
        return p->tones;
    histogram faces = {{0}};
    for (size_t i = 0; i < p->area; i++)
        faces.counts[p->luma[i]] += is_solid(p, i) && !m->joints[i];
    return lumat_spread_of(&faces);
}

static float step_of(const recipe *r)
{
    return r->whole[KEY_STEP]->dark * 255;
}

static float sign_of(const recipe *r)
{
    return r->whole[KEY_INVERT]->choice ? -1 : 1;
}

/* The level of each luma that a solid texel has. */
static void tabulate_levels(const recipe *r, const masker *m, bool as_steps, float by_luma[256])
{
    const picture *p = m->picture;
    spread tones = tones_of_faces(m);
    float step = step_of(r);
    float unit = MAX(tones.deviation, MAX(step, 1));
    float dead_zone = step < calm_step ? 0 : 0.5F;
    size_t tone_count = 0;
    for (uint32_t luma = 0; luma < 256; luma++) {
        if (!p->lumas.counts[luma])
            continue;
        /* From the median, so that the commonest tone is never on the edge between two levels. */
        float level = ((float)luma - (float)tones.median) / unit;
        level = CLAMP(level, -farthest_level, farthest_level);
        float whole = (float)(int)(level + (level < 0 ? -0.499F : 0.499F));
        level = as_steps ? whole + (level - whole) * kept_remainder
                         : level - CLAMP(level, -dead_zone, dead_zone);
        by_luma[luma] = level > 0 ? level * highlight_share : level;
        tone_count++;
    }
    float one_byte =
        usual_range * SINK_UNITS / MAX(units_of(r->whole[KEY_DEPTH]->dark), SINK_UNITS);
    float gap = MAX(step / 5, tone_count > FEW_TONES ? unit / 4 : 0);
    if (as_steps)
        keep_tones_apart(p, tones.median, MAX((int)gap, 1), MIN(1.25F * one_byte, 0.6F), by_luma);
}

static void level_by_tone(const recipe *r, const masker *m, bool as_steps, uint16_t *levels)
{
    const picture *p = m->picture;
    float by_luma[256] = {0};
    tabulate_levels(r, m, as_steps, by_luma);
    float gain = sign_of(r) * (m->joints ? brick_face : 1);
    for (size_t i = 0; i < p->area; i++)
        levels[i] = stored_level(gain * by_luma[p->luma[i]]);
}

static void sink_joints(const recipe *r, const masker *m, uint16_t *levels)
{
    /* Joints that a line names are sunk whatever else it says. */
    float sign = r->whole[KEY_JOINTS]->choice == JOINTS_AUTO ? sign_of(r) : 1;
    for (size_t i = 0; i < m->picture->area; i++)
        levels[i] = m->joints[i] ? stored_level(sign * joint_level) : levels[i];
}

/* A leaf or a fleck is thinner towards its outline. */
static void sink_holes(const relief_map *relief, uint16_t *levels)
{
    const picture *p = relief->picture;
    const int per_hole = PER_LEVEL * 2 / 5;
    const int lowest = stored_level(hole_level);
    for (uint32_t y = 0, i = 0; y < p->height; y++)
        for (uint32_t x = 0; x < p->width; x++, i++) {
            int level = lowest;
            if (is_solid(p, i)) {
                size_t around[4];
                neighbours_of(p, x, y, relief->wraps, around);
                level = levels[i];
                for (int side = 0; side < 4; side++)
                    level -= is_solid(p, around[side]) ? 0 : per_hole;
            }
            levels[i] = (uint16_t)MAX(level, lowest);
        }
}

/* `step`, `invert` and `relief` on a line that has `where`. */
static void relevel_part(const stroke *s, masker *m, uint16_t *levels)
{
    bool flattens = (s->key == KEY_RELIEF && s->value->choice == LUMAT_RELIEF_NONE) ||
                    (s->key == KEY_STEP && s->value->dark * 255 > m->picture->tones.deviation);
    if (!flattens && !(s->key == KEY_INVERT && s->value->choice))
        return;
    const uint8_t *mask = lumat_mask_of(m, &s->where->texels);
    uint64_t sum = 0;
    uint64_t count = 0;
    for (size_t i = 0; i < m->picture->area; i++) {
        sum += mask[i] ? levels[i] : 0;
        count += mask[i];
    }
    for (size_t i = 0; count && i < m->picture->area; i++)
        if (mask[i])
            levels[i] = (uint16_t)(flattens ? sum / count : 2U * MIDDLE_LEVEL - levels[i]);
}

bool lumat_sink_texels(const recipe *r, masker *m, bool as_steps, relief_map *out)
{
    const picture *p = m->picture;
    uint16_t *levels = out->sinks;
    if (!as_steps || step_of(r) < calm_step)
        level_by_tone(r, m, as_steps, levels);
    else if (!lumat_level_plates(out, step_of(r), sign_of(r)))
        return false;
    if (m->joints)
        sink_joints(r, m, levels);
    if (p->traits >> ART_CUTOUT & 1)
        sink_holes(out, levels);
    for (size_t s = 0; s < r->stroke_count; s++)
        if (r->strokes[s].where)
            relevel_part(&r->strokes[s], m, levels);
    int top = 0;
    int bottom = 2 * MIDDLE_LEVEL;
    for (size_t i = 0; i < p->area; i++)
        if (is_solid(p, i)) {
            top = MAX(top, levels[i]);
            bottom = MIN(bottom, levels[i]);
        }
    float gain = units_of(out->depth) / MAX((float)(top - bottom), usual_range * PER_LEVEL);
    for (size_t i = 0; i < p->area; i++)
        out->sinks[i] = (uint16_t)((float)MAX(top - levels[i], 0) * gain + 0.5F);
    out->slope = MAX(out->depth / FULL_DEPTH, 1);

    /* With `where`, a depth says exactly how low those texels lie. */
    for (const stroke *s = r->strokes; s < r->strokes + r->stroke_count; s++) {
        const uint8_t *mask =
            s->key == KEY_DEPTH && s->where ? lumat_mask_of(m, &s->where->texels) : NULL;
        for (size_t i = 0; mask && i < p->area; i++)
            out->sinks[i] = mask[i] ? (uint16_t)units_of(s->value->dark) : out->sinks[i];
    }
    return true;
}

void lumat_sink_painted(relief_map *out)
{
    const picture *p = out->picture;
    int top = 255;
    int bottom = 0;
    while (top > 0 && !p->lumas.counts[top])
        top--;
    while (bottom < top && !p->lumas.counts[bottom])
        bottom++;
    /* People paint from black to white, which taken as a quarter of a node would be all cliff. */
    float gain = MIN(units_of(out->depth) / (float)MAX(top - bottom, 1), SINK_UNITS);
    for (size_t i = 0; i < p->area; i++)
        out->sinks[i] = (uint16_t)((float)(top - p->luma[i]) * gain + 0.5F);
    out->slope = MAX(out->depth / FULL_DEPTH, 1);
}
