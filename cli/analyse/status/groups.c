/* Puts threads that are in the same place on one line. */
#include <math.h>
#include <string.h>

#include "cli/analyse/status/describe.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

/* So few threads get a line each if their peers or requests differ. */
enum { FEW_THREADS = 4, MOST_REQUESTS = 4 };

typedef struct place_key {
  const char *function, *position, *region, *component, *routine;
  uint32_t state, doing;
  int32_t abort_code;
  uint8_t is_main, exited, buffered, state_certain, recording_off, blocked;
} place_key;

typedef struct member {
  const rank_status *rank;
  const thread_status *thread;
} member;
typedef VECTOR(member) member_list;

static place_key key_of(job_status *job, member one) {
  place_key key;
  memset(&key, 0, sizeof key);
  key.state = one.rank->state;
  key.component = component_name_of_rank(job->component_map, one.rank->rank);
  key.is_main = true;
  if (one.rank->state == RANK_FINISHED) return key;
  key.function = one.thread->function;
  /* One line may have several addresses, and one library different numbers. */
  if (one.thread->place) key.position = table_text(job->texts, one.thread->place->position);
  key.region = one.thread->region;
  key.routine = one.thread->sampled.routine;
  key.blocked = one.thread->blocked;
  key.doing = one.thread->doing;
  key.abort_code = one.rank->abort_code;
  key.is_main = one.thread == one.rank->threads.items;
  key.exited = one.rank->exited;
  key.buffered = one.rank->buffered;
  key.state_certain = one.rank->state_certain;
  key.recording_off = one.rank->recording_off;
  return key;
}

static void describe_state(FILE *out, const rank_status *rank) {
  if (rank->state == RANK_ABORTED) fprintf(out, "aborted with code %d; ", rank->abort_code);
  if (rank->state != RANK_DIED) return;
  fputs(rank->exited          ? "exited without MPI_Finalize; "
        : rank->state_certain ? "died; "
                              : "probably died; ",
        out);
  if (rank->buffered && !rank->exited) fputs("at the last flush ", out);
}

/* Of a rank that was killed, only the time up to its last heartbeat is known. */
static void describe_time(FILE *out, const job_status *job, const place_group *group, int slowest) {
  bool killed = group->rank->state == RANK_DIED && !group->rank->exited;
  if (group->rank->state != RANK_RUNNING && group->most_seconds < 0.01) return;
  fprintf(out, " for %s%s", killed ? "at least " : "", human_seconds(group->least_seconds).text);
  if (group->most_seconds <= 1.1 * group->least_seconds + 0.1) return;
  fprintf(out, " (up to %s, on ", human_seconds(group->most_seconds).text);
  print_rank(out, job->component_map, slowest);
  fputc(')', out);
}

/* The ranks of a group share the routine, but the line is that of the first. */
static void describe_sample(FILE *out, const thread_status *thread) {
  const sampled_place *last = &thread->sampled;
  if (thread->blocked) fputs(", blocked", out);
  if (!last->routine) return;
  fprintf(out, ", %s %s", thread->sample_is_current ? "computing in" : "last sampled in",
          last->routine);
  if (last->place->file) fprintf(out, " at %s", last->place->position);
}

static char *describe_place(const job_status *job, const place_group *group, int slowest) {
  const thread_status *thread = group->thread;
  if (group->rank->state == RANK_FINISHED) return copy_text("finished");
  text_builder text;
  FILE *out = text_begin(&text);
  describe_state(out, group->rank);
  bool unseen = group->rank->recording_off && thread->doing != IN_CALL;
  if (unseen)
    fputs("recording is off, so calls do not show", out);
  else if (thread->doing == OUTSIDE_MPI)
    fputs(group->rank->state == RANK_RUNNING ? "outside MPI" : "was outside MPI", out);
  else
    fprintf(out, "%s%s%s at %s",
            group->rank->state == RANK_RUNNING ? ""
            : thread->doing == POLLING         ? "was "
                                               : "was in ",
            thread->doing == POLLING ? "polling with " : "", thread->function,
            thread->place->label);
  if (!unseen) describe_time(out, job, group, slowest);
  describe_sample(out, thread);
  if ((unseen || thread->doing == OUTSIDE_MPI) && thread->function)
    fprintf(out, ", last call %s at %s", thread->function, thread->place->label);
  return text_end(&text);
}

/* What may differ between the threads of one place. */
static char *describe_partners(const job_status *job, member one, size_t most_requests) {
  text_builder text;
  FILE *out = text_begin(&text);
  if (one.rank->state == RANK_FINISHED) return text_end(&text);
  describe_arguments(out, job, one.thread);
  if (ftell(out) > 0) fputc('\n', out);
  size_t count = 0;
  VECTOR_EACH (request, one.rank->operations) {
    if (!thread_awaits(one.thread, request) || count++ >= most_requests) continue;
    fputs("pending: ", out);
    describe_request(out, job, request);
    fputc('\n', out);
  }
  if (count > most_requests) fprintf(out, "pending: %zu more\n", count - most_requests);
  return text_end(&text);
}

