/* Three steps, each of which is usually the last that changes anything. Pairs of clocks that talk
 * both ways are fitted along a spanning tree. Whole clocks are then put forward for the messages
 * outside the tree. What is still early is bent away, with as few bends as will do. */
#include "cli/trace/clock_fit.h"

#include <math.h>
#include <string.h>

/* Times are cut to whole nanoseconds, which must not turn a message round again. */
static const double LEAST_LATENCY_NS = 2;

/* Bending looks at about this many messages for each number of bends. */
enum { BENDING_EFFORT = 20 * 1000 * 1000, LEAST_ROUNDS = 8, MOST_ROUNDS_IN_VAIN = 40 };

/* How fast two clocks may part unnoticed, even if no drift between them has shown. */
static const double LEAST_DRIFT = 1e-6;

typedef struct fit {
  const clock_bounds *bounds;
  trace_clock *clocks;
  size_t clock_count;
  uint32_t link_count;
  double *fastest; /* by link: its least latency, as of the last measure_links */
} fit;

/* Returns the least latency of all. */
static double measure_links(fit *work) {
  double least = INFINITY;
  for (uint32_t number = 0; number < work->link_count; number++) {
    const clock_link *link = clock_bounds_link(work->bounds, number);
    double fastest = INFINITY;
    VECTOR_EACH (message, link->messages)
      fastest = fmin(fastest, message_latency(work->clocks, link, *message));
    work->fastest[number] = fastest;
    least = fmin(least, fastest);
  }
  return least;
}

/* ---- Pairs ---- */

typedef struct clock_pair {
  const clock_link *there, *back;
  double round_trip;
} clock_pair;

typedef VECTOR(clock_pair) pair_list;

static int by_round_trip(const void *a, const void *b) {
  return COMPARE(((const clock_pair *)a)->round_trip, ((const clock_pair *)b)->round_trip);
}

static uint32_t root_of(uint32_t *parents, uint32_t clock) {
  while (parents[clock] != clock) clock = parents[clock] = parents[parents[clock]];
  return clock;
}

/* The tightest pairs that join the clocks without a cycle. A tree's root is its lowest clock. */
static pair_list spanning_pairs(const fit *work, uint32_t *parents) {
  pair_list pairs = {0};
  for (uint32_t number = 0; number < work->link_count; number++) {
    const clock_link *there = clock_bounds_link(work->bounds, number);
    const clock_link *back = clock_bounds_reverse(work->bounds, there);
    if (!back || there->from > there->to) continue;
    double back_latency = work->fastest[back - clock_bounds_link(work->bounds, 0)];
    *VECTOR_ADD(pairs) = (clock_pair){there, back, work->fastest[number] + back_latency};
  }
  VECTOR_SORT(pairs, by_round_trip);
  size_t kept = 0;
  VECTOR_EACH (pair, pairs) {
    uint32_t one = root_of(parents, pair->there->from), other = root_of(parents, pair->there->to);
    if (one == other) continue;
    parents[one > other ? one : other] = one > other ? other : one;
    pairs.items[kept++] = *pair;
  }
  pairs.count = kept;
  return pairs;
}

static void fit_pairs(fit *work) {
  uint32_t *parents = allocate(work->clock_count, sizeof *parents);
  bool *placed = allocate(work->clock_count, sizeof *placed);
  for (uint32_t clock = 0; clock < work->clock_count; clock++) parents[clock] = clock;
  pair_list pairs = spanning_pairs(work, parents);
  for (uint32_t clock = 0; clock < work->clock_count; clock++)
    placed[clock] = parents[clock] == clock;
  for (size_t left = pairs.count; left > 0;) {
    VECTOR_EACH (pair, pairs) {
      if (placed[pair->there->from] == placed[pair->there->to]) continue;
      bool forwards = placed[pair->there->from];
      clock_fit_pair(forwards ? pair->there : pair->back, forwards ? pair->back : pair->there,
                     work->clocks);
      placed[pair->there->from] = placed[pair->there->to] = true;
      left--;
    }
  }
  FREE_ALL(pairs.items, placed, parents);
}

