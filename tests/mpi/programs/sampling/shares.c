/* Computes for known times. The first argument picks a scenario. */
#include <dlfcn.h>
#include <mpi.h>
#include <mpitap.h>
#include <pthread.h>

#include "burn.h"
#include "scenarios.h"

static int rank;
static char **arguments;

static APART void dynamics(double seconds) {
  BURN(seconds * 0.75); /* advection */
  BURN(seconds * 0.25); /* diffusion */
}

static inline __attribute__((always_inline)) void inlined(double seconds) { BURN(seconds); }

static APART void physics(double seconds) { BURN(seconds); /* physics */ }

static APART void *in_thread(void *unused) {
  BURN(0.3);
  return unused;
}

static void plain(void) {
  dynamics(0.4);
  physics(0.2);
  inlined(0.1);
}

static void threads(void) {
  pthread_t other;
  CHECK(pthread_create(&other, NULL, in_thread, NULL) == 0);
#pragma omp parallel num_threads(2)
  physics(0.25);
  CHECK(pthread_join(other, NULL) == 0);
}

static void regions(void) {
  physics(0.1);
  mpitap_start("step");
  physics(0.2);
  mpitap_start("solve");
#pragma omp parallel num_threads(2)
  dynamics(0.2);
  mpitap_stop("solve");
  mpitap_stop("step");
}

/* Rank 0 spins in MPI while it waits. */
static void uneven(void) {
  dynamics(0.1);
  physics(rank == 1 ? 0.5 : 0.1);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void paused(void) {
  physics(0.1);
  MPI_Pcontrol(0);
  dynamics(0.2);
  MPI_Pcontrol(1);
  physics(0.1);
}

static void discarded(void) {
  physics(0.2);
  dynamics(0.1);
  MPI_Pcontrol(2);
  physics(0.1);
}

/* Each of the libraries is likely to lie where the one before it did. */
static void libraries(void) {
  for (char **path = arguments + 2; *path; path++) {
    void *library = dlopen(*path, RTLD_NOW);
    CHECK(library);
    ((void (*)(double))dlsym(library, "library_entry"))(0.2);
    CHECK(dlclose(library) == 0);
  }
}

static APART void copy_fields(void) {
  static char from[4 << 20], to[sizeof from];
  void *(*volatile copy)(void *, const void *, size_t) = memcpy;
  REPEAT_FOR(0.3) copy(to, from, sizeof from); /* copy */
}

static void copies(void) {
  copy_fields();
  inlined(0.15);
}

static APART void never_converges(void) { BURN(1000); /* spin */ }

static void spins(void) {
  physics(0.2);
  puts("ready");
  fflush(stdout);
  if (rank == 0) MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) never_converges();
  if (rank == 2) pause();
}

int main(int argc, char **argv) {
  static const scenario table[] = {SCENARIO(plain),     SCENARIO(threads), SCENARIO(regions),
                                   SCENARIO(uneven),    SCENARIO(paused),  SCENARIO(discarded),
                                   SCENARIO(libraries), SCENARIO(copies),  SCENARIO(spins)};
  int provided;
  arguments = argv;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  RUN_SCENARIO(table, argv[1]);
  MPI_Finalize();
  return 0;
}
