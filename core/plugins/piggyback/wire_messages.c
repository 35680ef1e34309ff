#include "core/plugins/piggyback/wire_messages.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/mpi/account/aborts.h"
#include "core/mpi/tables/datatypes.h"
#include "core/plugins/context.h"
#include "core/profile/thread.h"

/* Up to this size, two more copies cost less than a datatype that is not contiguous. MPICH takes
 * microseconds to make one, which a small message in a large buffer should not pay. */
#if defined(OPEN_MPI)
enum { LARGEST_COPY = 4000 };
#else
enum { LARGEST_COPY = 64 << 10 };
#endif

size_t piggyback_size;
uint64_t plain_types[PLAIN_TYPE_SLOTS];

static struct plugin_field {
  const mpitap_plugin *plugin;
  size_t offset, end;
} fields[MOST_PLUGINS];
static int field_count;

void wire_lay_out(void) {
  size_t size = 0;
  for (const mpitap_plugin *plugin = plugins; plugin < plugins + plugin_count; plugin++) {
    if (!plugin->piggyback_size) continue;
    fields[field_count] =
        (struct plugin_field){plugin, size, size + (plugin->piggyback_size + 7) / 8 * 8};
    size = fields[field_count++].end;
  }
  piggyback_size = size;
}

void *piggyback_allocate(size_t size) {
  void *memory = malloc(size);
  if (!memory) mpi_stop_job("there is no memory for %zu bytes that piggybacking needs", size);
  return memory;
}

/* A derived type without gaps may still reorder. */
static bool is_plain(MPI_Datatype type) {
  uint64_t *slot = plain_type_slot(type);
  if (likely(PEEK(*slot) == HANDLE_KEY(type))) return true;
  MPI_Aint lower, extent;
  if (!type_is_predefined(type) || PMPI_Type_get_extent(type, &lower, &extent) != MPI_SUCCESS ||
      (uint64_t)extent != datatype_bytes(1, type))
    return false;
  POKE(*slot, HANDLE_KEY(type));
  return true;
}

/* The type counts from `wire`, so no binding's MPI_BOTTOM is needed. */
static void join(wire_message *made, const void *buffer, int64_t count, MPI_Datatype type) {
  MPI_Datatype types[] = {MPI_BYTE, type};
  MPI_Aint distance = (MPI_Aint)((uintptr_t)buffer - (uintptr_t)made->wire);
#if MPI_VERSION >= 4
  int error = PMPI_Type_create_struct_c(2, (MPI_Count[]){(MPI_Count)piggyback_size, count},
                                        (MPI_Count[]){0, distance}, types, &made->type);
#else
  int error = PMPI_Type_create_struct(2, (int[]){(int)piggyback_size, (int)count},
                                      (MPI_Aint[]){0, distance}, types, &made->type);
#endif
  if (error != MPI_SUCCESS || PMPI_Type_commit(&made->type) != MPI_SUCCESS)
    mpi_stop_job("MPI cannot make the datatype that piggybacking needs");
  made->count = 1;
}

/* MPICH 4.0's MPI_Isendrecv drops a reference to the derived type that it sends. */
static bool type_is_unsafe(const wire_message *which) {
  return which->flags & WIRE_EMPTY_STATUS && which->flags & WIRE_SENDS;
}

bool wire_wrap_slowly(wire_message *made, void *buffer, int64_t count, MPI_Datatype type) {
  if (unlikely(count < 0 || (count > 0 && !type_is_plausible(type)))) return false;
  bool plain = !count || is_plain(type);
  uint64_t bytes = datatype_bytes(count, type);
  if (unlikely(plain && bytes && !buffer)) return false;
  bool copied = plain && bytes <= (type_is_unsafe(made) ? INT_MAX - piggyback_size : LARGEST_COPY);
  size_t size = piggyback_size + (copied ? bytes : 0);
  char *wire = size <= sizeof made->small ? made->small : piggyback_allocate(size);
  wire_hold(made, wire, size, plain && bytes ? buffer : NULL, bytes);
  if (copied && bytes) made->flags |= WIRE_COPIED;
  if (!copied) join(made, buffer, count, type);
  return true;
}

