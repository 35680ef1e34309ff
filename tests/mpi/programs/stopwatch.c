/* A PMPI tool that stands behind mpitap, so its clock readings lie inside those of mpitap. With the
 * program's own, which lie outside, they bound each of mpitap's times however busy the machine is.
 */
#include "stopwatch.h"

#include <mpi.h>

#include "testing.h"

static double entered, inside;

double stopwatch_entered(void) { return entered; }
double stopwatch_seconds(void) { return inside; }

#define TIMED(name, parameters, arguments) \
  int MPI_##name parameters {              \
    entered = seconds_now();               \
    int error = PMPI_##name arguments;     \
    inside += seconds_now() - entered;     \
    return error;                          \
  }

TIMED(Send, (const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm),
      (data, count, type, to, tag, comm))
TIMED(Ssend, (const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm),
      (data, count, type, to, tag, comm))
TIMED(Recv,
      (void *data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
       MPI_Status *status),
      (data, count, type, from, tag, comm, status))
TIMED(Wait, (MPI_Request * request, MPI_Status *status), (request, status))
TIMED(Waitall, (int count, MPI_Request *requests, MPI_Status *statuses),
      (count, requests, statuses))
TIMED(Bcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm),
      (data, count, type, root, comm))
TIMED(Reduce,
      (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
      (in, out, count, type, op, root, comm))
TIMED(Allreduce,
      (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
      (in, out, count, type, op, comm))
