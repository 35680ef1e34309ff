! Three barriers, in a program that knows nothing of mpitap.
program unchanged
  implicit none
  include 'mpif.h'
  integer :: step, error
  call MPI_Init(error)
  do step = 1, 3
    call MPI_Barrier(MPI_COMM_WORLD, error)
  end do
  call MPI_Finalize(error)
end program
