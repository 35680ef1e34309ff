! The calls of brief.c.
#include "binding.inc"
program brief
  USE_MPI
  implicit none
  INCLUDE_MPI
  integer :: ierr
  integer :: rank, numbers(64), more(64)
  double precision :: total
  HANDLE(MPI_Comm) :: reversed
  HANDLE(MPI_Request) :: request

  numbers = 0
  more = 0
  total = 1
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank IERR)
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed IERR)
  if (rank == 0) call MPI_Send(numbers, 16, MPI_INTEGER, 0, 7, reversed IERR)
  if (rank == 1) call MPI_Recv(numbers, 64, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, &
                               MPI_STATUS_IGNORE IERR)
  call MPI_Irecv(numbers, 4, MPI_INTEGER, 1 - rank, 8, MPI_COMM_WORLD, request IERR)
  call MPI_Send(more, 3, MPI_INTEGER, 1 - rank, 8, MPI_COMM_WORLD IERR)
  call MPI_Wait(request, MPI_STATUS_IGNORE IERR)
  call MPI_Sendrecv(numbers, 2, MPI_INTEGER, 1 - rank, 9, more, 5, MPI_INTEGER, MPI_ANY_SOURCE, 9, &
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE IERR)
  call MPI_Bcast(numbers, 10, MPI_INTEGER, 0, reversed IERR)
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD IERR)
  if (nint(total) /= 2) error stop 'wrong sum'
  call MPI_Pcontrol(0)
  call MPI_Barrier(MPI_COMM_WORLD IERR)
  call MPI_Pcontrol(1)
  call MPI_Comm_free(reversed IERR)
  call MPI_Finalize(ierr)
end program brief
