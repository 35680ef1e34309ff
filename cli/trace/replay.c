#include "cli/trace/replay.h"

#include "cli/support/progress.h"

/* A poll that succeeds this soon after failed ones ends a wait, as far as the path is concerned. */
enum { LONGEST_GAP_IN_POLLING_NS = 50 * 1000 };

/* One thread's way through the trace. */
typedef struct thread_replay {
  const trace_thread *thread;
  uint32_t component, region;
  trace_time from, to; /* its process's window; nothing outside it is counted */
  trace_time time;     /* all is accounted for up to here */
  bool recording, polling;
  trace_time polling_since;
  path_node *path;
  ideal_point ideal;
} thread_replay;

typedef struct replay {
  const timeline *line;
  overview *bins;
  call_keeper *keeper;
  replay_result result;
  matcher *matching;
  path_tree paths;
  ideal_run ideal;
  thread_replay *threads;
  bool *begun;            /* by process */
  uint8_t **kinds_waited; /* by process, then by site: a bit for each wait_kind */
  linked_table activities, waits;
} replay;

/* ---- Sums ---- */

static uint32_t rank_key(const trace_process *process) { return 1 + process->id; }

static uint32_t activity_key(const replay *pass, uint32_t id, bool in_mpi) {
  return 1 + (uint32_t)pass->line->processes.count + 2 * id + in_mpi;
}

static inline activity *activity_of(replay *pass, const thread_replay *at, const trace_site *site) {
  link_key key = {(uint64_t)at->component << 32 | at->region, site ? site->id : NO_ID};
  activity *found = linked_find(&pass->activities, key);
  if (found) return found;
  found = allocate(1, sizeof *found);
  *found =
      (activity){.id = (uint32_t)pass->result.activities.count, site, at->region, at->component};
  linked_add(&pass->activities, &found->link, key);
  return *VECTOR_ADD(pass->result.activities) = found;
}

static inline trace_time within_window(const thread_replay *at, trace_time time) {
  return time < at->from ? at->from : time > at->to ? at->to : time;
}

static inline trace_time span_in_window(const thread_replay *at, trace_time from, trace_time to) {
  return within_window(at, to) - within_window(at, from);
}

static inline void show_share(replay *pass, const thread_replay *at, doing what, trace_time from,
                              trace_time to, double share) {
  if ((what != DOING_WAITING && !pass->bins) || !at->thread->is_main) return;
  const trace_process *process = at->thread->process;
  if (what == DOING_WAITING)
    pass->result.ranks[process->id].waiting += share * (double)span_in_window(at, from, to);
  if (pass->bins)
    overview_add(pass->bins, process, what, within_window(at, from), within_window(at, to), share);
}

static inline void show(replay *pass, const thread_replay *at, doing what, trace_time from,
                        trace_time to) {
  show_share(pass, at, what, from, to, 1);
}

static void tally_wait(replay *pass, const held_call *call, uint32_t id, const wait_cause *cause,
                       trace_time from, trace_time to) {
  trace_time time = to - from;
  const activity *where = pass->result.activities.items[id];
  if (time <= 0 || where->component == NO_ID) return;
  const trace_process *culprit = cause->thread->process;
  link_key key = {(uint64_t)id << 32 | cause->kind, (uint64_t)culprit->id << 32 | cause->site->id};
  wait_tally *tally = linked_find(&pass->waits, key);
  if (!tally) {
    tally = *VECTOR_ADD(pass->result.waits) = allocate(1, sizeof *tally);
    *tally = (wait_tally){.kind = cause->kind, where, culprit, cause->site};
    linked_add(&pass->waits, &tally->link, key);
  }
  tally->calls++;
  tally->time += (double)time;
  if (time > moment_length(&tally->worst))
    tally->worst = (moment){from, to, call->thread->process->rank, culprit->rank};
  uint8_t **kinds = &pass->kinds_waited[call->thread->process->id];
  if (!*kinds) *kinds = allocate(pass->line->sites.count, 1);
  tally->new_ranks += !((*kinds)[call->site->id] >> cause->kind & 1);
  (*kinds)[call->site->id] |= 1 << cause->kind;
}

/* ---- Single calls, for the keeper ---- */

/* With a keeper, this follows the note of a held call. */
static call_traffic *held_traffic(held_call *call) { return (call_traffic *)(note_of(call) + 1); }

/* For calls that no known partner can have held up. */
static void keep_event(replay *pass, const trace_event *event, trace_time waited) {
  keeper_add(
      pass->keeper, event->thread,
      (kept_call){event->entered, event->left, waited,
                  event->kind == EVENT_POLLS ? event->polls : 0, .traffic = traffic_of(event),
                  event->site->id, .cause_rank = -1, event->unfinished});
}

