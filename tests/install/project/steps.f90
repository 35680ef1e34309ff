! Three barriers in the region "steps".
program steps
  use mpi
  use mpitap
  implicit none
  integer :: step, error
  call MPI_Init(error)
  call mpitap_start('steps')
  do step = 1, 3
    call MPI_Barrier(MPI_COMM_WORLD, error)
  end do
  call mpitap_stop('steps')
  call MPI_Finalize(error)
end program
