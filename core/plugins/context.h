/* What hooks and piggybacking both know of a thread's open call. */
#ifndef MPITAP_CORE_PLUGINS_CONTEXT_H
#define MPITAP_CORE_PLUGINS_CONTEXT_H

#include "core/plugins/registry.h"
#include "core/profile/regions.h"

typedef struct plugin_context {
  bool plain;              /* messages are now a plugin's or MPI's own, and carry nothing */
  bool awaits_c;           /* a Fortran call is to be piggybacked by the C call made of it */
  const mpitap_call *open; /* its description, if it has one and the job piggybacks */
} plugin_context;

extern HIDDEN THREAD_LOCAL plugin_context this_context;

extern HIDDEN const char binding_names[][8];

const char *region_name_slowly(const region *open);

INLINE const char *region_name(const region *open) {
  return likely(open) && likely(open->name) ? open->name : region_name_slowly(open);
}

#endif
