! One tree from the module, Fortran 77 (languages77.f), and C++ and C (languages.cpp).
program languages
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi
  use mpitap
  implicit none
  interface
    subroutine scopes_in_cxx() bind(c)
    end subroutine
    subroutine close_from_c() bind(c)
    end subroutine
  end interface
  character(40) :: padded = 'by name'
  integer :: solve, ierr
  real(real64) :: seconds

  call mpitap_set('level', '2 ')
  call MPI_Init(ierr)
  call mpitap_component('sea ice   ')
  call mpitap_setup_done()
  call mpitap_start('opened in fortran')

  call mpitap_start(padded)
  call mpitap_stop('by name'//char(0))
  call mpitap_start(padded(1:7))
  call mpitap_stop(padded)

  solve = mpitap_timer('by handle', 2)
  call mpitap_start_id(solve)
  call scopes_in_cxx()
  call mpitap_stop_id(solve)
  seconds = mpitap_elapsed(solve)
  print *, 'module', seconds
  call mpitap_start_id(mpitap_timer('too fine', 3))
  call mpitap_stop_id(mpitap_timer('too fine', 3))

  call old_style()
  call close_from_c()
  call mpitap_mark('done')
  call MPI_Finalize(ierr)
end program
