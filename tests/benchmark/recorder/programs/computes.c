/* Prints the share of its time that a computing loop loses to interruptions, 20 calls deep. The
 * loop reads the clock all the time, so it sees each one, which no difference of run times could.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DEPTH = 20, BATCH_NS = 200000000, LEAST_INTERRUPTION_NS = 300 };

static long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

static __attribute__((noinline)) double lost_share(int depth) {
  if (depth > 0) {
    volatile double share = lost_share(depth - 1);
    return share;
  }
  long start = now_ns(), last = start, lost = 0;
  while (last - start < BATCH_NS) {
    long now = now_ns();
    if (now - last > LEAST_INTERRUPTION_NS) lost += now - last;
    last = now;
  }
  return (double)lost / (double)(last - start);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (long batch = strtol(argv[1], NULL, 10); batch > 0; batch--)
    printf("%.6f\n", lost_share(DEPTH));
  MPI_Finalize();
  return 0;
}
