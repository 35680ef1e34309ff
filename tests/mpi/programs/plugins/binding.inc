! The start of a program in the binding that -DMPIF, -DMODULE or -DF08 chooses.
#if defined(F08)
#define HANDLE(kind) type(kind)
#define STATUSES(name, n) type(MPI_Status) :: name(n)
#define STATUS(name, i) name(i)
#define TAG_OF(name, i) name(i)%MPI_TAG
#define IERR
  use mpi_f08
  implicit none
#else
#define HANDLE(kind) integer
#define STATUSES(name, n) integer :: name(MPI_STATUS_SIZE, n)
#define STATUS(name, i) name(:, i)
#define TAG_OF(name, i) name(MPI_TAG, i)
#define IERR , ierr
#if defined(MODULE)
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
#endif
  integer :: ierr
