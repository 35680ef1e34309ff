! As barriers.c, for an interpreter to load.
integer function barriers(count) bind(c)
  use mpi
  implicit none
  integer, value, intent(in) :: count
  integer :: i

  call MPI_Init(barriers)
  do i = 1, count
    call MPI_Barrier(MPI_COMM_WORLD, barriers)
  end do
  call MPI_Finalize(barriers)
end function
