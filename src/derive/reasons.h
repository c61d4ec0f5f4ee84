/* Saying which line or fact decided each value of a result. */
#ifndef LUMAT_DERIVE_REASONS_H
#define LUMAT_DERIVE_REASONS_H

#include "derive/recipe.h"

/* Sets out->reasons from the rest of it. False when memory runs out. */
bool lumat_give_reasons(const recipe *r, const texture_facts *facts, bool has_joints, arena *memory,
                        lumat_derived *out);

#endif
