/* Loops in which the program has work of its own, and one that makes datatypes. */
#include <mpi.h>
#include <stdint.h>

#include "loop.h"

enum { SWEPT_BYTES = 64 << 10, LINE = 64, TABLE_WORDS = 1 << 25 };

static __attribute__((noinline)) void sweep(void) {
  static volatile char swept[SWEPT_BYTES];
  for (int at = 0; at < SWEPT_BYTES; at += LINE) swept[at]++;
}

#define FOUR(step) step step step step

/* 256 sites, each of which finds the first cache full of the program's data. */
void loop_sweep(const batch *order) {
  double value = 1;
  for (int left = order->passes; left > 0; left--) {
    FOUR(FOUR(
        FOUR(FOUR(sweep(); MPI_Send(&value, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);))))
  }
}

/* Polls for progress between random updates of a table of 256 MiB. */
void loop_updates(const batch *order) {
  static uint64_t table[TABLE_WORDS], random = 1;
  MPI_Request requests[4];
  double received[4];
  for (int at = 0; at < 4; at++)
    MPI_Irecv(&received[at], 1, MPI_DOUBLE, order->rank, 0, MPI_COMM_WORLD, &requests[at]);
  for (int left = order->passes, index, done; left > 0; left--) {
    random = random * UINT64_C(6364136223846793005) + 1;
    table[random >> 39] ^= random;
    MPI_Testany(4, requests, &index, &done, MPI_STATUS_IGNORE);
  }
  for (int at = 0; at < 4; at++) {
    MPI_Send(table, 1, MPI_DOUBLE, order->rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&requests[at], MPI_STATUS_IGNORE);
  }
}

void loop_datatype(const batch *order) {
  for (int left = order->passes; left > 0; left--) {
    MPI_Datatype type;
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&type);
  }
}
