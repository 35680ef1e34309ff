#include "cli/trace/merge.h"

/* The threads share this much buffer, within the two bounds for each. */
enum { ALL_BUFFERS = 4 << 20, LEAST_BUFFER = 4 << 10, LARGEST_BUFFER = 64 << 10 };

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
  bool started;
};

static contender play_all(merge *stream, size_t match) {
  if (match >= stream->readers.count) {
    size_t reader = match - stream->readers.count;
    decoder_next(&stream->readers.items[reader]);
    return (contender){stream->readers.items[reader].event.entered, reader};
  }
  contender one = play_all(stream, 2 * match), other = play_all(stream, 2 * match + 1);
  stream->losers[match] = other.time < one.time ? one : other;
  return other.time < one.time ? other : one;
}

static inline contender play_up(merge *stream, contender rising) {
  for (size_t match = (stream->readers.count + rising.reader) / 2; match > 0; match /= 2) {
    contender *held = &stream->losers[match];
    trace_time swap = -(trace_time)(held->time < rising.time);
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
  stream->losers = allocate(stream->readers.count, sizeof *stream->losers);
  stream->winner = stream->readers.count ? play_all(stream, 1) : (contender){NEVER, 0};
  return stream;
}

const trace_event *merge_next(merge *stream) {
  if (stream->started && stream->winner.time != NEVER) {
    decoder *reader = &stream->readers.items[stream->winner.reader];
    trace_time time = decoder_next(reader) ? reader->event.entered : NEVER;
    stream->winner = play_up(stream, (contender){time, stream->winner.reader});
  }
  stream->started = true;
  return stream->winner.time == NEVER ? NULL : &stream->readers.items[stream->winner.reader].event;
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
  free(stream->readers.items);
  free(stream->losers);
  free(stream);
}
