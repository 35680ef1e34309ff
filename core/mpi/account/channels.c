#include "core/mpi/account/channels.h"

#include <stdlib.h>

/* The reader holds this many for each rank, until the partner's counts arrive. */
enum { MOST_CHANNELS = 1 << 12 };

typedef struct channel {
  direction way;
  envelope message;
  uint64_t count;
} channel;

static map skipped;
static bool behind;

static void write_channel(thread *self, const channel *each) {
  TRACE_NUMBERS(&self->trace, TRACE_SKIPPED, each->way, each->message.communicator,
                zigzag(each->message.peer), zigzag(each->message.tag), each->count);
}

static void write_channels(thread *self) {
  KEEP_ERRNO;
  for (size_t index = 0; index < skipped.capacity; index++) {
    channel *each = skipped.slots[index].value;
    if (each) write_channel(self, each);
    free(each);
  }
  map_clear(&skipped);
}

static bool count_later(const channel *one) {
  KEEP_ERRNO;
  uint64_t key = hash_add((uint64_t)one->message.communicator << 1 | one->way,
                          (uint64_t)(uint32_t)one->message.peer << 32 | (uint32_t)one->message.tag);
  channel *found = map_get(&skipped, key);
  if (found) {
    found->count++;
    return true;
  }
  found = skipped.count < MOST_CHANNELS ? malloc(sizeof *found) : NULL;
  if (!found || !map_put(&skipped, key, found)) {
    free(found);
    return false;
  }
  *found = *one;
  POKE(behind, true);
  return true;
}

void channel_skip(thread *self, direction way, envelope message) {
  channel one = {way, message, 1};
  if (self->tracing) {
    write_channel(self, &one);
  } else if (!thread_is_current(self) || !count_later(&one)) {
    /* The pause may be over for other threads, or the table is full. */
    write_channel(self, &one);
    write_channels(self);
    trace_instant(&self->trace, TRACE_QUIET, NO_ID, self->record->entered_at);
  }
}

void channel_defer(request *entry) {
  entry->flags |= IS_UNANNOUNCED;
  POKE(behind, true);
}

void channels_catch_up(thread *self) {
  if (!PEEK(behind)) return;
  TABLES_LOCKED;
  POKE(behind, false);
  write_channels(self);
  for (request *entry = requests_newest(); entry; entry = entry->older) {
    if (!request_is_active(entry) || !(entry->flags & IS_UNANNOUNCED)) continue;
    entry->flags &= ~IS_UNANNOUNCED;
    self->trace.cursor = trace_envelope(&self->trace, TRACE_POST, request_envelope(entry));
    entry->traced = trace_new_request(&self->trace);
    if (entry->flags & CANCEL_WAS_ASKED)
      trace_done(&self->trace, entry->traced, OUTCOME_CANCEL_ASKED);
  }
  trace_instant(&self->trace, TRACE_QUIET, NO_ID, clock_ticks());
}
