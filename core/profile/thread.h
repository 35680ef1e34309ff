/* What one thread records with. Only that thread uses it, so the hot path needs no lock. MPI calls
 * do not nest as far as the recorder is concerned, so this is also the state of the open call. */
#ifndef MPITAP_CORE_PROFILE_THREAD_H
#define MPITAP_CORE_PROFILE_THREAD_H

#include "core/base/map.h"
#include "core/store/process.h"
#include "core/store/store.h"

enum { CACHE_SLOTS = 256, SIZE_CLASSES = 65, TRACE_SLACK = 96 };

typedef struct site site;
typedef struct region region;
typedef struct timer timer;

typedef struct envelope {
  uint32_t communicator;
  int32_t peer, tag;
  uint64_t bytes;
} envelope;

/* Where a rank of a communicator leads. No communicator has the handle 0. */
typedef struct route {
  uint64_t handle;
  int32_t rank, world_rank;
  uint32_t communicator;
  peer_record *peer;
} route;

/* A call site that its return address alone identifies. */
typedef struct site_slot {
  const void *caller;
  const void *entry; /* any address that stands for one function in one binding */
  site *site;
  struct hook_site *hooks; /* for core/mpi; null unless a plugin wants these calls */
} site_slot;

typedef struct trace_writer {
  uint8_t *cursor, *limit; /* at or before `limit`, any one operation fits */
  uint8_t *start;
  uint32_t *used;
  uint64_t time;
  envelope last;
  uint64_t requests;
  uint8_t *polls_start, *polls_end; /* a run of polls lasts while `cursor` is at its end */
  uint64_t own_began, own_ended;    /* time spent making room, not yet in the trace */
  arena blocks;
  uint32_t nowhere_used;
  _Alignas(8) uint8_t nowhere[2 * TRACE_SLACK]; /* takes what is written after the trace stopped */
} trace_writer;

typedef struct thread {
  /* The switches as of `epoch`. They hold still for the length of a call. */
  uint64_t epoch;
  /* The same if it records, by the cycle counter, and no trace is waiting to start; else 0. */
  uint64_t quick_epoch;
  bool recording;
  bool tracing;  /* calls go into the trace */
  bool counting; /* messages are traced, or else counted so that the trace stays in step */

  thread_record *record;
  site *site;            /* of the open call */
  uint64_t left_at;      /* when MPI returned from it */
  uint64_t ticks;        /* and how long it took */
  uint64_t gap_from;     /* end of the last failed poll, if no region has opened or closed since */
  uint64_t polled_ticks; /* in this run of failed polls */

  region *region, *root;
  region_record *region_record;

  trace_writer trace;

  /* For core/mpi: the requests and statuses of the open completion call. */
  void *scratch, *scratch_statuses;
  size_t scratch_capacity, scratch_used, scratch_owned;
  struct hook_site *hook_sites; /* for core/mpi too: one for each of `sites` */

  /* Direct-mapped caches in front of `tables`. No slot of `peers` or `regions` is null. */
  site_slot sites[CACHE_SLOTS];  /* emptied with each epoch */
  route routes[CACHE_SLOTS / 2]; /* likewise */
  bool has_sites, has_routes;
  peer_record *peers[CACHE_SLOTS];
  team_record *team;
  region *regions[CACHE_SLOTS];
  timer *names[CACHE_SLOTS];
  struct routine_slot {
    const void *address;
    timer *timer;
  } routines[CACHE_SLOTS];
  struct control_site *controls[CACHE_SLOTS / 4];

  map tables; /* sites, sizes, peers, teams and regions, by a hash of what identifies each */
  arena records;
  uint32_t site_count, region_count, control_count;
  site *sink; /* the site of calls that are not recorded */
  struct thread *older, *next_spare;
} thread;

typedef struct thread_anchor {
  thread *self; /* before the thread's first call, a stand-in whose epoch is never current */
  /* The stack address of the open call's wrapper, or 0. Deeper calls are MPI's own. A flag would
   * stay set for ever after an error handler's longjmp. */
  uintptr_t inside;
  const void *caller; /* a return address on its way from a wrapper to its body */
} thread_anchor;

extern HIDDEN _Thread_local thread_anchor this_thread __attribute__((tls_model("initial-exec")));

INLINE bool thread_is_current(const thread *self) { return self->epoch == PEEK(switches.epoch); }

INLINE uint32_t thread_number(const thread *self) { return self->records.thread; }

/* The calling thread's state, made if need be, and brought up to date unless a call is open. Null
 * if nothing can be recorded. */
thread *thread_get(void);

/* Brings it up to date even though a call is open. */
void thread_follow_switches(thread *self);

/* Makes the calling thread pass everything through. */
void thread_disable(void);

/* Calls `visit` on each record of every thread, live or not. */
void threads_visit(void (*visit)(record_header *record, void *data), void *data);

/* Sets thread_record's rank_stand_ins for all threads. Call it before the first MPI call. */
void threads_set_stand_ins(int any_source, int proc_null, int root, int any_tag);

#endif
