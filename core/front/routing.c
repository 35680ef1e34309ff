#include "core/front/routing.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/copies.h"
#include "core/base/message.h"
#include "core/front/definitions.h"
#include "core/front/loader.h"
#include "core/front/recorders.h"
#include "core/front/unseen.h"

/* Being referred to, it is exported by a program that defines it and is linked with the front. */
extern char mpitap_plugin_init[] __attribute__((weak, visibility("default")));
__attribute__((used)) static const void *const plugin_of_the_program = mpitap_plugin_init;

/* ---- Targets for names that nothing defines ---- */

/* Returned, this fills the registers of both an integer and a floating result with 0. */
#if defined(__x86_64__)
typedef struct any_zero {
  long integer;
  double floating;
} any_zero;

static any_zero do_nothing(void) { return (any_zero){0, 0}; }
#else
static long do_nothing(void) {
  __asm__ volatile("movi d0, #0" : : : "v0");
  return 0;
}
#endif

static void no_time_elapsed(const void *timer, double *seconds) { (void)timer, *seconds = 0; }

/* Fortran 77's mpitap_elapsed gives its result in an argument. */
static void *timer_without_recorder(const char *name) {
  bool has_output = strstr(name, "mpitap_elapsed_") || strcmp(name, "MPITAP_ELAPSED") == 0;
  return has_output ? (void *)no_time_elapsed : (void *)do_nothing;
}

static int answer_no(int *flag) { return *flag = false; }

static void answer_no_in_fortran(int *flag, int *error) {
  *flag = false;
  if (error) *error = 0;
}

/* A program that finds MPI_Initialized through a weak symbol asks it whether to use MPI. */
static void *answer_without_mpi(const char *name) {
  if (strncasecmp(name, "MPI_Initialized", strlen("MPI_Initialized")) != 0 &&
      strncasecmp(name, "MPI_Finalized", strlen("MPI_Finalized")) != 0)
    return NULL;
  bool is_c = strcmp(name, "MPI_Initialized") == 0 || strcmp(name, "MPI_Finalized") == 0;
  return is_c ? (void *)answer_no : (void *)answer_no_in_fortran;
}

/* ---- MPI's functions ---- */

/* An MPI, its bindings and PMPI tools all name profiling functions, unless a tool asks dlsym for
 * the next definition. Serial stubs do neither, and may stand in front of a real MPI. */
static bool leads_to_mpi(const void *address) {
  loaded_object definer;
  return object_at(address, &definer) &&
         (object_mentions(&definer, "PMPI_") || object_mentions(&definer, "pmpi") ||
          object_mentions(&definer, "dlsym"));
}

static void warn_of_missing_wrapper(const char *name) {
  char text[256];
  snprintf(text, sizeof text,
           "calls of %s may be missing, as the recorder was built for an MPI without it; build "
           "mpitap with this program's mpicc",
           name);
  recorder_loaded()->warn(text);
}

static definition route_mpi_call(const char *name, const void *caller) {
  definition next = definition_called_by(caller, name);
  if (!next.address && answer_without_mpi(name))
    return (definition){answer_without_mpi(name), FOR_THIS_CALLER};
  loaded_object mpi;
  if ((next.address && !leads_to_mpi(next.address)) || !this_copy_records() ||
      !(definition_find_mpi(caller, &mpi) || definition_find_mpi(next.address, &mpi)) ||
      !recorder_load_for(&mpi))
    return next;
  unseen_tell();
  /* The recorder also serves the Fortran spellings that the MPI lacks. */
  void *wrapper = recorder_function(name);
  if (!wrapper && next.address) warn_of_missing_wrapper(name);
  return wrapper ? (definition){wrapper, next.valid} : next;
}

/* ---- Timers and hooks ---- */

/* libc has hooks that do nothing, and a copy of mpitap behind the front stands back. */
static bool is_another_tool(const void *address) {
  loaded_object definer;
  return object_at(address, &definer) && !object_holds_mpitap(&definer) &&
         strcmp(object_soname(&definer), "libc.so.6") != 0;
}

