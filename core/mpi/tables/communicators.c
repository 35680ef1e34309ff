#include "core/mpi/tables/communicators.h"

#include <stdlib.h>
#include <string.h>

#include "core/mpi/tables/routes.h"
#include "core/mpi/tables/world.h"
#include "core/profile/timers.h"

enum { WORLD_IDENTITY = 1, SELF_IDENTITY = 2 };
#define NO_HANDLE UINT64_MAX

communicator *communicator_cache[COMMUNICATOR_SLOTS];

/* All under the store's lock. Entries are never freed, since the cache is read without it. */
static map by_handle;
static communicator *spares;

/* For when there is no room: its calls are counted, with unknown peers. */
static communicator_record unknown_record;
static communicator unknown = {.handle = NO_HANDLE,
                               .peers = &unknown_group,
                               .members = &unknown_group,
                               .id = NO_ID,
                               .record = &unknown_record};

communicator *communicator_find_slowly(uint64_t handle) {
  STORE_LOCKED;
  communicator *found = map_get(&by_handle, handle);
  if (found) PUBLISH(communicator_cache[handle_hash(handle) % COMMUNICATOR_SLOTS], found);
  return found;
}

static void forget(uint64_t handle) {
  routes_forget(handle);
  communicator *gone = map_remove(&by_handle, handle);
  if (!gone) return;
  POKE(gone->handle, NO_HANDLE);
  gone->record->handle = 0;
  free(gone->neighbors);
  gone->neighbors = NULL;
  /* A trace names communicators by id, and needs their records for good. */
  if (this_process->flags & PROCESS_TRACED) gone->record = NULL;
  gone->next_spare = spares;
  spares = gone;
}

void communicator_forget(uint64_t handle) {
  if (process_disabled || handle == HANDLE_KEY(MPI_COMM_WORLD) ||
      handle == HANDLE_KEY(MPI_COMM_SELF))
    return;
  STORE_LOCKED;
  forget(handle);
}

static int on_comm_copied(MPI_Comm comm, int key, void *state, void *in, void *out, int *keep) {
  (void)comm, (void)key, (void)state;
  *(void **)out = in;
  *keep = true;
  return MPI_SUCCESS;
}

static int on_comm_freed(MPI_Comm comm, int key, void *value, void *state) {
  communicator_forget(HANDLE_KEY(comm));
  return (void)key, (void)value, (void)state, MPI_SUCCESS;
}

static int on_window_freed(MPI_Win window, int key, void *value, void *state) {
  communicator_forget(HANDLE_KEY(window));
  return (void)key, (void)value, (void)state, MPI_SUCCESS;
}

/* Duplicates inherit the attribute. Its key lives on for as long as it does. */
static void watch(MPI_Comm comm) {
  KEEP_ERRNO;
  int key;
  if (PMPI_Comm_create_keyval(on_comm_copied, on_comm_freed, &key, NULL) != MPI_SUCCESS) return;
  PMPI_Comm_set_attr(comm, key, NULL);
  PMPI_Comm_free_keyval(&key);
}

static communicator *take_spare(void) {
  static uint32_t count;
  if (!spares) spares = store_allocate(sizeof *spares);
  communicator *spare = spares;
  if (spare && !spare->record && !store_is_full()) {
    spare->record = store_record(&process_arena, RECORD_COMMUNICATOR, sizeof *spare->record);
    if (!spare->record) return NULL;
    *spare->record = (communicator_record){.header = spare->record->header,
                                           .id = count++,
                                           .group = NO_ID,
                                           .remote_group = NO_ID,
                                           .name = NO_ID};
    store_publish(&process_arena);
  }
  if (!spare || !spare->record) return NULL;
  spares = spare->next_spare;
  return spare;
}

/* `shape` gives the members, the peers and the rank. */
static communicator *add(uint64_t handle, const communicator *shape, uint64_t identity,
                         communicator_kind kind) {
  STORE_LOCKED;
  forget(handle);
  communicator *made = take_spare();
  if (!made || !map_put(&by_handle, handle, made)) return &unknown;
  communicator_record *record = made->record;
  made->id = record->id;
  made->members = shape->members;
  made->peers = shape->peers;
  made->is_inter = shape->is_inter;
  made->rank = record->own_rank = shape->rank;
  record->kind = kind;
  record->identity = identity;
  record->group = shape->members->id;
  record->remote_group = shape->is_inter ? shape->peers->id : NO_ID;
  record->name = NO_ID;
  record->collectives = 0;
  PUBLISH(record->handle, handle);
  PUBLISH(made->handle, handle);
  return made;
}

static void set_name(communicator *known, const char *name) {
  known->record->name = name_for_communicator(name);
}

void communicators_add_predefined(int world_rank, int world_size) {
  const group *all = group_of_run(0, world_size), *alone = group_of_run(world_rank, 1);
  communicator world = {.members = all, .peers = all, .rank = world_rank};
  communicator self = {.members = alone, .peers = alone};
  watch(MPI_COMM_WORLD);
  watch(MPI_COMM_SELF);
  set_name(add(HANDLE_KEY(MPI_COMM_WORLD), &world, WORLD_IDENTITY, COMMUNICATOR_PLAIN),
           "MPI_COMM_WORLD");
  set_name(add(HANDLE_KEY(MPI_COMM_SELF), &self, hash_add(SELF_IDENTITY, (uint64_t)world_rank),
               COMMUNICATOR_PLAIN),
           "MPI_COMM_SELF");
}

static const group *translate(int (*get)(MPI_Comm, MPI_Group *), MPI_Comm comm, MPI_Group world) {
  MPI_Group members;
  if (world == MPI_GROUP_NULL || get(comm, &members) != MPI_SUCCESS) return &unknown_group;
  const group *found = group_of(members, world);
  PMPI_Group_free(&members);
  return found;
}

