// The calls of exchange.c, through the MPI:: bindings.
#include <mpi.h>

#include "testing.h"

int main(int argc, char **argv) {
  int out[64] = {0}, in[64] = {0};
  MPI::Status status;
  MPI::Request requests[2];
  MPI::Init(argc, argv);
  MPI::Intracomm &world = MPI::COMM_WORLD;
  int rank = world.Get_rank();
  int other = world.Get_size() - 1 - rank;
  out[0] = 7 + rank;

  for (int round = 0; round < 3; round++) {
    if (rank == 0) world.Send(out, 16, MPI::INT, 1, 5);  // the send
    if (rank == 1) world.Recv(in, 64, MPI::INT, MPI::ANY_SOURCE, 5);
  }
  requests[0] = world.Irecv(in, 64, MPI::INT, MPI::ANY_SOURCE, 6);
  requests[1] = world.Isend(out, 2 + rank, MPI::INT, other, 6);
  MPI::Request::Waitall(2, requests);
  world.Sendrecv(out, 10, MPI::INT, other, 7, in, 64, MPI::INT, other, MPI::ANY_TAG, status);
  CHECK(status.Get_count(MPI::INT) == 10);
  CHECK(status.Get_source() == other && status.Get_tag() == 7 && in[0] == 7 + other);
  world.Allreduce(out, in, 4, MPI::INT, MPI::SUM);  // the reduction
  CHECK(in[0] == 15);
  world.Bcast(in, 8, MPI::INT, 1);
  world.Barrier();  // the barrier
  MPI::Finalize();
}
