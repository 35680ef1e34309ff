/* The sizes of datatypes. Ask only about a type that a call has just used with success: MPI would
 * run the program's error handler for a bad one. Safe to use from any thread. */
#ifndef MPITAP_CORE_MPI_TABLES_DATATYPES_H
#define MPITAP_CORE_MPI_TABLES_DATATYPES_H

#include "core/mpi/abi/vendor.h"

enum { DATATYPE_SLOTS = 256, DATATYPE_SIZE_BITS = 16 };

/* A handle and its size share one word, so no lock is needed. Larger types are not kept. */
extern HIDDEN uint64_t datatype_sizes[DATATYPE_SLOTS];

INLINE uint64_t *datatype_slot(uint64_t key) {
  return &datatype_sizes[handle_hash(key) % DATATYPE_SLOTS];
}

COLD uint64_t datatype_bytes_slowly(int64_t count, MPI_Datatype type);

INLINE bool datatype_size_cached(MPI_Datatype type, uint64_t *size) {
  uint64_t word = PEEK(*datatype_slot(HANDLE_KEY(type)));
  *size = (uint16_t)word;
  return likely(word >> DATATYPE_SIZE_BITS == HANDLE_KEY(type));
}

INLINE uint64_t datatype_bytes(int64_t count, MPI_Datatype type) {
  uint64_t size;
  return datatype_size_cached(type, &size) ? (uint64_t)count * size
                                           : datatype_bytes_slowly(count, type);
}

bool datatype_is_predefined(MPI_Datatype type);

/* Call it before MPI frees the type, and may give its handle to another. */
INLINE void datatype_forget(MPI_Datatype type) { POKE(*datatype_slot(HANDLE_KEY(type)), 0); }

#endif