void wire_release(wire_message *which) {
  if (which->type != MPI_BYTE && !type_is_unsafe(which)) PMPI_Type_free(&which->type);
  if (which->wire != which->small) free(which->wire);
}

void wire_destroy(wire_message *which) {
  if (which->outgoing) wire_destroy(which->outgoing);
  wire_unwrap(which);
  free(which);
}

/* Where the program is, and in which binding, comes from the call that is open. */
INLINE mpitap_call describe(const wire_message *which, const char *function, mpitap_kind kind,
                            address other, uint64_t bytes) {
  const mpitap_call *open = this_context.open;
  const thread *self = this_thread.self;
  const site *where = self->site;
  int peer = group_world_rank(which->peers, other.rank);
  int tag = other.tag == MPI_ANY_TAG ? MPITAP_ANY_TAG : other.tag;
  bool sent = kind == MPITAP_SEND;
  return (mpitap_call){
      .size = sizeof *open,
      .function = function,
      .binding = open ? open->binding : binding_names[where ? where->record->binding : BINDING_C],
      .region = region_name(self->regions.current),
      .caller = open    ? open->caller
                : where ? where->caller
                        : NULL,
      .value = NULL,
      .data = which->data,
      .bytes = bytes,
      .bytes_sent = sent ? bytes : 0,
      .bytes_received = sent ? 0 : bytes,
      .seconds = 0,
      .kind = kind,
      .starts = false,
      .rank = this_process->rank,
      .error = MPI_SUCCESS,
      .peer = peer,
      .tag = tag,
      .source = sent ? MPITAP_NO_PEER : peer,
      .source_tag = sent ? MPITAP_NO_TAG : tag,
      .level = 0,
      .recording = process_is_recording(),
      .comm = which->comm,
      .op = MPI_OP_NULL};
}

void wire_pack(wire_message *which, const char *function) {
  mpitap_call call = describe(which, function, MPITAP_SEND, which->to, which->bytes);
  for (const struct plugin_field *field = fields; field < fields + field_count; field++) {
    memset(which->wire + field->end - 8, 0, 8);
    field->plugin->pack(&call, which->wire + field->offset);
  }
}

bool wire_has_arrived(const wire_message *which) {
  return which->flags & WIRE_RECEIVES &&
         memcmp(&which->untouched, which->wire, sizeof which->untouched) != 0;
}

void wire_unpack(wire_message *which, const char *function, address from, uint64_t bytes,
                 int error) {
  which->flags |= WIRE_DELIVERED;
  if (which->flags & WIRE_COPIED) memcpy(which->data, which->wire + piggyback_size, bytes);
  mpitap_call call = describe(which, function, MPITAP_RECEIVE, from, bytes);
  call.error = error;
  for (const struct plugin_field *field = fields; field < fields + field_count; field++) {
    field->plugin->unpack(&call, which->wire + field->offset);
  }
}

void wire_deliver_slowly(wire_message *which, const char *function, any_status *status, int error) {
  if (!(which->flags & WIRE_RECEIVES)) return;
  bool told = status && !(which->flags & WIRE_EMPTY_STATUS), whole = told && error == MPI_SUCCESS;
  if (unlikely(error != MPI_SUCCESS) && error_class(error) != MPI_ERR_TRUNCATE) return;
  if (unlikely(whole && status_cancelled(status))) return;
  if (unlikely(whole && status_bytes(status) < piggyback_size))
    mpi_stop_job(
        "%s on rank %d got a message without the piggybacked bytes from rank %d; it was sent "
        "through PMPI or by a plugin, and must be received in the same way",
        function, this_process->rank, group_world_rank(which->peers, status->MPI_SOURCE));
  if (status) status_correct(status);
  if (which->flags & WIRE_DELIVERED || (error != MPI_SUCCESS && !wire_has_arrived(which))) return;
  wire_unpack(which, function, told ? (address){status->MPI_SOURCE, status->MPI_TAG} : which->from,
              whole ? status_bytes(status) : which->bytes, error);
}
