#include "core/mpi/tables/datatypes.h"

uint64_t datatype_sizes[DATATYPE_SLOTS];

uint64_t datatype_bytes_slowly(int64_t count, MPI_Datatype type) {
  KEEP_ERRNO;
  MPI_Count size = 0;
  /* With a count of 0, MPI may not have looked at the type. */
  if (count <= 0 || !type_is_plausible(type) || PMPI_Type_size_x(type, &size) != MPI_SUCCESS ||
      size < 0)
    return 0;
  if (size >> DATATYPE_SIZE_BITS == 0)
    POKE(*datatype_slot(HANDLE_KEY(type)), HANDLE_KEY(type) << DATATYPE_SIZE_BITS | (uint64_t)size);
  return (uint64_t)count * (uint64_t)size;
}

bool datatype_is_predefined(MPI_Datatype type) {
  int combiner = MPI_UNDEFINED;
#if MPI_VERSION >= 4
  MPI_Count integers, addresses, counts, types;
  PMPI_Type_get_envelope_c(type, &integers, &addresses, &counts, &types, &combiner);
#else
  int integers, addresses, types;
  PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
#endif
  return combiner == MPI_COMBINER_NAMED;
}
