! The Fortran side of driver.c, for all three bindings. interpreters.py fills in the cases.
#include "binding.inc"
#if defined(F08)
#define ONE_STATUS(slot) statuses(slot)
#define MANY_STATUSES(slot) statuses(slot:slot + 15)
#define BASE_ADDRESS type(c_ptr)
#else
#define ONE_STATUS(slot) statuses(:, slot)
#define MANY_STATUSES(slot) statuses(:, slot:slot + 15)
#define BASE_ADDRESS integer(MPI_ADDRESS_KIND)
#endif

module handles
  use, intrinsic :: iso_c_binding
  USE_MPI
  implicit none
  INCLUDE_MPI
  integer, parameter :: slots = 4096
  integer(c_int), bind(c, name="pool") :: pool(0:2**23 - 1)
  HANDLE(MPI_Datatype) :: types(0:slots)
  HANDLE(MPI_Comm) :: comms(0:slots)
  HANDLE(MPI_Group) :: groups(0:slots)
  HANDLE(MPI_Request) :: requests(0:slots)
  HANDLE(MPI_Message) :: messages(0:slots)
  HANDLE(MPI_Win) :: windows(0:slots)
  HANDLE(MPI_File) :: files(0:slots)
  HANDLE(MPI_Op) :: ops(0:1)
  STATUSES(statuses, 0:slots)

  type, bind(c) :: results
    integer(c_int) :: flag, answer, number, index, done, position, indices(16)
  end type results

  interface
    subroutine meet() bind(c)
    end subroutine meet
    subroutine start_timer(number) bind(c)
      import :: c_int
      integer(c_int), value :: number
    end subroutine start_timer
    subroutine stop_timer(number) bind(c)
      import :: c_int
      integer(c_int), value :: number
    end subroutine stop_timer
  end interface

contains

  subroutine predefine_handles()
    types(0:3) = [MPI_DATATYPE_NULL, MPI_BYTE, MPI_INTEGER, MPI_DOUBLE_PRECISION]
    comms(0:2) = [MPI_COMM_NULL, MPI_COMM_WORLD, MPI_COMM_SELF]
    ops = [MPI_SUM, MPI_NO_OP]
    requests(0) = MPI_REQUEST_NULL
  end subroutine predefine_handles

  recursive subroutine perform(opcode, words, wide, out) bind(c)
    integer(c_int), value :: opcode
    integer(c_int), intent(in) :: words(0:*)
    integer(c_int64_t), intent(in) :: wide(0:*)
    type(results), intent(inout) :: out
    integer :: ierr
    integer(MPI_ADDRESS_KIND) :: addresses(0:2)
    BASE_ADDRESS :: base
    logical :: flag, answer

    flag = .true.
    select case (opcode)
  ! cases
    end select
    out%flag = merge(1, 0, flag)
  end subroutine perform
end module handles
