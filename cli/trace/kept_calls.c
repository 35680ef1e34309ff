#include "cli/trace/kept_calls.h"

#include <math.h>

/* A nanosecond weighs n times as much from the nth point as from the first, which so gets the
 * widest stretch. One is added, so that even the calls at a point give way in that order. */
double remoteness_of(const kept_calls *kept, trace_time from, trace_time to) {
  double least = INFINITY;
  for (size_t index = 0; index < kept->points.count; index++) {
    trace_time point = kept->points.items[index];
    trace_time distance = point < from ? from - point : point > to ? point - to : 0;
    double remoteness = (double)(distance + 1) * (double)(index + 1);
    if (remoteness < least) least = remoteness;
  }
  return least;
}

static int earliest_first(const void *a, const void *b) {
  return COMPARE(((const time_span *)a)->from, ((const time_span *)b)->from);
}

time_spans kept_stretches(const kept_calls *kept, size_t count, time_span whole) {
  double cutoff = count < kept->calls.count ? kept->calls.items[count].remoteness : kept->cutoff;
  time_spans spans = {0};
  for (size_t index = 0; index < kept->points.count; index++) {
    double point = (double)kept->points.items[index];
    double reach = ceil(cutoff / (double)(index + 1)) - 2;
    double from = fmax(point - reach, (double)whole.from);
    double to = fmin(point + reach, (double)whole.to);
    if (from < to) *VECTOR_ADD(spans) = (time_span){(trace_time)from, (trace_time)to};
  }
  VECTOR_SORT(spans, earliest_first);
  size_t apart = 0;
  VECTOR_EACH (span, spans) {
    if (!apart || span->from > spans.items[apart - 1].to)
      spans.items[apart++] = *span;
    else if (span->to > spans.items[apart - 1].to)
      spans.items[apart - 1].to = span->to;
  }
  spans.count = apart;
  return spans;
}

void kept_calls_free(kept_calls *kept) {
  FREE_ALL(kept->calls.items, kept->ranks.items, kept->points.items);
}
