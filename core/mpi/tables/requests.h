/* Maps pending and persistent requests, and matched messages, to what started them. Safe to use
 * from any thread. Several entries may have one handle, since MPI may give the same one to all
 * operations that complete at once. */
#ifndef MPITAP_CORE_MPI_TABLES_REQUESTS_H
#define MPITAP_CORE_MPI_TABLES_REQUESTS_H

#include "core/mpi/tables/groups.h"
#include "core/mpi/tables/table_lock.h"
#include "core/profile/call.h"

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
  /* The thread that may complete it the short way, if it is a plain, recorded send or receive with
   * one peer; else null. */
  const thread *owner;
  peer_record *peer;  /* the owner's */
  const group *peers; /* null if the peer is known already */
  uint16_t role, flags;
  traced_request traced;
  uint64_t ticks; /* of the call that started it */
  uint64_t bytes_sent, bytes_received;
  uint32_t group, remote_group; /* of a collective */
  struct request *older;
} request;

enum { REQUEST_BUCKETS = 1 << 14 };
extern HIDDEN request *request_buckets[REQUEST_BUCKETS];
extern HIDDEN request *spare_requests;

/* Every entry that was ever made, through `older`. Hold the tables' lock. */
request *requests_newest(void);

INLINE request **request_bucket(uint64_t handle) {
  return &request_buckets[request_hash(handle) % REQUEST_BUCKETS];
}

/* The caller of these holds the tables' lock. */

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

/* Removes an entry and gives it to the caller, who inserts or releases it. Null if there is none.
 */
INLINE request *request_take(uint64_t handle) {
  request **link = request_link(handle), *entry = *link;
  if (entry) *link = entry->next;
  return entry;
}

/* Its flags must be clear. */
INLINE void request_release(request *entry) {
  entry->next = spare_requests;
  spare_requests = entry;
}

/* Makes the first spare, or a new one, an inactive entry, and inserts it. */
INLINE request *request_fill(request *entry, uint64_t handle, request_role role, envelope message) {
  request_record *record = &entry->record;
  spare_requests = entry->next;
  entry->handle = handle;
  request_insert(entry);
  entry->role = (uint16_t)role;
  entry->bytes_sent = message.bytes;
  record->communicator = message.communicator;
  record->peer = message.peer;
  record->tag = message.tag;
  return entry;
}

/* Makes an inactive entry and inserts it. Null if there is no room. */
request *request_add(uint64_t handle, request_role role, const group *peers, envelope message);

INLINE envelope request_envelope(const request *entry) {
  const request_record *record = &entry->record;
  return (envelope){record->communicator, record->peer, record->tag, entry->bytes_sent};
}

/* Marks it as started by the open call. */
INLINE void request_activate(thread *self, request *entry, request_role role) {
  request_record *record = &entry->record;
  site *where = self->site;
  entry->site = where;
  entry->ticks = self->ticks;
  entry->traced.thread = NO_ID;
  record->thread = where->thread;
  record->site = where->id;
  PUBLISH(record->kind, role < ROLE_OTHER ? (uint32_t)role : REQUEST_OTHER);
}

INLINE bool request_is_active(const request *entry) { return entry->record.kind != REQUEST_NONE; }

#endif
