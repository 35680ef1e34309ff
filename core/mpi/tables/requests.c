#include "core/mpi/tables/requests.h"

/* A program that never waits for its requests must not use up the room of all other tables. */
enum { MOST_REQUESTS = 1 << 17 };

request *request_buckets[REQUEST_BUCKETS];
request *spare_requests;

static request *newest;

request *request_create(void) {
  STORE_LOCKED;
  static uint32_t count;
  if (count == MOST_REQUESTS)
    process_note(NULL,
                 "more than %d requests were pending, or were never waited for; what later ones "
                 "received is not counted",
                 MOST_REQUESTS);
  if (count >= MOST_REQUESTS) {
    count = MOST_REQUESTS + 1;
    return NULL;
  }
  count++;
  request *entry =
      store_is_full() ? NULL : store_record(&process_arena, RECORD_REQUEST, sizeof *entry);
  if (!entry) return NULL;
  entry->record.header.size = sizeof entry->record;
  entry->rest = (record_header){RECORD_PRIVATE, sizeof *entry - sizeof entry->record};
  store_publish(&process_arena);
  store_publish(&process_arena);
  entry->older = newest;
  return newest = entry;
}

request *requests_newest(void) { return newest; }
