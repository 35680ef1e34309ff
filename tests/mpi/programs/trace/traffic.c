/* traffic SEED SWITCHING: three ranks exchange random messages in every way that MPI has. Each
 * message has a size of its own. The file log.RANK lists the sizes that a rank sent and received,
 * and whether recording was on for all of its part in each. */
#include <mpi.h>

#include "../testing.h"

enum { RANKS = 3, COMMUNICATORS = 4, INTER = 3, TAGS = 3, ROUNDS = 12, A_ROUND = 60 };
enum { LARGEST = ROUNDS * A_ROUND };

/* What a rank's receives on a communicator look like in one round. None can take a message that
 * another needs. */
typedef enum pattern { EXACT, WILDCARDS_LAST, ONE_CHANNEL, PATTERNS } pattern;

typedef struct message {
  int source, destination, communicator, tag, size;
} message;

typedef struct pending {
  int receives, persistent, traced;
  char buffer[LARGEST];
} pending;

static int rank, switching, recording = 1, open_count;
static unsigned shared_seed, own_seed;
static MPI_Comm communicators[COMMUNICATORS];
static pattern patterns[RANKS][COMMUNICATORS];
static message plan[A_ROUND];
static MPI_Request requests[2 * A_ROUND], cancelled = MPI_REQUEST_NULL;
static pending open[2 * A_ROUND];
static FILE *log_file;

static int shared(int limit) { return rand_r(&shared_seed) % limit; }
static int own(int limit) { return rand_r(&own_seed) % limit; }

static void maybe_switch(void) {
  if (switching && own(recording ? 25 : 8) == 0) MPI_Pcontrol(recording = !recording);
}

/* Communicator 2 is the world backwards; the intercommunicator has rank 0 on one side. */
static int address(int communicator, int world_rank) {
  if (communicator == INTER) return world_rank ? world_rank - 1 : 0;
  return communicator == 2 ? RANKS - 1 - world_rank : world_rank;
}

static void make_plan(int round) {
  for (int index = 0; index < RANKS * COMMUNICATORS; index++)
    patterns[index / COMMUNICATORS][index % COMMUNICATORS] = shared(PATTERNS);
  for (int index = 0; index < A_ROUND; index++) {
    message *next = &plan[index];
    next->destination = shared(RANKS);
    next->communicator = shared(COMMUNICATORS);
    int varied = patterns[next->destination][next->communicator] != ONE_CHANNEL;
    next->source = (next->destination + 1 + varied * shared(RANKS - 1)) % RANKS;
    if (next->communicator == INTER && next->destination) next->source = 0;
    next->tag = varied * shared(TAGS);
    next->size = 1 + round * A_ROUND + index;
  }
}

static MPI_Request *open_request(int receives, int persistent) {
  open[open_count] = (pending){receives, persistent, recording, {0}};
  return &requests[open_count++];
}

static void log_receive(const MPI_Status *status, int traced) {
  int size;
  MPI_Get_count(status, MPI_CHAR, &size);
  fprintf(log_file, "received %d %d\n", size, traced && recording);
}

static void send(const message *what) {
  static char data[LARGEST];
  MPI_Comm comm = communicators[what->communicator];
  int peer = address(what->communicator, what->destination), way = own(4);
  maybe_switch();
  fprintf(log_file, "sent %d %d\n", what->size, recording);
  MPI_Request *request = way ? open_request(0, way == 3) : NULL;
  if (way == 0) MPI_Send(data, what->size, MPI_CHAR, peer, what->tag, comm);
  if (way == 1) MPI_Isend(data, what->size, MPI_CHAR, peer, what->tag, comm, request);
  if (way == 2) MPI_Issend(data, what->size, MPI_CHAR, peer, what->tag, comm, request);
  if (way == 3) MPI_Send_init(data, what->size, MPI_CHAR, peer, what->tag, comm, request);
  if (way == 3) MPI_Start(request);
}

static void receive_now(int peer, int tag, MPI_Comm comm, int way) {
  char *buffer = open[open_count].buffer;
  int traced = recording, found = 0;
  MPI_Status status;
  MPI_Message probed;
  if (way == 0) MPI_Probe(peer, tag, comm, &status);
  if (way <= 1) MPI_Recv(buffer, LARGEST, MPI_CHAR, peer, tag, comm, &status);
  if (way == 2) MPI_Mprobe(peer, tag, comm, &probed, &status);
  while (way == 3 && !found) MPI_Improbe(peer, tag, comm, &found, &probed, &status);
  if (way >= 2) maybe_switch();
  if (way == 2) MPI_Mrecv(buffer, LARGEST, MPI_CHAR, &probed, &status);
  if (way == 3) {
    MPI_Imrecv(buffer, LARGEST, MPI_CHAR, &probed, open_request(1, 0));
    open[open_count - 1].traced = traced;
  } else {
    log_receive(&status, traced);
  }
}

