/* Single calls of the ranks' main threads, for a picture that zooms. Where a trace has too many,
 * the ones nearest to its worst moments are kept. Times are on the axis of `mpitap export`. */
#ifndef MPITAP_CLI_TRACE_KEPT_CALLS_H
#define MPITAP_CLI_TRACE_KEPT_CALLS_H

#include <stdbool.h>

#include "cli/support/memory.h"
#include "cli/trace/clock.h"

typedef struct time_span {
  trace_time from, to;
} time_span;

typedef VECTOR(time_span) time_spans;

/* One wait of one rank, or one slow step. It is empty if there is none. */
typedef struct moment {
  trace_time from, to;
  int rank, cause_rank; /* negative if not known */
} moment;

static inline trace_time moment_length(const moment *when) { return when->to - when->from; }

/* What a call sent, or what it received. The peer and the tag are those of the first message. */
typedef struct call_flow {
  uint64_t bytes;
  uint32_t messages; /* 0 for a collective, a file or one-sided access */
  int32_t peer, tag;
} call_flow;

typedef struct call_traffic {
  call_flow sent, received;
} call_traffic;

typedef struct kept_call {
  trace_time entered, left;
  trace_time waited; /* from `entered` on; for failed polls, spread over the whole span */
  uint64_t polls;    /* if not 0, it stands for so many failed polls */
  double remoteness; /* from the moments */
  call_traffic traffic;
  uint32_t site, cause_site; /* indices into the timeline's sites; NO_ID where nothing is traced */
  int rank, cause_rank;      /* the latter is negative if it waited for no one that is known */
  bool unfinished;
} kept_call;

typedef struct kept_calls {
  VECTOR(kept_call) calls;   /* least remote first, so that a first part of them is a choice too */
  VECTOR(int) ranks;         /* whose calls these are, in ascending order */
  VECTOR(trace_time) points; /* in the moments, the most important first */
  double cutoff;             /* every call that is less remote is here; infinite if all are */
} kept_calls;

double remoteness_of(const kept_calls *kept, trace_time from, trace_time to);

/* The stretches of `whole` in which the first `count` calls are all that there were, in order and
 * apart. The caller frees the items. */
time_spans kept_stretches(const kept_calls *kept, size_t count, time_span whole);

void kept_calls_free(kept_calls *kept);

#endif
