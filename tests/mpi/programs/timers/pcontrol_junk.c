/* What may lie where MPI_Pcontrol's second argument would be. Each is passed around one barrier
 * that is recorded and one that is not. */
#include <mpi.h>
#include <stdint.h>
#include <sys/mman.h>

#include "testing.h"

static void switch_with(const void *junk) {
  MPI_Pcontrol(0, junk);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Pcontrol(1, junk);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Pcontrol(2, junk);
}

static void region(const char *name) {
  MPI_Pcontrol(1, name);
  MPI_Pcontrol(-1, name);
}

int main(void) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(pages, 'x', page);
  mprotect(pages + page, page, PROT_NONE);
  MPI_Init(NULL, NULL);

  switch_with(NULL);
  switch_with((void *)1);
  switch_with((void *)UINTPTR_MAX);
  switch_with((void *)(UINTPTR_MAX / 2));
  switch_with("\001\377\002");
  switch_with("an old string");
  switch_with(pages + page);
  switch_with(pages + page - 3); /* text that runs into an unreadable page */

  /* A real name that ends with its page, and then junk from the same call site. */
  char *name = strcpy(pages + page - sizeof "edge", "edge");
  region(name);
  region(name);
  region(pages + page);
  region(NULL);

  MPI_Finalize();
  return 0;
}
