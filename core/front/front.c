/* The front: the library that is safe to preload into any process. It needs libc alone, and does
 * nothing until one of its names is called. docs/front.md describes it.
 *
 * This file has its ways in. It watches dlopen and dlsym, because they are how a program calls MPI
 * past a preloaded library. Both depend on who calls them, so they are stubs that jump on. */
#include "core/base/compiler.h"
#include "core/base/copies.h"
#include "core/front/definitions.h"
#include "core/front/loader.h"
#include "core/front/recorders.h"
#include "core/front/routing.h"
#include "core/front/unseen.h"

static void *before_dlopen(const char *path, int flags) {
  definitions_expect_library();
  if (!(flags & RTLD_NOLOAD)) slots_forget_routes();
  if (path && (flags & RTLD_DEEPBIND) && this_copy_records()) unseen_note_deep_binding(path);
  return loader_next_dlopen();
}

/* Fails as dlsym does, with a text for dlerror. The empty statement prevents a tail call, which
 * would make RTLD_NEXT start from the program. */
static void *find_nothing(void *scope, const char *name) {
  (void)scope;
  void *nothing = ((__typeof__(dlsym) *)loader_next_dlsym())(RTLD_NEXT, name);
  __asm__ volatile("" : "+r"(nothing));
  return nothing;
}

static bool is_recorded_function(const char *name) {
  loaded_object front;
  const slot *which = object_at((void *)find_nothing, &front)
                          ? slot_of_stub(loader_symbol_of(front.info.dlpi_name, name))
                          : NULL;
  return which && slot_kind(which) == KIND_MPI;
}

static bool is_within_mpi(const void *caller) {
  loaded_object from;
  return object_at(caller, &from) && object_mentions(&from, "PMPI_Comm_rank");
}

/* Sanitizers and allocators ask for libc's functions before they can serve any, so nothing is
 * called for a lookup of the next definition, or one that cannot be MPI's. */
static void *before_dlsym(void *scope, const char *name, const void *caller) {
  bool may_be_mpi = (name[0] | ' ') == 'm' && (name[1] | ' ') == 'p' && (name[2] | ' ') == 'i';
  if (scope == RTLD_NEXT) return loader_next_dlsym();
  if (scope != RTLD_DEFAULT) unseen_check_deep_bindings();
  if (!may_be_mpi) return loader_next_dlsym();
  void *address = loader_symbol(scope, name);
  const slot *which = slot_of_stub(address);
  if (which && !routing_can_serve(which, name, caller)) return (void *)find_nothing;
  if (!which && scope != RTLD_DEFAULT && is_recorded_function(name) && !is_within_mpi(caller) &&
      this_copy_records())
    unseen_note_lookup(name, address);
  return loader_next_dlsym();
}

/* A stub whose slot has no target for this caller comes here, and jumps to the result. */
void *front_route(slot *which, const void *caller, void *const *arguments) {
  KEEP_ERRNO;
  switch (slot_kind(which)) {
    case KIND_DLOPEN: return before_dlopen(arguments[0], (int)(intptr_t)arguments[1]);
    case KIND_DLSYM: return before_dlsym(arguments[0], arguments[1], caller);
    default: return routing_decide(which, caller);
  }
}

static void tell_while_mpi_is_loaded(void) {
  KEEP_ERRNO;
  unseen_tell();
}

EXPORT int dlclose(void *handle) {
  tell_while_mpi_is_loaded();
  if (recorder_loaded()) recorder_loaded()->before_unload();
  int error = ((__typeof__(dlclose) *)loader_next_dlclose())(handle);
  slots_forget_routes();
  if (recorder_loaded()) recorder_loaded()->after_unload();
  return error;
}

__attribute__((destructor)) static void at_exit(void) {
  tell_while_mpi_is_loaded();
  unseen_check_tool_in_front();
}

/* AddressSanitizer stops a program in which any library is loaded before its own, because that one
 * might replace malloc. The front does not. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer chose this name. */
EXPORT const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
