/* Writes all that it is told to events.PID, one JSON object a line. With -DRIDES it also piggybacks
 * each message's tag, size and first bytes, which unpack compares with what arrived. */
#include <inttypes.h>
#include <mpitap_plugin.h>

#include "testing.h"

#ifndef NAME
#define NAME "describe"
#endif

static void write_event(const char *hook, const mpitap_call *call) {
  char path[32];
  snprintf(path, sizeof path, "events.%d", (int)getpid());
  FILE *file = fopen(path, "a");
  CHECK(file && call->size >= sizeof *call);
  const char *comm = call->comm == MPI_COMM_WORLD  ? "world"
                     : call->comm == MPI_COMM_NULL ? "null"
                                                   : "other";
  fprintf(file,
          "{\"plugin\": \"" NAME
          "\", \"hook\": \"%s\", \"function\": \"%s\", \"binding\": \"%s\", "
          "\"region\": \"%s\", \"comm\": \"%s\", \"kind\": %d, \"rank\": %d, \"peer\": %d, "
          "\"tag\": %d, \"bytes\": %" PRIu64 ", \"received\": %" PRIu64
          ", \"source\": %d, \"sum\": %d, \"level\": %d, \"recording\": %d, \"error\": %d, "
          "\"starts\": %d, \"seconds\": %g}\n",
          hook, call->function, call->binding, call->region, comm, call->kind, call->rank,
          call->peer, call->tag, call->bytes, call->bytes_received, call->source,
          call->op == MPI_SUM, call->level, call->recording, call->error, call->starts,
          call->seconds);
  fclose(file);
}

static int64_t token(const mpitap_call *call) { return (intptr_t)call->function ^ (intptr_t)NAME; }

static void before(const mpitap_call *call) {
  int running, over, rank;
  MPI_Initialized(&running);
  MPI_Finalized(&over);
  if (running && !over) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  CHECK(call->value->integer == 0);
  call->value->integer = token(call);
  write_event("before", call);
  fopen("/no/such/file", "r"); /* sets errno, which the program must not see */
}

static void after(const mpitap_call *call) {
  CHECK(call->value->integer == token(call));
  write_event("after", call);
}

static void finalize(void) {
  mpitap_call call = {.size = sizeof call, .function = "", .binding = "", .region = ""};
  MPI_Comm_rank(MPI_COMM_WORLD, &call.rank);
  write_event("finalize", &call);
}

#ifdef RIDES
static void stamp(const mpitap_call *call, int sender, unsigned char out[RIDES]) {
  for (int at = 0; at < RIDES; at++)
    out[at] = (unsigned char)(at + 3 * call->tag + 5 * sender + call->bytes);
}

static void pack(const mpitap_call *call, void *out) {
  CHECK((uintptr_t)out % 8 == 0);
  stamp(call, call->rank, out);
  write_event("pack", call);
}

static void unpack(const mpitap_call *call, const void *in) {
  unsigned char expected[RIDES];
  stamp(call, call->peer, expected);
  CHECK(call->error != MPI_SUCCESS || memcmp(in, expected, RIDES) == 0);
  write_event("unpack", call);
}
#endif

int mpitap_plugin_init(mpitap_plugin *plugin) {
#ifdef ONLY
  static const char *const functions[] = {"MPI_Barrier", "MPI_*end", NULL};
  plugin->functions = functions;
#endif
#ifdef RIDES
  plugin->piggyback_size = RIDES;
  plugin->pack = pack;
  plugin->unpack = unpack;
#endif
  plugin->name = NAME;
  plugin->before = before;
  plugin->after = after;
  plugin->finalize = finalize;
  return 0;
}
