/* Counts a few functions by plain PMPI, to check mpitap against. It shares nothing with it. */
#include <mpi.h>
#include <stdio.h>

#define COUNTED(name, parameters, arguments)                                        \
  static long name##_calls;                                                         \
  int MPI_##name parameters { return name##_calls++, PMPI_##name arguments; }       \
  __attribute__((destructor)) static void print_##name(void) {                      \
    if (name##_calls) fprintf(stderr, "counted MPI_" #name " %ld\n", name##_calls); \
  }

typedef MPI_Datatype type;
COUNTED(Send, (const void *b, int n, type t, int to, int tag, MPI_Comm c), (b, n, t, to, tag, c))
COUNTED(Isend, (const void *b, int n, type t, int to, int tag, MPI_Comm c, MPI_Request *r),
        (b, n, t, to, tag, c, r))
COUNTED(Recv, (void *b, int n, type t, int from, int tag, MPI_Comm c, MPI_Status *s),
        (b, n, t, from, tag, c, s))
COUNTED(Bcast, (void *b, int n, type t, int root, MPI_Comm c), (b, n, t, root, c))
COUNTED(Reduce, (const void *b, void *r, int n, type t, MPI_Op o, int root, MPI_Comm c),
        (b, r, n, t, o, root, c))
COUNTED(Allreduce, (const void *b, void *r, int n, type t, MPI_Op o, MPI_Comm c),
        (b, r, n, t, o, c))
COUNTED(Barrier, (MPI_Comm c), (c))
COUNTED(Type_commit, (type * t), (t))
