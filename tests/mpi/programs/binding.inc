! Lets one Fortran source use mpif.h (-DMPIF_H), mpi_f08 (-DF08) or else the module mpi.
! With mpi_f08, calls that end in IERR leave out their optional last argument.
#if defined(F08)
#define USE_MPI use mpi_f08
#define HANDLE(kind) type(kind)
#define STATUS(name) type(MPI_Status) :: name
#define STATUSES(name, n) type(MPI_Status) :: name(n)
#define FIELD(status, name) status%name
#define IERR
#else
#define USE_MPI use mpi
#define HANDLE(kind) integer
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define STATUSES(name, n) integer :: name(MPI_STATUS_SIZE, n)
#define FIELD(status, name) status(name)
#define IERR , ierr
#endif

#if defined(MPIF_H)
#undef USE_MPI
#define USE_MPI
#define INCLUDE_MPI include 'mpif.h'
#else
#define INCLUDE_MPI
#endif

#define CHECK(condition) if (.not. (condition)) error stop __LINE__
