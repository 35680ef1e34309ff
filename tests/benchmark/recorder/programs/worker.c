/* Runs timed batches on demand, so that the benchmark can alternate between processes that stay
 * alive. Each rank reads orders, "LOOP PASSES BYTES", from the pipe orders.RANK, and sleeps between
 * them. Rank 0 writes its pid to the pipe answers, and then the nanoseconds of each batch. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "loop.h"

static char buffer[1 << 20] __attribute__((aligned(4096)));

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline uint64_t counter(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#else
  return (uint64_t)nanoseconds();
#endif
}

/* The least that any tool does to time a call. */
void loop_clock_pair(const batch *order) {
  uint64_t total = 0;
  for (int left = order->passes; left > 0; left--) {
    uint64_t start = counter();
    total += counter() - start;
  }
  __asm__ volatile("" : : "r"(total));
}

/* The controls go round any tool. They show how fast this very pair of processes exchanges messages
 * at this moment, which varies by more than a tool adds. */
void loop_pingpong_control(const batch *order) {
  int rank = order->rank, other = 1 - rank, bytes = order->bytes;
  for (int left = order->passes; left > 0; left--) {
    if (rank == 0) PMPI_Send(order->buffer, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    PMPI_Recv(order->buffer, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) PMPI_Send(order->buffer, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD);
  }
}

void loop_allreduce_control(const batch *order) {
  double one = 1, sum;
  for (int left = order->passes; left > 0; left--)
    PMPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void *required(void *pointer, const char *name) {
  if (pointer) return pointer;
  fprintf(stderr, "worker: there is no %s\n", name);
  exit(1);
}

static void serve(FILE *orders, FILE *answers, int rank) {
  char name[64];
  batch order = {.buffer = buffer, .rank = rank};
  while (fscanf(orders, "%63s %d %d", name, &order.passes, &order.bytes) == 3) {
    loop *run = (loop *)required(dlsym(RTLD_DEFAULT, name), name);
    PMPI_Barrier(MPI_COMM_WORLD);
    int64_t start = nanoseconds();
    run(&order);
    int64_t elapsed = nanoseconds() - start;
    if (answers) dprintf(fileno(answers), "%lld\n", (long long)elapsed);
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char path[32];
  snprintf(path, sizeof path, "orders.%d", rank);
  FILE *orders = required(fopen(path, "r"), path);
  PMPI_Barrier(MPI_COMM_WORLD);
  FILE *answers = rank == 0 ? required(fopen("answers", "w"), "answers") : NULL;
  if (answers) dprintf(fileno(answers), "%d\n", (int)getpid());
  serve(orders, answers, rank);
  return MPI_Finalize();
}
