/* Says what the ranks' records lack. Ranks with the same trouble share a sentence. */
#include <string.h>

#include "cli/analyse/gather.h"
#include "cli/analyse/rank_names.h"

/* A key starts with one of these, which also orders the warnings. */
enum { ABOUT_ENDING = '0', ABOUT_LOSS = '1', ABOUT_NOTE = '2' };
enum { MOST_SENTENCES = 1000 };

struct warning_collector {
  pthread_mutex_t lock;
  table *sentences; /* -> rank_list */
  bool overflowed;
};

warning_collector *warnings_create(void) {
  warning_collector *collector = allocate(1, sizeof *collector);
  *collector =
      (warning_collector){PTHREAD_MUTEX_INITIALIZER, table_create(sizeof(rank_list)), false};
  return collector;
}

static void add(warning_collector *collector, int rank, char about, const char *format, ...)
    PRINTF_LIKE(4);
static void add(warning_collector *collector, int rank, char about, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments), *key = format_text("%c%s", about, text);
  va_end(arguments);
  pthread_mutex_lock(&collector->lock);
  if (about == ABOUT_NOTE && table_count(collector->sentences) >= MOST_SENTENCES &&
      table_find(collector->sentences, key, strlen(key)) == TABLE_ABSENT)
    collector->overflowed = true;
  else
    rank_list_add(table_at(collector->sentences, key, strlen(key)), rank, rank);
  pthread_mutex_unlock(&collector->lock);
  free(text);
  free(key);
}

static void add_ending(warning_collector *collector, const process_view *process) {
  const process_record *record = &process->record;
  const char *limit = record->flags & PROCESS_BUFFERED ? "the last flush" : "the last sign of life";
  if (process->state == RANK_RUNNING)
    add(collector, process->rank, ABOUT_ENDING, "%s still running; the figures are those %s",
        process->state_certain ? "the job is" : "the job seems to be",
        process->data_age > 0 ? "of the last write" : "so far");
  else if (process->state == RANK_ABORTED)
    add(collector, process->rank, ABOUT_ENDING, "MPI_Abort was called with code %d",
        record->abort_code);
  else if (process->state == RANK_DIED && record->state == PROCESS_EXITED)
    add(collector, process->rank, ABOUT_ENDING, "the program exited without MPI_Finalize");
  else if (process->state == RANK_DIED)
    add(collector, process->rank, ABOUT_ENDING,
        "the program %s before its end; the figures stop at %s",
        process->state_certain ? "died" : "seems to have died", limit);
}

static void add_losses(warning_collector *collector, const process_view *process) {
  static const struct {
    uint32_t loss;
    const char *text;
  } losses[] = {
      {LOST_MEMORY, "mpitap ran out of memory, so the record is partial"},
      {LOST_TO_QUOTA,
       "mpitap's tables reached their limit, so later sites, names or peers are missing"},
      {LOST_TRACE_END,
       "the trace stopped at its limit, but the profile is whole; see --trace-limit"},
      {LOST_HEARTBEAT,
       "mpitap could not start its thread, so there was no heartbeat and no timed flush"},
  };
  const process_record *record = &process->record;
  char reason[128];
  if (record->losses & LOST_FILE_SPACE)
    add(collector, process->rank, ABOUT_LOSS,
        "the run file could not be written (%s), so the record is partial",
        strerror_r(record->lost_errno, reason, sizeof reason));
  for (size_t i = 0; i < COUNT_OF(losses); i++) {
    if (record->losses & losses[i].loss)
      add(collector, process->rank, ABOUT_LOSS, "%s", losses[i].text);
  }
  if (record->discarded_at)
    add(collector, process->rank, ABOUT_LOSS,
        "MPI_Pcontrol(2) discarded what had been recorded before it");
}

void warnings_add(warning_collector *collector, const process_view *process) {
  add_ending(collector, process);
  add_losses(collector, process);
  VECTOR_EACH (note, process->notes) {
    if ((*note)->frame)
      add(collector, process->rank, ABOUT_NOTE, "%s: %s",
          process_place(process, (*note)->frame)->position, (*note)->text);
    else
      add(collector, process->rank, ABOUT_NOTE, "%s", (*note)->text);
  }
}

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void warnings_finish(warning_collector *collector, profile *model) {
  VECTOR(const char *) keys = {0};
  for (uint32_t i = 0; i < table_count(collector->sentences); i++)
    *VECTOR_ADD(keys) = table_key(collector->sentences, i, NULL);
  VECTOR_SORT(keys, by_text);
  VECTOR_EACH (key, keys) {
    rank_list *ranks = table_at(collector->sentences, *key, strlen(*key));
    char *who = ranks_aside(model->roster, ranks);
    profile_warn(model, "%s (%s)", *key + 1, who);
    free(who);
    rank_list_free(ranks);
  }
  if (collector->overflowed) profile_warn(model, "the ranks gave more warnings than these");
  free((void *)keys.items);
  table_destroy(collector->sentences);
  free(collector);
}
