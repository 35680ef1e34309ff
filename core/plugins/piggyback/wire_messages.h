/* A wire message is a message as it travels: the plugins' bytes, and then the program's.
 *
 * Small plain data is copied into one block with the plugins' bytes; for the rest a datatype joins
 * the two. They are the same on the wire, so each end chooses for itself. */
#ifndef MPITAP_CORE_PLUGINS_PIGGYBACK_WIRE_MESSAGES_H
#define MPITAP_CORE_PLUGINS_PIGGYBACK_WIRE_MESSAGES_H

#include <string.h>

#include "core/mpi/tables/datatypes.h"
#include "core/mpi/tables/groups.h"

/* The plugins' bytes in each message. 0 until the ranks meet in MPI_Init, and fixed from then on.
 */
extern HIDDEN size_t piggyback_size;

void wire_lay_out(void);

enum wire_flags {
  WIRE_SENDS = 1 << 0,
  WIRE_RECEIVES = 1 << 1,
  WIRE_PERSISTENT = 1 << 2,
  WIRE_EMPTY_STATUS = 1 << 3, /* of an MPI_Isendrecv whose status will not say what arrived */
  WIRE_PREFILLED = 1 << 4,    /* its copy starts as the buffer, since its length may stay unknown */
  WIRE_ACTIVE = 1 << 5,
  WIRE_DELIVERED = 1 << 6,
  WIRE_COPIED = 1 << 7 /* `wire` holds a copy of the data */
};

/* A rank in the wire message's communicator, and a tag, as the program gave them. */
typedef struct address {
  int rank, tag;
} address;

typedef struct wire_message {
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
  struct wire_message *next;
  struct wire_message *outgoing; /* the other half of an MPI_Isendrecv, which goes when this does */
  _Alignas(16) char small[320];
} wire_message;

/* Predefined types whose bytes lie in memory as they travel. */
enum { PLAIN_TYPE_SLOTS = 64 };
extern HIDDEN uint64_t plain_types[PLAIN_TYPE_SLOTS];

INLINE uint64_t *plain_type_slot(MPI_Datatype type) {
  return &plain_types[handle_hash(HANDLE_KEY(type)) % PLAIN_TYPE_SLOTS];
}

INLINE void wire_hold(wire_message *made, char *wire, size_t size, void *data, uint64_t bytes) {
  made->wire = wire;
  made->count = (int)size;
  made->type = MPI_BYTE;
  made->data = data;
  made->bytes = bytes;
  made->outgoing = NULL;
}

bool wire_wrap_slowly(wire_message *made, void *buffer, int64_t count, MPI_Datatype type);

/* Sets what MPI is given. False, with nothing to release, for arguments that MPI will refuse. */
INLINE bool wire_wrap(wire_message *made, void *buffer, int64_t count, MPI_Datatype type) {
  uint64_t size, room = sizeof made->small;
  bool known =
      PEEK(*plain_type_slot(type)) == HANDLE_KEY(type) && datatype_size_cached(type, &size);
  if (unlikely(!known || !size || !buffer || (uint64_t)count - 1 >= room ||
               piggyback_size + (uint64_t)count * size > room))
    return wire_wrap_slowly(made, buffer, count, type);
  uint64_t bytes = (uint64_t)count * size;
  wire_hold(made, made->small, piggyback_size + bytes, buffer, bytes);
  made->flags |= WIRE_COPIED;
  return true;
}

/* These two run the plugins' `pack` and `unpack`. `function` is the call that is open. */
void wire_pack(wire_message *which, const char *function);
void wire_unpack(wire_message *which, const char *function, address from, uint64_t bytes,
                 int error);

/* Just before MPI gets it, or restarts it. */
INLINE void wire_start(wire_message *which, const char *function) {
  /* Shows whether the start of a truncated message came through. */
  const uint64_t nothing_yet = 0x9b1e6c53f0a7d248;
  unsigned flags = which->flags = (which->flags | WIRE_ACTIVE) & ~WIRE_DELIVERED;
  if (flags & WIRE_COPIED && flags & (WIRE_SENDS | WIRE_PREFILLED))
    memcpy(which->wire + piggyback_size, which->data, which->bytes);
  if (flags & WIRE_SENDS) {
    wire_pack(which, function);
  } else {
    memcpy(which->wire, &nothing_yet, sizeof nothing_yet);
  }
  if (flags & WIRE_RECEIVES) memcpy(&which->untouched, which->wire, sizeof which->untouched);
}

/* Takes the plugins' bytes out of the count. */
INLINE void status_correct(any_status *status) {
  uint64_t bytes = status_bytes(status);
  if (bytes >= piggyback_size) status_set_bytes(status, bytes - piggyback_size);
}

void wire_deliver_slowly(wire_message *which, const char *function, any_status *status, int error);

/* When its receive has ended, well or not: corrects the status, which may be null, and the first
 * time also hands the program its data and the plugins theirs. */
INLINE void wire_deliver(wire_message *which, const char *function, any_status *status, int error) {
  unsigned state = which->flags & (WIRE_RECEIVES | WIRE_EMPTY_STATUS | WIRE_DELIVERED);
  if (unlikely(error != MPI_SUCCESS || state != WIRE_RECEIVES || !status ||
               status_cancelled(status) || status_bytes(status) < piggyback_size))
    return wire_deliver_slowly(which, function, status, error);
  status_correct(status);
  wire_unpack(which, function, (address){status->MPI_SOURCE, status->MPI_TAG}, status_bytes(status),
              error);
}

bool wire_has_arrived(const wire_message *which);

void wire_release(wire_message *which);

INLINE void wire_unwrap(wire_message *which) {
  if (unlikely(which->type != MPI_BYTE || which->wire != which->small)) wire_release(which);
}

/* For those that outlive their call. Out of memory, the job ends: no message may go without. */
void *piggyback_allocate(size_t size);
void wire_destroy(wire_message *which);

/* The wire messages of pending requests and of matched messages, by handle. Hold the tables' lock.
 */
void wire_put(wire_message *which);
wire_message *wire_take(uint64_t handle);

bool wire_is_pending(uint64_t handle); /* takes the lock itself */

/* Takes over an active request that the program has freed, since its wire message must stay until
 * it ends. Sweep after each call while there are receives among those. */
void wire_adopt(wire_message *which, MPI_Request request);
extern HIDDEN wire_message *freed_receives;
extern HIDDEN bool receives_get_freed; /* there has been one, so every call has hooks */
void wire_sweep_freed(void);

/* Before MPI ends: leaves to it those that are still pending. */
void wire_leave_to_mpi(void);

#endif
