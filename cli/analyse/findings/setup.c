/* Set-up takes so much of the run that the figures say little of a longer one, or the run starts
 * with something that looks like a set-up. */
#include "cli/analyse/findings/findings.h"

/* Set-up is rightly part of any run, so it needs more than other findings. */
static const double least_setup_share = 0.2;

/* A start is taken for a set-up if it has this much of the run, and its share in MPI is this far
 * from that of the rest. */
static const double least_start_share = 0.1, most_start_share = 0.6, least_contrast = 0.2;
static const double even_load_balance = 0.9;
enum { LEAST_LATER_INTERVALS = 4 };

typedef struct stretch {
  double seconds, load_balance, mpi_share,
      scatter; /* the last: the mean distance from `mpi_share` */
} stretch;

static stretch stretch_of(const interval_profile *from, const interval_profile *to) {
  stretch sum = {0};
  for (const interval_profile *each = from; each < to; each++) {
    if (isnan(each->mpi_share)) continue;
    sum.seconds += each->seconds;
    sum.mpi_share += each->seconds * each->mpi_share;
    if (!isnan(each->load_balance)) sum.load_balance += each->seconds * each->load_balance;
  }
  sum.mpi_share = ratio(sum.mpi_share, sum.seconds);
  sum.load_balance = ratio(sum.load_balance, sum.seconds);
  for (const interval_profile *each = from; each < to; each++) {
    if (!isnan(each->mpi_share))
      sum.scatter += each->seconds * fabs(each->mpi_share - sum.mpi_share) / sum.seconds;
  }
  return sum;
}

/* The first interval of the later of the two stretches that differ most; NULL in a short run. */
static const interval_profile *sharpest_change(const interval_profile *first, size_t count) {
  const interval_profile *best = NULL;
  double most = 0;
  for (size_t at = 1; at + LEAST_LATER_INTERVALS <= count; at++) {
    stretch start = stretch_of(first, first + at), rest = stretch_of(first + at, first + count);
    double score = fabs(start.mpi_share - rest.mpi_share) * sqrt(start.seconds * rest.seconds);
    if (score > most) best = first + at;
    most = fmax(most, score);
  }
  return best;
}

static bool steps_began_before(const profile *model, double moment) {
  VECTOR_EACH (row, model->course.steps) {
    if (row->load.start < moment) return true;
  }
  return false;
}

static void suggest_setup(profile *model) {
  const interval_profile *first = model->course.intervals.items;
  const interval_profile *change = sharpest_change(first, model->course.intervals.count);
  if (!change) return;
  stretch start = stretch_of(first, change),
          rest = stretch_of(change, first + model->course.intervals.count);
  double seconds = change->load.start, share = seconds / model->load.longest_seconds;
  double contrast = fabs(start.mpi_share - rest.mpi_share);
  if (contrast < least_contrast || rest.scatter > contrast / 3 || share < least_start_share ||
      share > most_start_share || !matters_to_run(model, seconds) ||
      steps_began_before(model, seconds / 2))
    return;
  /* Ranks that finish their share of uneven work early look the same, but then stay idle. */
  if (start.mpi_share < rest.mpi_share && rest.load_balance < even_load_balance) return;
  /* The change may lie within the next interval. */
  double until = ceil(10 * (seconds + change->seconds)) / 10;
  add_finding(
      model, "setup", "intervals", seconds,
      "The first %s differ from the rest, with %s in MPI against %s. Assuming that they are "
      "set-up, run with --setup-until %.1f: other findings will then go by what follows.",
      human_seconds(seconds).text, human_percent(start.mpi_share).text,
      human_percent(rest.mpi_share).text, until);
}

void find_setup(profile *model) {
  if (model->phases.setup.ranks == 0) return suggest_setup(model);
  double seconds = model->phases.setup.longest_seconds;
  if (!matters_to_run(model, seconds) || seconds < least_setup_share * model->load.longest_seconds)
    return;
  add_finding(model, "setup", "phases", seconds,
              "Set-up takes %s, %s of the run. A longer run would show other figures.",
              human_seconds(seconds).text, share_of_run(model, seconds).text);
}
