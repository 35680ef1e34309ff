/* Accounts for one-sided and file calls: what is put or written is sent, and what is got or read is
 * received. Each runs after its call has succeeded. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_TRANSFERS_H
#define MPITAP_CORE_MPI_ACCOUNT_TRANSFERS_H

#include "core/mpi/tables/requests.h"

void count_transfer(thread *self, const site *where, uint64_t sent, uint64_t received,
                    uint64_t ticks);
void account_transfer(thread *self, uint64_t sent, uint64_t received);

/* The request of such a call, on the window or file `handle`. The role is ROLE_READ or ROLE_OTHER.
 */
void account_transfer_request(thread *self, request_role role, uint64_t handle, int target,
                              MPI_Request started);

#endif
