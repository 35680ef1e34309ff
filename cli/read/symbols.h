/* Turns addresses into places in the source, for one run. Safe to use from any thread. A module
 * whose file has changed since the run gives offsets only, never a wrong line. */
#ifndef MPITAP_CLI_READ_SYMBOLS_H
#define MPITAP_CLI_READ_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>

#include "core/base/format.h"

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
} code_place;

typedef enum frame_kind { FRAME_RETURN, FRAME_ENTRY } frame_kind;

struct run;
symbols *symbols_create(struct run *source); /* which gets the warnings */
void symbols_destroy(symbols *known);

/* The run's number for a module, the same for all processes that loaded that file. Numbers depend
 * on the order of reading. NO_ID if there are too many. */
uint32_t symbols_add_module(symbols *known, const module_record *module);

/* The record that was added, with `id` and `load_bias` 0; NULL for a number that is not in use. */
const module_record *symbols_module(symbols *known, uint32_t number);

/* `frame` comes from process_frame. Never NULL, and the same pointer for the same arguments. */
const code_place *symbols_resolve(symbols *known, code_frame frame, frame_kind kind);

/* Stores a copy of `place`, with its chain, as the answer for a frame: for a run that brings its
 * places with it. */
void symbols_define(symbols *known, code_frame frame, frame_kind kind, const code_place *place);

#endif
