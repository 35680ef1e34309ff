/* Adds plugins of its own, and the one at the path that it is given. One rank. */
#include <errno.h>
#include <mpitap.h>
#include <mpitap_plugin.h>

#include "testing.h"

static int barriers;
static double seconds;

static void count(const mpitap_call *call) {
  barriers += strcmp(call->function, "MPI_Barrier") == 0;
  seconds = call->seconds;
}

static int counter(mpitap_plugin *plugin) {
  plugin->after = count;
  return 0;
}

static int talker(mpitap_plugin *plugin) {
  plugin->communicates = 1;
  return 0;
}

static double napped;

static int slow_callback(MPI_Comm comm, int key, void *value, void *state) {
  (void)key, (void)value, (void)state;
  napped = nap(0.1);
  return MPI_Barrier(comm);
}

int main(int argc, char **argv) {
  int key, flag;
  CHECK(argc == 2 && mpitap_plugin_load(argv[1]) == 0);
  MPI_Initialized(&flag);
  MPI_Init(NULL, NULL);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(mpitap_plugin_register("counter", counter) == 0);
  CHECK(mpitap_plugin_register("counter", counter) == 0);
  CHECK(mpitap_plugin_register("talker", talker) == 1);
  mpitap_start("outer");
  mpitap_start("inner");
  MPI_Barrier(MPI_COMM_WORLD);
  mpitap_stop("inner");
  MPI_Barrier(MPI_COMM_WORLD);
  mpitap_stop("outer");
  errno = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &flag);
  CHECK(errno == 0);

  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, slow_callback, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Comm copy;
  MPI_Comm_dup(MPI_COMM_SELF, &copy);
  MPI_Comm_set_attr(copy, key, NULL);
  double began = seconds_now();
  MPI_Comm_free(&copy);
  CHECK(seconds > 0.9 * napped && seconds < 1.1 * (seconds_now() - began));
  CHECK(barriers == 2);

  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  printf("%d\n", MPI_Send(&flag, 1, MPI_INT, 5, 0, MPI_COMM_WORLD));
  MPI_Finalize();
  MPI_Finalized(&flag);
}
