/* Gets stuck, or only seems to, in the way that its argument names. Rank 0 prints "ready" first.
 * MPICH spins while it waits, so use few ranks. */
#include <mpi.h>
#include <mpitap.h>
#include <pthread.h>

#include "testing.h"

enum { LARGE = 1 << 20 };

static int rank, size, value, other_value, large[LARGE];
#define WORLD MPI_COMM_WORLD

static void compute_for_ever(void) {
  for (;;) pause();
}

/* Each waits for the next, on a communicator that numbers the ranks backwards. */
static void ring(void) {
  MPI_Comm backwards;
  MPI_Comm_split(WORLD, 0, size - rank, &backwards);
  MPI_Comm_set_name(backwards, "back\nwards");
  mpitap_start("step");
  mpitap_start("halo");
  int next = size - 1 - (rank + 1) % size;
  MPI_Recv(&value, 1, MPI_INT, next, 40 + rank, backwards, MPI_STATUS_IGNORE); /* ring */
}

static void sends(void) { MPI_Send(large, LARGE, MPI_INT, 1 - rank, 5, WORLD); /* sends */ }

static void wrong_tag(void) {
  MPI_Send(&value, 1, MPI_INT, 1 - rank, 1, WORLD);
  MPI_Recv(&value, 1, MPI_INT, 1 - rank, 2, WORLD, MPI_STATUS_IGNORE);
}

