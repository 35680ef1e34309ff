! The second half of mixed.c. Its very first call ignores a status.
#include "binding.inc"
subroutine finish_in_fortran(request) bind(c)
  USE_MPI
  implicit none
  INCLUDE_MPI
  HANDLE(MPI_Request), intent(inout) :: request
  interface
    subroutine wait_in_c(request) bind(c)
      import
      HANDLE(MPI_Request), intent(in) :: request
    end subroutine
  end interface
  integer, asynchronous :: out(5), in(64)
  integer :: rank, ierr

  call MPI_Wait(request, MPI_STATUS_IGNORE IERR)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank IERR)
  call MPI_Irecv(in, 64, MPI_INTEGER, 1 - rank, 1, MPI_COMM_WORLD, request IERR)
  call MPI_Send(out, 5, MPI_INTEGER, 1 - rank, 1, MPI_COMM_WORLD IERR)
  call wait_in_c(request)
  call MPI_Finalize(ierr)
end subroutine
