! With Open MPI's module, gfortran 12 gives no line to a call that has no constant argument.
subroutine step(count, requests, statuses, passes)
  use mpi
  implicit none
  integer, intent(in) :: count, passes
  integer, intent(inout) :: requests(count), statuses(MPI_STATUS_SIZE, count)
  integer :: error, pass
  call MPI_Waitall(count, requests, statuses, error)
  call MPI_Waitall(count, requests, statuses, error)
  if (passes > 1) then
    call MPI_Waitall(count, requests, statuses, error)
    call MPI_Waitall(count, requests, statuses, error)
  end if
  do pass = 1, passes
    call MPI_Waitall(count, requests, statuses, error)
    call MPI_Waitall(count, requests, statuses, error)
  end do
end subroutine

program no_lines
  use mpi
  implicit none
  integer :: requests(1) = MPI_REQUEST_NULL, statuses(MPI_STATUS_SIZE, 1), error
  integer, volatile :: passes
  call MPI_Init(error)
  do passes = 1, 3
    call step(1, requests, statuses, passes)
  end do
  call MPI_Finalize(error)
end program
