! For -finstrument-functions and --callers, with routines.cpp. Both phases reach MPI through one
! wrapper of the program's own.
module dynamics
  use mpi
  implicit none
contains

  subroutine synchronise()
    integer :: ierr

    call MPI_Barrier(MPI_COMM_WORLD, ierr) ! in the wrapper
  end subroutine

  subroutine advect()
    call synchronise() ! from advect
  end subroutine

end module

subroutine diffuse()
  use dynamics
  implicit none

  call synchronise() ! from diffuse
end subroutine

program routines
  use dynamics
  implicit none
  interface
    subroutine physics() bind(c)
    end subroutine
  end interface
  integer :: step, ierr

  call MPI_Init(ierr)
  do step = 1, 3
    call advect()
  end do
  call diffuse()
  call physics()
  call MPI_Finalize(ierr)
end program
