/* traffic SEED ROUNDS: random messages among all ranks, which all draw the same plan. It prints a
 * digest of all that it received. The plugin at the end, if mpitap finds it, piggybacks a checksum
 * of each message, which must be there when, and only when, that message's receive completes. */
#include <inttypes.h>
#include <mpitap_plugin.h>

#include "testing.h"

enum { BATCH = 40, MOST_INTS = (1 << 20) / sizeof(int) };
enum { STANDARD, BUFFERED, SYNCHRONOUS, READY, MODES };
enum { BLOCKING, IMMEDIATE, PERSISTENT, WAYS };

typedef struct message {
  int from, to, count, mode, way, send_stride, spare, receive_stride, persistent_receive, wildcard;
  int *buffer;
  uint64_t checksum, arrived_checksum;
  int packed, unpacked;
} message;

static message batch[BATCH]; /* a message's tag is its index */
static uint64_t state, digest;
static int rank, size, piggybacking, checked;
static MPI_Datatype gappy; /* an int and a gap */

static int draw(int below) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % (uint64_t)below);
}

static uint64_t checksum(const int *data, int count, int stride) {
  uint64_t sum = (uint64_t)count;
  for (int at = 0; at < count; at++) sum = sum * 1099511628211U + (uint64_t)data[at * stride];
  return sum;
}

static int draw_count(void) {
  int kind = draw(20);
  return kind == 0 ? 0 : kind == 1 ? MOST_INTS : draw(1 << (1 + draw(kind < 6 ? 18 : 9)));
}

static void plan(int posted_first) {
  for (message *each = batch; each < batch + BATCH; each++) {
    *each = (message){.from = draw(size)};
    each->to = (each->from + 1 + draw(size - 1)) % size;
    each->count = draw_count();
    each->mode = draw(posted_first ? MODES : READY);
    each->way = posted_first || each->mode == BUFFERED ? draw(WAYS) : 1 + draw(WAYS - 1);
    each->send_stride = 1 + (draw(4) == 0);
    each->receive_stride = 1 + (draw(4) == 0);
    each->spare = draw(2) ? 0 : draw_count();
    each->persistent_receive = draw(3) == 0;
    each->wildcard = draw(4);
  }
}

static MPI_Datatype type_of(int stride) { return stride == 2 ? gappy : MPI_INT; }

static int *allocate(int ints) {
  int *buffer = malloc((size_t)(ints + 1) * sizeof *buffer);
  CHECK(buffer);
  return memset(buffer, 0xff, (size_t)(ints + 1) * sizeof *buffer);
}

static void start_send(message *out, int tag, MPI_Request *request) {
  typedef int blocking(const void *, int, MPI_Datatype, int, int, MPI_Comm);
  typedef int starting(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
  blocking *const sends[] = {MPI_Send, MPI_Bsend, MPI_Ssend, MPI_Rsend};
  starting *const starts[][MODES] = {
      [IMMEDIATE] = {MPI_Isend, MPI_Ibsend, MPI_Issend, MPI_Irsend},
      [PERSISTENT] = {MPI_Send_init, MPI_Bsend_init, MPI_Ssend_init, MPI_Rsend_init}};
  MPI_Datatype type = type_of(out->send_stride);
  out->buffer = allocate(out->count * out->send_stride);
  if (out->way == PERSISTENT) /* before the data is there */
    starts[PERSISTENT][out->mode](out->buffer, out->count, type, out->to, tag, MPI_COMM_WORLD,
                                  request);
  for (int at = 0; at < out->count; at++)
    out->buffer[at * out->send_stride] = (int)(state >> 40) + tag * 77 + at;
  out->checksum = checksum(out->buffer, out->count, out->send_stride);
  if (out->way == PERSISTENT) MPI_Start(request);
  if (out->way == IMMEDIATE)
    starts[IMMEDIATE][out->mode](out->buffer, out->count, type, out->to, tag, MPI_COMM_WORLD,
                                 request);
  if (out->way == BLOCKING)
    sends[out->mode](out->buffer, out->count, type, out->to, tag, MPI_COMM_WORLD);
  CHECK(out->packed == piggybacking);
}

static message *check_status(const MPI_Status *status) {
  int count, elements;
  CHECK(status->MPI_TAG >= 0 && status->MPI_TAG < BATCH);
  message *in = &batch[status->MPI_TAG];
  MPI_Get_count(status, type_of(in->receive_stride), &count);
  MPI_Get_elements(status, type_of(in->receive_stride), &elements);
  CHECK(in->to == rank && status->MPI_SOURCE == in->from);
  CHECK(count == in->count && elements == in->count);
  return in;
}

static int *receive_buffer(message *in) {
  return in->buffer = allocate((in->count + in->spare) * in->receive_stride);
}

/* The digest covers the gaps and the spare room too, and does not depend on the order. */
static void check_arrival(const MPI_Status *status) {
  message *in = check_status(status);
  CHECK(in->unpacked == piggybacking);
  if (piggybacking)
    CHECK(in->arrived_checksum == checksum(in->buffer, in->count, in->receive_stride));
  checked += piggybacking;
  digest += checksum(in->buffer, (in->count + in->spare) * in->receive_stride + 1, 1);
}

static void post(message *in, int tag, MPI_Request *request) {
  (in->persistent_receive ? MPI_Recv_init : MPI_Irecv)(
      receive_buffer(in), in->count + in->spare, type_of(in->receive_stride),
      in->wildcard & 1 ? MPI_ANY_SOURCE : in->from, tag, MPI_COMM_WORLD, request);
  if (in->persistent_receive) MPI_Startall(1, request);
}

/* Gives how many receives it saw end. */
static int complete_some(int how, int count, MPI_Request *requests) {
  MPI_Status statuses[BATCH];
  int indices[BATCH], done = 1, flag = 1;
  if (how == 0) MPI_Waitany(count, requests, indices, statuses);
  if (how == 1) MPI_Testany(count, requests, indices, &flag, statuses);
  if (how == 2) MPI_Waitsome(count, requests, &done, indices, statuses);
  if (how == 3) MPI_Testsome(count, requests, &done, indices, statuses);
  if (how == 4) MPI_Waitall(done = count, requests, statuses);
  if (how == 5) MPI_Testall(done = count, requests, &flag, statuses);
  for (int at = 0; flag && at < done; at++) check_arrival(&statuses[at]);
  return flag ? done : 0;
}

/* Takes whichever message comes next. */
static void probe_and_receive(int how) {
  MPI_Status status;
  MPI_Message matched;
  MPI_Request request;
  int flag = 0;
  if (how == 0) MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
  while (how == 1 && !flag) MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &flag, &status);
  if (how == 2) MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &matched, &status);
  while (how == 3 && !flag)
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &flag, &matched, &status);
  message *in = check_status(&status);
  CHECK(!in->unpacked);
  int *buffer = receive_buffer(in), room = in->count + in->spare;
  MPI_Datatype type = type_of(in->receive_stride);
  if (how < 2) {
    MPI_Recv(buffer, room, type, in->from, in->wildcard & 2 ? MPI_ANY_TAG : status.MPI_TAG,
             MPI_COMM_WORLD, &status);
  } else if (in->wildcard & 2) {
    MPI_Mrecv(buffer, room, type, &matched, &status);
  } else {
    MPI_Imrecv(buffer, room, type, &matched, &request);
    MPI_Wait(&request, &status);
  }
  check_arrival(&status);
}

