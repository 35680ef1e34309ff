/* Stand-ins that test the front where there is no MPI: an MPI, a recorder, and a caller. The one
 * function has more arguments of each kind than fit in registers. */
#include <dlfcn.h>
#include <stdio.h>

#include "core/base/linkage.h"

#define PARAMETERS                                                                            \
  long a, long b, long c, long d, long e, long f, long g, long h, long i, double j, double k, \
      double l, double m, double n, double o, double p, double q, double r
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r

double MPI_Send(PARAMETERS);

#if defined(MPI)

int PMPI_Comm_rank(void) { return 0; }

double MPI_Send(PARAMETERS) {
  printf("%ld %ld %ld %ld %ld %ld %ld %ld %ld %g %g %g %g %g %g %g %g %g\n", ARGUMENTS);
  return 0.5;
}

#elif defined(RECORDER)

static const front_services *front;

static void ignore_unload(void) {}

const recorder_services *mpitap_attach_to_front(const front_services *services) {
  static const recorder_services own = {NULL, ignore_unload};
  front = services;
  return &own;
}

double MPI_Send(PARAMETERS) {
  Dl_info caller;
  dladdr(__builtin_return_address(0), &caller);
  printf("recorded from %s\n", caller.dli_sname);
  return ((__typeof__(MPI_Send) *)front->next("MPI_Send"))(ARGUMENTS);
}

#else

void work(void) {
  for (int pass = 0; pass < 2; pass++)
    printf("%g\n", MPI_Send(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18));
}

int main(void) { work(); }

#endif
