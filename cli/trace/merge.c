#include "cli/trace/merge.h"

/* The threads share this much buffer, within the two bounds for each. */
enum { ALL_BUFFERS = 4 << 20, LEAST_BUFFER = 4 << 10, LARGEST_BUFFER = 64 << 10 };

/* The events of one thread in a lap. More would only keep more messages in flight. */
enum { MOST_AHEAD = 32 };

static const trace_time NEVER = INT64_MAX;

typedef struct contender {
  trace_time time;
  size_t reader;
} contender;

/* A knock-out tournament, in which each match keeps its loser. Reader r first plays in match
 * (count + r) / 2, and the winner of match m goes on to m / 2. Which thread comes next is anyone's
 * guess, so unlike a heap this is worth writing without branches. */
struct merge {
  const timeline *line;
  VECTOR(decoder) readers;
  contender *losers;
  contender winner;
  decoder *spent; /* the reader whose event was given last, or NULL */

  /* A lap goes through the readers in their order, and takes from each what needs no turn. */
  trace_time *runs_from; /* by reader: the time that the stream must pass for it to be in a lap */
  size_t turns;          /* since the last lap */
  size_t runner;         /* the reader that the lap has reached; beyond the last between laps */
  int ahead;             /* events that it has given */
  bool *silent;          /* by process: its trace has not begun, or recording is off */
  size_t silent_count;
};

static inline trace_time next_time(const decoder *reader) {
  return reader->ended ? NEVER : reader->event.entered;
}

/* A tie goes to the lower rank, so that the order does not depend on who played when. */
static inline bool beats(contender one, contender other) {
  return one.time - (one.reader < other.reader) < other.time;
}

static contender play_all(merge *stream, size_t match) {
  if (match >= stream->readers.count) {
    size_t reader = match - stream->readers.count;
    return (contender){next_time(&stream->readers.items[reader]), reader};
  }
  contender one = play_all(stream, 2 * match), other = play_all(stream, 2 * match + 1);
  stream->losers[match] = beats(other, one) ? one : other;
  return beats(other, one) ? other : one;
}

static inline contender play_up(merge *stream, contender rising) {
  for (size_t match = (stream->readers.count + rising.reader) / 2; match > 0; match /= 2) {
    contender *held = &stream->losers[match];
    trace_time swap = -(trace_time)beats(*held, rising);
    trace_time times = (held->time ^ rising.time) & swap;
    size_t readers = (held->reader ^ rising.reader) & (size_t)swap;
    *held = (contender){held->time ^ times, held->reader ^ readers};
    rising = (contender){rising.time ^ times, rising.reader ^ readers};
  }
  return rising;
}

uint64_t merge_bytes(const timeline *line, const rank_list *ranks) {
  uint64_t bytes = 0;
  VECTOR_EACH (process, line->processes) {
    if (ranks_select(ranks, process->rank)) bytes += process_trace_bytes(process);
  }
  return bytes;
}

static void add_readers(merge *stream, int first_rank, int last_rank, struct progress *bar) {
  const timeline *line = stream->line;
  size_t buffer = ALL_BUFFERS / (line->threads.count + 1);
  buffer = buffer < LEAST_BUFFER ? LEAST_BUFFER : buffer > LARGEST_BUFFER ? LARGEST_BUFFER : buffer;
  for (int rank = first_rank; rank <= last_rank && (size_t)rank < line->by_rank.count; rank++) {
    const trace_process *process = timeline_process(line, rank);
    for (size_t thread = 0; process && thread < process->thread_count; thread++)
      decoder_start(VECTOR_ADD(stream->readers), &process->threads[thread], buffer, bar);
  }
}

merge *merge_start(const timeline *line, const rank_list *ranks, struct progress *bar) {
  merge *stream = allocate(1, sizeof *stream);
  stream->line = line;
  if (ranks && ranks->count) {
    VECTOR_EACH (range, *ranks) add_readers(stream, range->first, range->last, bar);
  } else {
    add_readers(stream, 0, MOST_RANKS, bar);
  }
  VECTOR_EACH (reader, stream->readers) decoder_next(reader);
  stream->runner = stream->readers.count;
  stream->losers = allocate(stream->readers.count, sizeof *stream->losers);
  stream->winner = stream->readers.count ? play_all(stream, 1) : (contender){NEVER, 0};
  return stream;
}

/* ---- Running ahead ---- */

static inline void set_silent(merge *stream, const trace_process *process, bool silent) {
  if (stream->silent[process->id] == silent) return;
  stream->silent[process->id] = silent;
  stream->silent_count = silent ? stream->silent_count + 1 : stream->silent_count - 1;
}

