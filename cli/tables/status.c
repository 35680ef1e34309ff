#include "cli/tables/status.h"

#include "cli/analyse/status/describe.h"
#include "cli/tables/common_columns.h"

static double natural(int number) { return number < 0 ? NAN : (double)number; }
static unsigned only_if(bool present) { return present ? 0 : ABSENT_HERE; }

static void fill_job(cell *row, const void *item) {
  const job_status *job = item;
  PUT_TEXT(row, "id", job->source ? job->source->id : NULL, "the id of the launch");
  PUT_COUNT(row, "ranks", job->world_size, PLAIN, "the size of the job");
  PUT_OWN_TEXT(row, "missing_ranks", rank_list_text(&job->missing, 0),
               "the list of ranks without a record");
}

static void put_site(cell *row, const char *function, const code_place *known) {
  const code_place *place = or_blank(known);
  PUT_TEXT(row, "function", function, "the MPI function");
  PUT_TEXT(row, "file", place->file, "the full path of the source");
  PUT_INTEGER(row, "line", place->line ? (double)place->line : NAN, "the line in it");
  PUT_TEXT(row, "position", place->position, "`halo.c:12`, or with no line an offset");
}

static void put_envelope(cell *row, const envelope *with) {
  PUT_RANK(row, "peer", with->peer, "the partner, or the root");
  PUT_INTEGER(row, "tag", natural(with->tag), "the tag");
  PUT_FLAG(row, "any_peer", true, "is there only for `MPI_ANY_SOURCE`", NULL,
           only_if(with->peer == RANK_ANY));
  PUT_FLAG(row, "any_tag", true, "is there only for `MPI_ANY_TAG`", NULL,
           only_if(with->tag == TAG_ANY));
  PUT_TEXT(row, "communicator", with->communicator, "its name, or else its size");
}

static void fill_request(cell *row, const void *item) {
  static const char *const kinds[] = {"other", "send", "receive", "collective", "other"};
  const operation_status *request = item;
  put_site(row, request->function, request->place);
  PUT_TEXT(row, "kind", kinds[request->kind], "`send`, `receive`, `collective` or `other`");
  put_envelope(row, &request->with);
}

/* A wait for a single request is about that request's peer. */
static const envelope *envelope_of(const rank_status *rank, const thread_status *thread) {
  const envelope *with = &thread->with;
  size_t awaited = 0;
  VECTOR_EACH (request, rank->operations) {
    if (thread->doing == IN_CALL && thread_awaits(thread, request))
      with = awaited++ ? &thread->with : &request->with;
  }
  return with;
}

static void put_thread(cell *row, const rank_status *rank, const thread_status *thread) {
  bool inside = thread->doing != OUTSIDE_MPI;
  unsigned exchanges = only_if(thread->doing == IN_CALL && thread->kind == FUNCTION_SENDRECV);
  put_site(row, inside ? thread->function : NULL, inside ? thread->place : NULL);
  put_envelope(row, envelope_of(rank, thread));
  PUT_RANK(row, "receive_peer", thread->receive_peer, "is there only in `MPI_Sendrecv`", NULL,
           exchanges);
  PUT_INTEGER(row, "receive_tag", natural(thread->receive_tag), "is there only in `MPI_Sendrecv`",
              NULL, exchanges);
  PUT_SECONDS(row, "seconds", thread->seconds, ONE_RANK, "the time in the call, or outside MPI");
  PUT_TEXT(row, "region", thread->region, "the open regions, as in `step/halo`");
  PUT_FLAG(row, "polling", thread->doing == POLLING, "it is in a run of failed polls");
  put_site(PUT_GROUP(row, "last_call", "outside MPI, the call before", NULL,
                     !inside && thread->function ? 0 : NULL_HERE),
           thread->function, thread->place);
  cell *requests = PUT_LIST(row, "requests", "; ", "the requests that it waits or polls for");
  requests->fill_part = fill_request;
  VECTOR_EACH (request, rank->operations) {
    if (thread_awaits(thread, request)) put_part(requests, request);
  }
}

static void put_last_sample(cell *row, const thread_status *thread) {
  const code_place *place = or_blank(thread->sampled.place);
  PUT_TEXT(row, "routine", thread->sampled.routine, "outside MPI, the routine of its last sample");
  PUT_TEXT(row, "routine_file", place->file, "the full path of that sample's source");
  PUT_INTEGER(row, "routine_line", place->file ? (double)place->line : NAN, "the line in it");
  PUT_FLAG(row, "blocked", thread->is_sampled ? thread->blocked : NO_COUNT,
           "outside MPI, it sleeps, so the sample is only the last place where it computed");
}

