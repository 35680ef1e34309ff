/* Wait states: for how long a call was held up because its partner came late, and by whom. */
#ifndef MPITAP_CLI_TRACE_WAITS_H
#define MPITAP_CLI_TRACE_WAITS_H

#include "cli/trace/ideal.h"
#include "cli/trace/match.h"
#include "cli/trace/path_tree.h"

typedef enum wait_kind {
  WAIT_LATE_SENDER,
  WAIT_LATE_RECEIVER,
  WAIT_AT_COLLECTIVE,
  WAIT_LATE_BROADCAST,
  WAIT_EARLY_REDUCE,
  WAIT_KINDS
} wait_kind;

/* The partner that came last, by the time at which it entered its call. */
typedef struct wait_cause {
  trace_time at;
  wait_kind kind;
  const trace_thread *thread; /* NULL if none came late */
  const trace_site *site;
  path_point path; /* what led up to that call */
} wait_cause;

/* The note of each held call. */
typedef struct call_note {
  ideal_note ideal;  /* first, as ideal.h asks */
  path_point before; /* the path up to the call */
  path_node *after;  /* held: the path from its end on. NULL for a call that cannot wait */
  uint32_t activity;
  /* A call that waits for both is charged with the sender, and then with what is left for the
   * receiver, so that no time counts twice. */
  wait_cause sender, receiver;
} call_note;

static inline call_note *note_of(held_call *call) { return (call_note *)call->note; }

static inline const wait_cause *last_cause(const call_note *note) {
  return note->receiver.at > note->sender.at ? &note->receiver : &note->sender;
}

/* Readies a note for a call that can have waited only after `since`. */
static inline void note_expect(call_note *note, trace_time since) {
  note->sender.at = note->receiver.at = since;
  note->sender.thread = note->receiver.thread = NULL;
}

/* These put causes into the notes of the calls that waited. `paths` holds the notes' nodes. */
void waits_from_message(path_tree *paths, const transfer *send, const transfer *receive);
void waits_from_probe(path_tree *paths, const transfer *send, const transfer *probe);
void waits_from_collective(path_tree *paths, const transfer *const *parts, size_t count,
                           bool whole);

#endif
