/* Follows requests from their start to their end, and hands the parts on to be matched. */
#include "cli/trace/match.h"

#include "cli/trace/match_state.h"

enum { EVENTS_BETWEEN_SWEEPS = 1024 };

held_call *matcher_hold(matcher *matching, const trace_event *event) {
  held_call *call = pool_take(&matching->calls);
  *call = (held_call){event->thread, event->site, event->entered, event->left, 1};
  return call;
}

static inline held_call *hold(held_call *call) {
  if (call) call->holds++;
  return call;
}

static inline void only_takes_turn(part *entry, unmatched_reason reason) {
  if (!entry->unpairable) entry->reason = reason;
  entry->unpairable = true;
}

/* They are in every channel, until the caller narrows that. */
static unseen_turns *add_unseen(process_matching *process, trace_time from,
                                unmatched_reason reason) {
  process->threaded = true;
  unseen_turns *turns = VECTOR_ADD(process->unseen);
  *turns = (unseen_turns){from, INT64_MAX, reason, true, true, 0, INT32_MAX, NULL};
  return turns;
}

/* ---- Starts ---- */

static inline part *new_part(matcher *matching, const trace_event *event,
                             const trace_detail *detail, held_call *call, part_role role) {
  part *made = pool_take(&matching->parts);
  made->transfer = (transfer){hold(call),  NULL,          detail->membership,    detail->peer,
                              detail->tag, detail->bytes, detail->bytes_received};
  made->role = role;
  made->requested = made->counted = made->paired = made->cancel_asked = false;
  made->wildcard = made->doubtful = made->unpairable = false;
  made->queued = true;
  made->turns = 1;
  made->order = matching->next_order++;
  made->thread = event->thread;
  made->entered = event->entered;
  made->left = made->completed_at = event->left;
  if (!call)
    only_takes_turn(made, event->summary ? UNMATCHED_OVERWRITTEN : UNMATCHED_RECORDING_OFF);
  return made;
}

static void start_part(matcher *matching, const trace_event *event, const trace_detail *detail,
                       held_call *call, part_role role) {
  process_matching *process = matching_of(matching, event->thread->process);
  part *made = new_part(matching, event, detail, call, role);
  detail_kind kind = detail->kind;
  if (kind == DETAIL_ISEND || kind == DETAIL_POST || kind == DETAIL_ICOLLECTIVE) {
    made->requested = true;
    linked_add(&process->requests, &made->link, (link_key){0, detail->request});
  } else {
    made->transfer.finished = hold(call);
  }
  made->counted = call && kind != DETAIL_POST && kind != DETAIL_PROBED;
  if (kind == DETAIL_SKIPPED_SENDS || kind == DETAIL_SKIPPED_RECEIVES) made->turns = detail->number;

  if (!detail->membership || !detail->membership->communicator->known) {
    made->reason = UNMATCHED_COMMUNICATOR;
    part_dequeued(matching, made);
  } else if (role == ROLE_COLLECTIVE) {
    collectives_add(matching, made, detail->number);
  } else {
    channels_add(matching, made);
  }
}

/* ---- Ends ---- */

static inline void close_request(matcher *matching, process_matching *process, part *request) {
  linked_remove(&process->requests, &request->link);
  request->requested = false;
  request->completed_at = matching->now;
}

static void settle(matcher *matching, part *request) {
  if (!request->queued)
    retire(matching, request);
  else if (request->role == ROLE_COLLECTIVE)
    collectives_update(matching, request);
  else
    channels_update(matching, request);
}

/* A request whose end is not seen has taken its turn, unless it may have been cancelled. */
static void abandon(matcher *matching, process_matching *process, part *request,
                    unmatched_reason reason) {
  close_request(matching, process, request);
  request->doubtful = request->cancel_asked || request->wildcard;
  if (request->doubtful) only_takes_turn(request, UNMATCHED_ORDER_UNKNOWN);
  if (request->role == ROLE_RECEIVE) only_takes_turn(request, reason);
  settle(matching, request);
}

static void cancel(matcher *matching, process_matching *process, part *request) {
  close_request(matching, process, request);
  request->counted = false;
  matching->counts.cancelled++;
  if (request->queued && request->role != ROLE_COLLECTIVE)
    channels_cancel(matching, request);
  else
    settle(matching, request);
}

