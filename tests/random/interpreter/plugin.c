/* Writes what it was told while recording was on to hooks.RANK, as lines of "event function count".
 * With -DPIGGYBACK, each message also carries its sender, tag and size, which must be what its
 * receiver is told. */
#include <mpitap_plugin.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 1024 };

static struct {
  const char *event, *function;
  uint64_t count;
} tallies[MOST_NAMES * 4];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int rank;

static void add(const char *event, const char *function, uint64_t count) {
  pthread_mutex_lock(&lock);
  size_t slot = ((uintptr_t)event * 31 + (uintptr_t)function) % MOST_NAMES;
  while (tallies[slot].event &&
         (tallies[slot].event != event || tallies[slot].function != function))
    slot++;
  tallies[slot].event = event;
  tallies[slot].function = function;
  tallies[slot].count += count;
  pthread_mutex_unlock(&lock);
}

static void before(const mpitap_call *call) { add("before", call->function, call->recording != 0); }

static void after(const mpitap_call *call) {
  if (!call->recording) return;
  add("after", call->function, 1);
  add("sent", call->function, call->bytes_sent);
  if (call->kind == MPITAP_ONE_SIDED || (!call->starts && call->kind != MPITAP_PROBE))
    add("received", call->function, call->bytes_received);
}

static void finalize(void) {
  char name[32];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(name, sizeof name, "hooks.%d", rank);
  FILE *file = fopen(name, "w");
  for (size_t slot = 0; slot < sizeof tallies / sizeof *tallies; slot++) {
    if (tallies[slot].count)
      fprintf(file, "%s %s %llu\n", tallies[slot].event, tallies[slot].function,
              (unsigned long long)tallies[slot].count);
  }
  fclose(file);
}

#ifdef PIGGYBACK
typedef struct label {
  int64_t sender, tag, bytes;
} label;

static void pack(const mpitap_call *call, void *out) {
  *(label *)out = (label){call->rank, call->tag, (int64_t)call->bytes};
  add("packed", "messages", 1);
}

static void unpack(const mpitap_call *call, const void *in) {
  label told = {call->peer, call->tag, (int64_t)call->bytes};
  add(memcmp(in, &told, sizeof told) == 0 ? "unpacked" : "mislabelled", "messages", 1);
}
#endif

int mpitap_plugin_init(mpitap_plugin *plugin) {
  plugin->before = before;
  plugin->after = after;
  plugin->finalize = finalize;
#ifdef PIGGYBACK
  plugin->piggyback_size = sizeof(label);
  plugin->pack = pack;
  plugin->unpack = unpack;
#endif
  return 0;
}
