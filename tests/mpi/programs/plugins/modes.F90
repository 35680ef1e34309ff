! Each kind of point-to-point call, between two ranks that may use different bindings. A message
! with tag t holds t * 1000 + 1, t * 1000 + 2 and so on. modes.c plays the same part.
#include "binding.inc"
#if defined(F08)
#define FIRST(statuses) statuses(1)
#else
#define FIRST(statuses) statuses(:, 1)
#endif
program modes
  USE_MPI
  implicit none
  INCLUDE_MPI
  integer :: ierr
  integer, parameter :: room = 40000, ints = 4
  integer, asynchronous :: out(room), in(room), second(room), attached(1000)
  integer :: rank, other, which, done, indices(2), size
  integer(MPI_ADDRESS_KIND) :: place(1)
  logical :: flag
  HANDLE(MPI_Comm) :: world
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Message) :: message
  HANDLE(MPI_Datatype) :: absolute
  STATUS(status)
  STATUSES(statuses, 2)

  call MPI_Init(ierr)
  world = MPI_COMM_WORLD
  call MPI_Comm_rank(world, rank IERR)
  other = 1 - rank

  call fill(1)
  call MPI_Sendrecv(out, 30000, MPI_INTEGER, other, 1, in, room, MPI_INTEGER, MPI_ANY_SOURCE, &
                    MPI_ANY_TAG, world, status IERR)
  call expect(1, 30000)

  call fill(2)
  in = out
  call MPI_Sendrecv_replace(in, 5, MPI_INTEGER, other, 2, other, 2, world, status IERR)
  call expect_count(2, 5)

  call fill(3)
  call MPI_Buffer_attach(attached, 10 * ints + MPI_BSEND_OVERHEAD IERR)
  call MPI_Bsend(out, 10, MPI_INTEGER, other, 3, world IERR)
  call MPI_Probe(other, 3, world, status IERR)
  call expect_count(3, 10)
  call MPI_Recv(in, 20, MPI_INTEGER, other, 3, world, status IERR)
  call expect(3, 10)
  call detach()
  if (size /= 10 * ints + MPI_BSEND_OVERHEAD) error stop 'wrong size detached'

  call fill(4)
  call MPI_Issend(out, 0, MPI_INTEGER, other, 4, world, requests(1) IERR)
  call MPI_Mprobe(other, 4, world, message, status IERR)
  call expect_count(4, 0)
  call MPI_Mrecv(in, 9, MPI_INTEGER, message, status IERR)
  call expect(4, 0)
  call MPI_Wait(requests(1), MPI_STATUS_IGNORE IERR)

  call MPI_Recv_init(in, 20, MPI_INTEGER, other, MPI_ANY_TAG, world, requests(1) IERR)
  call MPI_Send_init(out, 7, MPI_INTEGER, other, 5, world, requests(2) IERR)
  call fill(5)
  call MPI_Startall(2, requests IERR)
  call MPI_Waitall(2, requests, statuses IERR)
  status = FIRST(statuses)
  call expect(5, 7)
  call fill(5)
  call MPI_Startall(2, requests IERR)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE IERR)
  call expect(5, 7)
  call MPI_Request_free(requests(1) IERR)
  call MPI_Request_free(requests(2) IERR)

  call fill(6)
  call MPI_Irecv(in, 20, MPI_INTEGER, other, 6, world, requests(2) IERR)
  call MPI_Barrier(world IERR)
  call MPI_Rsend(out, 6, MPI_INTEGER, other, 6, world IERR)
  call MPI_Waitany(2, requests, which, status IERR)
  call expect(6, 6)

  call fill(7)
  call MPI_Irecv(in, 20, MPI_INTEGER, other, 7, world, requests(2) IERR)
  second(1:16:2) = out(1:8)
  call MPI_Ssend(second(1:16:2), 8, MPI_INTEGER, other, 7, world IERR)
  call MPI_Waitsome(2, requests, done, indices, statuses IERR)
  status = FIRST(statuses)
  call expect(7, 8)

  call fill(8)
  call MPI_Irecv(in, 20, MPI_INTEGER, other, 8, world, requests(1) IERR)
  call MPI_Get_address(out, place(1) IERR)
  call MPI_Type_create_hindexed(1, [9], place, MPI_INTEGER, absolute IERR)
  call MPI_Type_commit(absolute IERR)
  call MPI_Send(MPI_BOTTOM, 1, absolute, other, 8, world IERR)
  flag = .false.
  do while (.not. flag)
    call MPI_Request_get_status(requests(1), flag, status IERR)
  end do
  call expect(8, 9)
  call MPI_Test(requests(1), flag, status IERR)
  call expect(8, 9)

  call fill(9)
  call MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN IERR)
  call MPI_Irecv(in, 3, MPI_INTEGER, other, 9, world, requests(1) IERR)
  call MPI_Send(out, 5, MPI_INTEGER, other, 9, world IERR)
  call MPI_Wait(requests(1), status, which)
  call MPI_Error_class(which, done IERR)
  if (done /= MPI_ERR_TRUNCATE .or. in(4) /= -1) error stop 'not truncated'
  call MPI_Finalize(ierr)

contains

  subroutine fill(tag)
    integer, intent(in) :: tag
    integer :: i
    out = [(tag * 1000 + i, i = 1, room)]
    in = -1
  end subroutine fill

  subroutine expect_count(tag, length)
    integer, intent(in) :: tag, length
    integer :: found
    call MPI_Get_count(status, MPI_INTEGER, found IERR)
    if (found /= length .or. FIELD(status, MPI_TAG) /= tag) error stop 'wrong status'
  end subroutine expect_count

  subroutine expect(tag, length)
    integer, intent(in) :: tag, length
    call expect_count(tag, length)
    if (any(in(:length) /= out(:length)) .or. any(in(length + 1:) /= -1)) error stop 'wrong data'
  end subroutine expect

  subroutine detach()
#if defined(F08)
    use iso_c_binding, only: c_ptr
    type(c_ptr) :: address
    call MPI_Buffer_detach(address, size)
#else
    call MPI_Buffer_detach(attached, size, ierr)
#endif
  end subroutine detach

end program modes
