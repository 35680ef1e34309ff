// An error handler leaves MPI and the wrapper by "throw" or "longjmp", three times. The call that
// follows comes from deeper in the stack than the one that failed, and one site is called both by
// the handler and by the program. With "local", a local call throws too. A static object ends MPI.
#include <mpi.h>

#include <csetjmp>

#include "testing.h"

static struct Environment {
  Environment() { MPI_Init(nullptr, nullptr); }
  ~Environment() { MPI_Finalize(); }
} environment;

static bool jumps;
static std::jmp_buf escape;

static int class_of(int error) {
  MPI_Error_class(error, &error);
  return error;
}

static void throw_class(MPI_Comm *, int *error, ...) {
  int error_class = class_of(*error);
  if (jumps) std::longjmp(escape, error_class);
  throw error_class;
}

static bool send_fails() {
  static int data;
  if (setjmp(escape)) return true;
  try {
    MPI_Send(&data, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  } catch (int error_class) {
    return error_class == MPI_ERR_RANK;
  }
  return false;
}

static bool local_call_fails() {
  void *value;
  int found;
  try {
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_KEYVAL_INVALID, &value, &found);
  } catch (int) {
    return true;
  }
  return false;
}

static void reduce_from_a_deep_frame() {
  int data[4096];  // it leaves what the failed call wrote on the stack as it is
  data[0] = 0;
  if (jumps) CHECK(class_of(MPI_ERR_RANK) == MPI_ERR_RANK);
  MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

int main(int, char **argv) {
  jumps = strcmp(argv[1], "longjmp") == 0;
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(throw_class, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  for (int round = 0; round < 3; round++) {
    if (strcmp(argv[1], "local") == 0) CHECK(local_call_fails());
    CHECK(send_fails());
    reduce_from_a_deep_frame();
  }
}
