/* Height from brightness: lighter is higher, by about one level for each standard deviation. */
#include "derive/maps.h"

#include <string.h>

/* Levels are kept in the sinks' own array until their range is known. */
enum { PER_LEVEL = 1024, MIDDLE = 8 * PER_LEVEL };
enum { FEW_TONES = 12 /* Up to this many, each was chosen; more are noise or a gradient. */ };

static const float farthest_level = 2.5F, hole_level = -3, joint_level = -2.5F;
static const float usual_range = 4; /* Art with fewer levels is shallower than its `depth`. */
static const float kept_remainder = 0.15F, brick_face = 0.6F;
static const float calm_step = 0.1F * 255;

static uint16_t stored(float level)
{
    return (uint16_t)(level * PER_LEVEL + MIDDLE + 0.5F);
}

static float units_of(float depth)
{
    return MIN(depth, FULL_DEPTH) / FULL_DEPTH * 255 * SINK_UNITS;
}

bool lumat_find_joints(const recipe *r, masker *m, arena *memory)
{
    const picture *p = m->picture;
    uint8_t *joints = NULL;
    for (size_t s = 0; s < r->stroke_count; s++) {
        const stroke *stroke = &r->strokes[s];
        bool sinks = stroke->value->choice != JOINTS_NONE;
        if (stroke->key != KEY_JOINTS || (!joints && !sinks))
            continue;
        joints = joints ? joints : lumat_arena_take(memory, p->area, 1);
        if (!joints)
            return false;
        if (stroke->where) {
            const uint8_t *mask = lumat_mask_of(m, &stroke->where->texels);
            for (size_t i = 0; i < p->area; i++)
                joints[i] = mask[i] ? sinks : joints[i];
        } else if (stroke->value->choice == JOINTS_LISTED) {
            memcpy(joints, lumat_mask_of(m, &stroke->value->texels), p->area);
        } else if (!lumat_find_mortar(p, joints)) {
            memset(joints, 0, p->area);
        }
    }
    m->joints = joints && memchr(joints, 1, p->area) ? joints : NULL;
    m->latest = NULL;
    return true;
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

static void level_texels(const recipe *r, const masker *m, bool as_steps, uint16_t *levels)
{
    const picture *p = m->picture;
    spread tones = p->tones;
    if (m->joints) {
        histogram faces = {{0}};
        for (size_t i = 0; i < p->area; i++)
            faces.counts[p->luma[i]] += is_solid(p, i) && !m->joints[i];
        tones = lumat_spread_of(&faces);
    }
    float step = r->whole[KEY_STEP]->dark * 255;
    float unit = MAX(tones.deviation, MAX(step, 1));
    /* On a mirror the faintest step shows, so a large `step` also levels what lies within it. */
    float kept = step < calm_step ? kept_remainder : 0;
    float by_luma[256];
    size_t tone_count = 0;
    for (uint32_t luma = 0; luma < 256; luma++) {
        if (!p->lumas.counts[luma])
            continue;
        /* From the median, so that the commonest tone is never on the edge between two levels. */
        float level = ((float)luma - (float)tones.median) / unit;
        level = CLAMP(level, -farthest_level, farthest_level);
        float whole = (float)(int)(level + (level < 0 ? -0.499F : 0.499F));
        float within = kept > 0 ? 0 : CLAMP(level, -0.5F, 0.5F);
        by_luma[luma] = as_steps ? whole + (level - whole) * kept : level - within;
        tone_count++;
    }
    float one_byte =
        usual_range * SINK_UNITS / MAX(units_of(r->whole[KEY_DEPTH]->dark), SINK_UNITS);
    float gap = MAX(step / 5, tone_count > FEW_TONES ? unit / 4 : 0);
    if (as_steps && kept > 0)
        keep_tones_apart(p, tones.median, MAX((int)gap, 1), MIN(1.25F * one_byte, 0.6F), by_luma);
    float sign = r->whole[KEY_INVERT]->choice ? -1 : 1;
    uint16_t table[256];
    for (uint32_t luma = 0; luma < 256; luma++)
        if (p->lumas.counts[luma])
            table[luma] = stored(sign * by_luma[luma] * (m->joints ? brick_face : 1));
    /* Joints that a line names are sunk whatever else it says. */
    bool raised = sign < 0 && r->whole[KEY_JOINTS]->choice == JOINTS_AUTO;
    uint16_t joint = stored(raised ? -joint_level : joint_level);
    for (size_t i = 0; i < p->area; i++) {
        if (!is_solid(p, i))
            levels[i] = stored(hole_level);
        else
            levels[i] = m->joints && m->joints[i] ? joint : table[p->luma[i]];
    }
}

/* A leaf or a fleck is thinner towards its outline. */
static void round_outline(const relief_map *relief, uint16_t *levels)
{
    const picture *p = relief->picture;
    const int per_hole = PER_LEVEL * 2 / 5;
    for (uint32_t y = 0; y < p->height; y++) {
        size_t row = (size_t)y * p->width;
        size_t above = (size_t)before(y, p->frame_height, relief->wraps) * p->width;
        size_t below = (size_t)after(y, p->frame_height, relief->wraps) * p->width;
        for (uint32_t x = 0; x < p->width; x++) {
            if (!is_solid(p, row + x))
                continue;
            int holes = !is_solid(p, row + before(x, p->frame_width, relief->wraps)) +
                        !is_solid(p, row + after(x, p->frame_width, relief->wraps)) +
                        !is_solid(p, above + x) + !is_solid(p, below + x);
            levels[row + x] = (uint16_t)MAX(levels[row + x] - holes * per_hole, stored(hole_level));
        }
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
            levels[i] = (uint16_t)(flattens ? sum / count : 2U * MIDDLE - levels[i]);
}

void lumat_sink_texels(const recipe *r, masker *m, bool as_steps, relief_map *out)
{
    const picture *p = m->picture;
    uint16_t *levels = out->sinks;
    level_texels(r, m, as_steps, levels);
    if (p->traits >> ART_CUTOUT & 1)
        round_outline(out, levels);
    for (size_t s = 0; s < r->stroke_count; s++)
        if (r->strokes[s].where)
            relevel_part(&r->strokes[s], m, levels);
    int top = 0;
    int bottom = 2 * MIDDLE;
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
