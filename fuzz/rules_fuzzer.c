/* Any text is refused with a fault that lies inside one line, or derives maps that fit their art.
 * The art's size, use and texels come from the text's hash. */
#include "core/basics.h"

#include <lumat/derive.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SIDE = 24 };

typedef struct input {
    const char *text;
    size_t size, faults;
} input;

static void check_fault(void *user, const lumat_diagnostic *d)
{
    input *in = user;
    lumat_line line = lumat_rules_line(in->text, in->size, d->offset);
    if (d->offset + d->length > line.offset + line.length || line.offset + line.length > in->size)
        abort();
    in->faults++;
}

static void derive_something(const lumat_rules *rules, uint64_t seed)
{
    static const char *const names[] = {"m_gold_ore.png", "bricks.png", "torch.png", "a"};
    static const char *const groups[] = {"wood"};
    static const lumat_node_facts nodes[] = {{"m:lit", "normal", "wood_step", .light_source = 9},
                                             {"m:a", "plantlike", .groups = groups, 1}};
    static texel texels[LARGEST_SIDE * LARGEST_SIDE];
    const uint64_t bits[2] = {lumat_hash(&seed, sizeof seed, 1), lumat_hash(&seed, sizeof seed, 2)};
    texel palette[4];
    memcpy(palette, bits, sizeof palette);
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = palette[lumat_hash(&i, sizeof i, seed) % 4];
    const lumat_image albedo = {(const uint8_t *)texels, (uint32_t)(seed % LARGEST_SIDE + 1),
                                (uint32_t)((seed >> 8) % LARGEST_SIDE + 1)};
    const lumat_image painted = {albedo.rgba, (uint32_t)((seed >> 40) % LARGEST_SIDE + 1),
                                 (uint32_t)((seed >> 48) % 8 + 1)};
    const lumat_art art = {sizeof art,
                           names[seed >> 16 & 3],
                           albedo,
                           nodes,
                           (size_t)(seed >> 18 & 255) % 3,
                           (lumat_art_use)((seed >> 26 & 63) % 5),
                           .painted = {{0}, painted, painted},
                           .painted_channels = seed >> 63 ? (uint32_t)(seed >> 56) : 0,
                           .detail = 64};
    lumat_derived *d = NULL;
    if (lumat_derive(rules, &art, &d) != LUMAT_OK || !d->reason_count)
        abort();
    for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT; plane++) {
        lumat_image made = d->planes[plane];
        if (made.width % albedo.width || made.width / albedo.width * albedo.height != made.height)
            abort();
    }
    lumat_derived_free(d);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = {(const char *)data, size, 0};
    lumat_rules *rules = NULL;
    if (lumat_rules_create(NULL, &rules) != LUMAT_OK)
        abort();
    lumat_status status =
        lumat_rules_add(rules, "fuzz", in.text, size, &(lumat_reporter){check_fault, &in});
    if ((status == LUMAT_OK) != (in.faults == 0))
        abort();
    derive_something(rules, lumat_hash(data, size, 0));
    lumat_rules_destroy(rules);
    return 0;
}