static void keep_untraced(replay *pass, const thread_replay *at, trace_time until) {
  if (pass->keeper && until > at->time)
    keeper_add(pass->keeper, at->thread,
               (kept_call){at->time, until, .site = NO_ID, .cause_rank = -1});
}

static void keep_held_call(replay *pass, held_call *call, trace_time waited_until) {
  const call_note *note = note_of(call);
  const wait_cause *last = last_cause(note);
  kept_call kept = {
      call->entered,  call->left,      waited_until - call->entered, .traffic = *held_traffic(call),
      call->site->id, .cause_rank = -1};
  if (last->thread) {
    kept.cause_rank = last->thread->process->rank;
    kept.cause_site = last->site->id;
  }
  keeper_add(pass->keeper, call->thread, kept);
}

/* ---- Calls whose partners are all known ---- */

/* Returns the time up to which the call has now waited. */
static inline trace_time charge(replay *pass, held_call *call, const wait_cause *cause,
                                trace_time from) {
  trace_time to = cause->at < call->left ? cause->at : call->left;
  if (!cause->thread || to <= from) return from;
  tally_wait(pass, call, note_of(call)->activity, cause, from, to);
  return to;
}

static inline void continue_path(replay *pass, const thread_replay *at, held_call *call) {
  const call_note *note = note_of(call);
  const wait_cause *last = last_cause(note);
  /* A cause that is not strictly earlier could close a cycle. */
  bool follows = last->thread && last->at < call->left;
  path_attach(note->after, follows ? last->path : note->before,
              rank_key((follows ? last->thread : call->thread)->process));
  trace_time own = span_in_window(at, follows ? last->at : call->entered, call->left);
  path_add(note->after, activity_key(pass, note->activity, true), own);
  path_add(note->after, rank_key(call->thread->process), own);

  path_release(&pass->paths, note->before.node);
  if (note->sender.thread) path_release(&pass->paths, note->sender.path.node);
  if (note->receiver.thread) path_release(&pass->paths, note->receiver.path.node);
  path_release(&pass->paths, note->after);
}

static void finish_call(void *context, held_call *call) {
  replay *pass = context;
  ideal_release_call(&pass->ideal, call);
  if (!note_of(call)->after) {
    path_release(&pass->paths, note_of(call)->before.node);
    return;
  }
  const thread_replay *at = &pass->threads[call->thread->id];
  trace_time kept_from = call->thread->process->all_kept_from;
  trace_time known_from = call->entered > kept_from ? call->entered : kept_from;
  trace_time waited_until = known_from;
  if (call->site->kind != FUNCTION_POLL) {
    waited_until = charge(pass, call, &note_of(call)->sender, waited_until);
    waited_until = charge(pass, call, &note_of(call)->receiver, waited_until);
  }
  if (waited_until == known_from) waited_until = call->entered;
  show(pass, at, DOING_WAITING, call->entered, waited_until);
  show(pass, at, DOING_COMMUNICATING, waited_until, call->left);
  if (pass->keeper) keep_held_call(pass, call, waited_until);
  continue_path(pass, at, call);
}

static void on_message(void *context, const transfer *send, const transfer *receive) {
  waits_from_message(&((replay *)context)->paths, send, receive);
  ideal_from_message(&((replay *)context)->ideal, send, receive);
}

static void on_probe(void *context, const transfer *send, const transfer *probe) {
  waits_from_probe(&((replay *)context)->paths, send, probe);
  ideal_from_probe(&((replay *)context)->ideal, send, probe);
}

static void on_collective(void *context, const transfer *const *parts, size_t count, bool whole) {
  waits_from_collective(&((replay *)context)->paths, parts, count, whole);
  if (whole) ideal_from_collective(&((replay *)context)->ideal, parts, count);
}

/* ---- Events ---- */

static inline path_point present_point(const thread_replay *at) {
  return (path_point){at->path, at->path->step_count};
}

/* Sums the thread's steps into a new node. */
static void seal_path(replay *pass, thread_replay *at) {
  path_node *sealed = path_begin(&pass->paths);
  path_attach(sealed, present_point(at), rank_key(at->thread->process));
  path_release(&pass->paths, at->path);
  at->path = sealed;
}

static inline void extend_path(replay *pass, thread_replay *at, const activity *what, bool in_mpi,
                               trace_time time) {
  if (at->path->step_count == PATH_STEPS) seal_path(pass, at);
  path_step(at->path, activity_key(pass, what->id, in_mpi), time);
}

