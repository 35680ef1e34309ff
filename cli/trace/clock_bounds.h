/* What messages prove about clocks: each arrived after it left. Of the messages from one clock to
 * another it keeps, for each window of time, those that could be the fastest under any drift. That
 * is the lower convex hull of their travel times, and stays small however many there are. */
#ifndef MPITAP_CLI_TRACE_CLOCK_BOUNDS_H
#define MPITAP_CLI_TRACE_CLOCK_BOUNDS_H

#include <stdbool.h>

#include "cli/support/hash_table.h"
#include "cli/support/memory.h"
#include "cli/trace/clock.h"

/* Uncorrected times, each on its own clock. */
typedef struct message_times {
  double sent, received;
} message_times;

typedef struct clock_link {
  uint32_t from, to;
  VECTOR(message_times) messages;
  size_t tidy_at; /* the count at which they are next sorted and thinned */
} clock_link;

typedef struct clock_bounds {
  double windows_per_ns;
  hash_table *links;
} clock_bounds;

/* `span` is the length of all windows together. */
clock_bounds *clock_bounds_create(double span);
void clock_bounds_destroy(clock_bounds *bounds);

void clock_bounds_add(clock_bounds *bounds, uint32_t from, trace_time sent, uint32_t to,
                      trace_time received);

/* Links are numbered from 0 to table_count(bounds->links). */
static inline const clock_link *clock_bounds_link(const clock_bounds *bounds, uint32_t number) {
  return (const clock_link *)table_value(bounds->links, number);
}

/* How long a message took, by the clocks as they are corrected now. */
static inline double message_latency(const trace_clock *clocks, const clock_link *link,
                                     message_times message) {
  return message.received + clock_correction(&clocks[link->to], message.received) - message.sent -
         clock_correction(&clocks[link->from], message.sent);
}

/* The link the other way, or NULL. */
const clock_link *clock_bounds_reverse(const clock_bounds *bounds, const clock_link *link);

#endif
