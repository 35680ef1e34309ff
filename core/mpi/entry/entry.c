#include "core/mpi/entry/entry.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/api/recorder.h"
#include "core/base/config.h"
#include "core/base/copies.h"
#include "core/base/linkage.h"
#include "core/base/message.h"
#include "core/base/skip.h"
#include "core/mpi/entry/mpi_mismatch.h"
#include "core/mpi/entry/other_tools.h"
#include "core/plugins/loading.h"
#include "core/plugins/piggyback/routines.h"
#include "core/plugins/piggyback/wire_messages.h"

/* An MPI need not export every Fortran spelling, or any but the profiling ones. */
static void *next_fortran(const char *symbol) {
  char pmpi_name[sizeof((entry_point *)0)->symbol + 2] = "p";
  size_t length = 1;
  for (; *symbol; symbol++) pmpi_name[length++] = (char)tolower((unsigned char)*symbol);
  while (pmpi_name[length - 1] == '_') pmpi_name[--length] = '\0';
  pmpi_name[length] = '_';
  void *next = linkage_next(pmpi_name + 1);
  return next ? next : linkage_find(pmpi_name);
}

static void *next_definition(const entry_point *entry) {
  void *next = linkage_next(entry->symbol);
  if (next) return next;
  if (entry->binding == BINDING_C) {
    char pmpi_name[sizeof entry->symbol + 1];
    snprintf(pmpi_name, sizeof pmpi_name, "P%s", entry->symbol);
    next = linkage_find(pmpi_name);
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

/* Intel MPI's libmpi_ilp64 has routines of the usual names that take 8-byte integers, also in
 * statuses and arrays. They end in C calls, which are counted in their place. */
static bool takes_wide_integers(const entry_point *entry) {
  if (entry->binding != BINDING_FORTRAN || !linkage_find("MPIR_FILP64_NeedInit")) return false;
  if (process_start())
    process_note(NULL,
                 "Fortran calls with 8-byte integers are counted as the C calls that MPI makes of "
                 "them, so their call sites lie within MPI; --callers 3 shows the program's");
  return true;
}

/* Also adds the function to the list in the run. */
static bool is_skipped(const entry_point *entry) {
  static bool listed[MOST_FUNCTIONS];
  static char names[8192];
  if (process_disabled || !process_start()) return false;
  STORE_LOCKED;
  const char *list = config_text(SETTING_SKIP), *name = function_table[entry->function].name;
  char why[512];
  if (!skip_list_check(list, why, sizeof why)) say_once("skip", "%s", why);
  if (!entry->routine || !skip_list_has(list, name)) return false; /* 0 is MPI_Pcontrol's */
  if (listed[entry->function]) return true;
  size_t used = strlen(names);
  snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", name);
  process_text(TEXT_SKIPPED, names);
  return listed[entry->function] = true;
}

void *entry_resolve(entry_point *entry, const layer_tables *layer) {
  KEEP_ERRNO;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, check_what_is_loaded);
  plugins_load_configured();
  other_tools_check_start();
  void *next = layer->pmpi_routines ? layer->pmpi_routines[entry->routine] : next_definition(entry);
  if (!next) {
    /* Without mpitap, the dynamic loader would have ended the program here, with this status. */
    say("the program calls %s, which its MPI library does not have", entry->symbol);
    _Exit(127);
  }
  bool is_left_alone = takes_wide_integers(entry) || is_skipped(entry);
  if (piggyback_size && !is_left_alone)
    next = piggyback_divert(*layer->piggyback_routines, entry->routine, next);
  if (is_left_alone) POKE(entry->bypass, next);
  PUBLISH(entry->next, next);
  return next;
}
