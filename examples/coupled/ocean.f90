! The ocean of the coupled model; coupler.cpp tells how to run it. It is done with its day long
! before the atmosphere, and waits.
program ocean
  use, intrinsic :: iso_c_binding, only: c_int
  use mpi
  use mpitap
  implicit none

  ! As in coupling.h.
  integer, parameter :: role = 0, days = 10, cells = 1000
  double precision, parameter :: seconds_per_day = 86400

  double precision :: water(cells)
  integer :: own, world_size, day, ierr

  call MPI_Init(ierr)
  call mpitap_component('ocean')
  call MPI_Comm_split(MPI_COMM_WORLD, role, 0, own, ierr)
  call MPI_Comm_size(MPI_COMM_WORLD, world_size, ierr)
  water = 290
  call mpitap_setup_done()

  call mpitap_model_time(0d0)
  do day = 1, days
    call circulate()
    call couple(world_size - 1)
    if (mod(day, 5) == 0) call mpitap_mark('restart written')
    call mpitap_model_time(day * seconds_per_day)
  end do

  call MPI_Comm_free(own, ierr)
  call MPI_Finalize(ierr)

contains

  subroutine circulate()
    double precision :: coldest

    call mpitap_start('circulation')
    call mpitap_start('barotropic')
    call work(20)
    coldest = minval(water)
    call MPI_Allreduce(MPI_IN_PLACE, coldest, 1, MPI_DOUBLE_PRECISION, MPI_MIN, own, ierr)
    call mpitap_stop('barotropic')
    call mpitap_start('tracers')
    call work(40)
    water = water + (coldest - water) / 10
    call mpitap_stop('tracers')
    call mpitap_stop('circulation')
  end subroutine

  subroutine couple(coupler)
    integer, intent(in) :: coupler

    call mpitap_start('coupling')
    call MPI_Send(water, cells, MPI_DOUBLE_PRECISION, coupler, 0, MPI_COMM_WORLD, ierr)
    call MPI_Recv(water, cells, MPI_DOUBLE_PRECISION, coupler, 0, MPI_COMM_WORLD, &
                  MPI_STATUS_IGNORE, ierr)
    call mpitap_stop('coupling')
  end subroutine

  subroutine work(milliseconds)
    integer, intent(in) :: milliseconds
    interface
      subroutine usleep(microseconds) bind(c)
        import :: c_int
        integer(c_int), value, intent(in) :: microseconds
      end subroutine
    end interface

    call usleep(1000 * milliseconds)
  end subroutine

end program
