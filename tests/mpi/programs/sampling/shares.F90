! Computes for 0.2 s on each of two threads in a module's routine, and for 0.2 s in an external
! routine, whose lines are partly those of a file that it includes.
module physics
  use, intrinsic :: iso_c_binding, only: c_int, c_long
  implicit none
  integer(c_int), parameter :: wall = 1, cpu = 3
contains
  real(8) function seconds(which)
    integer(c_int), intent(in) :: which
    interface
      subroutine clock_gettime(clock, time) bind(c)
        import :: c_int, c_long
        integer(c_int), value :: clock
        integer(c_long), intent(out) :: time(2)
      end subroutine
    end interface
    integer(c_long) :: time(2)
    call clock_gettime(which, time)
    seconds = real(time(1), 8) + 1d-9 * real(time(2), 8)
  end function

  subroutine radiation()
    real(8) :: until, look_at
    real(8), volatile :: total
    integer :: turn
    !$omp parallel num_threads(2) private(until, look_at, total, turn)
    total = 0
    until = seconds(cpu) + 0.2d0
    do while (seconds(cpu) < until)
      look_at = seconds(wall) + until - seconds(cpu)
      do while (seconds(wall) < look_at)
        do turn = 1, 100000
          total = total + 1
        end do
      end do
    end do
    !$omp end parallel
  end subroutine
end module

subroutine legacy()
  use physics, only: seconds, cpu, wall
  implicit none
  real(8) :: until, look_at
  real(8), volatile :: total
  integer :: turn
  total = 0
  until = seconds(cpu) + 0.1d0
#include "burn.inc"
  until = seconds(cpu) + 0.1d0
  do while (seconds(cpu) < until)
    look_at = seconds(wall) + until - seconds(cpu)
    do while (seconds(wall) < look_at)
      do turn = 1, 100000
        total = total + 1
      end do
    end do
  end do
end subroutine

program shares
  use mpi
  use physics, only: radiation
  implicit none
  external :: legacy
  integer :: provided, error
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, error)
  call radiation()
  call legacy()
  call MPI_Finalize(error)
end program
