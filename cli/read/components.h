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
typedef struct component_options {
  VECTOR(component_choice) components;
  rank_list server_ranks;
  text_list server_names;
} component_options;

void component_options_free(component_options *options);

typedef struct mapped_component {
  const char *name; /* no other has it */
  rank_list members;
  bool server;
} mapped_component;

typedef struct rank_in_component {
  int rank, component_rank;
  uint32_t component; /* index into `components` */
} rank_in_component;

/* The ranks that will be one component, before all are known and have their numbers. */
typedef struct component_key {
  uint32_t number;
  bool server;
} component_key;

typedef struct component_map {
  VECTOR(mapped_component) components; /* by lowest rank */
  VECTOR(rank_in_component) places;    /* by rank; of several records of a rank, the preferred */
  uint32_t *component_of;              /* by the number of a component_key */
  struct recorded_ranks *recorded;     /* private */
} component_map;

/* Add every process that is read, from any thread, and then finish the map to fill it in.
 * `options` may be NULL, and must last until then. */
component_map *component_map_create(const component_options *options);
component_key component_map_add(component_map *map, const process_view *process);

/* False, with a message, if the options name a server that is not there; it is filled in anyway. */
bool component_map_finish(component_map *map);
void component_map_destroy(component_map *map);

/* NULL if that rank has no record. */
const rank_in_component *component_map_find(const component_map *map, int rank);

/* The name of a rank's component, or NULL if the rank has no record. */
const char *component_name_of_rank(const component_map *map, int rank);

#endif
