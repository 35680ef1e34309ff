/* The two ways down to a place in a program, by its callers and by its regions, and their text.
 * The caller frees each text. */
#ifndef MPITAP_CLI_ANALYSE_PATHS_H
#define MPITAP_CLI_ANALYSE_PATHS_H

#include "cli/read/symbols.h"

#define CALLER_SEPARATOR " < "
#define REGION_SEPARATOR "/"

/* With --callers: the frames beyond a call's own place, outwards. */
typedef struct caller_list {
  const code_place *const *items;
  size_t count;
} caller_list;

/* "halo.c:12", or with callers "halo.c:12 < ocean.c:40". */
char *call_position(const code_place *place, caller_list callers);

/* The places of a call with their routines: "halo.c:12 (swap) < ocean.c:40 (step)". */
char *call_label(const code_place *place, caller_list callers);

/* Names, from the outermost region in. Empty outside all regions. */
typedef struct region_path {
  const char *const *items;
  size_t count;
} region_path;

/* "step/halo" */
char *region_path_text(region_path path);

#endif
