#include "core/mpi/wrapper.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/message.h"
#include "core/mpi/company.h"
#include "core/mpi/piggyback/carriers.h"
#include "core/mpi/piggyback/parcels.h"
#include "core/mpi/plugins/loading.h"
#include "core/mpi/plugins/rivals.h"

/* An MPI need not export every Fortran spelling, or any but the profiling ones. */
static void *next_fortran(const char *symbol) {
  char twin[sizeof((entry_point *)0)->symbol + 2] = "p";
  size_t length = 1;
  for (; *symbol; symbol++) twin[length++] = (char)tolower((unsigned char)*symbol);
  while (twin[length - 1] == '_') twin[--length] = '\0';
  twin[length] = '_';
  void *next = dlsym(RTLD_NEXT, twin + 1);
  return next ? next : dlsym(RTLD_DEFAULT, twin);
}

static void *next_definition(const entry_point *entry) {
  void *next = dlsym(RTLD_NEXT, entry->symbol);
  if (next) return next;
  if (entry->binding == BINDING_C) {
    char twin[sizeof entry->symbol + 1];
    snprintf(twin, sizeof twin, "P%s", entry->symbol);
    next = dlsym(RTLD_DEFAULT, twin);
  } else {
    next = next_fortran(entry->symbol);
  }
  dlerror();
  return next;
}

void *entry_resolve(entry_point *entry, const twin_table *twins) {
  KEEP_ERRNO;
  check_company();
  plugins_load_configured();
  rivals_check_start();
  void *next = twins->routines ? twins->routines[entry->twin] : next_definition(entry);
  if (!next) {
    /* Without mpitap, the dynamic loader would have ended the program here, with this status. */
    say("the program calls %s, which its MPI library does not have", entry->symbol);
    _Exit(127);
  }
  if (piggyback_size) next = carrier_divert(*twins->carriers, entry->twin, next);
  POKE(entry->next, next);
  return next;
}

site *entry_site_slowly(entry_point *entry, const twin_table *twins, const void *caller) {
  entry_next(entry, twins);
  if (this_thread.inside == UINTPTR_MAX) return NULL;
  call_release(); /* in case the last call was left by longjmp */
  thread *self = thread_get();
  if (!self) return NULL;
  if (self->tracing) channels_catch_up(self);
  return site_find(self, entry, &function_table[entry->function], entry->binding, caller);
}

thread *call_enter_cold(entry_point *entry, const twin_table *twins, const void *caller,
                        uintptr_t stack) {
  thread *self = call_enter(entry, twins, caller);
  if (self) this_thread.inside = stack;
  return self;
}

bool call_enter_local_cold(entry_point *entry, const twin_table *twins, const void *caller,
                           uintptr_t stack) {
  bool counted = call_enter_local(entry, twins, caller);
  if (counted) this_thread.inside = stack;
  return counted;
}

void call_start_cold(thread *self) { call_start(self); }
void call_stop_cold(thread *self) { call_stop(self); }
void call_close_cold(thread *self) { call_close(self); }

void call_abandon(thread *self) {
  call_stop(self);
  completion_end(self);
  if (HOOKED) hooks_after(MPI_ERR_UNKNOWN);
  call_close(self);
}
