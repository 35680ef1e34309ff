#include "core/mpi/tables/world.h"

#include "core/store/store.h"

enum { MOST_SESSIONS = 64 };

static bool is_up;
static int session_count;

bool world_is_up(void) { return is_up; }
bool world_or_session_is_up(void) { return is_up || PEEK(session_count) > 0; }
void world_set_up(bool up) { is_up = up; }

#ifdef MPI_SESSION_NULL

static MPI_Session sessions[MOST_SESSIONS];
static int known_sessions;

void world_add_session(MPI_Session session) {
  STORE_LOCKED;
  POKE(session_count, session_count + 1);
  if (known_sessions < MOST_SESSIONS) sessions[known_sessions++] = session;
}

void world_remove_session(MPI_Session session) {
  STORE_LOCKED;
  if (session_count > 0) POKE(session_count, session_count - 1);
  for (int index = 0; index < known_sessions; index++) {
    if (sessions[index] == session) sessions[index] = sessions[--known_sessions];
  }
}

static MPI_Session newest_session(void) {
  STORE_LOCKED;
  return known_sessions ? sessions[known_sessions - 1] : MPI_SESSION_NULL;
}

#endif

MPI_Group world_group(void) {
  MPI_Group world = MPI_GROUP_NULL;
  if (is_up) PMPI_Comm_group(MPI_COMM_WORLD, &world);
#ifdef MPI_SESSION_NULL
  MPI_Session session = is_up ? MPI_SESSION_NULL : newest_session();
  if (session != MPI_SESSION_NULL) PMPI_Group_from_session_pset(session, "mpi://WORLD", &world);
#endif
  return world;
}
