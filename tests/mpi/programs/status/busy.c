/* Two ranks call MPI as fast as they can until the file "stop" appears. Each round is two
 * MPI_Sendrecv, whose tag and communicator go with their line. After each, a rank stores its count
 * of them in the mapped file "acknowledged". With an argument, it flushes before it does. */
#include <fcntl.h>
#include <mpi.h>
#include <mpitap.h>
#include <stdint.h>
#include <sys/mman.h>

#include "testing.h"

static int rank, flushes;
static volatile int64_t *acknowledged;

static void acknowledge(int64_t calls) {
  if (flushes && calls % 64 != 0) return;
  if (flushes) MPI_Pcontrol(2);
  acknowledged[rank] = calls;
}

int main(int argc, char **argv) {
  MPI_Comm copy;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_set_name(copy, "copy");
  flushes = argc > 1;
  int file = open("acknowledged", O_RDWR | O_CREAT, 0666), other = 1 - rank;
  CHECK(file >= 0 && ftruncate(file, 2 * sizeof *acknowledged) == 0);
  acknowledged = mmap(NULL, 2 * sizeof *acknowledged, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  dprintf(STDOUT_FILENO, "ready\n");
  int out = 0, in = 0;
  for (int64_t calls = 0; !out && !in;) {
    out = rank == 0 && calls % 16 == 0 && access("stop", F_OK) == 0;
    mpitap_start("round");
    MPI_Sendrecv(&out, 1, MPI_INT, other, 11, &in, 1, MPI_INT, other, 11, MPI_COMM_WORLD, /* A */
                 MPI_STATUS_IGNORE);
    acknowledge(++calls);
    int self = rank ? 0 : 1, echo;
    MPI_Sendrecv(&self, 1, MPI_INT, rank, 22, &echo, 1, MPI_INT, rank, 22, copy, /* B */
                 MPI_STATUS_IGNORE);
    acknowledge(++calls);
    mpitap_stop("round");
  }
  MPI_Finalize();
}