/* Rank 1 receives rank 0's one message, and then wants another before it answers. */
static void one_short(void) {
  if (rank == 0)
    MPI_Sendrecv(large, LARGE, MPI_INT, 1, 0, &value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; rank == 1 && i < 2; i++)
    MPI_Recv(large, LARGE, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void one_request_short(void) {
  if (rank == 1) return one_short();
  MPI_Request requests[2];
  MPI_Isend(large, LARGE, MPI_INT, 1, 0, WORLD, &requests[0]);
  MPI_Irecv(&value, 1, MPI_INT, 1, 0, WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void any_source(void) {
  MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
}

static void waitall(void) {
  MPI_Request requests[3];
  MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 7, WORLD, &requests[0]);       /* first request */
  MPI_Irecv(&other_value, 1, MPI_INT, 1 - rank, 8, WORLD, &requests[1]); /* second request */
  MPI_Irecv(large, 1, MPI_INT, 1 - rank, 9, WORLD, &requests[2]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* waitall */
}

static void barrier_and_receive(void) {
  if (rank == 0) MPI_Barrier(WORLD);
  if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void mismatch(void) {
  if (rank == 0) MPI_Reduce(&value, &other_value, 1, MPI_INT, MPI_SUM, 0, WORLD);
  if (rank == 1) MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
}

static void roots(void) { MPI_Bcast(&value, 1, MPI_INT, 1 - rank, WORLD); }

static void passed(void) {
  if (rank == 0) MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
  if (rank == 1) MPI_Barrier(WORLD);
}

static void late(void) {
  if (rank < size - 1) MPI_Allreduce(&value, &other_value, 1, MPI_INT, MPI_SUM, WORLD); /* late */
}

static void finalized(void) {
  if (rank == 0) MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

/* The cases from here on would end if the last rank, or a thread, went on. */

static void chain(void) {
  if (rank < size - 1) MPI_Recv(&value, 1, MPI_INT, rank + 1, 0, WORLD, MPI_STATUS_IGNORE);
}

static void any_source_slow(void) {
  if (rank < size - 1) any_source();
}

/* Ranks 0 and 1 have each other's message, and lack only that of rank 2. */
static void halo_slow(void) {
  if (rank == 2) return;
  MPI_Request requests[3];
  MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 0, WORLD, &requests[0]);
  MPI_Irecv(&other_value, 1, MPI_INT, 2, 0, WORLD, &requests[1]);
  MPI_Send(large, 1, MPI_INT, 1 - rank, 0, WORLD);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void waitany_slow(void) {
  if (rank == 2) return;
  MPI_Request requests[2];
  MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 0, WORLD, &requests[0]);
  MPI_Irecv(&other_value, 1, MPI_INT, 2, 0, WORLD, &requests[1]);
  int index;
  MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
}

static void sleep_a_moment(void) { nap(0.001); }
static void do_nothing(void) {}
static void work_a_moment(void) {
  for (double until = seconds_now() + 0.001; seconds_now() < until;) continue;
}

/* Not inlined, so that all its polls have one site. */
__attribute__((noinline)) static void poll_other(void (*between)(void)) {
  MPI_Request request;
  MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 3, WORLD, &request);
  for (int done = 0; !done; between()) MPI_Test(&request, &done, MPI_STATUS_IGNORE); /* polls */
}

static void polls(void) { poll_other(sleep_a_moment); }
static void spins(void) { poll_other(do_nothing); }
static void polls_at_work(void) { poll_other(work_a_moment); }

static void spins_then_works(void) {
  if (rank == 0) spins();
  if (rank == 1) {
    nap(1.5);
    MPI_Send(&value, 1, MPI_INT, 0, 3, WORLD);
    MPI_Recv(&value, 1, MPI_INT, 0, 3, WORLD, MPI_STATUS_IGNORE);
  }
  polls_at_work();
}

static void polls_slow(void) {
  if (rank == 0) polls();
}

static void polls_finalized(void) {
  polls_slow();
  MPI_Finalize();
}

static void any_source_finalized(void) {
  if (rank == 0) any_source();
  MPI_Finalize();
}

static void any_source_aborted(void) {
  if (rank == 0) any_source();
  nap(1.5);
  MPI_Abort(WORLD, 3);
}

/* Rank 0 probes all others in turn, and rank 1 waits for it. */
static void probes(void) {
  for (int found = 0, turn = 0; rank == 0 && !found; turn++, sleep_a_moment())
    MPI_Iprobe(1 + turn % (size - 1), 0, WORLD, &found, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void skipped_ibarrier(void) {
  if (rank == size - 1) return;
  MPI_Request request;
  MPI_Ibarrier(WORLD, &request);
  for (int done = 0; !done; sleep_a_moment()) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

static void *receive_in_thread(void *unused) {
  MPI_Recv(&other_value, 1, MPI_INT, 1 - rank, 12, WORLD, MPI_STATUS_IGNORE); /* thread */
  return unused;
}

static void threads(void) {
  pthread_t thread;
  if (rank == 0) pthread_create(&thread, NULL, receive_in_thread, NULL);
  MPI_Recv(&value, 1, MPI_INT, 1 - rank, 11, WORLD, MPI_STATUS_IGNORE);
}

static void second_threads(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, receive_in_thread, NULL);
  pthread_join(thread, NULL);
}

static void off(void) {
  MPI_Pcontrol(0);
  chain();
}

int main(int argc, char **argv) {
#define CASE(name) \
  { #name, name }
  static const struct {
    const char *name;
    void (*function)(void);
  } cases[] = {CASE(ring),
               CASE(sends),
               CASE(wrong_tag),
               CASE(one_short),
               CASE(one_request_short),
               CASE(any_source),
               CASE(waitall),
               CASE(barrier_and_receive),
               CASE(mismatch),
               CASE(roots),
               CASE(passed),
               CASE(late),
               CASE(finalized),
               CASE(chain),
               CASE(any_source_slow),
               CASE(halo_slow),
               CASE(waitany_slow),
               CASE(polls),
               CASE(spins),
               CASE(polls_at_work),
               CASE(spins_then_works),
               CASE(polls_slow),
               CASE(polls_finalized),
               CASE(any_source_finalized),
               CASE(any_source_aborted),
               CASE(probes),
               CASE(skipped_ibarrier),
               CASE(second_threads),
               CASE(threads),
               CASE(off)};
  int level = strstr(argv[1], "threads") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, provided;
  MPI_Init_thread(&argc, &argv, level, &provided);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  MPI_Barrier(WORLD); /* start */
  if (rank == 0) dprintf(STDOUT_FILENO, "ready\n");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    if (!strcmp(argv[1], cases[i].name)) cases[i].function();
  }
  compute_for_ever();
}