communicator communicator_shape(MPI_Comm comm) {
  KEEP_ERRNO;
  communicator shape = {0};
  int is_inter = false;
  PMPI_Comm_test_inter(comm, &is_inter);
  PMPI_Comm_rank(comm, &shape.rank);
  MPI_Group world = world_group();
  shape.is_inter = is_inter;
  shape.members = translate(PMPI_Comm_group, comm, world);
  shape.peers = is_inter ? translate(PMPI_Comm_remote_group, comm, world) : shape.members;
  if (world != MPI_GROUP_NULL) PMPI_Group_free(&world);
  return shape;
}

static communicator watched_shape(MPI_Comm comm) {
  watch(comm);
  return communicator_shape(comm);
}

communicator *communicator_adopt(MPI_Comm comm) {
  if (comm == MPI_COMM_NULL) return &unknown;
  communicator shape = watched_shape(comm);
  STORE_LOCKED;
  communicator *found = map_get(&by_handle, HANDLE_KEY(comm));
  return found ? found : add(HANDLE_KEY(comm), &shape, 0, COMMUNICATOR_PLAIN);
}

/* The two sides of an intercommunicator get the same value. */
static uint64_t hash_of_groups(const communicator *shape) {
  return shape->members->hash + shape->peers->hash;
}

static uint64_t child_identity(const communicator *parent, const communicator *shape) {
  const communicator_record *record = parent->record;
  if (!record->identity) return 0;
  return hash_add(hash_add(record->identity, record->collectives), hash_of_groups(shape));
}

void communicator_derived(MPI_Comm parent, MPI_Comm made) {
  if (made == MPI_COMM_NULL) return;
  communicator shape = watched_shape(made);
  add(HANDLE_KEY(made), &shape, child_identity(communicator_of(parent), &shape),
      COMMUNICATOR_PLAIN);
}

void communicator_copied(MPI_Comm parent, uint64_t handle, communicator_kind kind) {
  const communicator *original = communicator_of(parent);
  /* A parent that was only just seen had no attribute to pass on, so its copy is adopted too. */
  if (kind == COMMUNICATOR_PLAIN && !original->record->identity) return;
  add(handle, original, child_identity(original, original), kind);
}

void window_created(MPI_Comm parent, MPI_Win made) {
  KEEP_ERRNO;
  int key;
  communicator_copied(parent, HANDLE_KEY(made), COMMUNICATOR_WINDOW);
  if (PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, on_window_freed, &key, NULL) != MPI_SUCCESS)
    return;
  PMPI_Win_set_attr(made, key, NULL);
  PMPI_Win_free_keyval(&key);
}

void communicator_assembled(MPI_Comm made, uint64_t salt) {
  static map counts; /* its values are numbers */
  if (made == MPI_COMM_NULL) return;
  communicator shape = watched_shape(made);
  STORE_LOCKED;
  uint64_t key = hash_add(hash_of_groups(&shape), salt);
  uintptr_t count = (uintptr_t)map_get(&counts, key) + 1;
  bool counted = map_put(&counts, key, (void *)count);
  add(HANDLE_KEY(made), &shape, counted ? hash_add(key, count) : 0, COMMUNICATOR_PLAIN);
}

void communicator_renamed(MPI_Comm comm) {
  KEEP_ERRNO;
  char name[MPI_MAX_OBJECT_NAME + 1] = "";
  int length;
  PMPI_Comm_get_name(comm, name, &length);
  set_name(communicator_of(comm), name);
}

static peer_list peer_list_of(const int *ranks, int count) {
  peer_list list = {count, count, ranks};
  for (int index = 0; index < count; index++) list.real_count -= ranks[index] == MPI_PROC_NULL;
  return list;
}

static neighbors *ask_neighbors(MPI_Comm comm, int rank) {
  KEEP_ERRNO;
  int topology = MPI_UNDEFINED, in = 0, out = 0, weighted = false, dimensions = 0;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) PMPI_Cartdim_get(comm, &dimensions), in = 2 * dimensions;
  if (topology == MPI_GRAPH) PMPI_Graph_neighbors_count(comm, rank, &in);
  if (topology == MPI_DIST_GRAPH) PMPI_Dist_graph_neighbors_count(comm, &in, &out, &weighted);
  /* The second half takes the weights. */
  neighbors *made = store_allocate(sizeof *made + 2 * sizeof(int) * (size_t)(in + out));
  if (!made) return NULL;
  int *ranks = made->ranks, *weights = ranks + in + out;
  for (int axis = 0, *pair = ranks; axis < dimensions; axis++, pair += 2)
    PMPI_Cart_shift(comm, axis, 1, pair, pair + 1);
  if (topology == MPI_GRAPH) PMPI_Graph_neighbors(comm, rank, in, ranks);
  if (topology == MPI_DIST_GRAPH)
    PMPI_Dist_graph_neighbors(comm, in, ranks, weighted ? weights : MPI_UNWEIGHTED, out, ranks + in,
                              weighted ? weights + in : MPI_UNWEIGHTED);
  made->sources = peer_list_of(ranks, in);
  made->destinations = topology == MPI_DIST_GRAPH ? peer_list_of(ranks + in, out) : made->sources;
  return made;
}

const neighbors *communicator_neighbors(communicator *known, MPI_Comm comm) {
  static const neighbors none;
  if (!known->neighbors && known != &unknown) known->neighbors = ask_neighbors(comm, known->rank);
  return known->neighbors ? known->neighbors : &none;
}
