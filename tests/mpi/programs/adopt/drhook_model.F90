! A model with DrHook's calls, and no word of mpitap. With an argument, it starts DrHook itself.
program model
  use mpi
  use yomhook, only: lhook, dr_hook, jphook
  implicit none
  external :: dr_hook_init
  real(jphook) :: whole
  integer :: error, number

  call MPI_Init(error)
  if (command_argument_count() > 0) call dr_hook_init()
  if (lhook) call dr_hook('MODEL', 0, whole)
  do number = 1, 5
    call step()
  end do
  if (lhook) call dr_hook('MODEL', 1, whole)
  print '(a)', 'done'
  call MPI_Finalize(error)

contains

  subroutine step()
    real(jphook) :: key, inner
    if (lhook) call dr_hook('STEP', 0, key)
    if (lhook) call dr_hook('EXCHANGE', 0, inner, 8)
    call MPI_Barrier(MPI_COMM_WORLD, error)
    if (lhook) call dr_hook('EXCHANGE', 1, inner, 8)
    call descend(3)
    if (lhook) call dr_hook('STEP', 1, key)
  end subroutine

  recursive subroutine descend(depth)
    integer, intent(in) :: depth
    real(jphook) :: key
    if (lhook) call dr_hook('DESCEND', 0, key)
    if (depth > 1) call descend(depth - 1)
    if (lhook) call dr_hook('DESCEND', 1, key)
  end subroutine
end program
