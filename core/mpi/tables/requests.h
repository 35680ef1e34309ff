/* Maps pending and persistent requests, and matched messages, to what started them. Several entries
 * may have one handle, since MPI may give the same one to all operations that complete at once.
 * The caller holds the tables' lock. */
#ifndef MPITAP_CORE_MPI_TABLES_REQUESTS_H
#define MPITAP_CORE_MPI_TABLES_REQUESTS_H

#include "core/mpi/tables/groups.h"
#include "core/mpi/tables/table_lock.h"

typedef enum request_role {
  ROLE_SEND = REQUEST_SEND,
  ROLE_RECEIVE = REQUEST_RECEIVE,
  ROLE_COLLECTIVE = REQUEST_COLLECTIVE,
  ROLE_OTHER = REQUEST_OTHER,
  ROLE_READ, /* of a file: its status gives the bytes */
  ROLE_PARTITIONED_SEND,
  ROLE_PARTITIONED_RECEIVE
} request_role;

enum request_flags {
  IS_PERSISTENT = 1 << 0,
  IS_UNANNOUNCED = 1 << 1, /* a receive that was posted while the trace was paused */
  CANCEL_WAS_ASKED = 1 << 2,
  HAS_EMPTY_STATUS = 1 << 3 /* its status will not say what arrived */
};

/* It lies in the store as two records, since following a pointer to the first is slow. */
typedef struct request {
  request_record record; /* holds the communicator, the peer and the tag */
  record_header rest;
  uint64_t handle;
  struct request *next;
  site *site;
  /* The thread that started it, if it is an ordinary send or receive with one peer; else null. */
  const thread *owner;
  peer_record *peer; /* the owner's */
  uint16_t role, flags;
  int32_t source; /* of a receive from any, once it has ended */
  traced_request traced;
  uint64_t ticks; /* of the call that started it */
  uint64_t bytes_sent, bytes_received;
  const group *peers;           /* of a receive from any source */
  uint32_t group, remote_group; /* of a collective */
  struct request *older;
} request;

enum { REQUEST_BUCKETS = 1 << 14 };
extern HIDDEN request *request_buckets[REQUEST_BUCKETS];
extern HIDDEN request *spare_requests;

/* Every entry that was ever made, through `older`. */
request *requests_newest(void);

INLINE request **request_bucket(uint64_t handle) {
  return &request_buckets[request_hash(handle) % REQUEST_BUCKETS];
}

INLINE void request_insert(request *entry) {
  request **bucket = request_bucket(entry->handle);
  entry->next = *bucket;
  *bucket = entry;
}

INLINE request **request_link(uint64_t handle) {
  request **link = request_bucket(handle);
  while (*link && unlikely((*link)->handle != handle)) link = &(*link)->next;
  return link;
}

/* Removes an entry, for the caller to insert or retire. Null if there is none. */
INLINE request *request_take(uint64_t handle) {
  request **link = request_link(handle), *entry = *link;
  if (entry) *link = entry->next;
  return entry;
}

COLD request *request_create(void);

/* Makes an inactive entry without an owner, and inserts it. Null if there is no room. */
INLINE request *request_add(uint64_t handle, request_role role, envelope message) {
  request *entry = spare_requests;
  if (unlikely(!entry) && !(entry = request_create())) return NULL;
  spare_requests = entry->next;
  entry->handle = handle;
  request_insert(entry);
  entry->owner = NULL;
  entry->role = (uint16_t)role;
  entry->flags = 0;
  entry->bytes_sent = message.bytes;
  entry->record.communicator = message.communicator;
  entry->record.peer = message.peer;
  entry->record.tag = message.tag;
  return entry;
}

INLINE envelope request_envelope(const request *entry) {
  const request_record *record = &entry->record;
  return (envelope){record->communicator, record->peer, record->tag, entry->bytes_sent};
}

/* Marks it as started by the open call. */
INLINE void request_activate(thread *self, request *entry, request_role role) {
  site *where = entry->site = self->site;
  entry->ticks = self->ticks;
  entry->traced.thread = NO_ID;
  entry->record.thread = where->thread;
  entry->record.site = where->id;
  PUBLISH(entry->record.kind, role < ROLE_OTHER ? (uint32_t)role : REQUEST_OTHER);
}

INLINE bool request_is_active(const request *entry) { return entry->record.kind != REQUEST_NONE; }

/* For an entry that was taken and has ended. A persistent one goes back, inactive. */
INLINE void request_retire(request *entry) {
  POKE(entry->record.kind, REQUEST_NONE);
  entry->record.waiter = 0;
  if (unlikely(entry->flags & IS_PERSISTENT)) {
    entry->flags = IS_PERSISTENT;
    entry->owner = NULL;
    request_insert(entry);
  } else {
    entry->next = spare_requests;
    spare_requests = entry;
  }
}

#endif
