! A model that calls GPTL as E3SM's t_startf does. It prints GPTL's own counts.
program model
  use mpi
  implicit none
  integer, external :: gptlinitialize, gptlstart, gptlstop, gptlstart_handle, gptlstop_handle
  integer, external :: gptlget_count
#ifdef E3SM
  integer, external :: gptlprefix_set, gptlprefix_unset, gptlstartstop_vals
#endif
  integer :: error, step, handle

  handle = 0
  call MPI_Init(error)
  error = gptlinitialize()
  do step = 1, 4
    error = gptlstart('step')
    error = gptlstart_handle('exchange', handle)
    call MPI_Barrier(MPI_COMM_WORLD, error)
    error = gptlstop_handle('exchange', handle)
#ifdef E3SM
    error = gptlprefix_set('a:')
    error = gptlstart('physics')
    error = gptlstartstop_vals('columns', 2.5d0, 10)
    error = gptlstop('physics')
    error = gptlprefix_unset()
#endif
    error = gptlstop('step')
  end do
  call show('step')
  call show('exchange')
#ifdef E3SM
  call show('a:physics')
  call show('a:columns')
#endif
  call MPI_Finalize(error)

contains

  subroutine show(name)
    character(*), intent(in) :: name
    integer :: passes
    error = gptlget_count(name, 0, passes)
    print '(a, 1x, i0)', name, passes
  end subroutine
end program