static void play_round(int round) {
  int posted_first = round % 2, how = round / 2, incoming = 0, outgoing = 0, room = 0;
  MPI_Request receives[BATCH], sends[BATCH];
  MPI_Status ignored[BATCH];
  plan(posted_first);
  for (int tag = 0; tag < BATCH; tag++) {
    message *each = &batch[tag];
    if (each->from == rank && each->mode == BUFFERED)
      room += each->count * (int)sizeof(int) + MPI_BSEND_OVERHEAD;
    if (each->to == rank && posted_first) post(each, tag, &receives[incoming]);
    incoming += each->to == rank;
  }
  void *attached = allocate(room / 4), *detached;
  if (room) MPI_Buffer_attach(attached, room);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int tag = 0; tag < BATCH; tag++) {
    sends[outgoing] = MPI_REQUEST_NULL;
    if (batch[tag].from == rank) start_send(&batch[tag], tag, &sends[outgoing++]);
  }
  for (int done = 0; done < incoming;) {
    if (posted_first) done += complete_some(how % 6, incoming, receives);
    if (!posted_first) probe_and_receive((how + done++) % 4);
  }
  MPI_Waitall(outgoing, sends, ignored);
  int detached_room = room;
  if (room) MPI_Buffer_detach(&detached, &detached_room);
  CHECK(!room || (detached == attached && detached_room == room));
  for (int at = 0; at < outgoing; at++)
    if (sends[at] != MPI_REQUEST_NULL) MPI_Request_free(&sends[at]);
  for (int at = 0; posted_first && at < incoming; at++)
    if (receives[at] != MPI_REQUEST_NULL) MPI_Request_free(&receives[at]);
  for (int tag = 0; tag < BATCH; tag++) free(batch[tag].buffer);
  free(attached);
}

int main(int argc, char **argv) {
  CHECK(argc == 3);
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &gappy);
  MPI_Type_commit(&gappy);
  state = (uint64_t)atoi(argv[1]);
  for (int round = 0; round < atoi(argv[2]); round++) play_round(round);
  MPI_Type_free(&gappy);
  printf("rank %d received %" PRIx64 "\n", rank, digest);
  fprintf(stderr, "checksums %d\n", checked);
  MPI_Finalize();
}

typedef struct rider {
  uint64_t checksum;
  int tag;
} rider;

static void pack(const mpitap_call *call, void *out) {
  message *sent = &batch[call->tag];
  CHECK(call->peer == sent->to && call->bytes == sent->count * sizeof(int));
  CHECK(!call->data || checksum(call->data, sent->count, 1) == sent->checksum);
  sent->packed++;
  *(rider *)out = (rider){sent->checksum, call->tag};
}

static void unpack(const mpitap_call *call, const void *in) {
  const rider *got = in;
  message *received = &batch[call->tag];
  CHECK(got->tag == call->tag && call->peer == received->from);
  CHECK(call->bytes == received->count * sizeof(int));
  CHECK(!call->data || checksum(call->data, received->count, 1) == got->checksum);
  received->unpacked++;
  received->arrived_checksum = got->checksum;
}

int mpitap_plugin_init(mpitap_plugin *plugin) {
  piggybacking = 1;
  plugin->piggyback_size = sizeof(rider);
  plugin->pack = pack;
  plugin->unpack = unpack;
  return 0;
}
