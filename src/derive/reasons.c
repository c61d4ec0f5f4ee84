#include "derive/reasons.h"

#include "derive/painted.h"

static const struct painted_key {
    lumat_plane plane;
    uint32_t channel;
    const char *name;
    rule_key hides[2];
} painted_keys[] = {
    {LUMAT_NORMAL, LUMAT_CHANNEL_NORMAL, "normal", {KEY_WHERE, KEY_WHERE}},
    {LUMAT_NORMAL, LUMAT_CHANNEL_OCCLUSION, "occlusion", {KEY_WHERE, KEY_WHERE}},
    {LUMAT_NORMAL, LUMAT_CHANNEL_HEIGHT, "height", {KEY_INVERT, KEY_STEP}},
    {LUMAT_SPECULAR, LUMAT_CHANNEL_SMOOTHNESS, "smoothness", {KEY_SMOOTHNESS, KEY_WHERE}},
    {LUMAT_SPECULAR, LUMAT_CHANNEL_METAL, "metal", {KEY_METAL, KEY_F0}},
    {LUMAT_SPECULAR, LUMAT_CHANNEL_POROSITY, "porosity", {KEY_POROSITY, KEY_SCATTERING}},
    {LUMAT_SPECULAR, LUMAT_CHANNEL_EMISSION, "glow", {KEY_GLOW, KEY_WHERE}},
};

/* Where a line left the choice to the art, this gives what came of it. */
static void settle_auto(const stroke *s, const lumat_derived *result, bool has_joints,
                        lumat_reason *out)
{
    if (s->key == KEY_RELIEF && s->value->choice == RELIEF_AUTO) {
        static const char *const outcomes[][2] = {{"none", "the art is flat"},
                                                  {"steps", "it is pixel art"},
                                                  {"smooth", "the art is large"}};
        out->value = outcomes[result->relief][0];
        out->fact = outcomes[result->relief][1];
    } else if (s->key == KEY_JOINTS && s->value->choice == JOINTS_AUTO) {
        out->fact = has_joints ? "mortar found in the art" : "no mortar found in the art";
    } else if (s->key == KEY_WRAP && s->value->choice == SWITCH_AUTO) {
        out->value = result->wraps ? "yes" : "no";
        out->fact = result->wraps ? "it is a tile" : "it is a sprite or a skin";
    }
}

bool lumat_give_reasons(const recipe *r, const texture_facts *facts, bool has_joints, arena *memory,
                        lumat_derived *out)
{
    lumat_reason *reasons =
        lumat_arena_take(memory, r->stroke_count + COUNT_OF(painted_keys) + 1, sizeof *reasons);
    if (!reasons)
        return false;
    uint32_t painted = lumat_painted_channels(facts->art, LUMAT_NORMAL) |
                       lumat_painted_channels(facts->art, LUMAT_SPECULAR);
    uint32_t hidden = r->class == CLASS_NONE ? ~(1U << KEY_CLASS) : 0;
    for (size_t i = 0; i < COUNT_OF(painted_keys); i++)
        if (painted & painted_keys[i].channel)
            hidden |= 1U << painted_keys[i].hides[0] | 1U << painted_keys[i].hides[1];

    size_t count = 0;
    for (rule_key key = 0; key < KEY_WHERE; key++)
        for (const stroke *s = r->strokes; s < r->strokes + r->stroke_count; s++) {
            if (s->key != key || hidden >> key & 1)
                continue;
            reasons[count] = (lumat_reason){
                lumat_rule_key(key), s->value->text, s->where ? s->where->text : NULL,
                &s->rule->about, lumat_describe_selection(s->rule, facts, s->class, memory)};
            settle_auto(s, out, has_joints, &reasons[count++]);
        }
    if (r->withheld_glow && !(hidden >> KEY_GLOW & 1))
        reasons[count++] = (lumat_reason){"glow", "withheld", NULL, &r->withheld_glow->about,
                                          "an unlit node shares the file"};
    for (size_t i = 0; r->class != CLASS_NONE && i < COUNT_OF(painted_keys); i++)
        if (painted & painted_keys[i].channel)
            reasons[count++] =
                (lumat_reason){painted_keys[i].name, "painted", .fact = "a painted map"};
    out->reasons = reasons;
    out->reason_count = count;
    return !memory->failed;
}
