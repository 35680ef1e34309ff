#include "core/mpi/entry/lifecycle.h"

#include "core/api/recorder.h"
#include "core/base/config.h"
#include "core/base/message.h"
#include "core/mpi/abi/fortran_handles.h"
#include "core/mpi/entry/other_tools.h"
#include "core/mpi/tables/communicators.h"
#include "core/mpi/tables/table_lock.h"
#include "core/mpi/tables/world.h"
#include "core/plugins/agreement.h"
#include "core/plugins/hooks.h"
#include "core/plugins/piggyback/wire_messages.h"
#include "core/profile/regions.h"
#include "core/profile/thread_pool.h"
#include "core/store/heartbeat.h"
#include "core/trace/control.h"
#include "core/trace/stride.h"

static bool introduced;

void mpi_starting(thread *self) {
  KEEP_ERRNO;
  if (recorder_is_attached()) return;
  threads_set_mpi_constants(MPI_ANY_SOURCE, MPI_PROC_NULL, MPI_ROOT, MPI_ANY_TAG);
  char name[64];
  mpi_library_name(name, sizeof name);
  process_text(TEXT_MPI, name);
  recorder_attach(launch_find(), thread_number(self));
  if (config_number(SETTING_TRACE) != 0) stride_announce(this_process->rank);
}

static void check_plugins(int rank, int size) {
  plugins_close();
  wire_lay_out();
  other_tool front;
  if (piggyback_size && other_tool_find(MESSAGE_FUNCTIONS, &front))
    mpi_stop_job(
        "%s cannot piggyback: %s defines %s in front of mpitap, so some messages would lack the "
        "extra bytes; put that tool behind mpitap, or leave it out",
        plugins_needing_all_ranks(), front.file, front.function);
  plugins_agree(rank, size);
}

static void introduce(thread *self, int rank, int size, bool at_once) {
  if (at_once) tables_share();
  if (__atomic_exchange_n(&introduced, true, __ATOMIC_RELAXED)) return;
  this_process->rank = rank;
  this_process->world_size = size;
  trace_start();
  thread_update(self);
  regions_enter_trace(self, self->record->entered_at);
  if (config_number(SETTING_VERBOSE) != 0 && store_directory())
    say("rank %d of %d records %s in %s (%s), by the %s", rank, size,
        process_is_tracing() ? "a profile and a trace" : "a profile", store_directory(),
        store_is_buffered() ? "buffered" : "instant",
        clock_is_counter ? "cycle counter" : "system clock");
  other_tools_warn();
  check_plugins(rank, size);
}

void world_started(thread *self) {
  KEEP_ERRNO;
  int rank, size, provided, found = false, *appnum;
  MPI_Comm parent;
  world_set_up(true);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  PMPI_Query_thread(&provided);
  PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &appnum, &found);
  PMPI_Comm_get_parent(&parent);
  if (found) this_process->appnum = *appnum;
  if (parent != MPI_COMM_NULL) this_process->flags |= PROCESS_SPAWNED;
  communicators_add_predefined(rank, size);
  fortran_handles_learn_constants();
  introduce(self, rank, size, provided == MPI_THREAD_MULTIPLE);
}

void mpi_running(void) {
  if (!introduced) return;
  recorder_open_window();
  if (store_directory()) heartbeat_start(); /* a session may start after all others have ended */
}

bool mpi_is_up(void) {
  if (world_or_session_is_up()) return true;
  /* A tool in front of this one may have started it. */
  int started = false, ended = false;
  PMPI_Initialized(&started);
  PMPI_Finalized(&ended);
  return started && !ended;
}

void mpi_save(void) {
  if (!world_or_session_is_up()) {
    hooks_finalize();
    if (piggyback_size) wire_leave_to_mpi();
  }
  store_flush(FLUSH_VISIBLE);
}

void world_ending(void) {
  if (!world_is_up()) return;
  world_set_up(false);
  if (!world_or_session_is_up()) recorder_close_window();
}

void mpi_ended(int error) {
  if (error == MPI_SUCCESS && introduced && !world_or_session_is_up())
    recorder_end(PROCESS_FINISHED);
}

void world_ended(int error) {
  /* Every rank has joined by now. A program that starts after this one is another run. */
  if (error == MPI_SUCCESS) store_seal(launch_find());
  mpi_ended(error);
}

#ifdef MPI_SESSION_NULL

void session_started(thread *self, MPI_Session session) {
  KEEP_ERRNO;
  world_add_session(session);
  int rank = 0, size = 1;
  MPI_Group world = world_group();
  if (world != MPI_GROUP_NULL) {
    PMPI_Group_rank(world, &rank);
    PMPI_Group_size(world, &size);
    PMPI_Group_free(&world);
  }
  /* Each session has a thread level of its own, so assume the most. */
  introduce(self, rank, size, true);
}

void session_ending(MPI_Session session) {
  if (!world_or_session_is_up()) return;
  world_remove_session(session);
  if (!world_or_session_is_up()) recorder_close_window();
}

#endif
