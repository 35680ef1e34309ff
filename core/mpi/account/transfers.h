/* Accounts for one-sided and file calls: what is put or written is sent, and what is got or read is
 * received. Each runs after its call has succeeded. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_TRANSFERS_H
#define MPITAP_CORE_MPI_ACCOUNT_TRANSFERS_H

#include "core/mpi/account/pending.h"
#include "core/mpi/tables/communicators.h"

STEP void account_transfer(thread *self, uint64_t sent, uint64_t received) {
  count_transfer(self, self->site, sent, received, self->ticks);
  if (is_tracing(self)) TRACE_NUMBERS(&self->trace, TRACE_TRANSFER, sent, received);
}

/* The request of such a call on the window or file `handle`, as ROLE_READ or ROLE_OTHER. */
STEP void account_transfer_request(thread *self, request_role role, uint64_t handle, int target,
                                   MPI_Request started) {
  const communicator *known = communicator_find(handle);
  const group *peers = known ? known->peers : &unknown_group;
  envelope about = {known ? known->id : NO_ID, group_world_rank(peers, target), TAG_ANY, 0};
  TABLES_LOCKED;
  request *entry = pending_add(self, HANDLE_KEY(started), role, about);
  if (entry) request_activate(self, entry, role);
}

#endif
