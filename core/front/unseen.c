#include "core/front/unseen.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/copies.h"
#include "core/base/explained.h"
#include "core/base/launch_id.h"
#include "core/base/message.h"
#include "core/front/loader.h"
#include "core/front/recorders.h"
#include "core/front/slots.h"

typedef struct cause {
  const char *format;
  const char *library, *subject; /* null until it is found; `library` has MPI in its scope */
  bool speaks, told;
} cause;

static cause deep_binding = {
    .format =
        "the MPI calls of %s are not recorded, because it was opened with RTLD_DEEPBIND, which "
        "binds them past any preloaded library; open it without that flag"};

static cause lookup = {
    .format =
        "the program took %s from the MPI library's handle with dlsym, as ctypes does, and calls "
        "through such addresses are not recorded; open the library with RTLD_GLOBAL, and take its "
        "functions from the whole process: RTLD_DEFAULT, or ctypes.CDLL(None)"};

/* The node's speaker is chosen now, while all ranks are alive: the message may be due only at the
 * exit. The texts are kept for good, as another thread may be reading them. */
static void note(cause *found, const char *library, const char *subject) {
  if (ACQUIRE(found->library)) return;
  found->speaks |= claim_topic(found->format);
  found->subject = strdup(subject);
  if (found->subject) PUBLISH(found->library, strdup(library));
}

/* The libraries that were opened with RTLD_DEEPBIND and not yet looked at. */
typedef struct deep_library {
  struct deep_library *next;
  char name[];
} deep_library;

static deep_library *unchecked;

void unseen_note_deep_binding(const char *library) {
  size_t size = strlen(library) + 1;
  deep_library *added = malloc(sizeof *added + size);
  if (!added) return;
  memcpy(added->name, library, size);
  added->next = __atomic_exchange_n(&unchecked, NULL, __ATOMIC_ACQ_REL);
  PUBLISH(unchecked, added);
}

/* One that is linked with mpitap has that in its own scope, and is recorded. */
static bool calls_mpi_itself(const char *library) {
  loaded_object definer;
  return loader_symbol_of(library, "PMPI_Initialized") &&
         object_at(loader_symbol_of(library, "MPI_Init"), &definer) &&
         !object_holds_mpitap(&definer);
}

void unseen_check_deep_bindings(void) {
  if (!PEEK(unchecked)) return;
  deep_library *each = __atomic_exchange_n(&unchecked, NULL, __ATOMIC_ACQ_REL);
  for (deep_library *next; each; each = next) {
    next = each->next;
    if (calls_mpi_itself(each->name)) note(&deep_binding, each->name, each->name);
    free(each);
  }
}

void unseen_note_lookup(const char *name, const void *address) {
  /* Programs that can use several MPIs ask these only to find out which one they have. */
  bool is_question = strcasestr(name, "_version") || strcasestr(name, "mpi_abi_") ||
                     strcasestr(name, "mpi_initialized") || strcasestr(name, "mpi_finalized");
  loaded_object definer;
  if (!is_question && object_at(address, &definer) && calls_mpi_itself(definer.info.dlpi_name))
    note(&lookup, definer.info.dlpi_name, name);
}

static bool has_started(int (*initialized)(int *)) {
  int started = false;
  if (initialized) initialized(&started);
  return started;
}

static void tell_if_due(cause *found) {
  const char *library = ACQUIRE(found->library);
  if (!library || !has_started(loader_symbol_of(library, "PMPI_Initialized"))) return;
  char text[1024];
  snprintf(text, sizeof text, found->format, found->subject);
  if (recorder_loaded()) recorder_loaded()->warn(text);
  if (__atomic_exchange_n(&found->told, true, __ATOMIC_RELAXED) || !found->speaks) return;
  say("%s", text);
  explained_leave_mark();
}

void unseen_tell(void) {
  unseen_check_deep_bindings();
  tell_if_due(&deep_binding);
  tell_if_due(&lookup);
}

void unseen_check_tool_in_front(void) {
  if (recorder_loaded()) return; /* which looks for such tools itself */
  void *first = loader_symbol(RTLD_DEFAULT, "MPI_Init");
  loaded_object tool;
  /* Every process comes here. Walking the loaded objects could hang one that a threaded parent has
   * forked, so the usual case is ruled out first. */
  if (slot_of_stub(first) || !object_at(first, &tool) || !this_copy_records() ||
      !has_started(loader_symbol(RTLD_DEFAULT, "PMPI_Initialized")) || launch_find()->local_rank)
    return;
  say("this job is not profiled: %s defines MPI_Init in front of mpitap, and did not pass it on; "
      "preload or link it after mpitap",
      *tool.info.dlpi_name ? tool.info.dlpi_name : program_invocation_name);
  explained_leave_mark();
}
