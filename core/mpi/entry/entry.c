#include "core/mpi/entry/entry.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/message.h"
#include "core/mpi/entry/mpi_mismatch.h"
#include "core/mpi/entry/other_tools.h"
#include "core/plugins/loading.h"
#include "core/plugins/piggyback/carriers.h"
#include "core/plugins/piggyback/parcels.h"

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
