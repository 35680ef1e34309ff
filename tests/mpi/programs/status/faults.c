/* Does some work under the fault that its argument names, prints its result, and exits with 0 only
 * if MPI, errno and its own files behaved as they would without mpitap. */
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <mpitap.h>
#include <pthread.h>
#include <sys/resource.h>

#include "testing.h"

enum { ROUNDS = 20, CALLS = 10000, NAMES = 50, THREADS = 3000 };

static int rank;

/* Makes the trace and the tables grow. */
static long work(void) {
  long sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int name = 0; name < NAMES; name++) {
      char text[32];
      snprintf(text, sizeof text, "region %d.%d", round, name);
      errno = EDOM;
      mpitap_start(text);
      mpitap_stop(text);
      CHECK(errno == EDOM);
    }
    for (int call = 0; call < CALLS; call++)
      MPI_Send(&sum, 1, MPI_LONG, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    CHECK(errno == EDOM);
    MPI_Comm copy;
    MPI_Request requests[2];
    long out = round + rank, in;
    MPI_Comm_dup(MPI_COMM_SELF, &copy);
    MPI_Irecv(&in, 1, MPI_LONG, 0, round, copy, &requests[0]);
    MPI_Isend(&out, 1, MPI_LONG, 0, round, copy, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&copy);
    sum += in;
  }
  return sum;
}

static void *one_call(void *unused) {
  mpitap_start("thread");
  MPI_Send(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  mpitap_stop("thread");
  return unused;
}

static void cause(const char *fault) {
  if (!strcmp(fault, "size_limit")) setrlimit(RLIMIT_FSIZE, &(struct rlimit){300000, 300000});
  if (!strcmp(fault, "deleted") && rank == 0) CHECK(system("rm -r mpitap-*") == 0);
  if (!strcmp(fault, "no_descriptors")) {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){200, 200});
    while (open("/dev/null", O_RDONLY) >= 0) continue;
  }
  for (int i = 0; !strcmp(fault, "threads") && i < THREADS; i++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, one_call, NULL) == 0 && pthread_join(thread, NULL) == 0);
  }
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  cause(argv[1]);
  MPI_Barrier(MPI_COMM_WORLD);
  long own = work(), sum;
  MPI_Reduce(&own, &sum, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("sum %ld\n", sum);
  if (!strcmp(argv[1], "no_descriptors")) {
    for (int descriptor = 150; descriptor < 200; descriptor++) close(descriptor);
  }
  MPI_Finalize();
}
