! What is particular to Fortran callers. Two ranks; the first argument picks a scenario.
#include "binding.inc"
program fortran
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  USE_MPI
  implicit none
  INCLUDE_MPI
  character(32) :: scenario
  integer :: rank, other, provided, ierr

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, ierr)
  CHECK(provided >= MPI_THREAD_FUNNELED .and. ierr == MPI_SUCCESS)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank IERR)
  other = 1 - rank
  call get_command_argument(1, scenario)
  select case (scenario)
  case ('arguments')
    call sentinels()
    call strings()
    call functions()
    call sections()
    call failure()
  case ('requests')
    call completions()
    call persistent()
    call probes()
  case default
    error stop 'no such scenario'
  end select
  call MPI_Finalize(ierr)

contains

  subroutine sentinels()
    integer, volatile :: cells(3)
    integer(MPI_ADDRESS_KIND) :: address(1)
    HANDLE(MPI_Datatype) :: absolute

    cells = [1, 2, 3] * (rank + 1)
    call MPI_Allreduce(MPI_IN_PLACE, cells, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD IERR)
    CHECK(all(cells == [3, 6, 9]))

    if (rank == 1) cells = 0
    call MPI_Get_address(cells, address(1) IERR)
    call MPI_Type_create_hindexed(1, [3], address, MPI_INTEGER, absolute IERR)
    call MPI_Type_commit(absolute IERR)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, MPI_COMM_WORLD IERR)
    CHECK(sum(cells) == 18)
    call MPI_Type_free(absolute IERR)
  end subroutine

  subroutine strings()
    character(MPI_MAX_OBJECT_NAME) :: name
    character(20) :: value
    character(40) :: path = 'made by fortran'
    HANDLE(MPI_Info) :: info
    HANDLE(MPI_File) :: file
    integer :: length
    logical :: found

    ierr = -1
    call MPI_Comm_set_name(MPI_COMM_WORLD, 'the whole world  ', ierr)
    CHECK(ierr == MPI_SUCCESS)
    call MPI_Comm_get_name(MPI_COMM_WORLD, name, length IERR)
    CHECK(name == 'the whole world' .and. length == 15)

    call MPI_Info_create(info IERR)
    ierr = -1
    call MPI_Info_set(info, 'key', 'a longer value', ierr)
    CHECK(ierr == MPI_SUCCESS)
    call MPI_Info_get(info, 'key', len(value), value, found IERR)
    CHECK(found .and. value == 'a longer value')

    ierr = -1
    call MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE + MPI_MODE_WRONLY, info, file, ierr)
    CHECK(ierr == MPI_SUCCESS)
    call MPI_File_write_at(file, int(4 * rank, MPI_OFFSET_KIND), 'text', 4, MPI_CHARACTER, MPI_STATUS_IGNORE IERR)
    call MPI_File_close(file IERR)
    call MPI_Info_free(info IERR)

    ! A character buffer brings a hidden length that the routine does not expect.
    value = merge('from zero', '         ', rank == 0)
    call MPI_Sendrecv_replace(value, 9, MPI_CHARACTER, other, 0, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE IERR)
    CHECK((value == 'from zero') .eqv. (rank == 1))
  end subroutine

  subroutine functions()
    integer(MPI_ADDRESS_KIND), parameter :: far = 2_MPI_ADDRESS_KIND**40, near = 24
    type(c_ptr) :: memory
    integer, pointer :: cells(:)
    double precision :: before

    before = MPI_Wtime()
    CHECK(MPI_Wtick() > 0)
    CHECK(MPI_Wtick() < 1)
    CHECK(MPI_Wtime() >= before)
    CHECK(MPI_Wtime() < before + 60)
#if !defined(MPIF_H)
    CHECK(MPI_Aint_add(far, near) == far + near)
    CHECK(MPI_Aint_diff(far, near) == far - near)
