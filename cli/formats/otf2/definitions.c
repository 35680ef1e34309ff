#if HAVE_OTF2
#include "cli/formats/otf2/definitions.h"

#include <string.h>

#include "cli/formats/events/describe.h"
#include "cli/trace/match.h"

enum { GROUP_OF_ALL_LOCATIONS, FIRST_GROUP };
enum { THE_MACHINE, FIRST_NODE };

typedef VECTOR(uint64_t) member_list;

struct definitions {
  const export_choice *choice;
  OTF2_GlobalDefWriter *writer;
  hash_table *strings, *regions, *sources;
  hash_table *groups;  /* by group_record */
  hash_table *members; /* a group's number and a world rank, to the rank in that group */
  uint32_t *ranks, *locations, *communicators; /* by process, thread and communicator; or NO_ID */
};

OTF2_StringRef define_string(definitions *known, const char *text) {
  uint32_t count = table_count(known->strings);
  uint32_t number = table_intern(known->strings, text, strlen(text));
  if (number == count) {
    char *valid = text_as_utf8(text);
    OTF2_GlobalDefWriter_WriteString(known->writer, number, valid);
    free(valid);
  }
  return number;
}

static OTF2_StringRef define_and_free(definitions *known, char *text) {
  OTF2_StringRef string = define_string(known, text);
  free(text);
  return string;
}

/* ---- Regions ---- */

static OTF2_RegionRole role_of(const trace_site *site) {
  collective_shape shape = shape_of_operation(site->operation);
  if (site->kind == FUNCTION_IO) return OTF2_REGION_ROLE_FILE_IO;
  if (site->kind == FUNCTION_ONE_SIDED) return OTF2_REGION_ROLE_RMA;
  if (site->operation == OPERATION_BARRIER) return OTF2_REGION_ROLE_BARRIER;
  if (shape == SHAPE_ONE_TO_ALL) return OTF2_REGION_ROLE_COLL_ONE2ALL;
  if (shape == SHAPE_ALL_TO_ONE) return OTF2_REGION_ROLE_COLL_ALL2ONE;
  if (shape == SHAPE_ALL_TO_ALL && site->operation != OPERATION_CREATE)
    return OTF2_REGION_ROLE_COLL_ALL2ALL;
  if (site->operation != OPERATION_NONE) return OTF2_REGION_ROLE_COLL_OTHER;
  bool point_to_point = site->kind >= FUNCTION_SEND && site->kind <= FUNCTION_START;
  return point_to_point ? OTF2_REGION_ROLE_POINT2POINT : OTF2_REGION_ROLE_FUNCTION;
}

/* The timeline has one pointer for each name. `site` is NULL for a region of the user's. */
static OTF2_RegionRef define_named_region(definitions *known, const char *name,
                                          const trace_site *site) {
  uintptr_t key[] = {(uintptr_t)name, site != NULL};
  uint32_t count = table_count(known->regions);
  uint32_t number = table_intern(known->regions, key, sizeof key);
  if (number < count) return number;
  OTF2_StringRef text = define_string(known, name), empty = define_string(known, "");
  OTF2_StringRef file = site ? define_string(known, "MPI") : empty;
  OTF2_GlobalDefWriter_WriteRegion(
      known->writer, number, text, text, empty, site ? role_of(site) : OTF2_REGION_ROLE_CODE,
      site ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE, file, 0, 0);
  return number;
}

OTF2_RegionRef define_function(definitions *known, const trace_site *site) {
  return define_named_region(known, site->function, site);
}

OTF2_RegionRef define_region(definitions *known, uint32_t region) {
  return define_named_region(known, known->choice->line->regions.items[region].name, NULL);
}

OTF2_SourceCodeLocationRef define_source(definitions *known, const trace_site *site) {
  uint32_t count = table_count(known->sources);
  uint32_t number = table_intern(known->sources, &site->id, sizeof site->id);
  const code_place *place = site->places[0];
  if (number == count)
    OTF2_GlobalDefWriter_WriteSourceCodeLocation(
        known->writer, number, define_string(known, place->file ? place->file : place->position),
        (uint32_t)place->line);
  return number;
}

/* ---- Ranks and communicators ---- */

static member_list exported_members(const definitions *known, const group_record *group) {
  member_list members = {0};
  for (uint32_t index = 0; group && index < group->run_count; index++) {
    rank_run run = group->runs[index];
    for (int step = 0; run.first != RANK_UNKNOWN && step < run.count; step++) {
      const trace_process *process =
          timeline_process(known->choice->line, run.first + step * run.stride);
      if (process && known->ranks[process->id] != NO_ID)
        *VECTOR_ADD(members) = (uint64_t)process->rank;
    }
  }
  return members;
}

