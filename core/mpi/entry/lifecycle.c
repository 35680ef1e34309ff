#include "core/mpi/entry/lifecycle.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/api/recorder.h"
#include "core/base/config.h"
#include "core/base/message.h"
#include "core/mpi/abi/fortran_handles.h"
#include "core/mpi/entry/other_tools.h"
#include "core/mpi/tables/communicators.h"
#include "core/mpi/tables/table_lock.h"
#include "core/plugins/agreement.h"
#include "core/plugins/piggyback/parcels.h"
#include "core/plugins/registry.h"
#include "core/profile/regions.h"
#include "core/profile/thread_pool.h"
#include "core/store/heartbeat.h"
#include "core/trace/control.h"
#include "core/trace/stride.h"

enum { MOST_SESSIONS = 64 };

static bool world_is_up, introduced;
static int session_count;

static void record_mpi_version(void) {
  char text[64];
#if defined(OPEN_MPI)
  snprintf(text, sizeof text, "Open MPI %d.%d.%d", OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION,
           OMPI_RELEASE_VERSION);
#else
  snprintf(text, sizeof text, "MPICH %s", MPICH_VERSION);
#endif
  process_text(TEXT_MPI, text);
}

void mpi_starting(thread *self) {
  KEEP_ERRNO;
  if (recorder_is_attached()) return;
  threads_set_mpi_constants(MPI_ANY_SOURCE, MPI_PROC_NULL, MPI_ROOT, MPI_ANY_TAG);
  record_mpi_version();
  recorder_attach(launch_find(), thread_number(self));
  if (config_number(SETTING_TRACE) != 0) stride_announce(this_process->rank);
}

static void introduce(thread *self, int rank, int size, bool threads_compete) {
  if (threads_compete && !many_threads) {
    STORE_LOCKED;
    many_threads = true;
    epoch_advance();
    this_process->flags |= PROCESS_MANY_THREADS;
  }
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
  plugins_agree(rank, size);
}

void world_started(thread *self) {
  KEEP_ERRNO;
  int rank, size, provided, found = false, *appnum;
  MPI_Comm parent;
  world_is_up = true;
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
  if (world_is_up || session_count > 0) return true;
  /* A tool in front of this one may have started it. */
  int started = false, ended = false;
  PMPI_Initialized(&started);
  PMPI_Finalized(&ended);
  return started && !ended;
}

void mpi_save(void) {
  if (!world_is_up && session_count == 0) {
    plugins_finalize();
    if (piggyback_size) parcels_let_go();
  }
  store_flush(FLUSH_VISIBLE);
}

void world_ending(void) {
  if (!world_is_up) return;
  world_is_up = false;
  if (session_count == 0) recorder_close_window();
}

static void finish_if_last(int error) {
  if (error == MPI_SUCCESS && introduced && !world_is_up && session_count == 0)
    recorder_end(PROCESS_FINISHED);
}

void world_ended(int error) {
  /* Every rank has joined by now. A program that starts after this one is another run. */
  if (error == MPI_SUCCESS) store_seal(launch_find());
  finish_if_last(error);
}

void mpi_aborting(int code) {
  if (process_disabled || !recorder_is_attached()) return;
  this_process->abort_code = code;
  recorder_end(PROCESS_ABORTED);
}

void mpi_stop_job(const char *format, ...) {
  char text[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  say_once("stop", "%s", text);
  mpi_aborting(1);
  usleep(200000); /* the end of the job must not cut off the rank that speaks */
  if (world_is_up) PMPI_Abort(MPI_COMM_WORLD, 1);
  _exit(1);
}

void mpi_keep_progress(void) {
  int found;
  if (world_is_up)
    PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

#ifdef MPI_SESSION_NULL

static MPI_Session sessions[MOST_SESSIONS];
static int known_sessions;

static MPI_Group session_world(void) {
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Session newest = MPI_SESSION_NULL;
  {
    STORE_LOCKED;
    if (known_sessions) newest = sessions[known_sessions - 1];
  }
  if (newest != MPI_SESSION_NULL) PMPI_Group_from_session_pset(newest, "mpi://WORLD", &world);
  return world;
}

void session_started(thread *self, MPI_Session session) {
  KEEP_ERRNO;
  {
    STORE_LOCKED;
    session_count++;
    if (known_sessions < MOST_SESSIONS) sessions[known_sessions++] = session;
  }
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
  STORE_LOCKED;
  for (int index = 0; index < known_sessions; index++) {
    if (sessions[index] == session) sessions[index] = sessions[--known_sessions];
  }
  if (session_count > 0 && --session_count == 0 && !world_is_up) recorder_close_window();
}

void session_ended(int error) { finish_if_last(error); }

#else

static MPI_Group session_world(void) { return MPI_GROUP_NULL; }

#endif

MPI_Group world_group(void) {
  MPI_Group world = MPI_GROUP_NULL;
  if (!world_is_up) return session_world();
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  return world;
}
