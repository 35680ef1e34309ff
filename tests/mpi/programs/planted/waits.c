/* Ranks that wait for each other: two with the same amount of work, unless said. Work is sleep. */
#include <mpitap.h>

#include "planted/planted.h"

enum { ROUNDS = 16 };
static const double work = 0.03;
static int value, result;
#define WORLD MPI_COMM_WORLD

static void work_as(const char *region, double seconds) {
  mpitap_start(region);
  nap(seconds);
  mpitap_stop(region);
}

/* Two pieces of work take turns to make one site wait, so that site tells the whole. */
static void work_in(int round, double seconds) {
  work_as(round % 2 ? "physics" : "dynamics", seconds);
}

static void block(void) { MPI_Recv(&value, 1, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE); }

static void poll_back_to_back(void) {
  MPI_Request request;
  MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 0, WORLD, &request);
  for (int done = 0; !done;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

/* Each passes its message on only after its work, so the other cannot start. */
static void pass_in_turn(int rounds, double seconds, void (*receive)(void)) {
  for (int round = 0; round < rounds; round++) {
    if (round % 2 != rank) {
      receive();
      continue;
    }
    if (!cured) work_in(round, seconds);
    MPI_Send(&value, 1, MPI_INT, 1 - rank, 0, WORLD);
    if (cured) work_in(round, seconds);
  }
}

static void late_sender(void) { pass_in_turn(ROUNDS, work, block); }

/* Its turns are shorter than the intervals of a profile, which so cannot tell who waits. */
static void pipeline(void) { pass_in_turn(400, 0.001, block); }
static void polling(void) { pass_in_turn(400, 0.001, poll_back_to_back); }

/* The sender cannot start its work until the receiver has done its own. */
static void late_receiver(void) {
  for (int round = 0; round < ROUNDS; round++) {
    bool receives = round % 2 == rank, works_first = receives && !cured;
    if (works_first) work_in(round, work / 2);
    if (receives) block();
    if (!receives) MPI_Ssend(&value, 1, MPI_INT, 1 - rank, 0, WORLD);
    if (!works_first) work_in(round, work / 2);
  }
}

/* The work of each round is one rank's, and the cure shares it. */
static double share_of(int round) { return cured ? work / 2 : round % 2 == rank ? work : 0; }

static void wait_at_collective(void) {
  for (int round = 0; round < ROUNDS; round++) {
    work_in(round, share_of(round));
    MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_SUM, WORLD);
  }
}

static void late_broadcast(void) {
  for (int round = 0; round < ROUNDS; round++) {
    work_in(round, share_of(round));
    MPI_Bcast(&value, 1, MPI_INT, round % 2, WORLD);
  }
}

static void early_reduce(void) {
  for (int round = 0; round < ROUNDS; round++) {
    work_in(round, share_of(round));
    MPI_Reduce(&value, &result, 1, MPI_INT, MPI_SUM, 1 - round % 2, WORLD);
  }
}

/* One piece of work makes the other rank wait at two sites, neither of which tells the whole. */
static void critical_path(void) {
  for (int round = 0; round < ROUNDS; round++) {
    work_as("serial", share_of(round));
    if (round % 2 == rank)
      MPI_Send(&value, 1, MPI_INT, 1 - rank, 0, WORLD);
    else if (rank == 0)
      MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    else
      MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

/* On four ranks. The ocean has three quarters of the work, and only the cure gives it three. */
static void coupling(void) {
  int in_ocean = cured ? 3 : 2;
  mpitap_component(rank < in_ocean ? "ocean" : "ice");
  for (int round = 0; round < 4; round++) {
    nap(rank < in_ocean ? 0.6 / in_ocean : 0.2 / (ranks - in_ocean));
    MPI_Barrier(WORLD);
  }
}

static void halo(void) {
  for (int round = 0; round < ROUNDS; round++) {
    nap(2 * work);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_SUM, WORLD);
  }
}

int main(int argc, char **argv) {
  static const scenario table[] = {SCENARIO(late_sender),
                                   SCENARIO(late_receiver),
                                   SCENARIO(wait_at_collective),
                                   SCENARIO(late_broadcast),
                                   SCENARIO(early_reduce),
                                   SCENARIO(critical_path),
                                   SCENARIO(polling),
                                   SCENARIO(coupling),
                                   SCENARIO(pipeline),
                                   SCENARIO(halo)};
  return RUN_PLANTED(table);
}
