/* A mutex and a condition variable: C11's threads.h is missing from mingw-w64. */
#ifndef LUMAT_CORE_LOCK_H
#define LUMAT_CORE_LOCK_H

// clang-format off
#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef SRWLOCK mutex;
typedef CONDITION_VARIABLE condition;
static inline void mutex_init(mutex *m) { InitializeSRWLock(m); }
static inline void mutex_destroy(mutex *m) { (void)m; }
static inline void mutex_lock(mutex *m) { AcquireSRWLockExclusive(m); }
static inline void mutex_unlock(mutex *m) { ReleaseSRWLockExclusive(m); }
static inline void condition_init(condition *c) { InitializeConditionVariable(c); }
static inline void condition_destroy(condition *c) { (void)c; }
static inline void condition_wait(condition *c, mutex *m) { SleepConditionVariableSRW(c, m, INFINITE, 0); }
static inline void condition_wake_all(condition *c) { WakeAllConditionVariable(c); }
#elif defined(__wasm__)
/* A WebAssembly instance has one thread, which never has another to wait for. */
typedef char mutex;
typedef char condition;
static inline void mutex_init(const mutex *m) { (void)m; }
static inline void mutex_destroy(const mutex *m) { (void)m; }
static inline void mutex_lock(const mutex *m) { (void)m; }
static inline void mutex_unlock(const mutex *m) { (void)m; }
static inline void condition_init(const condition *c) { (void)c; }
static inline void condition_destroy(const condition *c) { (void)c; }
static inline void condition_wait(const condition *c, const mutex *m) { (void)c; (void)m; }
static inline void condition_wake_all(const condition *c) { (void)c; }
#else
#include <pthread.h>

typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;
static inline void mutex_init(mutex *m) { pthread_mutex_init(m, NULL); }
static inline void mutex_destroy(mutex *m) { pthread_mutex_destroy(m); }
static inline void mutex_lock(mutex *m) { pthread_mutex_lock(m); }
static inline void mutex_unlock(mutex *m) { pthread_mutex_unlock(m); }
static inline void condition_init(condition *c) { pthread_cond_init(c, NULL); }
static inline void condition_destroy(condition *c) { pthread_cond_destroy(c); }
static inline void condition_wait(condition *c, mutex *m) { pthread_cond_wait(c, m); }
static inline void condition_wake_all(condition *c) { pthread_cond_broadcast(c); }
#endif
// clang-format on

#endif
