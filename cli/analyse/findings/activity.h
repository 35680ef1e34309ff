/* Says what a rank did with time outside MPI that the other ranks, or its other steps, did not
 * need. */
#ifndef MPITAP_CLI_ANALYSE_FINDINGS_ACTIVITY_H
#define MPITAP_CLI_ANALYSE_FINDINGS_ACTIVITY_H

#include "cli/analyse/profile.h"

/* A figure that is not known is NAN, and a name NULL. */
typedef struct extra_time {
  outside_parts parts;
  double bytes_read, bytes_written;
  double file_library_seconds; /* the part of the computing that was sampled in such libraries */
  const char *routine, *region;
} extra_time;

typedef struct activity {
  const char *verb;   /* "computes", "is writing" */
  const char *detail; /* ", mostly in solve", or "" */
} activity;

activity describe_activity(profile *model, const extra_time *extra);

/* Whether a module is a language's run-time library, or one for file formats. */
bool is_file_library(const char *path);

#endif
