/* A little of everything on two ranks, so that its run has every kind of record. */
#include <mpi.h>
#include <mpitap.h>

static void exchange(MPI_Comm comm, int other) {
  int out = 1, in, done = 0;
  MPI_Request requests[2];
  MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &requests[0]);
  MPI_Isend(&out, 1, MPI_INT, other, 1, comm, &requests[1]);
  while (!done) MPI_Test(&requests[0], &done, MPI_STATUS_IGNORE);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  MPI_Sendrecv(&out, 1, MPI_INT, other, 2, &in, 1, MPI_INT, other, 2, comm, MPI_STATUS_IGNORE);
  MPI_Send(&out, 1, MPI_INT, other, 3, comm);
  MPI_Probe(other, 3, comm, MPI_STATUS_IGNORE);
  MPI_Recv(&in, 1, MPI_INT, other, 3, comm, MPI_STATUS_IGNORE);
  MPI_Irecv(&in, 1, MPI_INT, other, 4, comm, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Iallreduce(&out, &in, 1, MPI_INT, MPI_SUM, comm, &requests[0]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Bcast(&out, 1, MPI_INT, 0, comm);
  MPI_Reduce(&out, &in, 1, MPI_INT, MPI_SUM, 1, comm);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Comm copy, alone, bridge;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  mpitap_component(rank ? "ocean" : "air");
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &alone);
  MPI_Intercomm_create(alone, 0, MPI_COMM_WORLD, 1 - rank, 9, &bridge);
  MPI_Barrier(bridge);
  mpitap_setup_done();
  for (int step = 0; step < 3; step++) {
    mpitap_model_time(3600.0 * step);
    mpitap_start("step");
    MPI_Pcontrol(step != 1);
    mpitap_start("halo");
    exchange(step ? copy : MPI_COMM_WORLD, 1 - rank);
    mpitap_stop("halo");
    mpitap_mark("done");
    mpitap_stop("step");
  }
  mpitap_stop("never started");
  MPI_Finalize();
}