static void number_group(definitions *known, const group_record *group) {
  uint32_t count = table_count(known->groups);
  uint32_t number = table_intern(known->groups, (const void *)&group, sizeof(const void *));
  if (number < count) return;
  member_list members = exported_members(known, group);
  for (uint32_t index = 0; index < members.count; index++) {
    uint32_t key[] = {number, (uint32_t)members.items[index]};
    *(uint32_t *)table_at(known->members, key, sizeof key) = index;
  }
  free(members.items);
}

static uint32_t group_number(const definitions *known, const group_record *group) {
  return table_find(known->groups, (const void *)&group, sizeof(const void *));
}

static void number_communicators(definitions *known) {
  uint32_t next = 0;
  VECTOR_EACH (entry, known->choice->line->communicators) {
    const trace_communicator *communicator = *entry;
    bool exported = false;
    VECTOR_EACH (member, communicator->members)
      exported |= known->ranks[(*member)->process->id] != NO_ID;
    known->communicators[communicator->id] = exported ? next++ : NO_ID;
    if (exported) number_group(known, communicator->groups[0]);
    if (exported && communicator->groups[1]) number_group(known, communicator->groups[1]);
  }
}

static void number_locations(definitions *known) {
  uint32_t rank = 0, location = 0;
  VECTOR_EACH (process, known->choice->line->processes) {
    bool exported = ranks_select(&known->choice->ranks, process->rank);
    known->ranks[process->id] = exported ? rank++ : NO_ID;
    for (size_t index = 0; index < process->thread_count; index++)
      known->locations[process->threads[index].id] = exported ? location++ : NO_ID;
  }
}

OTF2_LocationRef location_of(const definitions *known, const trace_thread *thread) {
  return known->locations[thread->id];
}

OTF2_CommRef communicator_of(const definitions *known, const trace_membership *membership) {
  return known->communicators[membership->communicator->id];
}

uint32_t peer_in_communicator(const definitions *known, const trace_membership *membership,
                              int world_rank) {
  const trace_communicator *communicator = membership->communicator;
  const group_record *peers = communicator->groups[communicator->groups[1] ? !membership->side : 0];
  uint32_t key[] = {group_number(known, peers), (uint32_t)world_rank};
  uint32_t entry = table_find(known->members, key, sizeof key);
  return entry == TABLE_ABSENT ? OTF2_UNDEFINED_UINT32
                               : *(const uint32_t *)table_value(known->members, entry);
}

/* ---- The start and the end ---- */

static void write_preamble(definitions *known) {
  const export_choice *choice = known->choice;
  trace_time to = export_end(choice);
  OTF2_GlobalDefWriter *writer = known->writer;
  OTF2_GlobalDefWriter_WriteClockProperties(
      writer, 1000000000, (uint64_t)choice->from, (uint64_t)(to - choice->from),
      (uint64_t)choice->line->started_ns + (uint64_t)choice->from);
  OTF2_GlobalDefWriter_WriteParadigm(writer, OTF2_PARADIGM_MPI, define_string(known, "MPI"),
                                     OTF2_PARADIGM_CLASS_PROCESS);
  OTF2_StringRef name = define_string(known, "SOURCE_CODE_LOCATION");
  OTF2_GlobalDefWriter_WriteAttribute(writer, ATTRIBUTE_SOURCE, name,
                                      define_string(known, "Where the call was made"),
                                      OTF2_TYPE_SOURCE_CODE_LOCATION);
  name = define_string(known, "failed_polls");
  OTF2_GlobalDefWriter_WriteAttribute(writer, ATTRIBUTE_FAILED_POLLS, name,
                                      define_string(known, "The calls that this one stands for"),
                                      OTF2_TYPE_UINT64);
  OTF2_GlobalDefWriter_WriteParameter(writer, PARAMETER_MARK, define_string(known, "mark"),
                                      OTF2_PARAMETER_TYPE_STRING);
}

definitions *definitions_start(const export_choice *choice, OTF2_GlobalDefWriter *writer) {
  const timeline *line = choice->line;
  definitions *known = allocate(1, sizeof *known);
  *known = (definitions){choice,
                         writer,
                         .strings = table_create(0),
                         .regions = table_create(0),
                         .sources = table_create(0),
                         .groups = table_create(0),
                         .members = table_create(sizeof(uint32_t)),
                         .ranks = allocate(line->processes.count, sizeof(uint32_t)),
                         .locations = allocate(line->threads.count, sizeof(uint32_t)),
                         .communicators = allocate(line->communicators.count, sizeof(uint32_t))};
  number_locations(known);
  number_communicators(known);
  write_preamble(known);
  return known;
}

