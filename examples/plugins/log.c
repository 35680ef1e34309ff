/* log: prints each MPI call on standard error, as it starts and as it ends.
 *
 *   mpitap run --plugin log mpiexec -n 2 ./program */
#include <inttypes.h>
#include <mpitap_plugin.h>
#include <stdio.h>

static void print_partner(FILE *line, const char *role, int peer, int tag) {
  if (peer >= 0) fprintf(line, " %s=%d", role, peer);
  if (peer == MPITAP_ANY_PEER) fprintf(line, " %s=any", role);
  if (peer == MPITAP_NO_PEER && tag != MPITAP_NO_TAG) fprintf(line, " %s=none", role);
  if (tag >= 0) fprintf(line, " tag=%d", tag);
  if (tag == MPITAP_ANY_TAG) fprintf(line, " tag=any");
}

static void print_arguments(FILE *line, const mpitap_call *call) {
  if (call->comm == MPI_COMM_WORLD || call->comm == MPI_COMM_SELF) {
    fprintf(line, " comm=%s", call->comm == MPI_COMM_WORLD ? "world" : "self");
  } else if (call->comm != MPI_COMM_NULL) {
    fprintf(line, " comm=%#" PRIxPTR, (uintptr_t)call->comm & (UINTPTR_MAX >> 32));
  }
  print_partner(line, call->kind == MPITAP_COLLECTIVE ? "root" : "peer", call->peer, call->tag);
  if (call->bytes || call->tag != MPITAP_NO_TAG) fprintf(line, " bytes=%" PRIu64, call->bytes);
  if (call->kind == MPITAP_SENDRECV) {
    print_partner(line, "source", call->source, call->source_tag);
    fprintf(line, " bytes=%" PRIu64, call->bytes_received);
  }
  if (call->kind == MPITAP_PCONTROL) fprintf(line, " level=%d", call->level);
  if (*call->region) fprintf(line, " region=%.200s", call->region);
}

/* A line is put together first, so that those of several ranks or threads do not mix. */
static void print(const mpitap_call *call, int ended) {
  char text[512] = "";
  FILE *line = fmemopen(text, sizeof text - 1, "w");
  if (!line) return;
  if (call->rank >= 0) fprintf(line, "[%d]", call->rank);
  fprintf(line, "%s %c %s", call->rank < 0 ? "[?]" : "", ended ? '<' : '>', call->function);
  print_arguments(line, call);
  if (ended && call->error == MPI_SUCCESS) fprintf(line, " ok");
  if (ended && call->error != MPI_SUCCESS) fprintf(line, " error=%d", call->error);
  if (call->seconds > 0) fprintf(line, " %.1f us", call->seconds * 1e6);
  fputc('\n', line);
  fclose(line);
  fputs(text, stderr);
}

static void before(const mpitap_call *call) { print(call, 0); }
static void after(const mpitap_call *call) { print(call, 1); }

int mpitap_plugin_init(mpitap_plugin *plugin) {
  plugin->before = before;
  plugin->after = after;
  return 0;
}