static void complete_receive(matcher *matching, const trace_event *event,
                             const trace_detail *detail, held_call *call) {
  process_matching *process = matching_of(matching, event->thread->process);
  part *request = linked_find(&process->requests, (link_key){0, detail->request});
  if (!request || request->role != ROLE_RECEIVE) {
    matching->counts.unmatched_receives += call != NULL;
    bool overwritten = event->thread->process->kept_from;
    matching->counts.unmatched[overwritten ? UNMATCHED_OVERWRITTEN : UNMATCHED_ORDER_UNKNOWN] +=
        call != NULL;
    return;
  }
  close_request(matching, process, request);
  request->completed_at = event->left;
  request->counted = call;
  request->transfer.bytes = detail->bytes;
  if (request->queued) request->transfer.finished = hold(call);
  if (!call) only_takes_turn(request, UNMATCHED_RECORDING_OFF);
  if (request->wildcard) {
    request->doubtful = detail->peer == RANK_ANY || detail->tag == TAG_ANY;
    if (request->doubtful) {
      only_takes_turn(request, UNMATCHED_ORDER_UNKNOWN);
    } else {
      request->transfer.peer = detail->peer;
      request->transfer.tag = detail->tag;
    }
  }
  settle(matching, request);
}

static void end_request(matcher *matching, const trace_event *event, const trace_detail *detail,
                        held_call *call) {
  process_matching *process = matching_of(matching, event->thread->process);
  part *request = linked_find(&process->requests, (link_key){0, detail->request});
  /* The summary of the thread that started it is still to come, and will not know of this. */
  if (!request && detail->number == OUTCOME_CANCEL_ASKED &&
      event->entered < event->thread->process->kept_from)
    add_unseen(process, 0, UNMATCHED_OVERWRITTEN);
  if (!request) return;
  if (detail->number == OUTCOME_CANCEL_ASKED) {
    request->cancel_asked = true;
  } else if (detail->number == OUTCOME_CANCELLED) {
    cancel(matching, process, request);
  } else if (detail->number == OUTCOME_ABANDONED || request->role == ROLE_RECEIVE) {
    abandon(matching, process, request, UNMATCHED_ORDER_UNKNOWN);
  } else {
    close_request(matching, process, request);
    if (request->queued) request->transfer.finished = hold(call);
    settle(matching, request);
  }
}

static void abandon_at_end(void *context, void *entry) {
  part *request = entry;
  abandon(context, matching_of(context, request->thread->process), request, UNMATCHED_TRACE_ENDED);
}

static void end_process(matcher *matching, process_matching *process) {
  linked_each(&process->requests, abandon_at_end, matching);
  linked_free(&process->requests);
  process->threads_left = 0;
  process->listening = false;
}

/* ---- The stream ---- */

static void note_unknown_turns(process_matching *process, const trace_detail *detail) {
  unseen_turns *turns = add_unseen(process, 0, UNMATCHED_OVERWRITTEN);
  turns->first_tag = detail->tag;
  if (detail->number <= (uint64_t)(INT32_MAX - detail->tag))
    turns->last_tag = detail->tag + (int32_t)detail->number - 1;
}

/* Whether a detail starts a message within a node. */
static inline bool stays_on_clock(const matcher *matching, const trace_event *event,
                                  const trace_detail *detail) {
  if (detail->kind > DETAIL_POST) return false;
  const trace_process *partner = timeline_process(matching->line, detail->peer);
  return partner && partner->clock == event->thread->process->clock;
}

static inline void take_detail(matcher *matching, const trace_event *event,
                               const trace_detail *detail, held_call *call) {
  switch (detail->kind) {
    case DETAIL_SEND:
    case DETAIL_ISEND: start_part(matching, event, detail, call, ROLE_SEND); break;
    case DETAIL_RECEIVE:
    case DETAIL_POST: start_part(matching, event, detail, call, ROLE_RECEIVE); break;
    case DETAIL_COLLECTIVE:
    case DETAIL_ICOLLECTIVE: start_part(matching, event, detail, call, ROLE_COLLECTIVE); break;
    case DETAIL_PROBED: start_part(matching, event, detail, call, ROLE_PROBE); break;
    case DETAIL_SKIPPED_SENDS: start_part(matching, event, detail, NULL, ROLE_SEND); break;
    case DETAIL_SKIPPED_RECEIVES: start_part(matching, event, detail, NULL, ROLE_RECEIVE); break;
    case DETAIL_RECEIVED: complete_receive(matching, event, detail, call); break;
    case DETAIL_DONE: end_request(matching, event, detail, call); break;
    case DETAIL_UNKNOWN_TURNS:
      note_unknown_turns(matching_of(matching, event->thread->process), detail);
      break;
    case DETAIL_TRANSFER: break;
  }
}

