/* lamport: keeps a logical clock over point-to-point messages, and prints each rank's at the end.
 * Each send and each receive is one step, and a receive is always later than its send. So the
 * largest clock is the length of the longest chain of such events that depend on each other.
 *
 *   mpitap run --plugin lamport mpiexec -n 2 ./program */
#include <inttypes.h>
#include <mpitap_plugin.h>
#include <stdatomic.h>
#include <stdio.h>

static _Atomic uint64_t now;
static int rank;

static void pack(const mpitap_call *call, void *out) {
  (void)call;
  *(uint64_t *)out = ++now;
}

static void unpack(const mpitap_call *call, const void *in) {
  (void)call;
  uint64_t sent = *(const uint64_t *)in, own = now;
  while (!atomic_compare_exchange_weak(&now, &own, (own > sent ? own : sent) + 1)) continue;
}

static void learn_rank(const mpitap_call *call) { rank = call->rank; }

static void finalize(void) {
  fprintf(stderr, "lamport: rank %d ends at %" PRIu64 "\n", rank, atomic_load(&now));
}

int mpitap_plugin_init(mpitap_plugin *plugin) {
  static const char *const last_calls[] = {"MPI_Finalize", "MPI_Session_finalize", NULL};
  plugin->functions = last_calls;
  plugin->before = learn_rank;
  plugin->finalize = finalize;
  plugin->piggyback_size = sizeof(uint64_t);
  plugin->pack = pack;
  plugin->unpack = unpack;
  return 0;
}
