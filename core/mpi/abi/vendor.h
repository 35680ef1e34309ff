/* mpi.h, and what the recorder knows of the inside of the MPICH and Open MPI families. Asking MPI
 * for these would cost more than all the rest of a call. */
#ifndef MPITAP_CORE_MPI_ABI_VENDOR_H
#define MPITAP_CORE_MPI_ABI_VENDOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/compiler.h"
#include "core/mpi/abi/headers.h"

/* A handle as a number: an int in one family, a pointer in the other. */
#define HANDLE_KEY(handle) \
  (sizeof(handle) == 4 ? (uint64_t)(uint32_t)(uintptr_t)(handle) : (uint64_t)(uintptr_t)(handle))

/* In both families a Fortran status has the bytes of a C one, but only an integer's alignment. */
typedef MPI_Status __attribute__((aligned(4))) any_status;

/* Eight bits. */
INLINE uint32_t handle_hash(uint64_t key) { return (uint32_t)key * 0x9e3779b1U >> 24; }

/* Each family has one handle for all sends that complete at once: request_is_finished_send. */
#if defined(MPI_ABI_VERSION)

/* The standard ABI says nothing of any inside, so all is asked. It has no Fortran layer. */
typedef int MPI_Fint;
enum { FORTRAN_REPORTS_FAILURES = true, ISENDRECV_FILLS_STATUS = false };

INLINE bool type_is_plausible(MPI_Datatype type) { return type && type != MPI_DATATYPE_NULL; }
INLINE bool request_is_finished_send(MPI_Request handle) { return (void)handle, false; }
INLINE uint32_t request_hash(uint64_t key) { return (uint32_t)(key ^ key >> 14); }
INLINE uint64_t status_bytes(const any_status *status) {
  MPI_Count bytes = 0;
  PMPI_Get_count_c(status, MPI_BYTE, &bytes);
  return bytes > 0 ? (uint64_t)bytes : 0;
}
INLINE void status_set_bytes(any_status *status, uint64_t bytes) {
  PMPI_Status_set_elements_c(status, MPI_BYTE, (MPI_Count)bytes);
}
INLINE bool status_cancelled(const any_status *status) {
  int cancelled = false;
  PMPI_Test_cancelled(status, &cancelled);
  return cancelled;
}

#elif defined(OPEN_MPI)

/* After an error, its Fortran layer copies back neither statuses nor requests. */
enum { FORTRAN_REPORTS_FAILURES = false, ISENDRECV_FILLS_STATUS = true };

INLINE bool type_is_plausible(MPI_Datatype type) { return type && type != MPI_DATATYPE_NULL; }

extern char ompi_request_empty[] __attribute__((weak));

INLINE bool request_is_finished_send(MPI_Request handle) {
  return (void *)handle == ompi_request_empty;
}
INLINE uint32_t request_hash(uint64_t key) { return (uint32_t)(key >> 7); }
INLINE uint64_t status_bytes(const any_status *status) { return status->_ucount; }
INLINE void status_set_bytes(any_status *status, uint64_t bytes) { status->_ucount = bytes; }
INLINE bool status_cancelled(const any_status *status) { return status->_cancelled; }

#elif defined(MPICH)

enum { FORTRAN_REPORTS_FAILURES = true, ISENDRECV_FILLS_STATUS = false };

/* A handle's top two bits say where its object is, and the next four what kind it is. */
INLINE bool type_is_plausible(MPI_Datatype type) {
  return (uint32_t)type >> 30 && ((uint32_t)type >> 26 & 15) == ((uint32_t)MPI_BYTE >> 26 & 15);
}
INLINE bool request_is_finished_send(MPI_Request handle) { return (uint32_t)handle >> 30 == 1; }
INLINE uint32_t request_hash(uint64_t key) { return (uint32_t)key; }
INLINE uint64_t status_bytes(const any_status *status) {
  return (uint64_t)((uint32_t)status->count_hi_and_cancelled >> 1) << 32 |
         (uint32_t)status->count_lo;
}
INLINE void status_set_bytes(any_status *status, uint64_t bytes) {
  status->count_lo = (int)bytes;
  status->count_hi_and_cancelled = (int)(bytes >> 32 << 1) | (status->count_hi_and_cancelled & 1);
}
INLINE bool status_cancelled(const any_status *status) {
  return status->count_hi_and_cancelled & 1;
}

#else
#error "mpitap needs an MPI of the MPICH or the Open MPI family, or with the standard ABI"
#endif

bool type_is_predefined(MPI_Datatype type);

/* That of the library that is running, such as "MPICH 4.0.2". It need not have started. */
void mpi_library_name(char *name, size_t size);

int error_class(int error);

#endif
