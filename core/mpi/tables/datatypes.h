/* The sizes of datatypes. Only those of predefined types are remembered: any other may be freed
 * through PMPI, unseen, and its handle used again. Safe to use from any thread. */
#ifndef MPITAP_CORE_MPI_TABLES_DATATYPES_H
#define MPITAP_CORE_MPI_TABLES_DATATYPES_H

#include "core/mpi/abi/vendor.h"

enum { DATATYPE_SLOTS = 256, DATATYPE_SIZE_BITS = 16 };

/* A handle and its size share one word, so no lock is needed. */
extern HIDDEN uint64_t datatype_sizes[DATATYPE_SLOTS];

INLINE uint64_t *datatype_slot(MPI_Datatype type) {
  return &datatype_sizes[handle_hash(HANDLE_KEY(type)) % DATATYPE_SLOTS];
}

INLINE bool datatype_size_cached(MPI_Datatype type, uint64_t *size) {
  uint64_t word = PEEK(*datatype_slot(type));
  *size = (uint16_t)word;
  return likely(word >> DATATYPE_SIZE_BITS == HANDLE_KEY(type));
}

uint64_t datatype_ask_size(MPI_Datatype type);

/* MPI runs the program's error handler if it is asked about a bad type. With a count of 0 it may
 * not have looked at the type, even in a call that succeeded. */
INLINE uint64_t datatype_bytes(int64_t count, MPI_Datatype type) {
  uint64_t size;
  if (unlikely(count <= 0)) return 0;
  return (uint64_t)count * (datatype_size_cached(type, &size) ? size : datatype_ask_size(type));
}

#endif