static inline void work_until(replay *pass, thread_replay *at, activity *what, trace_time until) {
  if (until <= at->time) return;
  if (at->recording) {
    trace_time time = span_in_window(at, at->time, until);
    extend_path(pass, at, what, false, time);
    at->ideal.later += time;
    if (at->thread->is_main) what->work += (double)time;
    show(pass, at, DOING_COMPUTING, at->time, until);
  } else {
    keep_untraced(pass, at, until);
  }
  at->time = until;
}

static void switch_recording(replay *pass, const trace_process *process, trace_time now, bool on) {
  for (size_t index = 0; index < process->thread_count; index++) {
    thread_replay *at = &pass->threads[process->threads[index].id];
    work_until(pass, at, activity_of(pass, at, NULL), now);
    at->recording = on;
  }
}

static bool blocks_for_others(function_kind kind) {
  return kind >= FUNCTION_SEND && kind <= FUNCTION_COLLECTIVE && kind != FUNCTION_START;
}

/* Counts the work before a call, and notes since when the call may have been waiting. */
static inline activity *reach_call(replay *pass, thread_replay *at, const trace_event *event) {
  activity *what = activity_of(pass, at, event->site);
  if (!at->polling || event->site->kind != FUNCTION_POLL ||
      event->entered - at->time > LONGEST_GAP_IN_POLLING_NS)
    at->polling_since = event->entered;
  at->polling = false;
  work_until(pass, at, what, event->entered);
  at->time = event->left;
  return what;
}

/* A program that works between its polls is not waiting. */
static void take_polls(replay *pass, thread_replay *at, const trace_event *event) {
  activity *what = reach_call(pass, at, event);
  trace_time span = span_in_window(at, event->entered, event->left);
  double share = span ? (double)event->polling / (double)(event->left - event->entered) : 1;
  trace_time polling = (trace_time)(share * (double)span);
  extend_path(pass, at, what, true, polling);
  extend_path(pass, at, what, false, span - polling);
  at->ideal.later += span - polling;
  if (at->thread->is_main) what->work += (double)(span - polling);
  show_share(pass, at, DOING_WAITING, event->entered, event->left, share);
  show_share(pass, at, DOING_COMPUTING, event->entered, event->left, 1 - share);
  if (pass->keeper) keep_event(pass, event, event->polling);
  at->polling = share >= 0.5;
  pass->result.calls += event->polls;
}

/* A call with details is held: what its partners did may be known only much later. */
static inline held_call *take_call(replay *pass, thread_replay *at, const trace_event *event) {
  activity *what = reach_call(pass, at, event);
  pass->result.calls++;
  held_call *call = event->detail_count ? matcher_hold(pass->matching, event) : NULL;
  trace_time length = span_in_window(at, event->entered, event->left);
  ideal_take_call(&pass->ideal, &at->ideal, event->site->kind, length, call);
  if (call) {
    call_note *note = note_of(call);
    note->before = present_point(at);
    note->after = NULL;
    if (event->site->kind != FUNCTION_START) {
      note->after = at->path = path_hold(path_begin(&pass->paths));
      note->activity = what->id;
      note_expect(note, at->polling_since);
      if (pass->keeper) *held_traffic(call) = traffic_of(event);
      return call;
    }
    path_hold(at->path);
  }
  bool waiting = event->unfinished && blocks_for_others(event->site->kind);
  extend_path(pass, at, what, true, length);
  show(pass, at, waiting ? DOING_WAITING : DOING_COMMUNICATING, event->entered, event->left);
  if (pass->keeper) keep_event(pass, event, waiting ? event->left - event->entered : 0);
  return call;
}

/* A trace that begins at mpitap_setup_done or at mpiP's reset has no event there, and the program
 * works from then on. */
static trace_time recorded_from(const trace_event *first) {
  const trace_process *process = first->thread->process;
  const process_record *record = &process->view->record;
  bool skips_setup = record->setup_done_at && !process_traces_setup(process);
  uint64_t ticks = skips_setup ? record->setup_done_at : record->discarded_at;
  if (!ticks || process->kept_from || first->kind == EVENT_RESUME) return first->entered;
  trace_time begun = process_time(process, ticks);
  return begun < first->entered ? begun : first->entered;
}

