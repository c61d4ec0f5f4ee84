/* A material, and overlays that have yet to be drawn on it. Drawing them all in one pass writes
 * each texel once, and reads nothing that is clear or that a later overlay hides. Large images are
 * bound by memory, so that is most of their cost. */
#ifndef LUMAT_CORE_PILE_H
#define LUMAT_CORE_PILE_H

#include "core/primitives.h"

enum { MOST_OVERLAYS = 7 };

typedef struct pile {
    lumat_material base;
    size_t count;
    unsigned backwards; /* A bit for each overlay that is to be given a half turn. */
    lumat_material overlays[MOST_OVERLAYS];
} pile;

/* Whether an overlay with these sizes can be drawn backwards, which is a half turn at no cost. */
bool lumat_pile_turns_freely(const lumat_material *bottom, const lumat_material *top,
                             const drawing *how);

/* These return false when memory runs out. */

/* lumat_draw(), now or later, which may leave *top empty. Ask for a half turn of the top only if
 * that is free. */
bool lumat_pile_draw(const kernels *kernels, pile *bottom, lumat_material *top, const drawing *how,
                     bool half_turn);
bool lumat_pile_scale(const kernels *kernels, pile *p, uint32_t width, uint32_t height);
bool lumat_pile_draw_overlays(const kernels *kernels, pile *p);

/* The material with every overlay drawn; NULL when memory runs out. */
static inline lumat_material *settled(const kernels *kernels, pile *p)
{
    return !p->count || lumat_pile_draw_overlays(kernels, p) ? &p->base : NULL;
}

static inline void pile_clear(pile *p)
{
    while (p->count > 0)
        lumat_material_clear(&p->overlays[--p->count]);
    p->backwards = 0;
    lumat_material_clear(&p->base);
}

#endif
