/* A parcel is a message as it travels: the plugins' bytes, and then the program's.
 *
 * Small plain data is copied into one block with the plugins' bytes; for the rest a datatype joins
 * the two. They are the same on the wire, so each end chooses for itself. */
#ifndef MPITAP_CORE_MPI_PIGGYBACK_PARCELS_H
#define MPITAP_CORE_MPI_PIGGYBACK_PARCELS_H

#include <stddef.h>

#include "core/mpi/groups.h"

/* The plugins' bytes in each message. 0 until the ranks meet in MPI_Init, and fixed from then on.
 */
extern HIDDEN size_t piggyback_size;

void parcels_prepare(void);

enum parcel_flags {
  PARCEL_SENDS = 1 << 0,
  PARCEL_RECEIVES = 1 << 1,
  PARCEL_PERSISTENT = 1 << 2,
  PARCEL_BLIND = 1 << 3,     /* of an MPI_Isendrecv whose status will not say what arrived */
  PARCEL_PREFILLED = 1 << 4, /* its copy starts as the buffer, since its length may stay unknown */
  PARCEL_ACTIVE = 1 << 5,
  PARCEL_DELIVERED = 1 << 6,
  PARCEL_COPIED = 1 << 7 /* `wire` holds a copy of the data */
};

/* A rank in the parcel's communicator, and a tag, as the program gave them. */
typedef struct address {
  int rank, tag;
} address;

typedef struct parcel {
  /* What MPI is given. */
  char *wire;
  int count;
  MPI_Datatype type;

  unsigned flags;
  void *data;     /* the program's buffer if it is plain bytes, else null */
  uint64_t bytes; /* its size */
  MPI_Comm comm;
  const group *peers;
  address to, from;
  uint64_t untouched; /* the first word of `wire` before anything arrived */

  uint64_t handle;
  struct parcel *next;
  struct parcel *outgoing; /* the other half of an MPI_Isendrecv, which goes when this does */
  _Alignas(16) char small[320];
} parcel;

/* Sets what MPI is given. False, with nothing to release, for arguments that MPI will refuse. */
bool parcel_wrap(parcel *made, void *buffer, int64_t count, MPI_Datatype type);

/* Just before MPI gets it, or restarts it. `function` is the call that does so. */
void parcel_start(parcel *which, const char *function);

/* When its receive has ended, well or not: corrects the status, which may be null, and the first
 * time also hands the program its data and the plugins theirs. */
void parcel_deliver(parcel *which, const char *function, any_status *status, int error);

bool parcel_has_arrived(const parcel *which);

void parcel_unwrap(parcel *which);

/* For those that outlive their call. Out of memory, the job ends: no message may go without. */
void *piggyback_allocate(size_t size);
void parcel_destroy(parcel *which);

/* Takes the plugins' bytes out of the count. */
void status_correct(any_status *status);

/* The parcels of pending requests and of matched messages, by handle. Hold the tables' lock. */
void parcel_put(parcel *which);
parcel *parcel_find(uint64_t handle);
parcel *parcel_take(uint64_t handle);

/* Takes over an active request that the program has freed, since its parcel must stay until it
 * ends. Sweep after each call while there are receives among those. */
void parcel_adopt(parcel *which, MPI_Request request);
extern HIDDEN parcel *freed_receives;
void parcels_sweep(void);

/* Before MPI ends: leaves to it those that are still pending. */
void parcels_let_go(void);

#endif
