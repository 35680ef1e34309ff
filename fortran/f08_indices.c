/* MPICH 4.0's mpi_f08 gives C's indices from MPI_Waitany and its kin, counting from 0, and other
 * versions count from 1. The only sure way to know is to try. */
#include <stddef.h>

#include "core/base/linkage.h"
#include "fortran/constants.h"

#if !defined(OPEN_MPI)

__attribute__((weak)) void pmpir_testany_f08_(const MPI_Fint *count, MPI_Fint *requests,
                                              MPI_Fint *index, MPI_Fint *flag, void *status,
                                              MPI_Fint *error);

static int query_nothing(void *state, MPI_Status *status) {
  return (void)state, (void)status, MPI_SUCCESS;
}
static int free_nothing(void *state) { return (void)state, MPI_SUCCESS; }
static int cancel_nothing(void *state, int complete) {
  return (void)state, (void)complete, MPI_SUCCESS;
}

static int try_testany(void) {
  KEEP_ERRNO;
  MPI_Request request;
  __typeof__(pmpir_testany_f08_) *testany = pmpir_testany_f08_;
  if (!testany) testany = linkage_find("pmpir_testany_f08_");
  if (!testany || PMPI_Grequest_start(query_nothing, free_nothing, cancel_nothing, NULL,
                                      &request) != MPI_SUCCESS)
    return 1;
  PMPI_Grequest_complete(request);
  MPI_Fint count = 1, handle = (MPI_Fint)request, index = 1, flag, error;
  MPI_Status status;
  testany(&count, &handle, &index, &flag, &status, &error);
  return index != 0;
}

int f08_first_index(void) {
  static int first = -1;
  if (unlikely(PEEK(first) < 0)) POKE(first, try_testany());
  return PEEK(first);
}

#endif
