/* Piggybacking for MPI_Buffer_attach and MPI_Buffer_detach. The program has sized its buffer for
 * its own bytes, so MPI gets a larger one in its place. */
#include <limits.h>
#include <stdlib.h>

#include "core/mpi/tables/table_lock.h"
#include "core/plugins/piggyback/arguments.h"

typedef struct larger_buffer {
  struct larger_buffer *next;
  void *given;
  int64_t given_size, size;
  _Alignas(16) char bytes[];
} larger_buffer;

static larger_buffer *attached;

int piggyback_attach(piggyback_call *call) {
  int64_t given_size = count_at(call, AT_COUNT);
  if (given_size < MPI_BSEND_OVERHEAD || !pointer_at(call, AT_BUFFER)) return forward(call);
#if defined(MPI_BUFFER_AUTOMATIC)
  if (pointer_at(call, AT_BUFFER) == MPI_BUFFER_AUTOMATIC) return forward(call);
#endif
  /* Room for as many messages as could fit, each with the extra bytes and their alignment. */
  int64_t size = given_size + given_size / MPI_BSEND_OVERHEAD * (int64_t)(piggyback_size + 8);
  if (given_size <= INT_MAX && size > INT_MAX) size = INT_MAX;
  larger_buffer *made = piggyback_allocate(sizeof *made + (size_t)size);
  *made = (larger_buffer){NULL, pointer_at(call, AT_BUFFER), given_size, size};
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
static larger_buffer *take_attached(void *const *address, int64_t size) {
  TABLES_LOCKED;
  larger_buffer **link = &attached;
  while (*link && (address ? *address != (*link)->bytes : size != (*link)->size))
    link = &(*link)->next;
  larger_buffer *found = *link;
  if (found) *link = found->next;
  return found;
}

int piggyback_detach(piggyback_call *call) {
  int error = forward(call);
  if (error != MPI_SUCCESS) return error;
  void **address =
      call->how->conventions->detach_gives_address ? pointer_at(call, AT_BUFFER) : NULL;
  void *size = pointer_at(call, AT_COUNT);
  bool large = call->how->flags & ROUTINE_LARGE;
  larger_buffer *found = take_attached(address, large ? *(MPI_Count *)size : *(int *)size);
  if (!found) return error;
  if (address) *address = found->given;
  if (large) *(MPI_Count *)size = found->given_size;
  if (!large) *(int *)size = (int)found->given_size;
  free(found);
  return error;
}
