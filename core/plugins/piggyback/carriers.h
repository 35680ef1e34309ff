/* Carriers add the plugins' bytes to messages, and hide them again.
 *
 * When a job piggybacks, the wrapper of a point-to-point routine forwards to a carrier, and the
 * carrier to MPI. So the profile sees the program's own arguments and the corrected statuses, and a
 * job that does not piggyback pays nothing. Every argument of these routines fits a word, so a
 * carrier takes them as an array, and a generated table says which is which. */
#ifndef MPITAP_CORE_PLUGINS_PIGGYBACK_CARRIERS_H
#define MPITAP_CORE_PLUGINS_PIGGYBACK_CARRIERS_H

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
typedef struct dialect {
  bool fortran;
  bool detach_gives_address;
  bool (*ignores_status)(const void *status);
  bool (*ignores_statuses)(const void *statuses);
  bool (*is_bottom)(const void *buffer);
  int (*first_index)(void);
} dialect;

enum carrier_flags {
  CARRIER_LARGE = 1 << 0,      /* counts are MPI_Count */
  CARRIER_PERSISTENT = 1 << 1, /* it prepares a request */
  CARRIER_PEEKS = 1 << 2,      /* it leaves requests as they are */
  CARRIER_BY_VALUE = 1 << 3    /* in C, its request is no pointer */
};

typedef struct carried_call carried_call;

/* How one routine is carried. */
typedef struct carriage {
  int (*work)(carried_call *call);
  const dialect *dialect;
  uint16_t function;
  uint8_t flags, word_count;
  uint8_t at[ARGUMENT_ROLES]; /* 1 + the position of each; 0 if it has none */
} carriage;

typedef struct carrier {
  void *stand_in; /* has the routine's parameters, and carries its calls; null ends a table */
  void *next;
  uint16_t twin;
} carrier;

/* What the wrapper of routine `twin` of this table's layer should forward to, in place of `next`.
 */
void *carrier_divert(carrier *table, uint16_t twin, void *next);

int carry(const carriage *how, const carrier *by, word words[MOST_WORDS]);

/* The kinds of work. */
int carry_send(carried_call *call);
int carry_receive(carried_call *call);
int carry_sendrecv(carried_call *call);
int carry_probe(carried_call *call);
int carry_matched(carried_call *call);
int carry_start(carried_call *call);
int carry_completion(carried_call *call);
int carry_request_free(carried_call *call);
int carry_attach(carried_call *call);
int carry_detach(carried_call *call);

/* For a routine that takes array descriptors, which only its compiler can read. MPICH turns them
 * into a C call, whose carrier does the work. */
int carry_through_c(carried_call *call);

#endif
