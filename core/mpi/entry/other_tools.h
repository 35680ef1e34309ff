/* Other PMPI tools that stand in front of mpitap, and so may keep calls from it. */
#ifndef MPITAP_CORE_MPI_ENTRY_OTHER_TOOLS_H
#define MPITAP_CORE_MPI_ENTRY_OTHER_TOOLS_H

#include <stdbool.h>

typedef struct other_tool {
  const char *file, *function; /* valid for good */
} other_tool;

typedef enum function_set { ALL_FUNCTIONS, START_FUNCTIONS, MESSAGE_FUNCTIONS } function_set;

/* Whether another object is the first to define one of these functions, in C or for mpif.h. */
bool other_tool_find(function_set among, other_tool *found);

/* Once MPI has started: warns in the report that calls may be missing. */
void other_tools_warn(void);

/* For any call: says so, once, if MPI is running though mpitap did not see it start. */
void other_tools_check_start(void);

#endif