static bool same_partners(const job_status *job, const member *members, size_t count) {
  char *first = describe_partners(job, members[0], SIZE_MAX);
  bool same = true;
  for (size_t i = 1; same && i < count; i++) {
    const thread_status *thread = members[i].thread, *other = members[0].thread;
    bool has_requests = thread->doing == POLLING || thread->kind == FUNCTION_WAIT_ALL ||
                        thread->kind == FUNCTION_WAIT_ANY;
    if (has_requests) {
      char *text = describe_partners(job, members[i], SIZE_MAX);
      same = !strcmp(text, first);
      free(text);
    } else {
      same = thread->with.peer == other->with.peer && thread->with.tag == other->with.tag &&
             thread->with.communicator == other->with.communicator &&
             thread->receive_peer == other->receive_peer &&
             thread->receive_tag == other->receive_tag;
    }
  }
  free(first);
  return same;
}

static char *describe_detail(const job_status *job, const member *members, bool same,
                             size_t most_requests) {
  text_builder text;
  FILE *out = text_begin(&text);
  if (members->thread->region && members->rank->state != RANK_FINISHED) {
    fputs("in region ", out);
    text_print(out, members->thread->region);
    fputc('\n', out);
  }
  char *partners = describe_partners(job, *members, most_requests);
  if (!same) {
    fputs("partners differ (see --ranks); for ", out);
    print_rank(out, job->component_map, members->rank->rank);
    fputs(!strncmp(partners, "pending", strlen("pending")) ? ":\n" : ": ", out);
  }
  fputs(!same && !*partners ? "none\n" : partners, out);
  free(partners);
  return text_end(&text);
}

static char *describe_who(const job_status *job, const place_group *group, size_t threads) {
  text_builder text;
  FILE *out = text_begin(&text);
  describe_ranks(out, job, &group->ranks);
  if (group->thread == group->rank->threads.items) return text_end(&text);
  if (threads == 1)
    fprintf(out, ", thread %u", group->thread->number);
  else
    fprintf(out, ", %zu threads", threads);
  return text_end(&text);
}

typedef struct grouping {
  job_status *job;
  size_t most_requests;
} grouping;

static void add_group(const grouping *how, const member *members, size_t count, bool same) {
  job_status *job = how->job;
  place_group group = {.rank = members->rank, .thread = members->thread, .least_seconds = INFINITY};
  int slowest = members->rank->rank;
  for (const member *one = members; one < members + count; one++) {
    rank_list_add(&group.ranks, one->rank->rank, one->rank->rank);
    group.least_seconds = fmin(group.least_seconds, one->thread->seconds);
    if (one->thread->seconds > group.most_seconds) slowest = one->rank->rank;
    group.most_seconds = fmax(group.most_seconds, one->thread->seconds);
  }
  group.count = rank_list_size(&group.ranks);
  group.who = status_keep(job, describe_who(job, &group, count));
  group.text = status_keep(job, describe_place(job, &group, slowest));
  group.detail = status_keep(job, describe_detail(job, members, same, how->most_requests));
  *VECTOR_ADD(job->groups) = group;
}

static void add_place(const grouping *how, const member_list *members) {
  bool same = same_partners(how->job, members->items, members->count);
  if (same || members->count > FEW_THREADS) {
    add_group(how, members->items, members->count, same);
  } else {
    VECTOR_EACH (one, *members) add_group(how, one, 1, true);
  }
}

static int by_size(const void *a, const void *b) {
  const place_group *first = a, *second = b;
  if (first->count != second->count) return COMPARE(second->count, first->count);
  if (first->rank != second->rank) return COMPARE(first->rank, second->rank);
  return COMPARE(first->thread, second->thread);
}

void status_group(job_status *job, const rank_list *only) {
  grouping how = {job, only ? SIZE_MAX : MOST_REQUESTS};
  hash_table *places = table_create(sizeof(member_list));
  VECTOR_EACH (rank, job->ranks) {
    VECTOR_EACH (thread, rank->threads) {
      member one = {rank, thread};
      if (only && rank_list_contains(only, rank->rank)) add_group(&how, &one, 1, true);
      if (!only) {
        place_key key = key_of(job, one);
        member_list *members = table_at(places, &key, sizeof key);
        *VECTOR_ADD(*members) = one;
      }
      if (rank->state == RANK_FINISHED) break;
    }
  }
  for (uint32_t i = 0; i < table_count(places); i++) {
    member_list *members = table_value(places, i);
    add_place(&how, members);
    free(members->items);
  }
  table_destroy(places);
  VECTOR_SORT(job->groups, by_size);
}