void merge_allow_running_ahead(merge *stream) {
  stream->runs_from = allocate(stream->readers.count, sizeof *stream->runs_from);
  stream->silent = allocate(stream->line->processes.count, sizeof *stream->silent);
  for (size_t reader = 0; reader < stream->readers.count; reader++) {
    stream->runs_from[reader] = NEVER;
    set_silent(stream, stream->readers.items[reader].event.thread->process, true);
  }
}

/* Whether the matcher makes the same of an event whenever it comes. Collectives are gathered in the
 * order of time, and what is made of polls, cancellations and pauses depends on who else is where.
 */
static inline bool needs_no_turn(const trace_event *event) {
  if (event->kind != EVENT_CALL) return event->kind == EVENT_ENTER || event->kind == EVENT_LEAVE;
  if (event->site->kind == FUNCTION_POLL || event->unfinished) return false;
  for (size_t index = 0; index < event->detail_count; index++) {
    const trace_detail *detail = &event->details[index];
    if (detail->kind == DETAIL_DONE ? detail->number != OUTCOME_COMPLETED
                                    : detail->kind > DETAIL_RECEIVED)
      return false;
  }
  return true;
}

/* A thread may run ahead from a call until a pause, if its process has no other. */
static inline void note_turn(merge *stream, const trace_event *event) {
  trace_time *runs_from = &stream->runs_from[stream->winner.reader];
  if (event->kind == EVENT_PAUSE) set_silent(stream, event->thread->process, true);
  if (shows_recording(event) || (event->kind == EVENT_END && event->thread->is_main))
    set_silent(stream, event->thread->process, false);
  if (event->kind == EVENT_PAUSE) *runs_from = NEVER;
  if (event->kind == EVENT_CALL && *runs_from == NEVER && event->thread->process->thread_count == 1)
    *runs_from = event->entered;
  stream->turns++;
}

/* A lap ends with a new tournament, so the turns between two must be enough to pay for that. The
 * matcher gives up on what piles up for a silent process, so nothing may reach one early. */
static inline bool lap_is_due(const merge *stream) {
  return stream->runs_from && !stream->silent_count && stream->turns > stream->readers.count / 2 &&
         needs_no_turn(&stream->readers.items[stream->winner.reader].event);
}

/* NULL at the end of the lap. */
static inline decoder *next_in_lap(merge *stream) {
  for (; stream->runner < stream->readers.count; stream->runner++, stream->ahead = 0) {
    trace_time *runs_from = &stream->runs_from[stream->runner];
    if (stream->ahead ? stream->ahead == MOST_AHEAD : *runs_from > stream->winner.time) continue;
    decoder *reader = &stream->readers.items[stream->runner];
    if (!needs_no_turn(&reader->event)) continue;
    if (stream->ahead++ == 0 && stream->runner + 1 < stream->readers.count)
      decoder_prefetch(reader + 1);
    *runs_from = reader->event.entered;
    reader->event.ahead = true;
    return reader;
  }
  stream->turns = 0;
  stream->winner = play_all(stream, 1);
  return NULL;
}

/* ---- The stream ---- */

static inline decoder *next_reader(merge *stream) {
  if (stream->runner == stream->readers.count) {
    if (stream->spent)
      stream->winner =
          play_up(stream, (contender){next_time(stream->spent), stream->winner.reader});
    if (stream->winner.time != NEVER && lap_is_due(stream)) stream->runner = 0;
  }
  decoder *reader = stream->runner < stream->readers.count ? next_in_lap(stream) : NULL;
  if (reader || stream->winner.time == NEVER) return reader;
  reader = &stream->readers.items[stream->winner.reader];
  reader->event.ahead = false;
  decoder_prefetch(reader);
  if (stream->runs_from) note_turn(stream, &reader->event);
  return reader;
}

const trace_event *merge_next(merge *stream) {
  if (stream->spent) decoder_next(stream->spent);
  stream->spent = next_reader(stream);
  return stream->spent ? &stream->spent->event : NULL;
}

void merge_end(merge *stream) {
  rank_list damaged = {0};
  VECTOR_EACH (reader, stream->readers) {
    int rank = reader->event.thread->process->rank;
    if (reader->damaged) rank_list_add(&damaged, rank, rank);
    decoder_free(reader);
  }
  if (damaged.count) {
    char *ranks = rank_list_phrase(&damaged, 8);
    run_warn(stream->line->source, "the trace of %s is damaged, and is read only up to the damage",
             ranks);
    free(ranks);
  }
  rank_list_free(&damaged);
  FREE_ALL(stream->readers.items, stream->losers, stream->runs_from, stream->silent, stream);
}
