#include "core/sample/unwinder.h"

#include <dlfcn.h>
#include <unwind.h>

#include "core/base/loaded_objects.h"

typedef struct walk {
  uintptr_t interrupted_at; /* 0 once the handler's own frames are passed */
  uintptr_t *callers;
  uint32_t count, most;
} walk;

/* Taken from libgcc_s by name, since another library's routines of these names may take locks. */
static __typeof__(_Unwind_Backtrace) *walk_stack;
static __typeof__(_Unwind_GetIP) *frame_address;
static loaded_object library;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data) {
  walk *state = data;
  uintptr_t address = frame_address(frame);
  if (!state->interrupted_at && address) state->callers[state->count++] = address;
  if (address == state->interrupted_at) state->interrupted_at = 0;
  return state->count < state->most ? _URC_NO_REASON : _URC_END_OF_STACK;
}

uint32_t unwinder_find_callers(uintptr_t address, uintptr_t *callers, uint32_t most) {
  /* The unwinder rewrites the stack while it delivers an exception. */
  if (address >= library.start && address < library.end) return 0;
  walk state = {address, callers, 0, most};
  walk_stack(visit_frame, &state);
  return state.count;
}

bool unwinder_prepare(void) {
  void *handle = dlopen("libgcc_s.so.1", RTLD_NOW);
  if (!handle) return false;
  walk_stack = (__typeof__(walk_stack))dlsym(handle, "_Unwind_Backtrace");
  frame_address = (__typeof__(frame_address))dlsym(handle, "_Unwind_GetIP");
  if (!frame_address || !object_at((const void *)walk_stack, &library)) return false;
  /* Without this it calls dl_iterate_phdr, which deadlocks in a handler. */
  if (!object_mentions(&library, "_dl_find_object")) return false;
  /* The first walk sets up tables and binds symbols, which a handler must not do. */
  uintptr_t unused;
  unwinder_find_callers(UINTPTR_MAX, &unused, 1);
  return true;
}
