#include "core/mpi/account/transfers.h"

#include "core/mpi/tables/communicators.h"
#include "core/profile/tallies.h"

void count_transfer(thread *self, const site *where, uint64_t sent, uint64_t received,
                    uint64_t ticks) {
  where->record->bytes_sent += sent;
  where->record->bytes_received += received;
  tally_size(&self->tallies, where, sent > received ? sent : received, ticks);
}

void account_transfer(thread *self, uint64_t sent, uint64_t received) {
  count_transfer(self, self->site, sent, received, self->ticks);
  if (self->tracing) TRACE_NUMBERS(&self->trace, TRACE_TRANSFER, sent, received);
}

void account_transfer_request(thread *self, request_role role, uint64_t handle, int target,
                              MPI_Request started) {
  const communicator *known = communicator_find(handle);
  const group *peers = known ? known->peers : &unknown_group;
  envelope about = {known ? known->id : NO_ID, group_world_rank(peers, target), TAG_ANY, 0};
  TABLES_LOCKED;
  request *entry = request_add(HANDLE_KEY(started), role, peers, about);
  if (entry) request_activate(self, entry, role);
}
