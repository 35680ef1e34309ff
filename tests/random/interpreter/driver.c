/* Runs the plans in the working directory: `interpreter THREAD_LEVEL`.
 *
 * A thread's plan is the file plan.RANK.THREAD. It has a line for each call: the opcode, whether to
 * repeat it until nothing is left to do, the number that it must give or -1, how many words follow,
 * and those words. How often a poll fails is the one thing that a plan cannot know, so the file
 * polls.RANK.THREAD gets a line for each poll: its place in the plan, its calls, and its failures.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { OPCODE, REPEATS, EXPECTED, LENGTH, HEADER, LIST_OVERRUN = 16 };

_Alignas(16) __attribute__((weak)) int pool[POOL_WORDS]; /* perform.F90.in has its own */
MPI_Datatype types[SLOTS] = {MPI_DATATYPE_NULL, MPI_BYTE, MPI_INT, MPI_DOUBLE};
MPI_Comm comms[SLOTS] = {MPI_COMM_NULL, MPI_COMM_WORLD, MPI_COMM_SELF};
MPI_Group groups[SLOTS];
MPI_Request requests[SLOTS] = {MPI_REQUEST_NULL};
MPI_Message messages[SLOTS];
MPI_Status statuses[SLOTS];
MPI_Win windows[SLOTS];
MPI_File files[SLOTS];
const MPI_Op ops[] = {MPI_SUM, MPI_NO_OP};

static pthread_barrier_t both_threads;
static int rank;

void meet(void) { pthread_barrier_wait(&both_threads); }

static void call_timer(const char *symbol, int number) {
  static const char *const names[] = {"a", "b", "c", "d"};
  void (*function)(const char *) = (void (*)(const char *))dlsym(RTLD_DEFAULT, symbol);
  if (function) function(names[number]);
}

void start_timer(int number) { call_timer("mpitap_start", number); }
void stop_timer(int number) { call_timer("mpitap_stop", number); }

/* MPICH spins on this function of UCX's while it waits, which costs milliseconds a message when
 * there are more ranks than cores. With it, MPICH yields as Open MPI does. */
unsigned ucp_worker_progress(void *worker) {
  static _Thread_local unsigned (*next)(void *);
  static _Thread_local unsigned idle;
  if (!next) next = (unsigned (*)(void *))dlsym(RTLD_NEXT, "ucp_worker_progress");
  unsigned events = next(worker);
  if (!events && ++idle % 8 == 0) sched_yield();
  return events;
}

/* clang-format off */
#define NAMED(name) {#name, MPI_##name}
/* clang-format on */

static int value_of(const char *word) {
  static const struct {
    const char *name;
    int value;
  } constants[] = {NAMED(ANY_SOURCE),
                   NAMED(ANY_TAG),
                   NAMED(PROC_NULL),
                   NAMED(ROOT),
                   NAMED(UNDEFINED),
                   NAMED(LOCK_SHARED),
                   NAMED(SEEK_SET),
                   NAMED(COMM_TYPE_SHARED),
                   NAMED(THREAD_SINGLE),
                   NAMED(THREAD_SERIALIZED),
                   NAMED(THREAD_MULTIPLE),
                   {"SCRATCH", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE}};
  if (*word < 'A') return (int)strtol(word, NULL, 10);
  for (size_t index = 0; index < sizeof constants / sizeof *constants; index++) {
    if (strcmp(word, constants[index].name) == 0) return constants[index].value;
  }
  abort();
}

static FILE *open_own(const char *stem, int thread, const char *mode) {
  char name[64];
  snprintf(name, sizeof name, "%s.%d.%d", stem, rank, thread);
  FILE *file = fopen(name, mode);
  if (!file) abort();
  return file;
}

/* It is never freed, since MPI may read a call's lists until its request completes. */
typedef struct plan {
  int *words;
  int64_t *wide;
  size_t length;
} plan;

static plan read_plan(int thread) {
  FILE *file = open_own("plan", thread, "r");
  fseek(file, 0, SEEK_END);
  size_t most = (size_t)ftell(file) / 2 + LIST_OVERRUN;
  rewind(file);
  plan read = {calloc(most, sizeof(int)), calloc(most, sizeof(int64_t)), 0};
  for (char word[32]; fscanf(file, "%31s", word) == 1; read.length++)
    read.wide[read.length] = read.words[read.length] = value_of(word);
  fclose(file);
  return read;
}

static void run_call(int *line, int64_t *wide, int place, FILE *polls) {
  int calls = 0, failures = 0;
  results out;
  for (bool again = true; again; calls++) {
    out = (results){.flag = 1, .index = MPI_UNDEFINED, .done = MPI_UNDEFINED};
    perform(line[OPCODE], line + HEADER, wide + HEADER, &out);
    bool failed = !out.flag || out.done == 0;
    failures += failed;
    /* In Fortran, MPICH 4.0 adds 1 to an index of MPI_UNDEFINED too. */
    again = line[REPEATS] && (failed || out.index >= 0 || out.done >= 0);
    if (failed && failures % 4 == 0) sched_yield();
  }
  if (calls > 1 || failures) fprintf(polls, "%d %d %d\n", place, calls, failures);
  if (line[EXPECTED] < 0 || out.number == line[EXPECTED]) return;
  fprintf(stderr, "rank %d: call %d gave %d, not %d\n", rank, place, out.number, line[EXPECTED]);
  PMPI_Abort(MPI_COMM_WORLD, 1);
}

/* A counter that outlives a crash or a kill, in the file place.RANK.THREAD. */
static int *open_place(int thread) {
  FILE *file = open_own("place", thread, "w+");
  fwrite(&(int){0}, sizeof(int), 1, file);
  fflush(file);
  int *place = mmap(NULL, sizeof *place, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
  fclose(file);
  return place;
}

static void run_plan(int thread) {
  static plan plans[2];
  const plan *own = &plans[thread];
  plans[thread] = read_plan(thread);
  FILE *polls = open_own("polls", thread, "w");
  int *place = open_place(thread);
  for (size_t at = 0; at < own->length; at += HEADER + (size_t)own->words[at + LENGTH]) {
    run_call(own->words + at, own->wide + at, *place, polls);
    ++*place;
  }
  fclose(polls);
}

static void *run_second_thread(void *nothing) {
  run_plan(1);
  return nothing;
}

int main(int count, char **arguments) {
  if (count != 2) return 2;
  int level = value_of(arguments[1]);
  results out;
  perform(0, &level, NULL, &out);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  pthread_barrier_init(&both_threads, NULL, 2);
  pthread_t second;
  if (level != MPI_THREAD_SINGLE) pthread_create(&second, NULL, run_second_thread, NULL);
  run_plan(0);
  if (level != MPI_THREAD_SINGLE) pthread_join(second, NULL);
  perform(1, &level, NULL, &out);
  return 0;
}