/* ---- Whole clocks ---- */

/* Bellman and Ford's shortest paths, over the links' least latencies less `toll`. False if there is
 * a cycle of negative length. */
static bool shorten_paths(const fit *work, double *distances, bool backwards, double toll) {
  for (size_t round = 0; round <= work->clock_count; round++) {
    bool changed = false;
    for (uint32_t number = 0; number < work->link_count; number++) {
      const clock_link *link = clock_bounds_link(work->bounds, number);
      double through = distances[backwards ? link->to : link->from] + work->fastest[number] - toll;
      double *known = &distances[backwards ? link->from : link->to];
      changed |= through < *known;
      *known = fmin(*known, through);
    }
    if (!changed) return true;
  }
  return false;
}

static void put_clocks_forward(fit *work) {
  double *distances = allocate(work->clock_count, sizeof *distances);
  if (shorten_paths(work, distances, false, 2 * LEAST_LATENCY_NS)) {
    for (size_t clock = 0; clock < work->clock_count; clock++) {
      for (int knot = 0; knot < CLOCK_KNOTS; knot++)
        work->clocks[clock].correction[knot] -= distances[clock];
    }
  }
  free(distances);
}

/* ---- Bends ---- */

/* Changes a correction by `amount` at `time`, as little as it can with a bend every `width`
 * windows. */
static void bend(trace_clock *clock, double time, int width, double amount) {
  double position = time * clock->windows_per_ns;
  int first = clock_window(position) / width * width;
  double late = (position - first) / width, early = 1 - late;
  double scale = amount / (early * early + late * late);
  int from = first ? first - width : 0, to = first + 2 * width;
  for (int knot = from; knot <= to && knot < CLOCK_KNOTS; knot++) {
    double along = (double)(knot - first) / width;
    clock->correction[knot] +=
        scale * (early * fmax(0, 1 - fabs(along)) + late * fmax(0, 1 - fabs(along - 1)));
  }
}

/* Mends each early message in turn, a little more than it needs. That converges whenever there is
 * a solution (Agmon, Motzkin and Schoenberg). Returns by how much they were early in all. */
static double bend_round(fit *work, int width) {
  double total = 0;
  for (uint32_t number = 0; number < work->link_count; number++) {
    const clock_link *link = clock_bounds_link(work->bounds, number);
    VECTOR_EACH (message, link->messages) {
      double lack = LEAST_LATENCY_NS - message_latency(work->clocks, link, *message);
      if (lack <= 0) continue;
      double amount = 0.7 * lack + LEAST_LATENCY_NS;
      bend(&work->clocks[link->to], message->received, width, amount);
      bend(&work->clocks[link->from], message->sent, width, -amount);
      total += lack;
    }
  }
  return total;
}

static void bend_while_it_helps(fit *work, int width, size_t most_rounds) {
  double best = INFINITY;
  for (size_t round = 0, in_vain = 0; round < most_rounds && in_vain < MOST_ROUNDS_IN_VAIN;
       round++) {
    double lack = bend_round(work, width);
    if (lack == 0) return;
    in_vain = lack < 0.9 * best ? 0 : in_vain + 1;
    if (in_vain == 0) best = lack;
  }
}

/* A number of bends that does not help is taken back, since it may have wandered far. */
static void bend_clocks(fit *work) {
  size_t messages = 1, size = work->clock_count * sizeof *work->clocks;
  for (uint32_t number = 0; number < work->link_count; number++)
    messages += clock_bounds_link(work->bounds, number)->messages.count;
  size_t rounds = LEAST_ROUNDS + BENDING_EFFORT / messages;
  trace_clock *before = allocate(1, size);
  double least = measure_links(work);
  for (int width = CLOCK_WINDOWS; width >= 1 && least < LEAST_LATENCY_NS; width /= 2) {
    memcpy(before, work->clocks, size);
    bend_while_it_helps(work, width, rounds);
    if (measure_links(work) > least)
      least = measure_links(work);
    else
      memcpy(work->clocks, before, size);
  }
  free(before);
}

