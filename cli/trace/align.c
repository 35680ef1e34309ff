#include "cli/trace/align.h"

#include <math.h>
#include <string.h>

#include "cli/support/progress.h"
#include "cli/trace/clock_fit.h"
#include "cli/trace/match.h"

/* For each clock, the process that has measured it for the longest. */
typedef VECTOR(const process_view *) reference_list;

static double measured_for(const process_view *view) {
  return process_span(view, view->record.first_anchor.ticks, view->latest.ticks);
}

static reference_list share_clocks(timeline *line) {
  reference_list references = {0};
  hash_table *known = table_create(0);
  VECTOR_EACH (process, line->processes) {
    const process_view *view = process->view;
    struct {
      char boot_id[sizeof view->record.boot_id];
      uint32_t source, node;
    } key = {{0}, view->record.clock_source, view->record.boot_id[0] ? 0 : view->node->index};
    memcpy(key.boot_id, view->record.boot_id, sizeof key.boot_id);
    process->clock_id = table_intern(known, &key, sizeof key);
    if (process->clock_id == references.count) *VECTOR_ADD(references) = view;
    const process_view **reference = &references.items[process->clock_id];
    if (measured_for(view) > measured_for(*reference)) *reference = view;
  }
  table_destroy(known);

  /* For now the clocks agree on when MPI started. That keeps few messages in flight while they are
   * read, however wrong a wall clock is. */
  VECTOR_EACH (reference, references) {
    const process_record *record = &(*reference)->record;
    *VECTOR_ADD(line->clocks) =
        (trace_clock){.first_ticks = record->window_opened_at ? record->window_opened_at
                                                              : record->first_anchor.ticks,
                      .ns_per_tick = (*reference)->seconds_per_tick * 1e9};
  }
  VECTOR_EACH (process, line->processes) process->clock = &line->clocks.items[process->clock_id];
  return references;
}

static double corrected(const trace_clock *clock, uint64_t ticks) {
  double time = clock_uncorrected(clock, ticks);
  return time + clock_correction(clock, time);
}

/* Moves all clocks alike, so that the first process starts at 0. */
static void start_at_zero(timeline *line) {
  double first = INFINITY;
  VECTOR_EACH (process, line->processes)
    first = fmin(first, corrected(process->clock, process->view->record.first_anchor.ticks));
  VECTOR_EACH (clock, line->clocks) {
    if (clock->windows_per_ns == 0) clock->first_ns -= first;
    for (int knot = 0; clock->windows_per_ns != 0 && knot < CLOCK_KNOTS; knot++)
      clock->correction[knot] -= first;
  }
  line->end = 0;
  VECTOR_EACH (process, line->processes) {
    trace_time end = process_time(process, process->view->last_known_at);
    if (end > line->end) line->end = end;
  }
}

static trace_time thread_kept_from(const trace_thread *thread) {
  decoder reader;
  trace_time from = 0;
  decoder_start(&reader, thread, LEAST_DECODER_BUFFER, NULL);
  while (decoder_next(&reader) && reader.event.summary) from = reader.event.left;
  decoder_free(&reader);
  return from;
}

/* The times depend on the clocks. */
static void find_kept_stretch(timeline *line) {
  trace_time latest = 0;
  VECTOR_EACH (process, line->processes) {
    process->kept_from = 0;
    for (size_t index = 0; index < process->thread_count; index++) {
      const trace_thread *thread = &process->threads[index];
      trace_time from = thread->view->trace_starts_late ? thread_kept_from(thread) : 0;
      if (from > process->kept_from) process->kept_from = from;
    }
    if (process->kept_from > latest) latest = process->kept_from;
  }
  VECTOR_EACH (process, line->processes) process->all_kept_from = latest;
}

/* ---- Wall clocks ---- */

/* Nanoseconds from a process's first anchor, by its monotonic clock. That follows the slow steering
 * of the wall clock, which the ticks do not, and leaves out its jumps. */
static double steered_ns(const process_view *view, double ticks_on) {
  const clock_anchor *first = &view->record.first_anchor;
  double before_ticks = 0, before_ns = 0, ns_per_tick = view->seconds_per_tick * 1e9;
  for (size_t index = 0; index <= view->anchors.count && ticks_on > 0; index++) {
    const clock_anchor *anchor =
        index < view->anchors.count ? &view->anchors.items[index]->anchor : &view->latest;
    double ticks = (double)(int64_t)(anchor->ticks - first->ticks);
    double ns = (double)anchor->monotonic_ns - (double)first->monotonic_ns;
    double rate = (ns - before_ns) / (ticks - before_ticks);
    if (ticks <= before_ticks || fabs(rate / ns_per_tick - 1) > 0.01) continue;
    if (ticks >= ticks_on) return before_ns + (ticks_on - before_ticks) * rate;
    before_ticks = ticks;
    before_ns = ns;
  }
  return before_ns + (ticks_on - before_ticks) * ns_per_tick;
}

