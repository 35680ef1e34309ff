/* Corrects clocks until no message arrives before it left. */
#ifndef MPITAP_CLI_TRACE_CLOCK_FIT_H
#define MPITAP_CLI_TRACE_CLOCK_FIT_H

#include "cli/trace/clock_bounds.h"

/* The corrections that `clocks` come with are the best guess, and are kept as far as the messages
 * allow: a receive that comes late proves nothing about a clock. */
clock_quality clock_fit(const clock_bounds *bounds, trace_clock *clocks, size_t count);

/* The first step of that: corrects the clock at the end of `there` against the one at its start,
 * from the messages between those two alone. */
void clock_fit_pair(const clock_link *there, const clock_link *back, trace_clock *clocks);

#endif
