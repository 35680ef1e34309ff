/* Uses known amounts of CPU time, sleep, memory and files. With recording off it uses more. */
#include <mpitap.h>
#include <sys/resource.h>

#include "planted/planted.h"

enum { MIB = 1 << 20 };

static void use_file(char *buffer, size_t written, size_t read) {
  FILE *file = fopen("data", "w+");
  CHECK(file && fwrite(buffer, 1, written, file) == written);
  CHECK(fseek(file, 0, SEEK_SET) == 0 && fread(buffer, 1, read, file) == read);
  CHECK(fclose(file) == 0);
}

int main(int argc, char **argv) {
  static char memory[64 * MIB];
  double before_init = cpu_seconds_now();
  MPI_Init(&argc, &argv);
  double start = cpu_seconds_now();
  mpitap_start("work");
  memset(memory, 1, sizeof memory);
  COMPUTE(0.1);
  use_file(memory, (size_t)3 * MIB, MIB);
  for (int call = 0; call < 1000; call++) MPI_Barrier(MPI_COMM_WORLD);
  nap(0.2);
  mpitap_stop("work");
  double cpu = cpu_seconds_now() - start;
  nap(0.1);

  MPI_Pcontrol(0);
  double off = cpu_seconds_now();
  COMPUTE(0.2);
  use_file(memory, (size_t)8 * MIB, MIB);
  off = cpu_seconds_now() - off;
  nap(0.1);
  MPI_Pcontrol(1);
  MPI_Finalize();

  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("cpu %f\nall_cpu %f\npeak_memory %ld\n", cpu, cpu_seconds_now() - before_init - off,
         1024 * usage.ru_maxrss);
  return 0;
}
