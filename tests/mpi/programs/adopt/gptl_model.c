/* A model with GPTL's timers, and no word of mpitap. It prints GPTL's own counts. */
#include <mpi.h>

#include "testing.h"

int GPTLinitialize(void), GPTLenable(void), GPTLdisable(void);
int GPTLstart(const char *name), GPTLstop(const char *name);
int GPTLstart_handle(const char *name, int *handle), GPTLstop_handle(const char *name, int *handle);
int GPTLstartstop_val(const char *name, double value);
int GPTLget_count(const char *name, int thread, int *count);

static void descend(int depth) {
  CHECK(GPTLstart("recursive") == 0);
  if (depth > 1) descend(depth - 1);
  CHECK(GPTLstop("recursive") == 0);
}

static void step(int number) {
  static int handle;
  if (number == 3) GPTLdisable();
  CHECK(GPTLstart("step") == 0 && GPTLstart_handle("exchange", &handle) == 0);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(GPTLstop_handle("exchange", &handle) == 0);
  descend(3);
  CHECK(GPTLstartstop_val("given", 2.5) == 0 && GPTLstop("step") == 0);
  GPTLenable();
}

int main(int argc, char **argv) {
  static const char *const names[] = {"total", "step", "exchange", "recursive", "given"};
  CHECK(GPTLinitialize() == 0 && GPTLstart("total") == 0);
  MPI_Init(&argc, &argv);
  for (int number = 0; number < 6; number++) step(number);
  CHECK(GPTLstop("total") == 0);
  for (int index = 0, count = 0; index < 5; index++) {
    GPTLget_count(names[index], 0, &count);
    printf("%s %d\n", names[index], count);
  }
  MPI_Finalize();
}
