! Calls MPI from a module procedure, a contained one and an external one.
module ocean
  use mpi
  implicit none
contains
  subroutine step(total)
    integer, intent(inout) :: total
    integer :: ierror
    call MPI_Barrier(MPI_COMM_WORLD, ierror)
    call mix()
  contains
    subroutine mix()
      call MPI_Bcast(total, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierror)
    end subroutine mix
  end subroutine step
end module ocean

subroutine legacy(total)
  use mpi
  implicit none
  integer, intent(inout) :: total
  integer :: ierror
  call MPI_Comm_size(MPI_COMM_WORLD, total, ierror)
end subroutine legacy

program model ! the head
  use ocean
  implicit none
  integer :: ierror, total
  call MPI_Init(ierror)
  call legacy(total)
  call step(total)
  call MPI_Finalize(ierror)
end program model
