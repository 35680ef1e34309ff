/* The ranks one by one, and the messages between them. */
#include "cli/tables/report/tables.h"

static void fill_rank(cell *row, const void *item) {
  const rank_profile *rank = item;
  const profile *model = row->model;
  bool threaded = model->run.threaded;
  PUT_RANK(row, "rank", rank->rank, "the world rank", "Rank", NAMES_ROW);
  PUT_TEXT(row, "host", rank->host, "its node", "Host", TO_RIGHT);
  PUT_TEXT(row, "component", component_name(model, rank->component), "its component");
  PUT_INTEGER(row, "component_rank", rank->component_rank,
              "its place in that: from the first recorded rank, unless `--components` lists them");
  PUT_TEXT(row, "state", rank_state_name(rank->state), "`running`, `finished`, `aborted` or `died`",
           "State", TO_RIGHT);
  PUT_SECONDS(row, "seconds", rank->seconds, ONE_RANK, "its window, with recording on", "Time");
  PUT_SECONDS(row, NULL, rank->outside_seconds, ONE_RANK, "its main thread's time outside MPI",
              "Outside MPI");
  PUT_SECONDS(row, "mpi_seconds", rank->mpi_seconds, ONE_RANK, "its main thread's time in MPI",
              "In MPI");
  PUT_SECONDS(row, "waiting_seconds", rank->waiting_seconds, ONE_RANK,
              "the waiting in that; without a whole trace, all the time in receives, probes, "
              "waits, polls and barriers");
  PUT_COUNT(row, "threads", rank->threads, ONE_RANK, "its threads that called MPI or a timer",
            "Threads", shown_if(threaded));
  PUT_SECONDS(row, "thread_mpi_seconds", rank->thread_mpi_seconds, ONE_RANK,
              "the MPI time of all but its main thread", "Others in MPI", shown_if(threaded));
  put_counters(row, RECORD_PROCESS, rank->counters);
}

DEFINE_TABLE(ranks, "Time per rank", "A row for each recorded rank.", ROWS_OF(profile, ranks),
             fill_rank, .grows_with_ranks = true);

static void fill_peer(cell *row, const void *item) {
  const peer_profile *pair = item;
  PUT_RANK(row, "from", pair->from, "the sender", "Peers: from", NAMES_ROW);
  PUT_RANK(row, "to", pair->to, "the receiver", "to", NAMES_ROW);
  PUT_COUNT(row, "messages", pair->messages, PLAIN, "the point-to-point messages", "Messages");
  PUT_BYTES(row, "bytes", pair->bytes, PLAIN, "their size in all", "Bytes");
}

DEFINE_TABLE(peers, "Who talks to whom", "A row for each sender and receiver.",
             ROWS_OF(profile, peers), fill_peer, .grows_with_ranks = true);
