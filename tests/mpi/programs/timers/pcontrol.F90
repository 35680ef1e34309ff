! The forms in which Fortran codes call MPI_Pcontrol. With -DLEVELS_ONLY, those without a second
! argument, which are all that some modules allow. Each rank has 3 barriers recorded, or else 9.
#include "binding.inc"
program pcontrol
  USE_MPI
  implicit none
  INCLUDE_MPI
  integer :: ierr

  call MPI_Pcontrol(0)
  call MPI_Init(ierr)
  call barrier()
  call MPI_Pcontrol(1)
  call barrier()
  call MPI_Pcontrol(2)
  call barrier()
  call MPI_Pcontrol(0)
  call barrier()
  call MPI_Pcontrol(1)
  call barrier()
#if !defined(LEVELS_ONLY)
  call with_ierr()
  call with_names()
#endif
  call MPI_Finalize(ierr)

contains

  subroutine barrier()
    call MPI_Barrier(MPI_COMM_WORLD IERR)
  end subroutine

#if !defined(LEVELS_ONLY)
  subroutine with_ierr()
    integer, volatile :: code

    code = 12345
    call MPI_Pcontrol(0, code)
    call barrier()
    call MPI_Pcontrol(1, code)
    call barrier()
    CHECK(code == 12345)
    ! A constant lies in memory that cannot be written.
    call MPI_Pcontrol(1, 0)
  end subroutine

  subroutine with_names()
    character(32) :: padded
    integer :: step

    call MPI_Pcontrol(1, 'terminated'//char(0))
    call MPI_Pcontrol(1, 'plain')
    call barrier()
    call MPI_Pcontrol(-1, 'plain')
    do step = 1, 4
      write (padded, '(a, i1)') 'padded ', mod(step, 2)
      call MPI_Pcontrol(1, padded)
      call barrier()
      call MPI_Pcontrol(-1, trim(padded)//char(0))
      call MPI_Pcontrol(1, padded(1:3))
      call MPI_Pcontrol(-1, 'pad')
    end do
    call MPI_Pcontrol(-1, 'terminated')
  end subroutine
#endif

end program
