#include "cli/trace/merge.h"

/* The threads share this much buffer, within the two bounds for each. */
enum { ALL_BUFFERS = 4 << 20, LEAST_BUFFER = 4 << 10, LARGEST_BUFFER = 64 << 10 };

typedef struct heap_entry {
  trace_time time;
  decoder *reader;
} heap_entry;

struct merge {
  const timeline *line;
  VECTOR(decoder) readers;
  heap_entry *heap; /* earliest first. The top is the thread whose event was given out last */
  size_t heap_size;
  bool started;
};

static bool precedes(heap_entry a, heap_entry b) {
  return a.time < b.time || (a.time == b.time && a.reader < b.reader);
}

static inline void sift_down(merge *stream, size_t at, heap_entry entry) {
  heap_entry *heap = stream->heap;
  for (size_t child; (child = 2 * at + 1) < stream->heap_size; at = child) {
    child += child + 1 < stream->heap_size && precedes(heap[child + 1], heap[child]);
    if (!precedes(heap[child], entry)) break;
    heap[at] = heap[child];
  }
  heap[at] = entry;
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
  stream->heap_size = stream->readers.count;
  stream->heap = allocate(stream->heap_size, sizeof *stream->heap);
  for (size_t at = stream->heap_size; at-- > 0;) {
    decoder *reader = &stream->readers.items[at];
    decoder_next(reader);
    sift_down(stream, at, (heap_entry){reader->event.entered, reader});
  }
  return stream;
}

const trace_event *merge_next(merge *stream) {
  if (stream->started && stream->heap_size) {
    decoder *reader = stream->heap[0].reader;
    if (decoder_next(reader))
      sift_down(stream, 0, (heap_entry){reader->event.entered, reader});
    else if (--stream->heap_size)
      sift_down(stream, 0, stream->heap[stream->heap_size]);
  }
  stream->started = true;
  return stream->heap_size ? &stream->heap[0].reader->event : NULL;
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
  free(stream->heap);
  free(stream);
}