static void fill_rank(cell *row, const void *item) {
  const job_status *job = row->model;
  const rank_status *rank = or_blank(*(const rank_status *const *)item);
  const component_map *names = or_blank(job->component_map);
  const rank_in_component *place = component_map_find(names, rank->rank);
  PUT_RANK(row, "rank", rank->rank, "the world rank");
  PUT_TEXT(row, "state", rank_state_name(rank->state),
           "`running`, `finished`, `aborted` or `died`");
  PUT_FLAG(row, "state_certain", rank->state_certain,
           "the state does not rest on the heartbeat's age alone");
  PUT_INTEGER(row, "abort_code", rank->abort_code, "is there only if it called `MPI_Abort`", NULL,
              only_if(rank->state == RANK_ABORTED));
  PUT_TEXT(row, "host", rank->host, "its node");
  PUT_TEXT(row, "component", component_name_of_rank(names, rank->rank), "its component");
  PUT_INTEGER(row, "component_rank", place ? natural(place->component_rank) : NAN,
              "its place in that");
  PUT_FLAG(row, "recording", !rank->recording_off, "recording is on");
  put_thread(row, rank, or_blank(rank->threads.items));
  put_last_sample(row, or_blank(rank->threads.items));
  cell *others = PUT_LIST(row, "threads", "; ",
                          "its other threads, each with a number, `thread`, and the fields from "
                          "`function` to `requests`");
  for (size_t i = 1; i < rank->threads.count; i++) {
    cell *other = PUT_GROUP(others, NULL, NULL);
    PUT_INTEGER(other, "thread", rank->threads.items[i].number, NULL);
    put_thread(other, rank, &rank->threads.items[i]);
  }
}

static void fill_cycle(cell *row, const void *item) {
  PUT_RANK(row, "rank", *(const int *)item, "it waits for the next");
}

static void fill_mismatch(cell *row, const void *item) {
  const mismatched_rank *entry = item;
  PUT_RANK(row, "rank", entry->rank, "the world rank");
  PUT_TEXT(row, "function", entry->function, "the collective that it called");
}

static void fill_diagnosis(cell *row, const void *item) {
  const diagnosis *entry = item;
  PUT_TEXT(row, "kind", entry->kind, "a fixed word, such as `deadlock`");
  PUT_FLAG(row, "certain", entry->certain, "it is more than likely");
  PUT_OWN_TEXT(row, "ranks", rank_list_text(&entry->ranks, 0), "the list of ranks to look at");
  PUT_TEXT(row, "text", entry->text, "the diagnosis in a sentence or two");
}

static void fill_node(cell *row, const void *item) {
  const node_status *node = item;
  PUT_TEXT(row, "host", node->host, "its name");
  PUT_OWN_TEXT(row, "ranks", rank_list_text(&node->ranks, 0), "the list of its ranks");
  PUT_FLAG(row, "running", node->running, "some rank on it runs");
  PUT_FLAG(row, "buffered", node->buffered, "some rank on it writes only when it flushes");
  PUT_SECONDS(row, "age_seconds", node->data_age, ONE_RANK,
              "the age of the oldest running rank's data, or else of the newest");
}

static const data_table *const tables[] = {
    TABLE("run", NULL, "The job.", SHAPE_SINGLE, .fill = fill_job),
    TABLE(
        "ranks", NULL,
        "A row for each rank, about the thread that started MPI. Outside MPI, `function` is null.",
        ROWS_OF(job_status, selected), fill_rank),
    TABLE("deadlock", NULL, "The ranks of one certain or likely cycle, if there is one.",
          VALUES_OF(job_status, deadlock), fill_cycle),
    TABLE("mismatched", NULL, "The ranks that differ on one collective.",
          ROWS_OF(job_status, mismatched), fill_mismatch),
    TABLE("diagnoses", NULL, "A row for each diagnosis, gravest first.",
          ROWS_OF(job_status, diagnoses), fill_diagnosis),
    TABLE("nodes", NULL, "A row for each node, oldest data first.", ROWS_OF(job_status, nodes),
          fill_node),
    TABLE("warnings", NULL, "What the record lacks.", VALUES_OF(job_status, warnings), put_warning),
    NULL,
};

document status_document(const job_status *job) {
  return (document){tables, job, job->component_map};
}

static void fill_place(cell *row, const void *item) {
  const place_group *group = item;
  PUT_TEXT(row, NULL, group->who, "the ranks, or the thread", "Who", IN_SUMMARY | NAMES_ROW);
  PUT_COUNT(row, NULL, group->count, PLAIN, "how many ranks those are", "Ranks", IN_SUMMARY);
  PUT_TEXT(row, NULL, group->text, "their call, and for how long", "Where", IN_SUMMARY);
  PUT_TEXT(row, NULL, group->detail, "their regions, peers and requests", "Details", IN_SUMMARY);
}

/* The largest groups and the smallest say the most. */
static double weigh_place(const void *model, const void *item) {
  const job_status *job = model;
  return 1 + fabs((double)((const place_group *)item - job->groups.items) -
                  (double)job->groups.count / 2);
}

DEFINE_TABLE(places, "Where each rank was",
             "A row for each group of ranks that are in the same place.",
             ROWS_OF(job_status, groups), fill_place, .weight = weigh_place);
