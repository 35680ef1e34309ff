#include "core/mpi/entry/entry.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/api/recorder.h"
#include "core/base/copies.h"
#include "core/base/linkage.h"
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
  void *next = linkage_next(twin + 1);
  return next ? next : linkage_find(twin);
}

static void *next_definition(const entry_point *entry) {
  void *next = linkage_next(entry->symbol);
  if (next) return next;
  if (entry->binding == BINDING_C) {
    char twin[sizeof entry->symbol + 1];
    snprintf(twin, sizeof twin, "P%s", entry->symbol);
    next = linkage_find(twin);
  } else {
    next = next_fortran(entry->symbol);
  }
  return next;
}

/* The front has made both checks for a recorder that it loads. */
static void check_what_is_loaded(void) {
  if (linkage_is_behind_front()) return;
  if (!this_copy_records()) recorder_disable();
  exit_on_mpi_mismatch();
}

void *entry_resolve(entry_point *entry, const twin_table *twins) {
  KEEP_ERRNO;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, check_what_is_loaded);
  plugins_load_configured();
  other_tools_check_start();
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
