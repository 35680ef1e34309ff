#include "core/mpi/requests.h"

#include <stdlib.h>

request *request_buckets[REQUEST_BUCKETS];
request *spare_requests;

static request *newest;

static request *create(void) {
  STORE_LOCKED;
  request *entry = store_is_full() ? NULL : store_allocate(sizeof *entry);
  request_record *record =
      entry ? store_record(&process_arena, RECORD_REQUEST, sizeof *record) : NULL;
  if (!record) {
    free(entry);
    return NULL;
  }
  store_publish(&process_arena);
  entry->record = record;
  entry->older = newest;
  return newest = entry;
}

request *request_add(uint64_t handle, request_role role, const group *peers, envelope message) {
  request *entry = spare_requests ? spare_requests : create();
  if (!entry) return NULL;
  spare_requests = entry->next;
  request_fill(entry, handle, role, peers, message);
  return entry;
}

request *requests_newest(void) { return newest; }