/* A call that never returned, or the lost end of a trace, may hold turns in the channels of other
 * threads. Of a call that blocks, the thread's record has the envelope. */
static void note_unseen_turns(process_matching *process, const trace_event *event) {
  function_kind kind = event->kind == EVENT_CALL ? event->site->kind : FUNCTION_OTHER;
  if (event->thread->process->thread_count == 1 || event->kind == EVENT_LEAVE ||
      !may_take_turn(kind))
    return;
  bool sends = kind == FUNCTION_SEND, receives = kind == FUNCTION_RECEIVE || kind == FUNCTION_PROBE;
  unseen_turns *turns = add_unseen(process, event->entered, UNMATCHED_ORDER_UNKNOWN);
  turns->sends = !receives;
  turns->receives = !sends;
  if (!sends && !receives) return;
  const thread_record *call = &event->thread->view->record;
  const trace_process *own = event->thread->process;
  unsigned flags = thread_site(event->thread->view, call->site)->flags;
  if ((flags & SITE_HAS_TAG) && call->tag != call->rank_stand_ins.any_tag)
    turns->first_tag = turns->last_tag = call->tag;
  for (size_t id = 0; (flags & SITE_HAS_HANDLE) && id < own->view->communicators.count; id++) {
    if (own->view->communicators.items[id]->handle == call->handle)
      turns->membership = &own->memberships[id];
  }
}

void matcher_feed(matcher *matching, const trace_event *event, held_call *call) {
  process_matching *process = matching_of(matching, event->thread->process);
  if (!event->ahead) matching->now = event->entered;
  if (shows_recording(event)) process->listening = true;
  if (event->kind == EVENT_PAUSE) process->listening = false;
  if (event->summary) process->awaits_summary = false;
  if (event->unfinished) note_unseen_turns(process, event);

  if (!call && event->kind == EVENT_CALL && event->detail_count)
    call = matcher_hold(matching, event);
  for (size_t index = 0; index < event->detail_count; index++) {
    const trace_detail *detail = &event->details[index];
    if (!matching->observer.across_clocks_only || !stays_on_clock(matching, event, detail))
      take_detail(matching, event, detail, call);
  }
  release(matching, call);
  if (event->kind <= EVENT_POLLS) process->polling = event->kind == EVENT_POLLS;

  if (event->kind == EVENT_END && process->threads_left-- == 1) end_process(matching, process);
  /* One quiet event may bring thousands of channels. */
  matching->since_sweep += event->kind == EVENT_QUIET ? 1 + event->detail_count : 1;
  if (matching->since_sweep > EVENTS_BETWEEN_SWEEPS) {
    matching->since_sweep = 0;
    channels_sweep(matching);
  }
}

matcher *matcher_start(const timeline *line, const rank_list *ranks, match_observer observer) {
  matcher *matching = allocate(1, sizeof *matching);
  matching->line = line;
  matching->observer = observer;
  matching->calls.size = sizeof(held_call) + observer.note_size;
  matching->parts.size = sizeof(part);
  matching->memberships = allocate(line->membership_count, sizeof *matching->memberships);
  matching->processes = allocate(line->processes.count, sizeof *matching->processes);
  VECTOR_EACH (process, line->processes) {
    process_matching *state = matching_of(matching, process);
    state->selected = ranks_select(ranks, process->rank);
    state->threads_left = process->thread_count;
    state->threaded = process->thread_count > 1;
    state->awaits_summary = process->kept_from;
    /* Until the last thread's summary, some of the turns are missing. */
    if (state->threaded && process->kept_from)
      add_unseen(state, 0, UNMATCHED_OVERWRITTEN)->until = process->kept_from;
  }
  collectives_start(matching);
  return matching;
}

match_counts matcher_end(matcher *matching, void (*free_note)(void *note)) {
  matching->now = INT64_MAX;
  VECTOR_EACH (process, matching->line->processes)
    end_process(matching, matching_of(matching, process));
  channels_end(matching);
  collectives_end(matching);

  match_counts counts = matching->counts;
  VECTOR_EACH (process, matching->line->processes)
    free(matching_of(matching, process)->unseen.items);
  VECTOR_EACH (call, matching->calls.spare) {
    if (free_note) free_note(((held_call *)*call)->note);
  }
  pool_free(&matching->calls);
  pool_free(&matching->parts);
  FREE_ALL(matching->processes, matching->memberships, matching);
  return counts;
}
