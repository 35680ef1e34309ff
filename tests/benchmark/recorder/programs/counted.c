/* Runs loops under Valgrind's cache simulation, and has it write the counts of each.
 *
 *   counted PASSES LOOP [PASSES LOOP]... */
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>
#include <valgrind/callgrind.h>

#include "loop.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  CALLGRIND_START_INSTRUMENTATION;
  for (int at = 1; at + 1 < argc; at += 2) {
    batch order = {.passes = (int)strtol(argv[at], NULL, 10)};
    loop *run = (loop *)dlsym(RTLD_DEFAULT, argv[at + 1]);
    if (!run) return 1;
    run(&order); /* so that every site and table is there */
    CALLGRIND_ZERO_STATS;
    run(&order);
    CALLGRIND_DUMP_STATS_AT(argv[at + 1]);
  }
  CALLGRIND_STOP_INSTRUMENTATION;
  return MPI_Finalize();
}
