/* What one thread records with. Only that thread uses it, so the hot path needs no lock. MPI calls
 * do not nest as far as the recorder is concerned, so this is also the state of the open call. */
#ifndef MPITAP_CORE_PROFILE_THREAD_H
#define MPITAP_CORE_PROFILE_THREAD_H

#include "core/profile/preemption.h"
#include "core/profile/region_tree.h"
#include "core/profile/tallies.h"
#include "core/trace/trace.h"

/* A run of failed polls: see polls.h. */
typedef struct poll_run {
  uint64_t untimed_left, granted; /* of the batch */
  uint64_t length;
  uint64_t own_ticks, period; /* of the last timed poll; the period includes the gap before it */
  bool is_amid_work;
  cpu_use watched_since; /* in a long run */
} poll_run;

typedef struct thread {
  /* What the process was doing as of `epoch`. It holds still for the length of a call. */
  uint64_t epoch;
  bool recording;
  bool tracing;  /* calls go into the trace */
  bool counting; /* messages are traced, or else counted so that the trace stays in step */

  thread_record *record;
  site *site;         /* of the open call */
  uint64_t left_at;   /* when MPI returned from it */
  uint64_t ticks;     /* and how long it took */
  uint64_t gap_from;  /* end of the last failed poll, if no region has opened or closed since */
  uint64_t mpi_ticks; /* the sum of its regions'; the helper thread reads it */

  /* Only the module that declares each of these types changes it. */
  poll_run polls;
  trace_writer trace;
  region_tree regions;
  site_table sites;
  tally_table tallies;
  arena records;

  /* Room for modules of later folders, whose types only they know: see THREAD_PART. */
  struct {
    _Alignas(16) char names[2080], routines[4128], pcontrol[560], adopted[2208];
    _Alignas(16) char wrappers[64], watches[48], routes[4112], hooks[272];
  } parts;

  struct thread *next_spare;
} thread;

/* Defines NAME_of(self), which gives that part as a `type`. It starts as zeros, and lies at a
 * constant offset, so reaching it costs nothing. */
#define THREAD_PART(type, name)                                                                    \
  _Static_assert(sizeof(type) <= sizeof((thread *)0)->parts.name, "enlarge its room in thread.h"); \
  INLINE type *name##_of(const thread *self) { return (type *)self->parts.name; } /* NOLINT */

typedef struct thread_anchor {
  thread *self; /* before the thread's first call, a placeholder whose epoch is never current */
  /* The stack address of the open call's wrapper, or 0. Deeper calls are MPI's own. A flag would
   * stay set for ever after an error handler's longjmp. */
  uintptr_t inside;
  uintptr_t in_api; /* the same for an open call of mpitap's own functions */
  /* On their way from a wrapper to its body: the slot, or else the other three. */
  const site_slot *slot;
  struct entry_point *entry;
  const void *caller;
  uintptr_t stack;
} thread_anchor;

extern HIDDEN THREAD_LOCAL thread_anchor this_thread;

/* Failed polls closer than this are back to back. */
extern HIDDEN uint64_t poll_gap_ticks;

INLINE bool thread_is_current(const thread *self) { return self->epoch == PEEK(process_epoch); }

INLINE uint32_t thread_number(const thread *self) { return self->records.thread; }

#endif
