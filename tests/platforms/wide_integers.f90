! Exchanges 24 bytes through Intel MPI's layer for 8-byte integers. Its runtime comes without
! mpif.h, so the handles are spelt out.
program wide_integers
  implicit none
  integer(8), parameter :: world = 1140850688, double = 1275070495
  integer(8) :: rank, error, requests(2), statuses(5, 2), round
  double precision, asynchronous :: sent(3), received(3)

  call MPI_Init(error)
  call MPI_Comm_rank(world, rank, error)
  do round = 1, 3
    sent = rank + round
    call MPI_Irecv(received, 3_8, double, 1 - rank, round, world, requests(1), error)
    call MPI_Isend(sent, 3_8, double, 1 - rank, round, world, requests(2), error)
    call MPI_Waitall(2_8, requests, statuses, error)
    if (nint(received(3)) /= 1 - rank + round .or. statuses(4, 1) /= round) error stop 70
  end do
  call MPI_Finalize(error)
end program wide_integers
