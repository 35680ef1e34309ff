/* check: stops the job at a collective whose ranks disagree on the call, the root, the operation
 * or the size. Each rank then prints what it called, and where.
 *
 *   mpitap run --plugin check mpiexec -n 2 ./program
 *
 * Before each collective, the ranks reduce what they are about to do on the same communicator. A
 * non-blocking collective must not block, so its verdict is read at a later call. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <mpitap_plugin.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CALL, ROOT, OPERATION, SIZE, FACTS };
static const char *const fact_names[] = {"call", "root", "operation", "size"};

typedef struct comparison {
  mpitap_call call;
  int64_t most[2][FACTS]; /* of each fact and of its negative: they mirror if all ranks agree */
  int64_t surplus;        /* of bytes sent over bytes received, in all */
  MPI_Request requests[2];
  struct comparison *next;
} comparison;

static comparison *pending;
static pthread_mutex_t pending_mutex = PTHREAD_MUTEX_INITIALIZER;

static const char *operation_name(MPI_Op op) {
#define NAME(known) \
  if (op == (known)) return #known
  NAME(MPI_SUM);
  NAME(MPI_PROD);
  NAME(MPI_MAX);
  NAME(MPI_MIN);
  NAME(MPI_MAXLOC);
  NAME(MPI_MINLOC);
  NAME(MPI_LAND);
  NAME(MPI_LOR);
  NAME(MPI_LXOR);
  NAME(MPI_BAND);
  NAME(MPI_BOR);
  NAME(MPI_BXOR);
  return op == MPI_OP_NULL ? "" : "the program's own";
}

/* MPI_Bcast_c is the same call as MPI_Bcast. */
static int64_t hash(const char *name) {
  uint64_t sum = 0;
  for (; *name && strcmp(name, "_c") != 0; name++) sum = sum * 131 + (unsigned char)*name;
  return (int64_t)(sum & INT64_MAX);
}

static int is(const mpitap_call *call, const char *pattern) {
  return fnmatch(pattern, call->function, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* What must be the same on all ranks. Where counts vary by rank, only the totals must balance. */
static void measure(const mpitap_call *call, int64_t *size, int64_t *surplus) {
  if (is(call, "*neighbor*")) return;
  if (is(call, "MPI_?(I)@(gather|scatter|alltoall)*"))
    *surplus = (int64_t)(call->bytes_sent - call->bytes_received);
  if (is(call, "MPI_?(I)@(gatherv|scatterv|alltoall[vw])*")) return;
  *size = (int64_t)(is(call, "MPI_?(I)?(all)gather!(v*)") ? call->bytes_sent
                    : is(call, "MPI_?(I)scatter*")        ? call->bytes_received
                                                          : call->bytes);
}

/* FILE:LINE if addr2line knows it, else MODULE+OFFSET. */
static void find_line(const void *caller, char *place, size_t size) {
  Dl_info object;
  struct link_map *map;
  char path[PATH_MAX], command[PATH_MAX + 64], line[PATH_MAX];
  if (!dladdr1(caller, &object, (void **)&map, RTLD_DL_LINKMAP) ||
      !realpath(*map->l_name ? map->l_name : "/proc/self/exe", path))
    return;
  uintptr_t offset = (uintptr_t)caller - 1 - map->l_addr;
  snprintf(place, size, "%s+%#" PRIxPTR, basename(path), offset);
  if (strchr(path, '\'')) return;
  snprintf(command, sizeof command, "addr2line -sie '%s' %" PRIxPTR " 2>/dev/null", path, offset);
  FILE *answer = popen(command, "r");
  /* The first line that is not in the headers of MPI::, whose methods may have been inlined. */
  while (answer && fgets(line, sizeof line, answer)) {
    if (strchr(line, '?') || strstr(line, "_inln.h:") || strstr(line, "mpicxx.h:")) continue;
    snprintf(place, size, "%.*s", (int)strcspn(line, " \n"), line);
    break;
  }
  if (answer) pclose(answer);
}

static void stop(const mpitap_call *call, const char *fact) {
  char place[PATH_MAX] = "an unknown place", root[32] = "";
  find_line(call->caller, place, sizeof place);
  if (call->peer != MPITAP_NO_PEER) snprintf(root, sizeof root, ", root %d", call->peer);
  fprintf(stderr,
          "check: the ranks disagree on the %s: rank %d calls %s at %s (sends %" PRIu64
          " bytes, receives %" PRIu64 "%s%s%s)\n",
          fact, call->rank, call->function, place, call->bytes_sent, call->bytes_received, root,
          call->op == MPI_OP_NULL ? "" : ", operation ", operation_name(call->op));
  /* Give the others the time, and the progress, that they need to print their lines. */
  for (int waited = 0, found; waited < 150; waited++) {
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    usleep(10000);
  }
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Frees the comparison and returns 1, unless it is not over. */
static int conclude(comparison *open) {
  int over;
  MPI_Status statuses[2];
  MPI_Testall(2, open->requests, &over, statuses);
  if (!over) return 0;
  for (int fact = 0; fact < FACTS; fact++) {
    if (open->most[0][fact] != -open->most[1][fact]) stop(&open->call, fact_names[fact]);
  }
  if (open->surplus) stop(&open->call, fact_names[SIZE]);
  free(open);
  return 1;
}

static void conclude_pending(void) {
  pthread_mutex_lock(&pending_mutex);
  for (comparison **link = &pending; *link;) {
    comparison *next = (*link)->next;
    if (conclude(*link)) {
      *link = next;
    } else {
      link = &(*link)->next;
    }
  }
  pthread_mutex_unlock(&pending_mutex);
}

static void postpone(comparison *open) {
  pthread_mutex_lock(&pending_mutex);
  open->next = pending;
  pending = open;
  pthread_mutex_unlock(&pending_mutex);
}

static void compare(const mpitap_call *call, MPI_Comm comm) {
  int is_inter = 0;
  if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &is_inter) || is_inter) return;
  comparison *open = calloc(1, sizeof *open);
  if (!open) abort();
  open->call = *call;
  int64_t *facts = open->most[0];
  facts[CALL] = hash(call->function);
  facts[ROOT] = call->peer;
  facts[OPERATION] = hash(operation_name(call->op));
  measure(call, &facts[SIZE], &open->surplus);
  for (int fact = 0; fact < FACTS; fact++) open->most[1][fact] = -facts[fact];
  MPI_Iallreduce(MPI_IN_PLACE, open->most, 2 * FACTS, MPI_INT64_T, MPI_MAX, comm, open->requests);
  MPI_Iallreduce(MPI_IN_PLACE, &open->surplus, 1, MPI_INT64_T, MPI_SUM, comm, open->requests + 1);
  /* A non-blocking call goes ahead in any case, so that the others come back from their waits. */
  if (call->starts) postpone(open);
  /* A rank that has found an earlier fault will not join this comparison. */
  while (!call->starts && !conclude(open)) conclude_pending();
}

static void before(const mpitap_call *call) {
  if (call->kind == MPITAP_COLLECTIVE) compare(call, call->comm);
  if (call->kind == MPITAP_OTHER && strcmp(call->function, "MPI_Finalize") == 0)
    compare(call, MPI_COMM_WORLD);
}

static void after(const mpitap_call *call) {
  if (call->kind == MPITAP_COMPLETION || call->kind == MPITAP_COLLECTIVE) conclude_pending();
}

static void finalize(void) {
  while (pending) conclude_pending();
}

int mpitap_plugin_init(mpitap_plugin *plugin) {
  plugin->before = before;
  plugin->after = after;
  plugin->finalize = finalize;
  plugin->communicates = 1;
  return 0;
}
