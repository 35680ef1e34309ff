// The calls of brief.c.
#include <mpi.h>

#include "testing.h"

int main() {
  int numbers[64] = {};
  double sum = 1;
  MPI::Init();
  MPI::Intracomm &world = MPI::COMM_WORLD;
  int rank = world.Get_rank();
  MPI::Intracomm reversed = world.Split(0, -rank);
  if (rank == 0) reversed.Send(numbers, 16, MPI::INT, 0, 7);
  if (rank == 1) reversed.Recv(numbers, 64, MPI::INT, MPI::ANY_SOURCE, MPI::ANY_TAG);
  MPI::Request request = world.Irecv(numbers, 4, MPI::INT, 1 - rank, 8);
  world.Send(numbers + 8, 3, MPI::INT, 1 - rank, 8);
  request.Wait();
  world.Sendrecv(numbers, 2, MPI::INT, 1 - rank, 9, numbers + 8, 5, MPI::INT, MPI::ANY_SOURCE, 9);
  reversed.Bcast(numbers, 10, MPI::INT, 0);
  world.Allreduce(MPI::IN_PLACE, &sum, 1, MPI::DOUBLE, MPI::SUM);
  CHECK(sum == 2);
  MPI::Pcontrol(0);
  world.Barrier();
  MPI::Pcontrol(1);
  reversed.Free();
  MPI::Finalize();
}
