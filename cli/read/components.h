/* Who is in a job: its components, their names, and each rank's place in one. Every command takes
 * these from here, so that all of them agree. */
#ifndef MPITAP_CLI_READ_COMPONENTS_H
#define MPITAP_CLI_READ_COMPONENTS_H

#include "cli/read/run.h"
#include "cli/support/rank_list.h"

typedef struct component_choice {
  char *name;
  rank_list ranks;
} component_choice;

/* How the user divides the job after the run. */
typedef struct roster_options {
  VECTOR(component_choice) components;
  rank_list server_ranks;
  text_list server_names;
} roster_options;

void roster_options_free(roster_options *options);

typedef struct roster_component {
  const char *name; /* no other has it */
  rank_list members;
  bool server;
} roster_component;

typedef struct roster_place {
  int rank, component_rank;
  uint32_t component; /* index into `components` */
} roster_place;

/* The ranks that will be one component, before all are known and have their numbers. */
typedef struct cohort_id {
  uint32_t number;
  bool server;
} cohort_id;

typedef struct roster {
  VECTOR(roster_component) components; /* by lowest rank */
  VECTOR(roster_place) places;         /* by rank; of several records of a rank, the preferred */
  uint32_t *component_of;              /* by cohort */
  struct roll_call *roll;              /* private */
} roster;

/* Add every process that is read, from any thread, and then finish the roster to fill it in.
 * `options` may be NULL, and must last until then. */
roster *roster_create(const roster_options *options);
cohort_id roster_add(roster *names, const process_view *process);

/* False, with a message, if the options name a server that is not there; it is filled in anyway. */
bool roster_finish(roster *names);
void roster_destroy(roster *names);

/* NULL if that rank has no record. */
const roster_place *roster_find(const roster *names, int rank);

/* The name of a rank's component, or NULL if the rank has no record. */
const char *roster_component_name(const roster *names, int rank);

#endif
