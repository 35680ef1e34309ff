! The loops of timers.c in Fortran.
module timers
  use, intrinsic :: iso_c_binding, only: c_null_char
  use loop
  use mpitap
  implicit none
contains

  subroutine loop_handle(order) bind(c)
    type(batch), intent(in) :: order
    integer :: pass, timer
    timer = mpitap_timer('solver', 1)
    do pass = 1, order%passes
      call mpitap_start_id(timer)
      call mpitap_stop_id(timer)
    end do
  end subroutine

  subroutine loop_name(order) bind(c)
    type(batch), intent(in) :: order
    integer :: pass
    do pass = 1, order%passes
      call mpitap_start('dynamics')
      call mpitap_stop('dynamics')
    end do
  end subroutine

  subroutine loop_level(order) bind(c)
    type(batch), intent(in) :: order
    integer :: pass, timer
    timer = mpitap_timer('detail', 9)
    do pass = 1, order%passes
      call mpitap_start_id(timer)
      call mpitap_stop_id(timer)
    end do
  end subroutine

  subroutine loop_pcontrol(order) bind(c)
    type(batch), intent(in) :: order
    external :: MPI_Pcontrol
    integer :: pass
    do pass = 1, order%passes
      call MPI_Pcontrol(1, 'physics'//c_null_char)
      call MPI_Pcontrol(-1, 'physics'//c_null_char)
    end do
  end subroutine
end module