/* ---- The result ---- */

/* How far the fit has moved a clock against the first. */
static double change_at(const fit *work, const trace_clock *before, size_t clock, int knot) {
  return work->clocks[clock].correction[knot] - before[clock].correction[knot] -
         (work->clocks[0].correction[knot] - before[0].correction[knot]);
}

/* The largest change at any knot, and the largest from one knot to the next. */
static void measure_changes(const fit *work, const trace_clock *before, double *largest,
                            double *steepest) {
  for (size_t clock = 1; clock < work->clock_count; clock++) {
    for (int knot = 0; knot < CLOCK_KNOTS; knot++) {
      double change = change_at(work, before, clock, knot);
      *largest = fmax(*largest, fabs(change));
      if (knot)
        *steepest = fmax(*steepest, fabs(change - change_at(work, before, clock, knot - 1)));
    }
  }
}

/* By how much a link's receiver could be put back in each window. A message in another window
 * bounds that too, but more loosely by `wander` for each window between. */
static void slack_by_window(const fit *work, const clock_link *link, double wander, double *slack) {
  for (int window = 0; window < CLOCK_WINDOWS; window++) slack[window] = INFINITY;
  VECTOR_EACH (message, link->messages) {
    double *own = &slack[clock_window(message->sent * work->bounds->windows_per_ns)];
    *own = fmin(*own, fmax(0, message_latency(work->clocks, link, *message)));
  }
  for (int window = 1; window < CLOCK_WINDOWS; window++)
    slack[window] = fmin(slack[window], slack[window - 1] + wander);
  for (int window = CLOCK_WINDOWS - 1; window-- > 0;)
    slack[window] = fmin(slack[window], slack[window + 1] + wander);
}

static double longest_path(const fit *work, double *distances, bool backwards) {
  for (size_t clock = 0; clock < work->clock_count; clock++)
    distances[clock] = clock ? INFINITY : 0;
  shorten_paths(work, distances, backwards, 0);
  double longest = 0;
  for (size_t clock = 0; clock < work->clock_count; clock++)
    longest = fmax(longest, distances[clock]);
  return longest;
}

/* A clock could be moved against the first until the fastest chain of messages one way or the other
 * took no time. This is the most of that in any window. */
static double uncertainty_ns(fit *work, double wander) {
  double(*slack)[CLOCK_WINDOWS] = allocate(work->link_count, sizeof *slack);
  double *distances = allocate(work->clock_count, sizeof *distances);
  for (uint32_t number = 0; number < work->link_count; number++)
    slack_by_window(work, clock_bounds_link(work->bounds, number), wander, slack[number]);
  double most = 0;
  for (int window = 0; window < CLOCK_WINDOWS; window++) {
    for (uint32_t number = 0; number < work->link_count; number++)
      work->fastest[number] = slack[number][window];
    most = fmax(most, longest_path(work, distances, false) + longest_path(work, distances, true));
  }
  FREE_ALL(distances, slack);
  return isfinite(most) ? most : NAN;
}

clock_quality clock_fit(const clock_bounds *bounds, trace_clock *clocks, size_t count) {
  uint32_t links = table_count(bounds->links);
  fit work = {bounds, clocks, count, links, allocate(links, sizeof(double))};
  trace_clock *before = memcpy(allocate(count, sizeof *clocks), clocks, count * sizeof *clocks);
  measure_links(&work);
  fit_pairs(&work);
  if (measure_links(&work) < LEAST_LATENCY_NS) put_clocks_forward(&work);
  bend_clocks(&work);

  double violation = fmax(0, -measure_links(&work));
  double correction = 0, wander = LEAST_DRIFT / bounds->windows_per_ns;
  measure_changes(&work, before, &correction, &wander);
  clock_quality quality = {1e-9 * (uncertainty_ns(&work, wander) + violation), 1e-9 * correction,
                           1e-9 * violation};
  FREE_ALL(before, work.fastest);
  return quality;
}
