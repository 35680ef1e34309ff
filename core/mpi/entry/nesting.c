#include "core/mpi/entry/nesting.h"

#include <fnmatch.h>
#include <unwind.h>

#include "core/base/loaded_objects.h"

enum { KEYS = 1024, PROBES = 8 };

/* The linker's names for the ends of the code that is marked OPENS_CALLS. */
extern HIDDEN const char __start_mpitap_wrappers[], __stop_mpitap_wrappers[];

typedef struct wrapper_search {
  const char *callee; /* an address in the function that the next frame has called */
  bool is_gone;
} wrapper_search;

static _Unwind_Reason_Code look_at_frame(struct _Unwind_Context *context, void *data) {
  wrapper_search *search = data;
  uintptr_t callee_stack = _Unwind_GetCFA(context);
  if (callee_stack < this_thread.inside) {
    search->callee = (const char *)_Unwind_GetIP(context) - 1;
    return _URC_NO_REASON;
  }
  search->is_gone = callee_stack != this_thread.inside ||
                    search->callee < __start_mpitap_wrappers ||
                    search->callee >= __stop_mpitap_wrappers;
  return _URC_END_OF_STACK;
}

/* Where a frame cannot be unwound, the open call is taken to be there still. */
static bool wrapper_is_gone(void) {
  wrapper_search search = {NULL, false};
  _Unwind_Backtrace(look_at_frame, &search);
  return search.is_gone;
}

/* MPICH's Fortran routines call the C ones every time. */
static bool is_in_fortran_library(const void *caller) {
  loaded_object object;
  return object_at(caller, &object) && fnmatch("libmpi*fort*", object_soname(&object), 0) == 0;
}

bool call_is_nested(entry_point *entry, const void *caller, uintptr_t stack) {
  static uintptr_t keys[KEYS];
  if (stack >= this_thread.inside) return false;
  if (this_thread.inside == UINTPTR_MAX || PEEK(entry->caller_in_mpi) == caller) return true;
  uintptr_t key = (uintptr_t)caller + (this_thread.inside - stack) * 0x3779b1;
  uintptr_t *place = &keys[key % (KEYS - PROBES - 1)];
  for (int left = PROBES; left && PEEK(*place) && PEEK(*place) != key; left--) place++;
  if (PEEK(*place) == key) return true;
  KEEP_ERRNO;
  if (wrapper_is_gone()) return false;
  POKE(*place, key);
  if (is_in_fortran_library(caller)) PUBLISH(entry->caller_in_mpi, caller);
  return true;
}
