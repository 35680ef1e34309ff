/* Describes the open call to the plugins. A wrapper calls one `before` and one `after` if HOOKED.
 * They run within the call, as far as nesting goes, but outside the time that is measured. */
#ifndef MPITAP_CORE_MPI_PLUGINS_HOOKS_H
#define MPITAP_CORE_MPI_PLUGINS_HOOKS_H

#include "core/mpi/collectives.h"
#include "core/mpi/plugins/registry.h"

#define HOOKED unlikely(PEEK(switches.hooked))

typedef struct hook_state {
  mpitap_call call;
  const group *peers;            /* whom the ranks in its status name */
  const mpitap_plugin *only;     /* in place of `open`, if there is just one */
  uint8_t open;                  /* the plugins that have yet to see its end */
  bool plain;                    /* messages are now a plugin's or MPI's own, and carry nothing */
  int saved_errno, *errno_place; /* null before the thread's first hook */
  double tick_seconds;
  uint64_t tick_known_until;
  mpitap_value values[MOST_PLUGINS];
} hook_state;

extern HIDDEN _Thread_local hook_state this_hooks __attribute__((tls_model("initial-exec")));

/* By value, so that a wrapper need keep nothing in a register for its hooks. */
typedef struct hook_entry {
  uint16_t function, binding;
} hook_entry;

#define HOOK_ENTRY(entry) ((hook_entry){(entry)->function, (entry)->binding})

/* The first two arguments of each `before`. */
#define HOOK_SITE hook_entry entry, const void *caller

/* MPI has not yet vouched for any handle. */
void hooks_before(HOOK_SITE, MPI_Comm comm);
void hooks_before_send(HOOK_SITE, MPI_Comm comm, int peer, int tag, int64_t count,
                       MPI_Datatype type);
void hooks_before_receive(HOOK_SITE, MPI_Comm comm, int peer, int tag, int64_t count,
                          MPI_Datatype type);
void hooks_before_sendrecv(HOOK_SITE, MPI_Comm comm, int peer, int tag, uint64_t bytes, int source,
                           int source_tag, uint64_t room);
void hooks_before_probe(HOOK_SITE, MPI_Comm comm, int peer, int tag);
void hooks_before_matched(HOOK_SITE); /* after completion_begin_message */
void hooks_before_collective(HOOK_SITE, const collective_arguments *given, MPI_Op op);
void hooks_before_transfer(HOOK_SITE, uint64_t handle, int peer, uint64_t sent, uint64_t received);
void hooks_before_pcontrol(HOOK_SITE, int level, bool through_cxx);

void hooks_after(int error);

/* For a call whose status says what it found, received or read. */
void hooks_after_status(int error, const any_status *status);

/* datatype_bytes for a count and a type that may be wrong. */
uint64_t hooks_bytes(int64_t count, MPI_Datatype type);

/* What is known of a communicator that may be null. Null if it is. */
INLINE communicator *communicator_if_any(MPI_Comm comm) {
  communicator *known = communicator_find(HANDLE_KEY(comm));
  if (likely(known)) return known;
  return comm == MPI_COMM_NULL || !HANDLE_KEY(comm) ? NULL : communicator_adopt(comm);
}

#endif
