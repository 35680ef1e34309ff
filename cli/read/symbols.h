/* Turns addresses into places in the source, for one run. Safe to use from any thread. A module
 * whose file has changed since the run gives offsets only, never a wrong line. */
#ifndef MPITAP_CLI_READ_SYMBOLS_H
#define MPITAP_CLI_READ_SYMBOLS_H

#include "cli/read/storage.h"

typedef struct symbols symbols;

/* It lives as long as its `symbols`, and so do its strings. */
typedef struct code_place {
  const char *file;    /* the source's path, or NULL */
  int line;            /* or 0 */
  const char *routine; /* as in the source: solve, ocean::step; or NULL */
  /* Never NULL: "halo.c:12", or else "solve+0x1c", "libhalo.so+0x11f0" or "(unknown)". */
  const char *position;
  const char *label; /* never NULL: "halo.c:12 (solve)", or else the position */
  bool through_cxx;  /* the call went through an MPI:: method; if inlined, that is left out */
  bool cxx_own;      /* it was a communicator's inlined constructor that made it, for itself */
  const struct code_place *inlined_at; /* where `routine` was inlined, or NULL */
  /* Not 0 if other calls may have been given this line: the offset in the routine's code. Places
   * with one label and file are one site only if they agree in this too. */
  uint64_t offset;
  const char *routine_file; /* of a sampled frame: where `routine` is, if `file` is another */
  bool vague;               /* the line is only that of the routine's head */
} code_place;

symbols *symbols_create(run *source); /* which gets the warnings */
void symbols_destroy(symbols *known);

/* The run's number for a module, the same for all processes that loaded that file. Numbers depend
 * on the order of reading. NO_ID if there are too many. */
uint32_t symbols_add_module(symbols *known, const module_record *module);

/* The record that was added, with `id` and `load_bias` 0; NULL for a number that is not in use. */
const module_record *symbols_module(symbols *known, uint32_t number);

/* `frame` comes from process_frame. Never NULL, and the same pointer for the same arguments. */
const code_place *symbols_resolve(symbols *known, code_frame frame, frame_kind kind);

/* Puts their `offset` into the position and label of those places resolved so far that would
 * otherwise read the same: "halo.f90:12+0x4c". No other thread may be using a place. */
void symbols_tell_apart(symbols *known);

/* Stores a copy of `place`, with its chain, as the answer for a frame: for a run that brings its
 * places with it. */
void symbols_define(symbols *known, code_frame frame, frame_kind kind, const code_place *place);

#endif
