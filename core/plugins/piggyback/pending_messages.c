/* The wire messages that outlive the call that made them. */
#include "core/mpi/tables/table_lock.h"
#include "core/plugins/context.h"
#include "core/plugins/piggyback/wire_messages.h"

enum { BUCKETS = 1 << 12 };

/* Sends that complete at once share a handle. Any of their wire messages will do, as all have gone.
 */
static wire_message *buckets[BUCKETS];

wire_message *freed_receives;
bool receives_get_freed;
static wire_message *freed_sends;
static size_t sends_since_sweep, sends_left;

static wire_message **link_to(uint64_t handle) {
  wire_message **link = &buckets[request_hash(handle) % BUCKETS];
  while (*link && (*link)->handle != handle) link = &(*link)->next;
  return link;
}

static void push(wire_message **list, wire_message *which) {
  which->next = *list;
  POKE(*list, which);
}

void wire_put(wire_message *which) { push(&buckets[request_hash(which->handle) % BUCKETS], which); }

bool wire_is_pending(uint64_t handle) {
  TABLES_LOCKED;
  return *link_to(handle);
}

wire_message *wire_take(uint64_t handle) {
  wire_message **link = link_to(handle), *found = *link;
  if (found) *link = found->next;
  return found;
}

static wire_message *take_list(wire_message **list) {
  TABLES_LOCKED;
  wire_message *first = *list;
  POKE(*list, NULL);
  return first;
}

/* Gives how many are still pending. */
static size_t sweep(wire_message **list, bool last_time) {
  KEEP_ERRNO;
  bool was_plain = this_context.plain;
  this_context.plain = true;
  size_t pending = 0;
  for (wire_message *each = take_list(list), *next; each; each = next) {
    next = each->next;
    MPI_Request request = (MPI_Request)(uintptr_t)each->handle;
    MPI_Status status;
    int done = false, error = PMPI_Test(&request, &done, &status);
    done |= error != MPI_SUCCESS;
    if ((done || last_time) && request != MPI_REQUEST_NULL) PMPI_Request_free(&request);
    if (done) {
      wire_deliver(each, "MPI_Request_free", &status, error);
      wire_destroy(each);
      continue;
    }
    static wire_message *left_to_mpi;
    TABLES_LOCKED;
    push(last_time ? &left_to_mpi : list, each);
    pending++;
  }
  this_context.plain = was_plain;
  return pending;
}

void wire_sweep_freed(void) { sweep(&freed_receives, false); }

/* Only memory waits for a send, so those are swept when their number has doubled. */
void wire_adopt(wire_message *which, MPI_Request request) {
  which->handle = HANDLE_KEY(request);
  if (which->flags & WIRE_RECEIVES && !PEEK(receives_get_freed)) {
    STORE_LOCKED;
    POKE(receives_get_freed, true);
    epoch_advance();
  }
  {
    TABLES_LOCKED;
    push(which->flags & WIRE_RECEIVES ? &freed_receives : &freed_sends, which);
    if (which->flags & WIRE_RECEIVES || ++sends_since_sweep <= PEEK(sends_left)) return;
    sends_since_sweep = 0;
  }
  POKE(sends_left, sweep(&freed_sends, false));
}

void wire_leave_to_mpi(void) {
  sweep(&freed_receives, true);
  sweep(&freed_sends, true);
}
