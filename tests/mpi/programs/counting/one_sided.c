/* Each of two ranks makes every one-sided transfer once, to the other. */
#include <mpi.h>

#include "testing.h"

#define INT MPI_INT

int main(void) {
  int rank, *window_memory, out[64] = {0}, in[64];
  MPI_Win window;
  MPI_Request requests[4];
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int other = 1 - rank;
  MPI_Win_allocate(4096, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window_memory, &window);
  memset(window_memory, 0, 4096);
  out[0] = 40 + rank;

  MPI_Win_fence(0, window);
  MPI_Put(out, 1, INT, other, 0, 1, INT, window);
  MPI_Put(out, 9, INT, MPI_PROC_NULL, 0, 9, INT, window);
  MPI_Get(in, 2, INT, other, 64, 2, INT, window);
  MPI_Accumulate(out, 3, INT, other, 128, 3, INT, MPI_SUM, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  CHECK(window_memory[0] == 40 + other);

  MPI_Win_lock(MPI_LOCK_SHARED, other, 0, window);
  MPI_Get_accumulate(out, 4, INT, in, 4, INT, other, 192, 4, INT, MPI_SUM, window);
  /* MPI_NO_OP ignores the origin's arguments. */
  MPI_Get_accumulate(NULL, 0, MPI_DATATYPE_NULL, in + 4, 1, INT, other, 200, 1, INT, MPI_NO_OP,
                     window);
  MPI_Fetch_and_op(out, in + 8, INT, other, 256, MPI_SUM, window);
  MPI_Fetch_and_op(NULL, in + 9, INT, other, 257, MPI_NO_OP, window);
  MPI_Compare_and_swap(out, out + 1, in + 10, INT, other, 320, window);
  MPI_Rput(out, 5, INT, other, 384, 5, INT, window, &requests[0]);
  MPI_Rget(in + 16, 6, INT, other, 448, 6, INT, window, &requests[1]);
  MPI_Raccumulate(out, 7, INT, other, 512, 7, INT, MPI_SUM, window, &requests[2]);
  MPI_Rget_accumulate(out, 8, INT, in + 32, 8, INT, other, 576, 8, INT, MPI_SUM, window,
                      &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  MPI_Win_unlock(other, window);
  MPI_Win_free(&window);
  MPI_Finalize();
  return 0;
}
