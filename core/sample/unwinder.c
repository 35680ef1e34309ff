#include "core/sample/unwinder.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

typedef struct walk {
  uintptr_t interrupted_at; /* 0 once the handler's own frames are passed */
  uintptr_t *callers;
  uint32_t count, most;
} walk;

/* Taken from libgcc_s by name, since another library's routines of these names may take locks. */
static __typeof__(_Unwind_Backtrace) *walk_stack;
static __typeof__(_Unwind_GetIP) *frame_address;
static uintptr_t library_start, library_size;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data) {
  walk *state = data;
  uintptr_t address = frame_address(frame);
  if (!state->interrupted_at && address) state->callers[state->count++] = address;
  if (address == state->interrupted_at) state->interrupted_at = 0;
  return state->count < state->most ? _URC_NO_REASON : _URC_END_OF_STACK;
}

uint32_t unwinder_find_callers(uintptr_t address, uintptr_t *callers, uint32_t most) {
  /* The unwinder rewrites the stack while it delivers an exception. */
  if (address - library_start < library_size) return 0;
  walk state = {address, callers, 0, most};
  walk_stack(visit_frame, &state);
  return state.count;
}

/* An unwinder that lacks _dl_find_object calls dl_iterate_phdr, which deadlocks in a handler. */
static bool takes_no_lock(const struct link_map *library) {
  static const char wanted[] = "_dl_find_object";
  uintptr_t names = 0, size = 0;
  for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  return names > library->l_addr && memmem((const void *)names, size, wanted, sizeof wanted);
}

bool unwinder_prepare(void) {
  void *handle = dlopen("libgcc_s.so.1", RTLD_NOW);
  struct link_map *library;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, (void *)&library) != 0 || !takes_no_lock(library))
    return false;
  walk_stack = (__typeof__(walk_stack))dlsym(handle, "_Unwind_Backtrace");
  frame_address = (__typeof__(frame_address))dlsym(handle, "_Unwind_GetIP");
  if (!walk_stack || !frame_address) return false;
  /* A library's code lies before its dynamic section. */
  library_start = library->l_addr;
  library_size = (uintptr_t)library->l_ld - library_start;
  /* The first walk sets up tables and binds symbols, which a handler must not do. */
  uintptr_t unused;
  unwinder_find_callers(UINTPTR_MAX, &unused, 1);
  return true;
}