#endif
    call MPI_Alloc_mem(near, MPI_INFO_NULL, memory, ierr)
    call c_f_pointer(memory, cells, [6])
    cells = 1
    call MPI_Free_mem(cells, ierr)
  end subroutine

  ! A copy of the section for most bindings, and a descriptor for MPICH's mpi_f08.
  subroutine sections()
    integer :: out(10), in(10), i

    out = [(i, i = 1, 10)]
    in = 0
    if (rank == 0) call MPI_Ssend(out(1:10:2), 5, MPI_INTEGER, 1, 0, MPI_COMM_WORLD IERR)
    if (rank == 1) call MPI_Recv(in(2:10:2), 5, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE IERR)
    CHECK(rank == 0 .or. all(in == [0, 1, 0, 3, 0, 5, 0, 7, 0, 9]))
  end subroutine

  subroutine failure()
    integer :: out(4), code, class

    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN IERR)
    call MPI_Send(out, 4, MPI_INTEGER, 99, 0, MPI_COMM_WORLD, code)
    call MPI_Error_class(code, class IERR)
    CHECK(class == MPI_ERR_RANK)
#if defined(F08)
    call MPI_Send(out, 4, MPI_INTEGER, 99, 0, MPI_COMM_WORLD)
#else
    call MPI_Send(out, 4, MPI_INTEGER, 99, 0, MPI_COMM_WORLD, code)
#endif
  end subroutine

  ! Each of eight ways to complete gets a null request, then receives of 1 and 2 integers.
  subroutine completions()
    integer, asynchronous :: in(16, 2)
    integer :: out(2), way, left, index, count, indices(3)
    HANDLE(MPI_Request) :: requests(3)
    STATUS(status)
    STATUSES(statuses, 3)
    logical :: done

    do way = 1, 8
      requests(1) = MPI_REQUEST_NULL
      call MPI_Irecv(in(:, 1), 16, MPI_INTEGER, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, requests(2) IERR)
      call MPI_Irecv(in(:, 2), 16, MPI_INTEGER, other, 2, MPI_COMM_WORLD, requests(3) IERR)
      call MPI_Send(out, 2, MPI_INTEGER, other, 2, MPI_COMM_WORLD IERR)
      call MPI_Send(out, 1, MPI_INTEGER, other, 1, MPI_COMM_WORLD IERR)
      left = 2
      do while (left > 0)
        count = 1
        done = .true.
        select case (way)
        case (1)
          call MPI_Wait(requests(left + 1), status IERR)
          CHECK(FIELD(status, MPI_TAG) == left)
        case (2)
          call MPI_Test(requests(left + 1), done, MPI_STATUS_IGNORE IERR)
        case (3)
          call MPI_Waitany(3, requests, index, MPI_STATUS_IGNORE IERR)
        case (4)
          call MPI_Testany(3, requests, index, done, status IERR)
        case (5)
          call MPI_Waitsome(3, requests, count, indices, MPI_STATUSES_IGNORE IERR)
        case (6)
          call MPI_Testsome(3, requests, count, indices, statuses IERR)
        case (7)
          call MPI_Waitall(3, requests, statuses IERR)
          count = 2
        case (8)
          call MPI_Testall(3, requests, done, MPI_STATUSES_IGNORE IERR)
          count = 2
        end select
        if (done) left = left - count
      end do
    end do
  end subroutine

  subroutine persistent()
    integer, asynchronous :: out(5), in(16)
    integer :: round
    HANDLE(MPI_Request) :: requests(2)

    call MPI_Recv_init(in, 16, MPI_INTEGER, other, 3, MPI_COMM_WORLD, requests(1) IERR)
    call MPI_Send_init(out, 5, MPI_INTEGER, other, 3, MPI_COMM_WORLD, requests(2) IERR)
    do round = 1, 3
      call MPI_Startall(2, requests IERR)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE IERR)
    end do
    call MPI_Request_free(requests(1) IERR)
    call MPI_Request_free(requests(2) IERR)
  end subroutine

  subroutine probes()
    integer, asynchronous :: out(7), in(16)
    HANDLE(MPI_Request) :: request
    HANDLE(MPI_Message) :: message

    call MPI_Isend(out, 7, MPI_INTEGER, other, 4, MPI_COMM_WORLD, request IERR)
    call MPI_Request_free(request IERR)
    call MPI_Mprobe(MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, message, MPI_STATUS_IGNORE IERR)
    call MPI_Mrecv(in, 16, MPI_INTEGER, message, MPI_STATUS_IGNORE IERR)
    call MPI_Irecv(in, 16, MPI_INTEGER, other, 99, MPI_COMM_WORLD, request IERR)
    call MPI_Cancel(request IERR)
    call MPI_Wait(request, MPI_STATUS_IGNORE IERR)
    call MPI_Barrier(MPI_COMM_WORLD IERR)
  end subroutine

end program
