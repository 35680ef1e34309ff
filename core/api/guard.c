#include "core/api/guard.h"

#include <signal.h>

/* False if the open call is gone, because a signal handler left it by longjmp. */
static bool interrupts_open_call(uintptr_t stack) {
  stack_t alternate;
  return stack < this_thread.in_api ||
         (sigaltstack(NULL, &alternate) == 0 && alternate.ss_flags & SS_ONSTACK);
}

thread *api_enter_slowly(uintptr_t stack) {
  if (store_is_held() || (this_thread.in_api && interrupts_open_call(stack))) return NULL;
  this_thread.in_api = stack;
  thread *self = thread_get();
  if (!self) this_thread.in_api = 0;
  return self;
}
