! At -O0, the string and its length are still in their registers at each bare MPI_Pcontrol.
#include "binding.inc"
program stale
  USE_MPI
  implicit none
  INCLUDE_MPI
  character(16) :: changing
  integer :: step, ierr

  call MPI_Init(ierr)
  do step = 1, 1000
    call note(step, 'an old string')
    call MPI_Pcontrol(1)
    call MPI_Barrier(MPI_COMM_SELF IERR)
    write (changing, '(a, i0)') 'step ', step
    call note(step, changing)
    call MPI_Pcontrol(1)
    call MPI_Barrier(MPI_COMM_SELF IERR)
    if (mod(step, 2) == 0) then
      call note(step, 'an old string')
      call MPI_Pcontrol(0)
      call MPI_Barrier(MPI_COMM_SELF IERR)
    end if
  end do
  call MPI_Pcontrol(1)
  call MPI_Finalize(ierr)
end program

subroutine note(step, text)
  implicit none
  integer, intent(in) :: step
  character(*), intent(in) :: text

  if (step < 0) print *, text
end subroutine
