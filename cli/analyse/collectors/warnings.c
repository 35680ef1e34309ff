/* Says what the ranks' records lack. Ranks with the same trouble share a sentence. */
#include <string.h>

#include "cli/analyse/collectors/collectors.h"
#include "cli/analyse/rank_names.h"
#include "core/base/settings.h"

/* A key starts with one of these, which also orders the warnings. */
enum { ABOUT_ENDING = '0', ABOUT_LOSS = '1', ABOUT_NOTE = '2' };
enum { MOST_SENTENCES = 1000 };

typedef struct warning_sums {
  pthread_mutex_t lock;
  hash_table *sentences; /* -> rank_list */
  bool overflowed;
} warning_sums;

static void *start_sums(size_t workers) {
  (void)workers;
  warning_sums *all = allocate(1, sizeof *all);
  *all = (warning_sums){PTHREAD_MUTEX_INITIALIZER, table_create(sizeof(rank_list)), false};
  return all;
}

static void add(warning_sums *all, int rank, char about, const char *format, ...) PRINTF_LIKE(4);
static void add(warning_sums *all, int rank, char about, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments), *key = format_text("%c%s", about, text);
  va_end(arguments);
  pthread_mutex_lock(&all->lock);
  if (about == ABOUT_NOTE && table_count(all->sentences) >= MOST_SENTENCES &&
      table_find(all->sentences, key, strlen(key)) == TABLE_ABSENT)
    all->overflowed = true;
  else
    rank_list_add(table_at(all->sentences, key, strlen(key)), rank, rank);
  pthread_mutex_unlock(&all->lock);
  FREE_ALL(text, key);
}

static void add_ending(warning_sums *all, const process_view *process) {
  const process_record *record = &process->record;
  const char *limit = record->flags & PROCESS_BUFFERED ? "the last flush" : "the last sign of life";
  if (process->state == RANK_RUNNING)
    add(all, process->rank, ABOUT_ENDING, "%s still running; the figures are those %s",
        process->state_certain ? "the job is" : "the job seems to be",
        process->data_age > 0 ? "of the last write" : "so far");
  else if (process->state == RANK_ABORTED)
    add(all, process->rank, ABOUT_ENDING, "MPI_Abort was called with code %d", record->abort_code);
  else if (process->state == RANK_DIED && record->state == PROCESS_EXITED)
    add(all, process->rank, ABOUT_ENDING, "the program exited without MPI_Finalize");
  else if (process->state == RANK_DIED)
    add(all, process->rank, ABOUT_ENDING, "the program %s before its end; the figures stop at %s",
        process->state_certain ? "died" : "seems to have died", limit);
}

static void add_losses(warning_sums *all, const process_view *process) {
  static const struct {
    uint32_t loss;
    const char *text;
  } losses[] = {
      {LOST_MEMORY, "mpitap ran out of memory, so the record is partial"},
      {LOST_TO_QUOTA,
       "mpitap's tables reached their limit, so later sites, names or peers are missing"},
      {LOST_TRACE_END,
       "the trace stopped at its limit, but the profile is whole; see --trace-limit and "
       "--trace-keep"},
      {LOST_HEARTBEAT,
       "mpitap could not start its thread, so there was no heartbeat and no timed flush"},
  };
  const process_record *record = &process->record;
  char reason[128];
  if (record->losses & LOST_FILE_SPACE)
    add(all, process->rank, ABOUT_LOSS,
        "the run file could not be written (%s), so the record is partial",
        strerror_r(record->lost_errno, reason, sizeof reason));
  for (size_t i = 0; i < COUNT_OF(losses); i++) {
    if (record->losses & losses[i].loss) add(all, process->rank, ABOUT_LOSS, "%s", losses[i].text);
  }
  if (process->skipped)
    add(all, process->rank, ABOUT_LOSS,
        "--skip left out the calls of %s; their time counts as outside MPI", process->skipped);
  if (record->discarded_at)
    add(all, process->rank, ABOUT_LOSS,
        "MPI_Pcontrol(2) discarded what had been recorded before it");
}

static void add_process(void *sums, const visited_process *from) {
  warning_sums *all = sums;
  const process_view *process = from->process;
  add_ending(all, process);
  add_losses(all, process);
  const char *until = process_setting(process, setting_table[SETTING_SETUP_UNTIL].name);
  if (until && *until && !process->record.setup_done_at && process->state != RANK_RUNNING)
    add(all, process->rank, ABOUT_NOTE,
        "--setup-until %s ended no set-up, as that time or region never came", until);
  VECTOR_EACH (note, process->notes) {
    if ((*note)->frame)
      add(all, process->rank, ABOUT_NOTE, "%s: %s",
          process_place(process, (*note)->frame)->position, (*note)->text);
    else
      add(all, process->rank, ABOUT_NOTE, "%s", (*note)->text);
  }
}

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  (void)everyone;
  warning_sums *all = sums;
  VECTOR(const char *) keys = {0};
  for (uint32_t i = 0; i < table_count(all->sentences); i++)
    *VECTOR_ADD(keys) = table_key(all->sentences, i, NULL);
  VECTOR_SORT(keys, by_text);
  VECTOR_EACH (key, keys) {
    rank_list *ranks = table_at(all->sentences, *key, strlen(*key));
    char *who = ranks_aside(model->component_map, ranks);
    profile_warn(model, "%s (%s)", *key + 1, who);
    free(who);
    rank_list_free(ranks);
  }
  if (all->overflowed) profile_warn(model, "the ranks gave more warnings than these");
  free((void *)keys.items);
  table_destroy(all->sentences);
  free(all);
}

const collector warnings_collector = {start_sums, add_process, finish_sums};
