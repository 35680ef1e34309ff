"""Legal collectives that Debian 12's MPIs get wrong by themselves, and that plans avoid."""

from harness import has


def _in_fortran(plan):
    return plan.setup.binding not in ("c", "cxx")


def breaks(plan, comm, name, form):
    if has("openmpi") and name == "Alltoallw":  # it reads a type for each neighbour, not each rank
        return form == "immediate" and comm.neighbors
    if has("openmpi") and name == "Neighbor_alltoallw":  # and here the other way round
        degree = max(len(side) for sides in comm.neighbors.values() for side in sides)
        return _in_fortran(plan) and degree > len(comm.ranks)
    if name == "Neighbor_alltoallw":
        # MPICH can hang if a rank has more neighbours one way than the other, and its mpi_f08
        # takes every topology for a distributed graph.
        uneven = any(len(sources) != len(targets) for sources, targets in comm.neighbors.values())
        return uneven or plan.setup.binding == "mpi_f08" and not comm.is_directed
    if name == "Alltoallw":  # MPICH reads a type for each rank of the local group
        return plan.setup.binding == "mpi_f08" and comm.is_inter
    if has("mpich") and name == "Bcast" and form == "immediate":  # it seeks the root in both groups
        return len(comm.groups[0]) != len(comm.groups[-1])
    # MPICH cannot start one again that scatters within a group.
    return has("mpich") and form == "persistent" and (name == "Scatter" or comm.is_inter)


def breaks_with_derived_types(plan, comm, name, form):
    if has("mpich"):  # each start drops a reference to the type
        return form == "persistent"
    # Open MPI takes one rank's type for that of its whole group, or chooses its algorithm by it.
    if name == "Allgatherv" or name == "Scatterv" and comm.is_inter:
        return True
    # Its Fortran routines free their list of types before the request is done with them.
    return name.endswith("w") and form == "immediate" and _in_fortran(plan)
