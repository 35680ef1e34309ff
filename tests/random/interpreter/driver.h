/* What the driver shares with `perform`, which interpreters.py writes for each binding. */
#ifndef MPITAP_TESTS_RANDOM_DRIVER_H
#define MPITAP_TESTS_RANDOM_DRIVER_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* plan.py and perform.F90.in have these too. */
enum { SLOTS = 4096, POOL_WORDS = 1 << 23, MOST_REQUESTS = 16 };

/* What a call gave back. perform.F90.in has the members up to `indices`. */
typedef struct results {
  int flag, answer, number, index, done, position;
  int indices[MOST_REQUESTS];
  MPI_Aint addresses[3];
  void *base;
} results;

void perform(int opcode, int *words, int64_t *wide, results *out);

/* Returns when both threads of the rank have called it. */
void meet(void);

/* Timers 0, 1, ... are named "a", "b", ... Without mpitap these do nothing. */
void start_timer(int number);
void stop_timer(int number);

extern int pool[POOL_WORDS];
extern MPI_Datatype types[SLOTS];
extern MPI_Comm comms[SLOTS];
extern MPI_Group groups[SLOTS];
extern MPI_Request requests[SLOTS];
extern MPI_Message messages[SLOTS];
extern MPI_Status statuses[SLOTS];
extern MPI_Win windows[SLOTS];
extern MPI_File files[SLOTS];
extern const MPI_Op ops[];

#ifdef __cplusplus
}
#endif

#endif
