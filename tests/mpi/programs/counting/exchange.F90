! The calls of exchange.c.
#include "binding.inc"
program exchange
  USE_MPI
  implicit none
  INCLUDE_MPI
  integer :: rank, size, other, round, count, ierr, out(64), in(64)
  STATUS(status)
  HANDLE(MPI_Request) :: requests(2)

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank IERR)
  call MPI_Comm_size(MPI_COMM_WORLD, size IERR)
  other = size - 1 - rank
  out = 7 + rank

  do round = 1, 3
    if (rank == 0) call MPI_Send(out, 16, MPI_INTEGER, 1, 5, MPI_COMM_WORLD IERR) ! the send
    if (rank == 1) call MPI_Recv(in, 64, MPI_INTEGER, MPI_ANY_SOURCE, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE IERR)
  end do
  call MPI_Irecv(in, 64, MPI_INTEGER, MPI_ANY_SOURCE, 6, MPI_COMM_WORLD, requests(1) IERR)
  call MPI_Isend(out, 2 + rank, MPI_INTEGER, other, 6, MPI_COMM_WORLD, requests(2) IERR)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE IERR)
  call MPI_Sendrecv(out, 10, MPI_INTEGER, other, 7, in, 64, MPI_INTEGER, other, MPI_ANY_TAG, MPI_COMM_WORLD, status IERR)
  call MPI_Get_count(status, MPI_INTEGER, count IERR)
  CHECK(count == 10 .and. in(1) == 7 + other)
  CHECK(FIELD(status, MPI_SOURCE) == other .and. FIELD(status, MPI_TAG) == 7)
  call MPI_Allreduce(out, in, 4, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD IERR) ! the reduction
  CHECK(in(1) == 15)
  call MPI_Bcast(in, 8, MPI_INTEGER, 1, MPI_COMM_WORLD IERR)
  call MPI_Barrier(MPI_COMM_WORLD IERR) ! the barrier
  call MPI_Finalize(ierr)
end program
