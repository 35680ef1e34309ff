/* Loads, calls and unloads each library that it is given: the nth is called n times. The loader
 * tends to put each where the last one was. */
#include <dlfcn.h>
#include <mpi.h>

#include "testing.h"

int main(int argc, char **argv) {
  MPI_Init(NULL, NULL);
  for (int i = 1; i < argc; i++) {
    void *library = dlopen(argv[i], RTLD_NOW);
    CHECK(library);
    int (*from_library)(void) = (int (*)(void))dlsym(library, "from_library");
    for (int call = 0; call < i; call++) from_library();
    dlclose(library);
  }
  MPI_Finalize();
  return 0;
}
