/* The parcels that outlive the call that made them. */
#include "core/mpi/tables/table_lock.h"
#include "core/plugins/context.h"
#include "core/plugins/piggyback/parcels.h"

enum { BUCKETS = 1 << 12 };

/* Sends that complete at once share a handle. Any of their parcels will do, as all have gone. */
static parcel *buckets[BUCKETS];

parcel *freed_receives;
bool receives_get_freed;
static parcel *freed_sends;
static size_t sends_since_sweep, sends_left;

static parcel **link_to(uint64_t handle) {
  parcel **link = &buckets[request_hash(handle) % BUCKETS];
  while (*link && (*link)->handle != handle) link = &(*link)->next;
  return link;
}

static void push(parcel **list, parcel *which) {
  which->next = *list;
  POKE(*list, which);
}

void parcel_put(parcel *which) { push(&buckets[request_hash(which->handle) % BUCKETS], which); }

bool parcel_is_pending(uint64_t handle) {
  TABLES_LOCKED;
  return *link_to(handle);
}

parcel *parcel_take(uint64_t handle) {
  parcel **link = link_to(handle), *found = *link;
  if (found) *link = found->next;
  return found;
}

static parcel *take_list(parcel **list) {
  TABLES_LOCKED;
  parcel *first = *list;
  POKE(*list, NULL);
  return first;
}

/* Gives how many are still pending. */
static size_t sweep(parcel **list, bool last_time) {
  KEEP_ERRNO;
  bool was_plain = this_context.plain;
  this_context.plain = true;
  size_t pending = 0;
  for (parcel *each = take_list(list), *next; each; each = next) {
    next = each->next;
    MPI_Request request = (MPI_Request)(uintptr_t)each->handle;
    MPI_Status status;
    int done = false, error = PMPI_Test(&request, &done, &status);
    done |= error != MPI_SUCCESS;
    if ((done || last_time) && request != MPI_REQUEST_NULL) PMPI_Request_free(&request);
    if (done) {
      parcel_deliver(each, "MPI_Request_free", &status, error);
      parcel_destroy(each);
      continue;
    }
    static parcel *left_to_mpi;
    TABLES_LOCKED;
    push(last_time ? &left_to_mpi : list, each);
    pending++;
  }
  this_context.plain = was_plain;
  return pending;
}

void parcels_sweep(void) { sweep(&freed_receives, false); }

/* Only memory waits for a send, so those are swept when their number has doubled. */
void parcel_adopt(parcel *which, MPI_Request request) {
  which->handle = HANDLE_KEY(request);
  if (which->flags & PARCEL_RECEIVES && !PEEK(receives_get_freed)) {
    STORE_LOCKED;
    POKE(receives_get_freed, true);
    epoch_advance();
  }
  {
    TABLES_LOCKED;
    push(which->flags & PARCEL_RECEIVES ? &freed_receives : &freed_sends, which);
    if (which->flags & PARCEL_RECEIVES || ++sends_since_sweep <= PEEK(sends_left)) return;
    sends_since_sweep = 0;
  }
  POKE(sends_left, sweep(&freed_sends, false));
}

void parcels_let_go(void) {
  sweep(&freed_receives, true);
  sweep(&freed_sends, true);
}
