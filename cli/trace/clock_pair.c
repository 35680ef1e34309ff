/* Messages to a clock bound its correction from below, and those from it from above. This lays a
 * line between the two sets of bounds, and where none fits, one in each half of the time. */
#include <math.h>

#include "cli/trace/clock_fit.h"

/* A correction keeps this far from its bounds if there is room, since no message takes no time. */
static const double MARGIN_NS = 20e3;
static const double STEEPEST_DRIFT = 0.01;
enum { BISECTIONS = 44 };

typedef struct bound {
  double position; /* in windows */
  double value;    /* of what is to be added to the correction */
  bool lower;
} bound;

typedef struct bound_range {
  bound *items;
  size_t count;
  int first_window, end_window;
} bound_range;

/* The offsets that a line of some slope can have, in the middle of its range. */
typedef struct offset_range {
  double floor, ceiling;
  bool widens_with_slope;
} offset_range;

static double middle_of(bound_range range) { return (range.first_window + range.end_window) / 2.0; }

static offset_range offsets_at(bound_range range, double slope) {
  offset_range room = {-INFINITY, INFINITY, false};
  double floor_at = 0, ceiling_at = 0, middle = middle_of(range);
  for (const bound *limit = range.items; limit < range.items + range.count; limit++) {
    double offset = limit->value - slope * (limit->position - middle);
    if (limit->lower && offset > room.floor) {
      room.floor = offset;
      floor_at = limit->position;
    } else if (!limit->lower && offset < room.ceiling) {
      room.ceiling = offset;
      ceiling_at = limit->position;
    }
  }
  room.widens_with_slope = floor_at > ceiling_at;
  return room;
}

static bool is_open(offset_range room) { return room.ceiling >= room.floor; }

/* Nearly the gentlest slope that fits, or else the one that comes closest. */
static double choose_slope(bound_range range, double steepest) {
  if (is_open(offsets_at(range, 0))) return 0;
  double low = -steepest, high = steepest;
  for (int step = 0; step < BISECTIONS; step++) {
    double slope = (low + high) / 2;
    *(offsets_at(range, slope).widens_with_slope ? &low : &high) = slope;
  }
  double widest = low, closed = 0, open = widest;
  if (!is_open(offsets_at(range, widest))) return widest;
  for (int step = 0; step < BISECTIONS; step++) {
    double slope = (closed + open) / 2;
    *(is_open(offsets_at(range, slope)) ? &open : &closed) = slope;
  }
  double margin = 2 * MARGIN_NS / (range.end_window - range.first_window);
  return open + copysign(fmin(fabs(widest - open), margin), widest);
}

static double choose_offset(offset_range room) {
  if (!is_open(room)) return (room.floor + room.ceiling) / 2;
  double margin = fmin((room.ceiling - room.floor) / 2, MARGIN_NS);
  return fmin(fmax(0, room.floor + margin), room.ceiling - margin);
}

/* Adds to `ends`, which has the values at the start and the end of each window. */
static void fit_range(bound_range range, double steepest, double ends[][2]) {
  double slope = choose_slope(range, steepest), middle = middle_of(range);
  offset_range room = offsets_at(range, slope);
  double offset = choose_offset(room);
  for (int window = range.first_window; window < range.end_window; window++) {
    ends[window][0] += offset + slope * (window - middle);
    ends[window][1] += offset + slope * (window + 1 - middle);
  }
  if (is_open(room) || range.end_window - range.first_window == 1) return;

  size_t early = 0;
  for (bound *limit = range.items; limit < range.items + range.count; limit++) {
    limit->value -= offset + slope * (limit->position - middle);
    early += limit->position < middle;
  }
  fit_range((bound_range){range.items, early, range.first_window, (int)middle}, steepest, ends);
  fit_range((bound_range){range.items + early, range.count - early, (int)middle, range.end_window},
            steepest, ends);
}

static int by_position(const void *a, const void *b) {
  return COMPARE(((const bound *)a)->position, ((const bound *)b)->position);
}

void clock_fit_pair(const clock_link *there, const clock_link *back, trace_clock *clocks) {
  trace_clock *clock = &clocks[there->to];
  VECTOR(bound) bounds = {0};
  VECTOR_EACH (message, there->messages)
    *VECTOR_ADD(bounds) = (bound){message->received * clock->windows_per_ns,
                                  -message_latency(clocks, there, *message), true};
  VECTOR_EACH (message, back->messages)
    *VECTOR_ADD(bounds) = (bound){message->sent * clock->windows_per_ns,
                                  message_latency(clocks, back, *message), false};
  VECTOR_SORT(bounds, by_position);

  double ends[CLOCK_WINDOWS][2] = {{0}};
  fit_range((bound_range){bounds.items, bounds.count, 0, CLOCK_WINDOWS},
            STEEPEST_DRIFT / clock->windows_per_ns, ends);
  for (int knot = 0; knot < CLOCK_KNOTS; knot++) {
    double before = knot > 0 ? ends[knot - 1][1] : ends[knot][0];
    double after = knot < CLOCK_WINDOWS ? ends[knot][0] : before;
    clock->correction[knot] += (before + after) / 2;
  }
  free(bounds.items);
}
