#include "cli/analyse/split.h"

#include <math.h>

/* A split is worth suggesting if it takes this share off the components' time. */
static const double least_gain = 0.05;

static double time_on(const split_share *share, int ranks) {
  return share->serial_seconds + share->parallel_seconds / ranks;
}

static double time_now(const split_share *share) { return time_on(share, share->ranks); }

static double time_as_suggested(const split_share *share) {
  return time_on(share, share->suggested_ranks);
}

static double gain_of_one_more(const split_share *share) {
  return time_as_suggested(share) - time_on(share, share->suggested_ranks + 1);
}

typedef double share_measure(const split_share *share);

static double time_together(const rank_split *split, share_measure *time_of, double turn_share) {
  double longest = 0, sum = 0;
  VECTOR_EACH (share, *split) {
    longest = fmax(longest, time_of(share));
    sum += time_of(share);
  }
  return longest + turn_share * (sum - longest);
}

static void give_a_rank(rank_split *split, share_measure *need_of) {
  split_share *neediest = NULL;
  VECTOR_EACH (share, *split) {
    if (share->suggested_ranks < share->most_ranks &&
        (!neediest || need_of(share) > need_of(neediest)))
      neediest = share;
  }
  if (neediest) neediest->suggested_ranks++;
}

/* Giving each rank to the slowest component is best side by side, and giving it to the one that
 * gains most is best in turn. This gives out the first `for_slowest` of the ranks in the first way,
 * as a share, and the rest in the second. */
static void share_out(rank_split *split, double for_slowest) {
  int spare = 0;
  VECTOR_EACH (share, *split) {
    share->suggested_ranks = share->least_ranks;
    spare += share->ranks - share->least_ranks;
  }
  for (int given = 0; given < spare; given++)
    give_a_rank(split, given < for_slowest * spare ? time_as_suggested : gain_of_one_more);
}

static void share_out_best(rank_split *split, double turn_share) {
  enum { MIXES = 32, MOST_TO_MIX = 16 };
  int mixes = split->count > MOST_TO_MIX ? 1 : MIXES;
  double best_mix = 1, least_seconds = INFINITY;
  for (int i = mixes; i >= 0; i--) {
    double mix = (double)i / mixes;
    share_out(split, mix);
    double seconds = time_together(split, time_as_suggested, turn_share);
    if (seconds >= least_seconds) continue;
    least_seconds = seconds;
    best_mix = mix;
  }
  share_out(split, best_mix);
}

/* Components that overlap in part block each other more as their times come closer. So a split must
 * still not lose if they then take turns twice as much. */
double split_improve(rank_split *split, double turn_share) {
  share_out_best(split, turn_share);
  double now = time_together(split, time_now, turn_share);
  double gain = now - time_together(split, time_as_suggested, turn_share);
  double at_worst = time_together(split, time_as_suggested, fmin(1, 2 * turn_share));
  return gain >= least_gain * now && at_worst < now ? gain : 0;
}
