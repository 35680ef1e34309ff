! The calls of repeats.c.
#include "binding.inc"
program repeats
  USE_MPI
  implicit none
  INCLUDE_MPI
  integer, parameter :: nobody = 0, itself = 1
  integer, parameter :: send_blocks = 0, receive_blocks = 1
  integer :: ierr, plan, ended, world_rank, rank, to, from, was_reversed
  integer :: reversed, items, count, tag, target, wildcard, mode
  integer, save :: sent(2**17) = 0, received(2**17)
  HANDLE(MPI_Comm) :: comm
  HANDLE(MPI_Datatype) :: datatype
  HANDLE(MPI_Request) :: requests(2)

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, world_rank IERR)
  was_reversed = -1
  open (newunit=plan, file='steps.txt', action='read')
  do
    read (plan, *, iostat=ended) reversed, items, count, tag, target, wildcard, mode
    if (ended /= 0) exit
    if (reversed /= was_reversed) then
      if (was_reversed >= 0) call MPI_Comm_free(comm IERR)
      was_reversed = reversed
      call MPI_Comm_split(MPI_COMM_WORLD, 0, merge(-world_rank, world_rank, reversed == 1), comm IERR)
    end if
    datatype = MPI_INTEGER
    if (items > 1) then
      call MPI_Type_contiguous(items, MPI_INTEGER, datatype IERR)
      call MPI_Type_commit(datatype IERR)
    end if

    call MPI_Comm_rank(comm, rank IERR)
    to = merge(MPI_PROC_NULL, merge(rank, 1 - rank, target == itself), target == nobody)
    from = merge(MPI_ANY_SOURCE, to, wildcard == 1)
    requests = MPI_REQUEST_NULL
    if (mode /= receive_blocks) &
      call MPI_Irecv(received, count + 1, datatype, from, tag, comm, requests(1) IERR)
    if (mode /= send_blocks) call MPI_Isend(sent, count, datatype, to, tag, comm, requests(2) IERR)
    if (mode == send_blocks) call MPI_Send(sent, count, datatype, to, tag, comm IERR)
    if (mode == receive_blocks) &
      call MPI_Recv(received, count + 1, datatype, from, tag, comm, MPI_STATUS_IGNORE IERR)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE IERR)
    call MPI_Allreduce(sent, received, mod(tag, 5), MPI_INTEGER, MPI_SUM, comm IERR)

    if (items > 1) call MPI_Type_free(datatype IERR)
  end do
  call MPI_Finalize(ierr)
end program repeats
