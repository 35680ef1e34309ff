/* Piggyback routines add the plugins' bytes to messages, and hide them again.
 *
 * When a job piggybacks, the wrapper of a point-to-point routine forwards to a piggyback routine,
 * and the piggyback routine to MPI. So the profile sees the program's own arguments and the
 * corrected statuses, and a job that does not piggyback pays nothing. Every argument of these
 * routines fits a word, so a piggyback routine takes them as an array, and a generated table says
 * which is which. */
#ifndef MPITAP_CORE_PLUGINS_PIGGYBACK_ROUTINES_H
#define MPITAP_CORE_PLUGINS_PIGGYBACK_ROUTINES_H

#include "core/mpi/abi/vendor.h"

typedef uintptr_t word;

enum { MOST_WORDS = 13 };

/* The names of functions.txt. */
typedef enum argument_role {
  AT_BUFFER,
  AT_COUNT,
  AT_TYPE,
  AT_RECEIVE_BUFFER,
  AT_RECEIVE_COUNT,
  AT_RECEIVE_TYPE,
  AT_PEER,
  AT_TAG,
  AT_SOURCE,
  AT_RECEIVE_TAG,
  AT_COMM,
  AT_MESSAGE,
  AT_REQUEST,
  AT_REQUESTS,
  AT_STATUS,
  AT_STATUSES,
  AT_FLAG,
  AT_INDEX,
  AT_DONE,
  AT_INDICES,
  AT_IERROR,
  ARGUMENT_ROLES
} argument_role;

/* How a binding passes what is not a plain value. */
typedef struct binding_conventions {
  bool fortran;
  bool detach_gives_address;
  bool (*ignores_status)(const void *status);
  bool (*ignores_statuses)(const void *statuses);
  bool (*is_bottom)(const void *buffer);
  int (*first_index)(void);
} binding_conventions;

enum routine_flags {
  ROUTINE_LARGE = 1 << 0,      /* counts are MPI_Count */
  ROUTINE_PERSISTENT = 1 << 1, /* it prepares a request */
  ROUTINE_PEEKS = 1 << 2,      /* it leaves requests as they are */
  ROUTINE_BY_VALUE = 1 << 3    /* in C, its request is no pointer */
};

typedef struct piggyback_call piggyback_call;

/* Where a routine's arguments are, and which work it needs. */
typedef struct routine_layout {
  int (*work)(piggyback_call *call);
  const binding_conventions *conventions;
  uint16_t function;
  uint8_t flags, word_count;
  uint8_t at[ARGUMENT_ROLES]; /* 1 + the position of each; 0 if it has none */
} routine_layout;

typedef struct piggyback_routine {
  void *own; /* has the routine's parameters, and stands in for it; null ends a table */
  void *next;
  uint16_t number;
} piggyback_routine;

/* What the wrapper of routine `number` of this table's layer should forward to, in place of `next`.
 */
void *piggyback_divert(piggyback_routine *table, uint16_t number, void *next);

int piggyback_run(const routine_layout *how, const piggyback_routine *by, word words[MOST_WORDS]);

/* The kinds of work. */
int piggyback_send(piggyback_call *call);
int piggyback_receive(piggyback_call *call);
int piggyback_sendrecv(piggyback_call *call);
int piggyback_probe(piggyback_call *call);
int piggyback_matched(piggyback_call *call);
int piggyback_start(piggyback_call *call);
int piggyback_completion(piggyback_call *call);
int piggyback_request_free(piggyback_call *call);
int piggyback_attach(piggyback_call *call);
int piggyback_detach(piggyback_call *call);

/* For a routine that takes array descriptors, which only its compiler can read. MPICH turns them
 * into a C call, whose piggyback routine does the work. */
int piggyback_through_c(piggyback_call *call);

#endif
