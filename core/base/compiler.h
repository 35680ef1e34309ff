/* The few compiler extensions that the recorder's hot path and its manners depend on. */
#ifndef MPITAP_CORE_BASE_COMPILER_H
#define MPITAP_CORE_BASE_COMPILER_H

#include <errno.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
/* For what a hot path calls only on its rare branches, which are then laid out apart. */
#define COLD __attribute__((cold))
#define EXPORT __attribute__((visibility("default")))
/* On a declaration, this lets other files reach a variable without the global offset table. */
#define HIDDEN __attribute__((visibility("hidden")))
/* Initial-exec needs no call to reach, but its room is scarce: keep such variables small. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define CALLER __builtin_return_address(0)
#define STACK_ADDRESS ((uintptr_t)__builtin_dwarf_cfa())

/* For a word that another thread or process reads without a lock. */
#define PUBLISH(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define POKE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)

/* Keeps stores in order, as a signal handler on this thread sees them. */
#define SIGNAL_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* Keeps a pointer in a register, where the compiler would work it out again for each use. */
#define WORKED_OUT_ONCE(pointer)  \
  ({                              \
    __auto_type once = (pointer); \
    __asm__("" : "+r"(once));     \
    once;                         \
  })

/* Volatile, since Clang assumes that an allocation leaves errno alone, and would drop the store. */
#define ERRNO (*(volatile int *)&errno)

static inline void restore_errno(const int *saved) { ERRNO = *saved; }

/* Every path from the program to a system call starts with this. */
#define KEEP_ERRNO __attribute__((cleanup(restore_errno), unused)) const int saved_errno = ERRNO

#endif
