/* What a message or a transfer adds to the counters. `where` is the site of the call that started
 * it, and `ticks` is that call's time. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_COUNTS_H
#define MPITAP_CORE_MPI_ACCOUNT_COUNTS_H

#include "core/profile/call.h"

typedef enum direction { SENT, RECEIVED } direction;

INLINE void count_bytes(const site *where, direction way, peer_record *peer, uint64_t bytes) {
  if (way == SENT) {
    where->record->bytes_sent += bytes;
    peer->messages_sent++;
    peer->bytes_sent += bytes;
  } else {
    where->record->bytes_received += bytes;
    peer->messages_received++;
    peer->bytes_received += bytes;
  }
}

INLINE void count_message(thread *self, const site *where, direction way, peer_record *peer,
                          uint64_t bytes, uint64_t ticks) {
  count_bytes(where, way, peer, bytes);
  tally_size(&self->tallies, where, bytes, ticks);
}

/* For a call that moves data both ways, the size is that of the larger. */
INLINE void count_size_of_both(thread *self, const site *where, uint64_t sent, uint64_t received,
                               uint64_t ticks) {
  tally_size(&self->tallies, where, sent > received ? sent : received, ticks);
}

/* For data that has no one peer: that of collectives, one-sided calls and files. */
INLINE void count_transfer(thread *self, const site *where, uint64_t sent, uint64_t received,
                           uint64_t ticks) {
  where->record->bytes_sent += sent;
  where->record->bytes_received += received;
  count_size_of_both(self, where, sent, received, ticks);
}

#endif
