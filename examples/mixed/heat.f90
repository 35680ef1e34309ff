! Heat flows along a rod that is divided among the ranks. The halo exchange is in C (halo.c).
! Neither file knows of mpitap:
!
!   mpicc -g -O2 -c halo.c && mpif90 -g -O2 heat.f90 halo.o -o heat
!   mpitap run mpiexec -n 2 ./heat
program heat
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  use mpi
  implicit none

  interface
    subroutine exchange_halo(rod, cells, comm) bind(c)
      import :: c_double, c_int
      real(c_double), intent(inout) :: rod(*)
      integer(c_int), value, intent(in) :: cells, comm
    end subroutine
  end interface

  integer, parameter :: steps = 200
  real(c_double), allocatable :: rod(:)
  real(c_double) :: energy
  integer :: rank, cells, step, ierr

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)

  ! Rank 0 has twice the cells of the others: an imbalance for the profile to find.
  cells = merge(1000000, 500000, rank == 0)
  allocate (rod(0:cells + 1))
  rod = 0
  if (rank == 0) rod(1:500000) = 2

  do step = 1, steps
    call exchange_halo(rod, cells, MPI_COMM_WORLD)
    rod(1:cells) = (rod(0:cells - 1) + 2 * rod(1:cells) + rod(2:cells + 1)) / 4
    energy = sum(rod(1:cells))
    call MPI_Allreduce(MPI_IN_PLACE, energy, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierr)
  end do

  if (rank == 0) print '(a, i0, a, f0.1)', 'energy after ', steps, ' steps: ', energy
  call MPI_Finalize(ierr)
end program