static OTF2_SystemTreeNodeRef define_node(definitions *known, hash_table *hosts, const char *host) {
  uint32_t count = table_count(hosts), number = table_intern(hosts, host, strlen(host));
  if (number == count) {
    OTF2_StringRef name = define_string(known, host);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(known->writer, FIRST_NODE + number, name,
                                             define_string(known, "node"), THE_MACHINE);
    OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(known->writer, FIRST_NODE + number,
                                                   OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
  }
  return FIRST_NODE + number;
}

static void write_locations(definitions *known, const uint64_t *events_by_thread) {
  OTF2_StringRef machine = define_string(known, "machine");
  OTF2_GlobalDefWriter_WriteSystemTreeNode(known->writer, THE_MACHINE, machine, machine,
                                           OTF2_UNDEFINED_SYSTEM_TREE_NODE);
  hash_table *hosts = table_create(0);
  member_list main_threads = {0};
  VECTOR_EACH (thread, known->choice->line->threads) {
    const trace_process *process = thread->process;
    uint32_t rank = known->ranks[process->id];
    if (rank == NO_ID) continue;
    if (thread == process->threads) {
      OTF2_SystemTreeNodeRef node = define_node(known, hosts, process->view->node->host);
      char *name =
          format_text("rank %d (%s)", process->rank,
                      component_name_of_rank(known->choice->line->component_map, process->rank));
      OTF2_GlobalDefWriter_WriteLocationGroup(known->writer, rank, define_and_free(known, name),
                                              OTF2_LOCATION_GROUP_TYPE_PROCESS, node,
                                              OTF2_UNDEFINED_LOCATION_GROUP);
    }
    char *name = format_text("rank %d thread %u", process->rank, thread->view->number);
    OTF2_GlobalDefWriter_WriteLocation(known->writer, location_of(known, thread),
                                       define_and_free(known, name), OTF2_LOCATION_TYPE_CPU_THREAD,
                                       events_by_thread[thread->id], rank);
    if (thread->is_main) *VECTOR_ADD(main_threads) = location_of(known, thread);
  }
  OTF2_GlobalDefWriter_WriteGroup(known->writer, GROUP_OF_ALL_LOCATIONS, define_string(known, ""),
                                  OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                  OTF2_GROUP_FLAG_NONE, (uint32_t)main_threads.count,
                                  main_threads.items);
  free(main_threads.items);
  table_destroy(hosts);
}

static void write_groups(definitions *known) {
  for (uint32_t number = 0; number < table_count(known->groups); number++) {
    const group_record *const *group = table_key(known->groups, number, NULL);
    member_list members = exported_members(known, *group);
    VECTOR_EACH (member, members)
      *member = known->ranks[timeline_process(known->choice->line, (int)*member)->id];
    OTF2_GlobalDefWriter_WriteGroup(known->writer, FIRST_GROUP + number, define_string(known, ""),
                                    OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, (uint32_t)members.count, members.items);
    free(members.items);
  }
}

static void write_communicator(definitions *known, const trace_communicator *communicator,
                               const char *label) {
  OTF2_CommRef self = known->communicators[communicator->id];
  if (self == NO_ID) return;
  OTF2_StringRef name = define_string(known, label);
  OTF2_GroupRef group = FIRST_GROUP + group_number(known, communicator->groups[0]);
  if (communicator->groups[1])
    OTF2_GlobalDefWriter_WriteInterComm(known->writer, self, name, group,
                                        FIRST_GROUP + group_number(known, communicator->groups[1]),
                                        OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
  else
    OTF2_GlobalDefWriter_WriteComm(known->writer, self, name, group, OTF2_UNDEFINED_COMM,
                                   OTF2_COMM_FLAG_NONE);
}

void definitions_end(definitions *known, const uint64_t *events_by_thread) {
  write_locations(known, events_by_thread);
  write_groups(known);
  export_labels labels = labels_create(known->choice->line);
  VECTOR_EACH (each, known->choice->line->communicators)
    write_communicator(known, *each, labels.communicators.items[(*each)->id]);
  labels_free(&labels);
  hash_table *tables[] = {known->strings, known->regions, known->sources, known->groups,
                          known->members};
  for (size_t index = 0; index < COUNT_OF(tables); index++) table_destroy(tables[index]);
  FREE_ALL(known->ranks, known->locations, known->communicators, known);
}
#endif
