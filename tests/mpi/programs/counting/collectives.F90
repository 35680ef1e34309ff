! The calls of collectives.c, where Fortran's arrays of counts and handles take other paths.
#include "binding.inc"
#if defined(NONBLOCKING)
#define FORM(blocking, nonblocking) nonblocking
#define LAST , request, ierr
#define WAIT ; call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
#else
#define FORM(blocking, nonblocking) blocking
#define LAST , ierr
#define WAIT
#endif
program collectives
  USE_MPI
  implicit none
  INCLUDE_MPI
  integer, parameter :: rising(3) = [1, 2, 3], falling(2) = [2, 1], places(3) = [0, 64, 128]
  integer(MPI_ADDRESS_KIND), parameter :: bytes(2) = [0, 64]
  integer, asynchronous :: out(256) = 0, in(256) = 0
  integer :: rank, own(3), from_neighbours(2), ierr
  HANDLE(MPI_Datatype) :: int, at_root, types(3), own_type(3), pair(2), swapped(2)
  HANDLE(MPI_Comm) :: world, ring
#if defined(NONBLOCKING)
  HANDLE(MPI_Request) :: request
#endif

  call MPI_Init(ierr)
  world = MPI_COMM_WORLD
  call MPI_Comm_rank(world, rank, ierr)
  int = MPI_INTEGER
  at_root = merge(int, MPI_DATATYPE_NULL, rank == 1)
  own = rank + 1
  types = [MPI_CHARACTER, int, MPI_DOUBLE_PRECISION]
  own_type = types(rank + 1)
  pair = types(2:3)
  swapped = types(3:2:-1)
  from_neighbours = [mod(rank + 2, 3) + 1, mod(rank + 1, 3) + 1]
  ! MPICH's mpi_f08 takes only this kind of topology in MPI_Neighbor_alltoallw.
  call MPI_Dist_graph_create_adjacent(world, 2, from_neighbours - 1, MPI_UNWEIGHTED, 2, from_neighbours - 1, &
                                      MPI_UNWEIGHTED, MPI_INFO_NULL, .false., ring, ierr)

  if (command_argument_count() > 0) then
    call FORM(MPI_Allreduce, MPI_Iallreduce)(MPI_IN_PLACE, in, 7, int, MPI_SUM, world LAST) WAIT
    call FORM(MPI_Allgather, MPI_Iallgather)(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 4, int, world LAST) WAIT
    call FORM(MPI_Allgatherv, MPI_Iallgatherv)(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, rising, places, int, world LAST) WAIT
    call FORM(MPI_Alltoall, MPI_Ialltoall)(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 5, int, world LAST) WAIT
    call FORM(MPI_Reduce_scatter, MPI_Ireduce_scatter)(MPI_IN_PLACE, in, rising, int, MPI_SUM, world LAST) WAIT
  else
    call FORM(MPI_Bcast, MPI_Ibcast)(in, 5, int, 1, world LAST) WAIT
    call FORM(MPI_Reduce, MPI_Ireduce)(out, in, 6, int, MPI_SUM, 1, world LAST) WAIT
    call FORM(MPI_Gather, MPI_Igather)(out, 2, int, in, 2, at_root, 1, world LAST) WAIT
    call FORM(MPI_Gatherv, MPI_Igatherv)(out, rank + 1, int, in, rising, places, at_root, 1, world LAST) WAIT
    call FORM(MPI_Scatter, MPI_Iscatter)(out, 3, at_root, in, 3, int, 1, world LAST) WAIT
    call FORM(MPI_Scatterv, MPI_Iscatterv)(out, rising, places, at_root, in, rank + 1, int, 1, world LAST) WAIT
    call FORM(MPI_Allreduce, MPI_Iallreduce)(out, in, 7, int, MPI_SUM, world LAST) WAIT
    call FORM(MPI_Allgather, MPI_Iallgather)(out, 4, int, in, 4, int, world LAST) WAIT
    call FORM(MPI_Allgatherv, MPI_Iallgatherv)(out, rank + 1, int, in, rising, places, int, world LAST) WAIT
    call FORM(MPI_Alltoall, MPI_Ialltoall)(out, 5, int, in, 5, int, world LAST) WAIT
    call FORM(MPI_Alltoallv, MPI_Ialltoallv)(out, rising, places, int, in, own, places, int, world LAST) WAIT
    call FORM(MPI_Alltoallw, MPI_Ialltoallw)(out, rising, places, types, in, own, places, own_type, world LAST) WAIT
    call FORM(MPI_Reduce_scatter, MPI_Ireduce_scatter)(out, in, rising, int, MPI_SUM, world LAST) WAIT
    call FORM(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block)(out, in, 2, int, MPI_SUM, world LAST) WAIT
    call FORM(MPI_Scan, MPI_Iscan)(out, in, 8, int, MPI_SUM, world LAST) WAIT
    call FORM(MPI_Exscan, MPI_Iexscan)(out, in, 9, int, MPI_SUM, world LAST) WAIT
    call FORM(MPI_Neighbor_allgather, MPI_Ineighbor_allgather)(out, 3, int, in, 3, int, ring LAST) WAIT
    call FORM(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv)(out, rank + 1, int, in, from_neighbours, places, int, ring LAST) WAIT
    call FORM(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall)(out, 4, int, in, 4, int, ring LAST) WAIT
    call FORM(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv)(out, rising, places, int, in, falling, places, int, ring LAST) WAIT
    call FORM(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw)(out, rising, bytes, pair, in, falling, bytes, swapped, ring LAST) WAIT
  end if
  call MPI_Finalize(ierr)
end program