static inline held_call *take_event(replay *pass, const trace_event *event) {
  const trace_process *process = event->thread->process;
  thread_replay *at = &pass->threads[event->thread->id];
  if (event->kind == EVENT_QUIET || event->kind == EVENT_OWN) return NULL;
  if (!pass->begun[process->id]) switch_recording(pass, process, recorded_from(event), true);
  pass->begun[process->id] = true;
  if (event->kind == EVENT_CALL) return take_call(pass, at, event);
  if (event->kind == EVENT_POLLS) take_polls(pass, at, event);
  if (event->kind == EVENT_POLLS || event->kind == EVENT_MARK) return NULL;

  work_until(pass, at, activity_of(pass, at, NULL), event->entered);
  if (event->kind == EVENT_PAUSE || event->kind == EVENT_RESUME)
    switch_recording(pass, process, event->entered, event->kind == EVENT_RESUME);
  if (event->kind == EVENT_ENTER || event->kind == EVENT_LEAVE) at->region = event->region_after;
  if (event->kind == EVENT_END) {
    pass->result.cut_short |= event->unfinished;
    at->to = within_window(at, at->time);
    keep_untraced(pass, at, pass->line->end);
  }
  return NULL;
}

/* ---- The whole ---- */

/* The path ends on the main thread that was the last to reach MPI_Finalize. */
static void total_path(replay *pass) {
  thread_replay *last = NULL;
  for (thread_replay *at = pass->threads; at < pass->threads + pass->line->threads.count; at++) {
    if (at->thread->is_main && (!last || at->to > last->to)) last = at;
  }
  uint32_t keys = activity_key(pass, (uint32_t)pass->result.activities.count, false);
  trace_time *totals = allocate(keys, sizeof *totals);
  if (last) {
    seal_path(pass, last);
    path_total(last->path, totals);
  }
  VECTOR_EACH (process, pass->line->processes)
    pass->result.ranks[process->id].on_path = totals[rank_key(process)];
  VECTOR_EACH (entry, pass->result.activities) {
    (*entry)->path_work = totals[activity_key(pass, (*entry)->id, false)];
    (*entry)->path_mpi = totals[activity_key(pass, (*entry)->id, true)];
  }
  free(totals);
}

static void total_ideal(replay *pass) {
  for (thread_replay *at = pass->threads; at < pass->threads + pass->line->threads.count; at++) {
    trace_time end = ideal_end_thread(&pass->ideal, at->ideal);
    if (at->thread->is_main) pass->result.ranks[at->thread->process->id].ideal = end - at->from;
  }
  pass->result.has_ideal = !pass->ideal.gave_up;
  ideal_free(&pass->ideal);
}

static void start_threads(replay *pass, const uint32_t *components) {
  pass->threads = allocate(pass->line->threads.count, sizeof *pass->threads);
  VECTOR_EACH (thread, pass->line->threads) {
    const trace_process *process = thread->process;
    trace_time from = process_window_start(process), to = process_window_end(process);
    pass->threads[thread->id] = (thread_replay){thread,
                                                components[process->id],
                                                NO_ID,
                                                from,
                                                to > from ? to : from,
                                                .path = path_begin(&pass->paths),
                                                ideal_start_thread(&pass->ideal, from)};
  }
}

replay_result replay_trace(const timeline *line, const uint32_t *components, overview *bins,
                           call_keeper *keeper) {
  size_t ranks = line->processes.count;
  replay pass = {line,
                 bins,
                 keeper,
                 .paths = path_tree_create(),
                 ideal_start(),
                 .begun = allocate(ranks, sizeof(bool)),
                 .kinds_waited = allocate(ranks, sizeof(uint8_t *))};
  pass.result.ranks = allocate(ranks, sizeof(rank_tally));
  start_threads(&pass, components);
  size_t note_size = sizeof(call_note) + (keeper ? sizeof(call_traffic) : 0);
  pass.matching = matcher_start(line, NULL,
                                (match_observer){&pass, note_size, on_message, on_probe,
                                                 on_collective, .released = finish_call});

  progress *bar = progress_begin("Reading the trace", merge_bytes(line, NULL));
  merge *stream = merge_start(line, NULL, bar);
  merge_allow_running_ahead(stream);
  for (const trace_event *event; (event = merge_next(stream));)
    matcher_feed(pass.matching, event, take_event(&pass, event));
  pass.result.matching = matcher_end(pass.matching, NULL);
  merge_end(stream);
  progress_end(bar);

  total_path(&pass);
  total_ideal(&pass);
  VECTOR_EACH (thread, line->threads) path_release(&pass.paths, pass.threads[thread->id].path);
  for (size_t rank = 0; rank < ranks; rank++) free(pass.kinds_waited[rank]);
  FREE_ALL(pass.kinds_waited, pass.begun, pass.threads);
  path_tree_free(&pass.paths);
  linked_free(&pass.activities);
  linked_free(&pass.waits);
  return pass.result;
}

void replay_result_free(replay_result *result) {
  VECTOR_EACH (entry, result->activities) free(*entry);
  VECTOR_EACH (entry, result->waits) free(*entry);
  FREE_ALL(result->activities.items, result->waits.items, result->ranks);
}
