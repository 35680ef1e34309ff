/* Other PMPI tools that stand in front of mpitap, and so may keep calls from it. */
#ifndef MPITAP_CORE_MPI_ENTRY_OTHER_TOOLS_H
#define MPITAP_CORE_MPI_ENTRY_OTHER_TOOLS_H

#include <stdbool.h>

typedef struct rival {
  const char *file, *function; /* valid for good */
} rival;

typedef enum rival_scope { RIVAL_OF_ANY, RIVAL_OF_START, RIVAL_OF_MESSAGES } rival_scope;

/* Whether another object is the first to define such a function, in C or for mpif.h. */
bool rival_find(rival_scope scope, rival *found);

/* Once MPI has started: warns in the report that calls may be missing. */
void rivals_note(void);

/* For any call: says so, once, if MPI is running though mpitap did not see it start. */
void rivals_check_start(void);

#endif
