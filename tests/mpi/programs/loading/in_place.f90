! A library for host.c. Rank 0 gathers in place, with a send count that MPI must ignore, and sends
! 12 bytes to rank 1, which ignores the status.
subroutine work() bind(c)
  use mpi
  implicit none
  integer :: rank, error, mine(3), all(6)
  logical :: running
  call MPI_Initialized(running, error)
  if (.not. running) call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  mine = rank
  all = rank
  if (rank == 0) then
    call MPI_Gather(MPI_IN_PLACE, 1000, MPI_INTEGER, all, 3, MPI_INTEGER, 0, MPI_COMM_WORLD, error)
    call MPI_Send(mine, 3, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, error)
  else
    call MPI_Gather(mine(1), 3, MPI_INTEGER, all, 3, MPI_INTEGER, 0, MPI_COMM_WORLD, error)
    call MPI_Recv(all, 6, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  end if
  if (.not. running) call MPI_Finalize(error)
end subroutine
