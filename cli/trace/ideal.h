/* The ideal time: how long the run would take on a network that takes no time. Work keeps its
 * length, and a call ends as soon as it and the calls that it needs have been entered.
 *
 * Partners become known out of order, so the end of a call is a node whose time is settled once all
 * that it follows are. Only the nodes of calls in flight exist. */
#ifndef MPITAP_CLI_TRACE_IDEAL_H
#define MPITAP_CLI_TRACE_IDEAL_H

#include "cli/trace/pool.h"
#include "cli/trace/transfer.h"

typedef struct ideal_node {
  trace_time time;    /* the latest of what it follows, so far */
  trace_time length;  /* of the call, as long as that is not known to be the network's time */
  uint32_t unsettled; /* the nodes that it waits for, and 1 while more may be added */
  uint32_t holds;
  struct ideal_edge *followers;
} ideal_node;

/* A moment of a thread: so much after a node, which it holds. */
typedef struct ideal_point {
  ideal_node *node;
  trace_time later;
} ideal_point;

typedef struct ideal_run {
  pool nodes, edges;
  size_t unsettled, threads;
  bool gave_up; /* too much was in flight, so its times mean nothing */
} ideal_run;

/* The start of each held call's note. */
typedef struct ideal_note {
  ideal_point entry;
  ideal_node *end; /* NULL for a call that waits for nobody */
} ideal_note;

ideal_run ideal_start(void);
void ideal_free(ideal_run *ideal); /* once every thread is over and every call released */

ideal_point ideal_start_thread(ideal_run *ideal, trace_time start);
/* Gives the thread's last time. Every call must have been released. */
trace_time ideal_end_thread(ideal_run *ideal, ideal_point now);

/* Moves a thread past a call that took `length`. `call` is NULL unless the matcher holds it. */
void ideal_take_call(ideal_run *ideal, ideal_point *now, function_kind kind, trace_time length,
                     held_call *call);
void ideal_release_call(ideal_run *ideal, held_call *call);

void ideal_from_message(ideal_run *ideal, const transfer *send, const transfer *receive);
void ideal_from_probe(ideal_run *ideal, const transfer *send, const transfer *probe);
void ideal_from_collective(ideal_run *ideal, const transfer *const *parts, size_t count);

#endif
