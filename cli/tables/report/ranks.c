/* The ranks one by one, and the messages between them. */
#include "cli/tables/report/tables.h"

static void put_usage(cell *row, const rank_usage *usage) {
  PUT_SECONDS(
      row, "computing_seconds", usage->outside.computing, ONE_RANK,
      "an estimate of the time outside MPI on a CPU; with the next two and `mpi_seconds` it "
      "adds up to `seconds`",
      "Computing");
  PUT_SECONDS(row, "queued_outside_seconds", usage->outside.queued, ONE_RANK,
              "an estimate of the time outside MPI waiting for a CPU", "Queued");
  PUT_SECONDS(row, "blocked_outside_seconds", usage->outside.blocked, ONE_RANK,
              "an estimate of the time outside MPI in files, sleep or locks", "Blocked");
  PUT_SECONDS(
      row, "cpu_seconds", usage->cpu_seconds, ONE_RANK,
      "its main thread's time on a CPU, in MPI too; with the next two it adds up to `seconds`");
  PUT_SECONDS(row, "queued_seconds", usage->queued_seconds, ONE_RANK,
              "that thread's time ready to run, but without a CPU");
  PUT_SECONDS(row, "blocked_seconds", usage->blocked_seconds, ONE_RANK,
              "the rest of that thread's time");
  PUT_BYTES(row, "peak_memory", known_count(usage->peak_memory), ONE_RANK,
            "the most memory that it had resident", "Peak memory");
  PUT_BYTES(row, "bytes_read", known_count(usage->bytes_read), ONE_RANK,
            "what it read from files and pipes", "Read");
  PUT_BYTES(row, "bytes_written", known_count(usage->bytes_written), ONE_RANK,
            "what it wrote to them", "Written");
  PUT_TEXT(row, "cpus", usage->cpu_list, "the CPUs that its busy threads may run on, as in `0-3,8`",
           "CPUs");
}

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
  put_usage(row, &rank->usage);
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