static void follow_wall_clock(trace_clock *clock, const process_view *view, int64_t zero_wall_ns,
                              double span) {
  const clock_anchor *first = &view->record.first_anchor;
  double first_wall = (double)(int64_t)((uint64_t)first->wall_ns - (uint64_t)zero_wall_ns);
  double first_time = clock_uncorrected(clock, first->ticks);
  /* By this wall clock the node did not even run at the same time as the first: it is not set. */
  if (fabs(first_wall - first_time) > span) first_wall = first_time;
  clock->windows_per_ns = CLOCK_WINDOWS / span;
  for (int knot = 0; knot < CLOCK_KNOTS; knot++) {
    double time = span * knot / CLOCK_WINDOWS;
    clock->correction[knot] =
        first_wall + steered_ns(view, (time - first_time) / clock->ns_per_tick) - time;
  }
}

static int64_t wall_at_zero(const timeline *line) {
  const trace_process *process = &line->processes.items[0];
  const clock_anchor *first = &process->view->record.first_anchor;
  return (int64_t)((uint64_t)first->wall_ns - (uint64_t)process_time(process, first->ticks));
}

/* ---- What messages prove ---- */

static void add_order(clock_bounds *bounds, const transfer *earlier, const transfer *later) {
  const held_call *from = earlier->started, *to = later->finished;
  if (to && from->thread->process->clock != to->thread->process->clock)
    clock_bounds_add(bounds, from->thread->process->clock_id, from->entered,
                     to->thread->process->clock_id, to->left);
}

static void bound_by_message(void *context, const transfer *send, const transfer *receive) {
  add_order(context, send, receive);
}

/* Whether each member is sure to get something from each other, if it gets anything. */
static bool is_dense(int32_t operation) {
  return operation == OPERATION_BARRIER || operation == OPERATION_ALLREDUCE ||
         operation == OPERATION_ALLGATHER || operation == OPERATION_ALLTOALL ||
         operation == OPERATION_REDUCE_SCATTER_BLOCK;
}

/* Each member is compared with one only, so that the pairs of nodes stay few. */
static void bound_by_collective(void *context, const transfer *const *parts, size_t count,
                                bool whole) {
  (void)whole;
  int32_t operation = parts[0]->tag;
  collective_shape shape = shape_of_operation(operation);
  if (parts[0]->membership->communicator->groups[1]) return;
  const transfer *hub = is_dense(operation) ? parts[0] : collective_root(parts, count);
  for (size_t index = 0; is_dense(operation) && index < count; index++) {
    if (transfer_rank(parts[index]) < transfer_rank(hub)) hub = parts[index];
  }
  for (size_t index = 0; hub && shape != SHAPE_NONE && index < count; index++) {
    const transfer *member = parts[index];
    bool barrier = operation == OPERATION_BARRIER;
    if (shape != SHAPE_ALL_TO_ONE && (barrier || member->bytes_received))
      add_order(context, hub, member);
    if (shape != SHAPE_ONE_TO_ALL && (barrier || member->bytes)) add_order(context, member, hub);
  }
}

static clock_bounds *read_bounds(const timeline *line, double span) {
  clock_bounds *bounds = clock_bounds_create(span);
  progress *bar = progress_begin("Aligning clocks", merge_bytes(line, NULL));
  merge *stream = merge_start(line, NULL, bar);
  merge_allow_running_ahead(stream);
  matcher *matching = matcher_start(
      line, NULL,
      (match_observer){bounds, .message = bound_by_message, .collective = bound_by_collective,
                       .across_clocks_only = true});
  for (const trace_event *event; (event = merge_next(stream));) matcher_feed(matching, event, NULL);
  matcher_end(matching, NULL);
  merge_end(stream);
  progress_end(bar);
  return bounds;
}

timeline *timeline_open(run *source) {
  timeline *line = timeline_read(source);
  if (!line->processes.count) return line;
  reference_list references = share_clocks(line);
  start_at_zero(line);
  find_kept_stretch(line);
  if (line->clocks.count > 1) {
    double span = fmax((double)line->end, 1e6);
    clock_bounds *bounds = read_bounds(line, span);
    int64_t zero_wall_ns = wall_at_zero(line);
    for (size_t id = 0; id < line->clocks.count; id++)
      follow_wall_clock(&line->clocks.items[id], references.items[id], zero_wall_ns, span);
    line->clock_quality = clock_fit(bounds, line->clocks.items, line->clocks.count);
    clock_bounds_destroy(bounds);
    start_at_zero(line);
    find_kept_stretch(line);
  }
  line->started_ns = wall_at_zero(line);
  free((void *)references.items);
  return line;
}
