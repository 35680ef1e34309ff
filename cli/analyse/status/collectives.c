/* Diagnoses collectives: ranks that disagree on one, have not reached it, or have left it early. */
#include <string.h>

#include "cli/analyse/status/describe.h"
#include "cli/analyse/status/diagnose.h"

/* Many communicators often share one fault. */
enum { MOST_MEETINGS = 3, MOST_VARIANTS = 4 };

static const double LEFT_SECONDS = 1;

static bool counts(const attendee *one) {
  return one->operation->function && has_settled(one->rank, one->thread);
}

static const attendee *first_settled(const meeting *place) {
  VECTOR_EACH (one, place->attendees) {
    if (counts(one)) return one;
  }
  return NULL;
}

/* A large-count form such as MPI_Bcast_c matches the plain one. */
static size_t plain_length(const char *function) {
  size_t length = strlen(function);
  return length > 2 && !strcmp(function + length - 2, "_c") ? length - 2 : length;
}

static bool same_function(const operation_status *a, const operation_status *b) {
  size_t length = plain_length(a->function);
  return length == plain_length(b->function) && !strncmp(a->function, b->function, length);
}

/* On an intercommunicator, the root's fellows name no root. */
static bool same_call(const operation_status *a, const operation_status *b) {
  return same_function(a, b) &&
         (a->with.peer == b->with.peer || a->with.peer < 0 || b->with.peer < 0);
}

static bool disagree(const meeting *place) {
  const operation_status *model = NULL;
  VECTOR_EACH (one, place->attendees) {
    if (!counts(one)) continue;
    if (model && !same_call(model, one->operation)) return true;
    if (!model || model->with.peer < 0) model = one->operation;
  }
  return false;
}

static void describe_communicator(FILE *out, const meeting *place) {
  const char *name = place->attendees.items->operation->with.communicator;
  fputs(name ? name : "a communicator", out);
}

/* Lists the attendees by their call, and returns those of the rarest. */
static rank_list describe_variants(FILE *out, const job_status *job, const meeting *place) {
  bool *listed = allocate(place->attendees.count, sizeof *listed);
  rank_list rarest = {0};
  size_t variants = 0;
  for (size_t i = 0; i < place->attendees.count; i++) {
    const operation_status *model = place->attendees.items[i].operation;
    if (listed[i] || !counts(&place->attendees.items[i])) continue;
    if (variants++ == MOST_VARIANTS) {
      fputs("; and others", out);
      break;
    }
    rank_list ranks = {0};
    for (size_t j = i; j < place->attendees.count; j++) {
      const attendee *one = &place->attendees.items[j];
      if (listed[j] || !counts(one) || !same_function(model, one->operation) ||
          model->with.peer != one->operation->with.peer)
        continue;
      listed[j] = true;
      rank_list_add(&ranks, one->rank->rank, one->rank->rank);
    }
    fputs(variants > 1 ? "; " : "", out);
    describe_ranks(out, job, &ranks);
    fputs(" called ", out);
    describe_site(out, model->function, model->place);
    if (model->with.peer >= 0) {
      char *root = rank_label(job->component_map, model->with.peer);
      fprintf(out, " with root %s", root);
      free(root);
    }
    bool rarer = !rarest.count || rank_list_size(&ranks) <= rank_list_size(&rarest);
    rank_list_free(rarer ? &rarest : &ranks);
    if (rarer) rarest = ranks;
  }
  free(listed);
  return rarest;
}

static int by_rank(const void *a, const void *b) {
  return COMPARE(((const mismatched_rank *)a)->rank, ((const mismatched_rank *)b)->rank);
}

void diagnose_mismatches(job_status *job, const waits *found) {
  size_t said = 0;
  VECTOR_EACH (place, found->meetings) {
    if (!disagree(place)) continue;
    VECTOR_EACH (one, place->attendees) {
      if (counts(one))
        *VECTOR_ADD(job->mismatched) =
            (mismatched_rank){one->rank->rank, one->operation->function, one->operation->with.peer};
    }
    if (said++ >= MOST_MEETINGS) continue;
    text_builder text;
    FILE *out = text_begin(&text);
    fprintf(out, "Mismatch: as collective %llu on ",
            (unsigned long long)place->attendees.items->operation->sequence + 1);
    describe_communicator(out, place);
    fputs(", ", out);
    rank_list rarest = describe_variants(out, job, place);
    fputc('.', out);
    diagnosis_add(job, "mismatch", true, rarest, &text);
  }
  VECTOR_SORT(job->mismatched, by_rank);
}

