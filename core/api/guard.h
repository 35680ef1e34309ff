/* The way into every function that the program calls, other than MPI's. A signal handler, or an
 * instrumented malloc, may call one while the recorder is half way through a change. Such a call is
 * skipped. */
#ifndef MPITAP_CORE_API_GUARD_H
#define MPITAP_CORE_API_GUARD_H

#include "core/profile/thread_pool.h"

COLD thread *api_enter_slowly(uintptr_t stack);

INLINE thread *api_enter(uintptr_t stack) {
  thread *self = this_thread.self;
  if (unlikely(!thread_is_current(self) || (this_thread.inside | this_thread.in_api)))
    return api_enter_slowly(stack);
  this_thread.in_api = stack;
  SIGNAL_FENCE();
  return self;
}

INLINE void api_leave(thread *const *self) {
  SIGNAL_FENCE();
  if (likely(*self)) this_thread.in_api = 0;
}

/* Declares the thread's state for the rest of the scope. It is null if the call is to be skipped.
 */
#define API_CALL(self) \
  __attribute__((cleanup(api_leave))) thread *const self = api_enter(STACK_ADDRESS)

#endif