static bool is_linked_with_front(const void *caller) {
  loaded_object from;
  return object_at(caller, &from) && object_mentions(&from, FRONT_SONAME);
}

static definition route_timer_call(int kind, const char *name, const void *caller) {
  definition next = definition_visible_to(caller, name);
  bool is_taken = is_another_tool(next.address);
  if (is_taken && kind == KIND_HOOK) return next;
  if (!recorder_loaded() && this_copy_records()) {
    loaded_object mpi;
    if (definition_find_mpi(caller, &mpi))
      recorder_load_for(&mpi);
    else if (is_linked_with_front(caller))
      recorder_load_default();
  }
  void *function = recorder_function(name);
  if (function) return (definition){function, FOR_ALL_CALLERS};
  return (definition){is_taken ? next.address : timer_without_recorder(name), FOR_THIS_CALLER};
}

static definition route_adopted_call(const char *name, const void *caller) {
  definition next = definition_called_by(caller, name);
  if (!next.address) return (definition){(void *)do_nothing, FOR_THIS_CALLER};
  loaded_object mpi;
  if (!recorder_loaded() && this_copy_records() && definition_find_mpi(caller, &mpi))
    recorder_load_for(&mpi);
  char wrapper_name[128];
  snprintf(wrapper_name, sizeof wrapper_name, "mpitap_adopted_%s", name);
  void *wrapper = recorder_function(wrapper_name);
  /* A wrapper passes all its calls on to one definition. */
  if (wrapper && next.valid != FOR_ALL_CALLERS && definition_is_one_of_several(name)) {
    recorder_loaded()->warn(
        "libraries that the program opened have their own copies of DrHook, GPTL or ESMF, so "
        "their regions are not all recorded");
    return next;
  }
  return wrapper ? (definition){wrapper, next.valid} : (definition){next.address, FOR_THIS_CALLER};
}

/* A signal handler may make the first call of a timer, and could not safely ask the loader. */
static void fill_timer_slots(void) {
  slot *each;
  for (size_t number = 0; (each = slot_numbered(number)); number++) {
    if (slot_kind(each) != KIND_TIMER && slot_kind(each) != KIND_HOOK) continue;
    definition found = route_timer_call(slot_kind(each), slot_name(each), NULL);
    if (found.valid == FOR_ALL_CALLERS) slot_set_target(each, found.address);
  }
}

/* ---- Any call ---- */

static void *fill_slot(slot *which, const void *caller) {
  const char *name = slot_name(which);
  bool had_recorder = recorder_loaded();
  definition found = slot_kind(which) == KIND_MPI ? route_mpi_call(name, caller)
                     : slot_kind(which) == KIND_ADOPTED
                         ? route_adopted_call(name, caller)
                         : route_timer_call(slot_kind(which), name, caller);
  if (!found.address) {
    /* Without mpitap, the dynamic loader would have ended the program here, with this status. */
    say("the program calls %s, which none of its libraries has%s", name,
        is_linked_with_front(caller) ? "; link it with -Wl,--no-as-needed before MPI's" : "");
    _exit(127);
  }
  if (found.valid == FOR_ALL_CALLERS) slot_set_target(which, found.address);
  if (found.valid == FOR_THIS_CALLER) slot_add_route(which, caller, found.address);
  if (!had_recorder && recorder_loaded()) fill_timer_slots();
  return found.address;
}

/* The loader must not be entered twice. Signals wait, and the hooks of a malloc that the program
 * has instrumented are dropped. */
void *routing_decide(slot *which, const void *caller) {
  static THREAD_LOCAL int depth;
  if (depth > 0 && (slot_kind(which) == KIND_TIMER || slot_kind(which) == KIND_HOOK))
    return (void *)do_nothing;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  depth++;
  void *target = fill_slot(which, caller);
  depth--;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return target;
}

bool routing_can_serve(const slot *which, const char *name, const void *caller) {
  if (slot_kind(which) >= KIND_DLOPEN || definition_visible_to(caller, name).address) return true;
  if (slot_kind(which) == KIND_MPI) return answer_without_mpi(name) != NULL;
  return strncasecmp(name, "mpitap_", strlen("mpitap_")) == 0;
}
