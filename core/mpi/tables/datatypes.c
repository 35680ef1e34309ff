#include "core/mpi/tables/datatypes.h"

uint64_t datatype_sizes[DATATYPE_SLOTS];

uint64_t datatype_ask_size(MPI_Datatype type) {
  /* A handle that was once a derived type's never becomes a predefined one's. */
  static MPI_Datatype derived[DATATYPE_SLOTS];
  MPI_Count size = 0;
  if (!type_is_plausible(type) || PMPI_Type_size_x(type, &size) != MPI_SUCCESS || size < 0)
    return 0;
  uint64_t *slot = datatype_slot(type);
  if (PEEK(derived[slot - datatype_sizes]) == type) return (uint64_t)size;
  if (type_is_predefined(type)) {
    POKE(*slot, HANDLE_KEY(type) << DATATYPE_SIZE_BITS | (uint64_t)size);
  } else {
    POKE(derived[slot - datatype_sizes], type);
  }
  return (uint64_t)size;
}
