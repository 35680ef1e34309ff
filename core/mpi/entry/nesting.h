/* Tells the program's calls from those that MPI or a callback makes within an open call.
 *
 * A call from deeper in the stack than the open call's wrapper is nested, unless a longjmp has left
 * that wrapper. Only unwinding the stack can tell, which takes a microsecond. So the answer is kept
 * for each place and depth that a nested call has come from. */
#ifndef MPITAP_CORE_MPI_ENTRY_NESTING_H
#define MPITAP_CORE_MPI_ENTRY_NESTING_H

#include "core/mpi/entry/entry.h"
#include "core/profile/call.h"

/* For a function at this STACK_ADDRESS. */
bool call_is_nested(entry_point *entry, const void *caller, uintptr_t stack);

#endif
