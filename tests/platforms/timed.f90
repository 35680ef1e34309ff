! Uses the mpitap module as this compiler builds it from mpitap.f90.
program timed
  use mpitap
  implicit none
  include 'mpif.h'
  integer :: solve, error
  call MPI_Init(error)
  solve = mpitap_timer('solve', 1)
  call mpitap_start('step')
  call mpitap_start_id(solve)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call mpitap_stop_id(solve)
  call mpitap_stop('step')
  if (mpitap_elapsed(solve) <= 0) error stop 'no time elapsed'
  call MPI_Finalize(error)
end program
