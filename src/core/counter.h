/* A count of references that threads share. MSVC has no stdatomic.h unless asked, so Windows uses
 * its own intrinsics with every compiler. */
#ifndef LUMAT_CORE_COUNTER_H
#define LUMAT_CORE_COUNTER_H

#include <stdbool.h>

// clang-format off
#if defined(_WIN32)
#include <intrin.h>

typedef volatile long counter;
static inline void counter_start(counter *c) { *c = 1; }
static inline void counter_add(counter *c) { _InterlockedIncrement(c); }
static inline bool counter_drop(counter *c) { return _InterlockedDecrement(c) == 0; }
static inline bool counter_is_one(counter *c) { return _InterlockedCompareExchange(c, 1, 1) == 1; }
#else
#include <stdatomic.h>

typedef atomic_uint counter;
static inline void counter_start(counter *c) { atomic_init(c, 1); }
static inline void counter_add(counter *c) { atomic_fetch_add_explicit(c, 1, memory_order_relaxed); }
/* Returns whether that was the last. */
static inline bool counter_drop(counter *c) { return atomic_fetch_sub_explicit(c, 1, memory_order_acq_rel) == 1; }
static inline bool counter_is_one(counter *c) { return atomic_load_explicit(c, memory_order_acquire) == 1; }
#endif
// clang-format on

#endif
