/* Finding the joints of masonry, which may be darker, lighter or greyer than its bricks. */
#include "derive/maps.h"

#include <string.h>

/* How a mask lies across the rows. Nothing here changes when a tile is shifted. */
typedef struct lattice {
    size_t count;
    size_t courses;  /* Runs of rows that it fills. */
    size_t thickest; /* The longest of those runs. */
    size_t upright;  /* Its texels outside those rows. */
} lattice;

/* A mask's values: in the pattern; not in it; and so unlike it that a row is broken there. */
enum { OUTSIDE, INSIDE, BREAK, SPECK = INSIDE | BREAK /* Was inside, and is dropped. */ };

static bool fills_row(const picture *p, const uint8_t *mask, size_t y, size_t most_breaks,
                      size_t *count)
{
    size_t breaks = 0;
    *count = 0;
    for (size_t x = 0; x < p->width; x++) {
        *count += mask[y * p->width + x] == INSIDE;
        breaks += mask[y * p->width + x] == BREAK;
    }
    return *count * 5 >= (size_t)p->width * 4 && breaks <= most_breaks;
}

static bool is_joint_pattern(const picture *p, const uint8_t *mask, size_t most_breaks)
{
    assert(p->height > 0);
    lattice l = {0};
    size_t run = 0;
    /* The first lap only finds how a run that wraps begins. */
    for (size_t y = 0; y < 2 * (size_t)p->height; y++) {
        size_t count = 0;
        run = fills_row(p, mask, y % p->height, most_breaks, &count) ? run + 1 : 0;
        if (y < p->height)
            continue;
        l.count += count;
        l.courses += run == 1;
        l.thickest = MAX(l.thickest, run);
        l.upright += run ? 0 : count;
    }
    return l.courses >= 2 * (size_t)(p->height / p->frame_height) && l.upright &&
           l.count * (uint64_t)100 <= p->area * (uint64_t)52 &&
           l.thickest <= MAX(p->frame_height / 8, 1);
}

/* Grey mortar between coloured bricks, whichever is lighter. */
static bool find_by_colour(const picture *p, uint8_t *out)
{
    enum { FAINT = 16 };
    histogram saturations = {{0}};
    for (size_t i = 0; i < p->area; i++) {
        out[i] = (uint8_t)(chroma_of(p->texels[i]) * 255 / (value_of(p->texels[i]) + 48));
        saturations.counts[out[i]]++;
    }
    uint32_t split = lumat_split_of(&saturations, 0);
    for (size_t i = 0; i < p->area; i++)
        out[i] = out[i] < split ? INSIDE : OUTSIDE;
    return lumat_spread_of(&saturations).deviation >= FAINT && is_joint_pattern(p, out, 0);
}

/* Drops the specks on the bricks: what is neither in a course, nor part of an upright line. */
static void keep_lines(const picture *p, uint8_t *mask, size_t most_breaks)
{
    for (uint32_t y = 0; y < p->height; y++) {
        size_t count = 0;
        if (fills_row(p, mask, y, most_breaks, &count))
            continue;
        uint8_t *row = mask + (size_t)y * p->width;
        const uint8_t *above = mask + (size_t)before(y, p->frame_height, true) * p->width;
        const uint8_t *below = mask + (size_t)after(y, p->frame_height, true) * p->width;
        for (uint32_t x = 0; x < p->width; x++) {
            bool between = (above[x] & INSIDE) + (below[x] & INSIDE) == 2;
            row[x] = row[x] == INSIDE && !between ? SPECK : row[x];
        }
    }
}

/* A row of the bricks' lit edges is light too, but each upright joint breaks it. */
static bool find_by_tone(const picture *p, uint8_t *out)
{
    enum { DIMMEST_MORTAR = 80 };
    for (size_t i = 0; i < p->area; i++) {
        uint8_t other = (float)p->luma[i] > p->tones.mean ? BREAK : OUTSIDE;
        out[i] = (float)p->luma[i] < p->tones.mean - 0.5F * p->tones.deviation ? INSIDE : other;
    }
    /* Dark joints are the rule, even where a lit corner cuts into them. */
    if (is_joint_pattern(p, out, p->width / 16)) {
        keep_lines(p, out, p->width / 16);
        return true;
    }
    uint32_t split = 0;
    for (int attempt = 0; attempt < 2; attempt++) {
        split = lumat_split_of(&p->lumas, split);
        for (size_t i = 0; i < p->area; i++) {
            uint8_t other =
                (float)p->luma[i] < p->tones.mean + 0.3F * p->tones.deviation ? BREAK : OUTSIDE;
            out[i] = p->luma[i] >= split ? INSIDE : other;
        }
        if (split >= DIMMEST_MORTAR && is_joint_pattern(p, out, p->width / 40))
            return true;
    }
    return false;
}

/* Fills `out` with the joints between bricks. False if there is none. */
static bool find_mortar(const picture *p, uint8_t *out)
{
    if (!find_by_colour(p, out) && !find_by_tone(p, out))
        return false;
    for (size_t i = 0; i < p->area; i++)
        out[i] = out[i] == INSIDE;
    return true;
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
        } else if (!find_mortar(p, joints)) {
            memset(joints, 0, p->area);
        }
    }
    m->joints = joints && memchr(joints, 1, p->area) ? joints : NULL;
    m->latest = NULL;
    return true;
}
