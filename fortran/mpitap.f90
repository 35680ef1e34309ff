! mpitap's timers for Fortran; mpitap.h says what each call means.
!
! This module holds only interfaces, so any compiler can build it, and it adds nothing to link.
! mpitap_timer and mpitap_elapsed are functions, and the rest are subroutines.
module mpitap
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  implicit none
  private
  public :: mpitap_start, mpitap_stop, mpitap_timer, mpitap_start_id, mpitap_stop_id
  public :: mpitap_elapsed, mpitap_component, mpitap_setup_done, mpitap_model_time
  public :: mpitap_step, mpitap_mark, mpitap_set

  interface mpitap_start
    subroutine mpitap_f_start(name)
      implicit none
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  interface mpitap_stop
    subroutine mpitap_f_stop(name)
      implicit none
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  interface mpitap_timer
    function mpitap_f_timer_4(name, level)
      import :: int32
      implicit none
      character(len=*), intent(in) :: name
      integer(int32), intent(in) :: level
      integer(int32) :: mpitap_f_timer_4
    end function
    function mpitap_f_timer_8(name, level)
      import :: int32, int64
      implicit none
      character(len=*), intent(in) :: name
      integer(int64), intent(in) :: level
      integer(int32) :: mpitap_f_timer_8
    end function
  end interface

  interface mpitap_start_id
    subroutine mpitap_f_start_id_4(timer)
      import :: int32
      implicit none
      integer(int32), intent(in) :: timer
    end subroutine
    subroutine mpitap_f_start_id_8(timer)
      import :: int64
      implicit none
      integer(int64), intent(in) :: timer
    end subroutine
  end interface

  interface mpitap_stop_id
    subroutine mpitap_f_stop_id_4(timer)
      import :: int32
      implicit none
      integer(int32), intent(in) :: timer
    end subroutine
    subroutine mpitap_f_stop_id_8(timer)
      import :: int64
      implicit none
      integer(int64), intent(in) :: timer
    end subroutine
  end interface

  interface mpitap_elapsed
    function mpitap_f_elapsed_4(timer)
      import :: int32, real64
      implicit none
      integer(int32), intent(in) :: timer
      real(real64) :: mpitap_f_elapsed_4
    end function
    function mpitap_f_elapsed_8(timer)
      import :: int64, real64
      implicit none
      integer(int64), intent(in) :: timer
      real(real64) :: mpitap_f_elapsed_8
    end function
  end interface

  interface mpitap_component
    subroutine mpitap_f_component(name)
      implicit none
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  interface mpitap_step
    subroutine mpitap_f_step()
      implicit none
    end subroutine
  end interface

  interface mpitap_setup_done
    subroutine mpitap_f_setup_done()
      implicit none
    end subroutine
  end interface

  interface mpitap_model_time
    subroutine mpitap_f_model_time_r4(seconds)
      import :: real32
      implicit none
      real(real32), intent(in) :: seconds
    end subroutine
    subroutine mpitap_f_model_time_r8(seconds)
      import :: real64
      implicit none
      real(real64), intent(in) :: seconds
    end subroutine
    subroutine mpitap_f_model_time_i4(seconds)
      import :: int32
      implicit none
      integer(int32), intent(in) :: seconds
    end subroutine
    subroutine mpitap_f_model_time_i8(seconds)
      import :: int64
      implicit none
      integer(int64), intent(in) :: seconds
    end subroutine
  end interface

  interface mpitap_mark
    subroutine mpitap_f_mark(name)
      implicit none
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  interface mpitap_set
    subroutine mpitap_f_set(name, value)
      implicit none
      character(len=*), intent(in) :: name, value
    end subroutine
  end interface
end module mpitap
