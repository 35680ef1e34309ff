program steps
  use mpi
  use mpitap
  implicit none
  integer :: step, error

  call MPI_Init(error)
  do step = 1, 12
    call mpitap_step()
    call MPI_Barrier(MPI_COMM_WORLD, error)
  end do
  call MPI_Finalize(error)
end program
