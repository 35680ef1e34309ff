/* A tool that needs no MPI: it counts barriers and instrumented calls, and asks dlsym for the next
 * definition. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

static int barriers, routines;

int MPI_Barrier(uintptr_t comm) {
  barriers++;
  return ((int (*)(uintptr_t))dlsym(RTLD_NEXT, "MPI_Barrier"))(comm);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __cyg_profile_func_enter(void *routine, void *caller) { routines += routine != caller; }
void __cyg_profile_func_exit(void *routine, void *caller) { (void)routine, (void)caller; }
/* NOLINTEND(bugprone-reserved-identifier) */

__attribute__((destructor)) static void report(void) {
  if (barriers) printf("the tool saw %d barriers and %d routines\n", barriers, routines);
}
