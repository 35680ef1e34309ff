/* A plugin that knows the structs only as the first release laid them out, on 64-bit machines. It
 * must work for ever, so never change it to follow mpitap_plugin.h. */
#include <stdint.h>
#include <stdio.h>

typedef struct call {
  size_t size;
  const char *function, *binding, *region;
  const void *caller, *value, *data;
  uint64_t bytes, bytes_sent, bytes_received;
  double seconds;
  int kind, starts, rank, error, peer, tag, source, source_tag, level, recording;
} call;

typedef struct plugin {
  size_t size;
  const char *name;
  void (*before)(const call *), (*after)(const call *), (*finalize)(void);
  const char *const *functions;
  size_t piggyback_size;
  void (*pack)(const call *, void *), (*unpack)(const call *, const void *);
  int communicates;
} plugin;

static void pack(const call *sent, void *out) { *(int *)out = 100 + sent->tag; }

static void unpack(const call *got, const void *in) {
  if (got->tag == 7) printf("unpacked %d\n", *(const int *)in);
}

static void after(const call *ended) {
  printf("%s %s kind %d rank %d peer %d tag %d bytes %d recording %d\n", ended->function,
         ended->binding, ended->kind, ended->rank, ended->peer, ended->tag, (int)ended->bytes,
         ended->recording);
}

int mpitap_plugin_init(plugin *self) {
  static const char *const functions[] = {"MPI_Recv", NULL};
  if (self->size < sizeof *self) return 1;
  *self = (plugin){self->size, self->name, NULL, after, NULL, functions, 4, pack, unpack, 0};
  return 0;
}