static void send_some(int *next, int count) {
  for (; *next < A_ROUND && count > 0; ++*next) {
    if (plan[*next].source != rank) continue;
    send(&plan[*next]);
    count--;
  }
}

static void receive(const message *what, int any_source, int any_tag, int *next_send) {
  MPI_Comm comm = communicators[what->communicator];
  int peer = any_source ? MPI_ANY_SOURCE : address(what->communicator, what->source);
  int tag = any_tag ? MPI_ANY_TAG : what->tag, way = own(16);
  /* No rank blocks before all its sends are under way. */
  send_some(next_send, way < 4 ? A_ROUND : own(3));
  maybe_switch();
  char *buffer = open[open_count].buffer;
  if (way < 4) {
    receive_now(peer, tag, comm, way);
  } else if (way < 8) {
    MPI_Recv_init(buffer, LARGEST, MPI_CHAR, peer, tag, comm, open_request(1, 1));
    MPI_Startall(1, &requests[open_count - 1]);
  } else {
    MPI_Irecv(buffer, LARGEST, MPI_CHAR, peer, tag, comm, open_request(1, 0));
  }
}

static void start_all(void) {
  int next_send = 0;
  for (int last = 0; last < 2; last++) {
    for (const message *what = plan; what < plan + A_ROUND; what++) {
      pattern kind = patterns[rank][what->communicator];
      if (what->destination != rank || last != (kind == WILDCARDS_LAST && what->size % 2)) continue;
      int free_choice = kind == ONE_CHANNEL;
      receive(what, free_choice ? own(2) : last, free_choice ? own(2) : last, &next_send);
    }
  }
  send_some(&next_send, A_ROUND);
}

static void finish_all(void) {
  for (int left = open_count; left > 0;) {
    int indices[2 * A_ROUND] = {own(open_count)}, count = 1, way = own(4), done = 0;
    MPI_Status statuses[2 * A_ROUND];
    if (requests[indices[0]] == MPI_REQUEST_NULL) continue;
    maybe_switch();
    if (way == 0) MPI_Wait(&requests[indices[0]], statuses);
    if (way == 1) MPI_Waitany(open_count, requests, indices, statuses);
    if (way == 2 && own(8) == 0)
      MPI_Waitsome(open_count, requests, &count, indices, statuses);
    else if (way >= 2)
      while (!done) MPI_Test(&requests[indices[0]], &done, statuses);
    for (int index = 0; index < count; index++, left--) {
      const pending *ended = &open[indices[index]];
      if (ended->receives) log_receive(&statuses[index], ended->traced);
      if (ended->persistent) MPI_Request_free(&requests[indices[index]]);
    }
  }
  open_count = 0;
}

/* Between rounds no message is under way, so the cancel succeeds. Its wait comes a round later. */
static void end_cancelled(void) {
  MPI_Status status;
  int was_cancelled;
  if (cancelled == MPI_REQUEST_NULL) return;
  MPI_Wait(&cancelled, &status);
  MPI_Test_cancelled(&status, &was_cancelled);
  CHECK(was_cancelled);
}

static void post_and_cancel(void) {
  static char unused;
  maybe_switch();
  MPI_Irecv(&unused, 1, MPI_CHAR, own(2) ? MPI_ANY_SOURCE : (rank + 1) % RANKS, own(TAGS),
            communicators[own(2)], &cancelled);
  maybe_switch();
  MPI_Cancel(&cancelled);
}

static void make_communicators(void) {
  MPI_Comm side;
  communicators[0] = MPI_COMM_WORLD;
  MPI_Comm_dup(MPI_COMM_WORLD, &communicators[1]);
  maybe_switch();
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &communicators[2]);
  MPI_Comm_split(MPI_COMM_WORLD, rank > 0, rank, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank ? 0 : 1, 99, &communicators[INTER]);
}

int main(int argc, char **argv) {
  char name[32];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  shared_seed = (unsigned)atoi(argv[1]);
  own_seed = 1000 * shared_seed + (unsigned)rank;
  switching = atoi(argv[2]);
  snprintf(name, sizeof name, "log.%d", rank);
  log_file = fopen(name, "w");
  CHECK(log_file);
  make_communicators();
  for (int round = 0; round < ROUNDS; round++) {
    make_plan(round);
    start_all();
    finish_all();
    end_cancelled();
    post_and_cancel();
    MPI_Barrier(MPI_COMM_WORLD);
  }
  end_cancelled();
  fclose(log_file);
  MPI_Finalize();
}
