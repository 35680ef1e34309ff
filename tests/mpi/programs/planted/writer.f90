! Rank 0 writes a text file while the others wait. With the argument "cured", each writes its share.
program writer
  use mpi
  implicit none
  integer, parameter :: all_lines = 120000
  integer :: rank, ranks, lines, line, unit, error
  character(len=16) :: argument, name
  double precision :: start

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  start = MPI_Wtime()
  call get_command_argument(1, argument)
  lines = merge(all_lines, 0, rank == 0)
  if (argument == 'cured') lines = all_lines / ranks
  if (lines > 0) then
    write (name, '(a, i0)') 'history.', rank
    open (newunit=unit, file=name)
    do line = 1, lines
      write (unit, '(4es24.15)') sqrt(dble(line)), 1d0 / line, dble(line), dble(rank)
    end do
    close (unit)
  end if
  call MPI_Barrier(MPI_COMM_WORLD, error)
  if (rank == 0) print '(a, f12.6)', 'seconds ', MPI_Wtime() - start
  call MPI_Finalize(error)
end program
