/* The carriers of MPI_Buffer_attach and MPI_Buffer_detach. The program has sized its buffer for its
 * own bytes, so MPI gets a larger one in its place. */
#include <limits.h>
#include <stdlib.h>

#include "core/mpi/tables/table_lock.h"
#include "core/plugins/piggyback/arguments.h"

typedef struct stand_in {
  struct stand_in *next;
  void *given;
  int64_t given_size, size;
  _Alignas(16) char bytes[];
} stand_in;

static stand_in *attached;

int carry_attach(carried_call *call) {
  int64_t given_size = count_at(call, AT_COUNT);
  if (given_size < MPI_BSEND_OVERHEAD || !pointer_at(call, AT_BUFFER)) return forward(call);
#if defined(MPI_BUFFER_AUTOMATIC)
  if (pointer_at(call, AT_BUFFER) == MPI_BUFFER_AUTOMATIC) return forward(call);
#endif
  /* Room for as many messages as could fit, each with the extra bytes and their alignment. */
  int64_t size = given_size + given_size / MPI_BSEND_OVERHEAD * (int64_t)(piggyback_size + 8);
  if (given_size <= INT_MAX && size > INT_MAX) size = INT_MAX;
  stand_in *made = piggyback_allocate(sizeof *made + (size_t)size);
  *made = (stand_in){NULL, pointer_at(call, AT_BUFFER), given_size, size};
  *place_of(call, AT_BUFFER) = (word)made->bytes;
  replace_count(call, AT_COUNT, size);
  int error = forward(call);
  if (error != MPI_SUCCESS) {
    free(made);
    return error;
  }
  TABLES_LOCKED;
  made->next = attached;
  attached = made;
  return error;
}

/* Without an address, as from mpif.h, the size has to tell which it was. */
static stand_in *take_attached(void *const *address, int64_t size) {
  TABLES_LOCKED;
  stand_in **link = &attached;
  while (*link && (address ? *address != (*link)->bytes : size != (*link)->size))
    link = &(*link)->next;
  stand_in *found = *link;
  if (found) *link = found->next;
  return found;
}

int carry_detach(carried_call *call) {
  int error = forward(call);
  if (error != MPI_SUCCESS) return error;
  void **address = call->how->dialect->detach_gives_address ? pointer_at(call, AT_BUFFER) : NULL;
  void *size = pointer_at(call, AT_COUNT);
  bool large = call->how->flags & CARRIER_LARGE;
  stand_in *found = take_attached(address, large ? *(MPI_Count *)size : *(int *)size);
  if (!found) return error;
  if (address) *address = found->given;
  if (large) *(MPI_Count *)size = found->given_size;
  if (!large) *(int *)size = (int)found->given_size;
  free(found);
  return error;
}