static void describe_meeting(FILE *out, const job_status *job, const meeting *place,
                             const attendee *first) {
  rank_list ranks = {0};
  VECTOR_EACH (one, place->attendees) rank_list_add(&ranks, one->rank->rank, one->rank->rank);
  describe_waiting(out, job, &ranks, first->rank);
  fputs(first->operation->is_request ? " for " : " in ", out);
  describe_site(out, first->operation->function, first->operation->place);
  fputs(" on ", out);
  describe_communicator(out, place);
  rank_list_free(&ranks);
}

static int by_number(const void *a, const void *b) {
  return COMPARE(*(const int *)a, *(const int *)b);
}

typedef bool member_test(const job_status *job, const meeting *place, int rank);

/* The ranks of those among the first `count` members that pass `test`. */
static rank_list members_that(const job_status *job, const meeting *place, size_t count,
                              member_test *test) {
  VECTOR(int) numbers = {0};
  for (size_t i = 0; i < count; i++) {
    if (test(job, place, place->members[i].rank)) *VECTOR_ADD(numbers) = place->members[i].rank;
  }
  VECTOR_SORT(numbers, by_number);
  rank_list ranks = {0};
  VECTOR_EACH (rank, numbers) rank_list_add(&ranks, *rank, *rank);
  free(numbers.items);
  return ranks;
}

/* An older record does not tell whether its rank has come since. */
static bool seen_since(const job_status *job, const meeting *place, int number) {
  const rank_status *rank = status_rank(job, number);
  const attendee *first = place->attendees.items;
  return is_final(rank) || rank->known_at >= first->rank->known_at - first->thread->seconds;
}

static bool add_not_reached(job_status *job, const meeting *place, const attendee *first) {
  rank_list absent = members_that(job, place, place->absent_count, seen_since);
  if (absent.count == 0) return false;
  text_builder text;
  FILE *out = text_begin(&text);
  fputs("Not reached: ", out);
  describe_meeting(out, job, place, first);
  fputs(", which ", out);
  describe_ranks(out, job, &absent);
  fprintf(out, " %s not reached.",
          first->rank->state != RANK_RUNNING ? "had"
          : rank_list_size(&absent) == 1     ? "has"
                                             : "have");
  diagnosis_add(job, "not_reached", true, absent, &text);
  return true;
}

static int by_attendee_rank(const void *rank, const void *one) {
  return COMPARE(*(const int *)rank, ((const attendee *)one)->rank->rank);
}

/* It was seen elsewhere well before the first attendee was last seen inside. */
static bool left_long_ago(const job_status *job, const meeting *place, int number) {
  if (bsearch(&number, place->attendees.items, place->attendees.count, sizeof(attendee),
              by_attendee_rank))
    return false;
  const rank_status *rank = status_rank(job, number);
  if (rank->recording_off || rank->many_threads || rank->threads.count > 1) return false;
  double elsewhere_at = rank->known_at - rank->threads.items->seconds;
  return elsewhere_at + LEFT_SECONDS < place->attendees.items->rank->known_at;
}

/* A rank that made another call in this one's place, such as a broadcast as its root, may have
 * returned from that. */
static bool add_left_behind(job_status *job, const meeting *place, const attendee *first) {
  if (first->operation->is_request || !needs_everyone(first->operation->collective) ||
      !has_lasted(first->rank, first->thread))
    return false;
  rank_list gone = members_that(job, place, place->member_count, left_long_ago);
  if (gone.count == 0) return false;
  text_builder text;
  FILE *out = text_begin(&text);
  fputs("Likely mismatch: ", out);
  describe_meeting(out, job, place, first);
  fputs(", but ", out);
  describe_ranks(out, job, &gone);
  fputs(" went past that point, perhaps by calling another collective there.", out);
  diagnosis_add(job, "left_behind", false, gone, &text);
  return true;
}

void diagnose_absences(job_status *job, const waits *found) {
  size_t said = 0;
  VECTOR_EACH (place, found->meetings) {
    const attendee *first = first_settled(place);
    if (!first || said == MOST_MEETINGS || first->operation->collective == OPERATION_NEIGHBOR ||
        disagree(place))
      continue;
    said += (place->absent_count > 0 ? add_not_reached : add_left_behind)(job, place, first);
  }
}
