/* The texels of _s: each of a recipe's values, painted in order over the texels that it names. */
#include "derive/maps.h"

#include <lumat/labpbr.h>

static uint8_t byte_of(rule_key key, float value)
{
    switch (key) {
    case KEY_F0:
        return lumat_encode_f0(value);
    case KEY_POROSITY:
        return lumat_encode_porosity(value);
    case KEY_SCATTERING:
        return value > 0 ? lumat_encode_scattering(value) : 0;
    case KEY_GLOW:
        return lumat_encode_emission(value);
    default:
        return lumat_encode_share(value);
    }
}

/* A range runs from two deviations below the mean brightness of its texels to two above. */
static void tabulate(const stroke *s, const picture *p, const uint8_t *mask, uint8_t bytes[256])
{
    const rule_value *v = s->value;
    if (s->key == KEY_METAL || v->dark == v->light) {
        uint8_t byte = s->key == KEY_METAL ? (uint8_t)v->choice : byte_of(s->key, v->dark);
        for (int luma = 0; luma < 256; luma++)
            bytes[luma] = byte;
        return;
    }
    spread tones = p->tones;
    if (mask) {
        histogram masked = {{0}};
        for (size_t i = 0; i < p->area; i++)
            masked.counts[p->luma[i]] += mask[i];
        tones = lumat_spread_of(&masked);
    }
    float rate = 0.25F / MAX(tones.deviation, 8);
    for (int luma = 0; luma < 256; luma++) {
        if (!p->is_used[luma])
            continue;
        float along = 0.5F + ((float)luma - tones.mean) * rate;
        bytes[luma] = byte_of(s->key, v->dark + (v->light - v->dark) * CLAMP(along, 0, 1));
    }
}

/* Porosity and scattering share a byte, and a 0 for one leaves the other alone. */
static uint8_t blue_after(rule_key key, uint8_t old, uint8_t byte)
{
    return byte || (old > LUMAT_MAX_POROSITY) == (key == KEY_SCATTERING) ? byte : old;
}

static void paint(const stroke *s, masker *m, uint8_t *metals, texel *out)
{
    const picture *p = m->picture;
    const uint8_t *mask = s->where ? lumat_mask_of(m, &s->where->texels) : NULL;
    uint8_t bytes[256];
    tabulate(s, p, mask, bytes);
    for (size_t i = 0; i < p->area; i++) {
        uint8_t byte = bytes[p->luma[i]];
        if (mask && !mask[i])
            continue;
        if (s->key == KEY_SMOOTHNESS)
            out[i].r = byte;
        else if (s->key == KEY_F0)
            out[i].g = byte;
        else if (s->key == KEY_METAL)
            metals[i] = byte;
        else if (s->key == KEY_GLOW)
            out[i].a = byte;
        else
            out[i].b = blue_after(s->key, out[i].b, byte);
    }
}

bool lumat_draw_surface(const recipe *r, masker *m, arena *memory, texel *out)
{
    const picture *p = m->picture;
    uint8_t *metals = lumat_arena_take(memory, p->area, 1);
    if (!metals)
        return false;
    const texel neutral = lumat_neutral(LUMAT_SPECULAR);
    for (size_t i = 0; i < p->area; i++)
        out[i] = neutral;
    for (const stroke *s = r->strokes; s < r->strokes + r->stroke_count; s++)
        if (s->key >= KEY_SMOOTHNESS)
            paint(s, m, metals, out);
    for (size_t i = 0; i < p->area; i++) {
        if (metals[i])
            out[i] = (texel){out[i].r, metals[i], 0, out[i].a};
        /* An opaque draw type shows these too. */
        if (!p->texels[i].a)
            out[i].a = LUMAT_NO_EMISSION;
    }
    return true;
}
