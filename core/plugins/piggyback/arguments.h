/* Reads and replaces the arguments of a piggybacked call, in any binding. */
#ifndef MPITAP_CORE_PLUGINS_PIGGYBACK_ARGUMENTS_H
#define MPITAP_CORE_PLUGINS_PIGGYBACK_ARGUMENTS_H

#include "core/mpi/abi/fortran_handles.h"
#include "core/plugins/context.h"
#include "core/plugins/piggyback/routines.h"
#include "core/plugins/piggyback/wire_messages.h"

/* What replaced arguments point to. It is apart so that the rest can stay in registers. */
typedef struct replacements {
  union {
    MPI_Fint small;
    MPI_Count large;
  } numbers[AT_RECEIVE_TYPE + 1];
  MPI_Fint error;
  any_status status;
} replacements;

struct piggyback_call {
  const routine_layout *how;
  const piggyback_routine *by;
  word *words;
  const char *function;
  bool fortran;
  replacements *own;
};

INLINE bool has(const piggyback_call *call, argument_role role) { return call->how->at[role]; }

INLINE word *place_of(const piggyback_call *call, argument_role role) {
  return &call->words[call->how->at[role] - 1];
}

INLINE void *pointer_at(const piggyback_call *call, argument_role role) {
  return (void *)*place_of(call, role);
}

INLINE int int_at(const piggyback_call *call, argument_role role) {
  return call->fortran ? *(MPI_Fint *)pointer_at(call, role) : (int)*place_of(call, role);
}

INLINE int64_t count_at(const piggyback_call *call, argument_role role) {
  if (!(call->how->flags & ROUTINE_LARGE)) return int_at(call, role);
  return call->fortran ? *(MPI_Count *)pointer_at(call, role) : (int64_t)*place_of(call, role);
}

/* A handle that C passes by value, and number `index` of those that it passes by address. */
#define HANDLE_AT(call, role, kind, type) \
  ((call)->fortran ? FROM_FORTRAN(kind, int_at(call, role)) : (type)*place_of(call, role))
#define HANDLE_IN(call, role, kind, type, index)                                     \
  ((call)->fortran ? FROM_FORTRAN(kind, ((MPI_Fint *)pointer_at(call, role))[index]) \
                   : ((type *)pointer_at(call, role))[index])

INLINE void replace_count(piggyback_call *call, argument_role role, int64_t count) {
  if (call->how->flags & ROUTINE_LARGE) {
    call->own->numbers[role].large = count;
  } else {
    call->own->numbers[role].small = (MPI_Fint)count;
  }
  *place_of(call, role) = call->fortran ? (word)&call->own->numbers[role] : (word)count;
}

INLINE void replace_type(piggyback_call *call, argument_role role, MPI_Datatype type) {
  if (call->fortran) call->own->numbers[role].small = TO_FORTRAN(Type, type);
  *place_of(call, role) = call->fortran ? (word)&call->own->numbers[role] : (word)type;
}

/* The one status, which is the call's own if the program ignores it. */
INLINE any_status *status_of(piggyback_call *call) {
  if (call->how->conventions->ignores_status(pointer_at(call, AT_STATUS)))
    *place_of(call, AT_STATUS) = (word)&call->own->status;
  return pointer_at(call, AT_STATUS);
}

/* Makes the call, and gives its error code. */
INLINE int forward(const piggyback_call *call) {
  typedef int few(word, word, word, word, word, word, word, word);
  typedef int all(word, word, word, word, word, word, word, word, word, word, word, word, word);
  const word *w = call->words;
  void *next = PEEK(call->by->next);
  int error = call->how->word_count <= 8
                  ? ((few *)next)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7])
                  : ((all *)next)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10],
                                  w[11], w[12]);
  return call->fortran ? int_at(call, AT_IERROR) : error;
}

INLINE void piggyback_end(const int *saved_errno) {
  this_context.plain = false;
  errno = *saved_errno;
}

/* What piggyback_run does. If `how` is a constant and `work` inline, no table is left to read. */
INLINE int piggyback_run_with(int (*work)(piggyback_call *call), const routine_layout *how,
                              const piggyback_routine *by, word words[MOST_WORDS]) {
  replacements own;
  piggyback_call call = {
      how, by, words, function_table[how->function].name, how->conventions->fortran, &own};
  if (call.fortran && !pointer_at(&call, AT_IERROR)) *place_of(&call, AT_IERROR) = (word)&own.error;
  if (this_context.plain) return forward(&call);
  /* From here on, a call that comes back through the wrappers is part of this one. */
  __attribute__((cleanup(piggyback_end), unused)) const int saved_errno = errno;
  this_context.plain = true;
  this_context.awaits_c = false;
  return work(&call);
}

/* MPI_Message and MPI_Request may have the same values. */
#define MESSAGE_KEY(handle) (HANDLE_KEY(handle) | (uint64_t)1 << 63)

#endif
