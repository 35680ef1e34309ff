! Takes the place of the kernel of OASIS's tutorial. It sleeps for as many seconds as the program's
! argument says, so that a few cores can show what more ranks would do.
subroutine function_sent(columns, rows, longitudes, latitudes, field, step)
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  implicit none
  integer, intent(in) :: columns, rows, step
  real(c_double), intent(in) :: longitudes(columns, rows), latitudes(columns, rows)
  real(c_double), intent(out) :: field(columns, rows)
  interface
    function usleep(microseconds) bind(c)
      import :: c_int
      implicit none
      integer(c_int), value, intent(in) :: microseconds
      integer(c_int) :: usleep
    end function usleep
  end interface
  character(len=32) :: argument
  real(c_double) :: seconds

  call get_command_argument(1, argument)
  read (argument, *) seconds
  if (usleep(nint(seconds * 1d6, c_int)) /= 0) error stop 'the sleep was cut short'
  field = step + longitudes + latitudes
end subroutine function_sent
