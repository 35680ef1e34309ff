! What endings.c does, with STOP as the ending.
program stop_early
  use mpi
  use mpitap
  implicit none
  integer :: rank, value, round, ierr
  logical :: go
  value = 0
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call mpitap_start('open')
  do round = 0, 4
    if (rank == 0) call MPI_Send(value, 1, MPI_INTEGER, 1, round, MPI_COMM_WORLD, ierr)
    if (rank == 1) then
      call MPI_Recv(value, 1, MPI_INTEGER, 0, round, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
    end if
  end do
  print '(a)', 'ready'
  flush (6)
  if (rank == 0) then
    call MPI_Recv(value, 1, MPI_INTEGER, 1, 77, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr) ! stuck
  end if
  go = .false.
  do while (.not. go)
    inquire (file='go', exist=go)
  end do
  stop 5
end program stop_early
