! A communicator is freed through PMPI, as a library may do. The next one gets its Fortran number,
! but not its memory.
#include "binding.inc"
program freed_unseen
  USE_MPI
  implicit none
  INCLUDE_MPI
  type :: filler
    character, allocatable :: bytes(:)
  end type filler
  type(filler) :: fillers(200)
  HANDLE(MPI_Comm) :: comm
  integer :: ierr, rank, number, value

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank IERR)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm IERR)
  call MPI_Barrier(comm IERR)
  call PMPI_Comm_free(comm IERR)
  do number = 1, size(fillers)
    allocate (fillers(number)%bytes(8 * number), source='x')
  end do
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, comm IERR)
  value = 0
  if (rank == 0) call MPI_Send(value, 1, MPI_INTEGER, 0, 0, comm IERR)
  if (rank == 1) call MPI_Recv(value, 1, MPI_INTEGER, 1, 0, comm, MPI_STATUS_IGNORE IERR)
  call MPI_Finalize(ierr)
end program freed_unseen
