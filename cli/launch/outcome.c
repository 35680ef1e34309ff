#include "cli/launch/outcome.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/analyse/profile.h"
#include "cli/analyse/status/status.h"
#include "cli/formats/report.h"
#include "cli/formats/status.h"
#include "cli/launch/options.h"
#include "cli/support/message.h"
#include "cli/support/sleep.h"
#include "cli/support/units.h"

/* A script may launch thousands of times. */
enum { MOST_SUMMARIES = 8 };

/* `path`, from the current directory if it lies below that. */
static const char *shortened(const char *path) {
  char *here = getcwd(NULL, 0);
  size_t length = here ? strlen(here) : 0;
  bool below = here && !strncmp(path, here, length) && path[length] == '/';
  free(here);
  return below ? path + length + 1 : path;
}

static text_list find_runs(const launched_job *job) {
  text_list paths = {0};
  if (access(job->output, R_OK | X_OK) == 0) run_find_all(job->output, job->token, &paths);
  return paths;
}

/* Calls `look` with the status of each of the job's runs from the `first`, and counts the trues. */
typedef bool status_visitor(void *context, size_t index, const job_status *status);
static size_t visit_statuses(const launched_job *job, size_t first, const status_options *options,
                             status_visitor *look, void *context) {
  text_list paths = find_runs(job);
  size_t count = 0;
  for (size_t index = first; index < paths.count; index++) {
    run *source = run_open(shortened(paths.items[index]));
    job_status *status = source ? status_build(source, options) : NULL;
    if (status) count += look(context, index, status);
    status_destroy(status);
    if (source) run_close(source);
  }
  text_list_free(&paths);
  return count;
}

/* ---- While it runs ---- */

/* Keeps the reader from complaining of runs that are only just being made. */
static FILE *silence_messages(void) {
  FILE *out = fdopen(dup(STDERR_FILENO), "w");
  if (!out || !freopen("/dev/null", "w", stderr)) _exit(STATUS_FAILED);
  return out;
}

typedef struct hang_watch {
  FILE *out;
  double limit;
  size_t first_live;  /* the runs before this one are over */
  double reported_at; /* the last progress before the hang that was last shown */
  double pause;       /* until a run can next reach the limit */
} hang_watch;

static bool look_for_hang(void *context, size_t index, const job_status *status) {
  hang_watch *watch = context;
  double idle = INFINITY, progress_at = 0;
  VECTOR_EACH (rank, status->ranks) {
    if (rank->state != RANK_RUNNING) continue;
    idle = fmin(idle, rank->idle_seconds);
    progress_at = fmax(progress_at, rank->known_at - rank->idle_seconds);
  }
  if (!status->in_state[RANK_RUNNING]) {
    if (index == watch->first_live && !status->missing.count) watch->first_live++;
    return false;
  }
  if (idle < watch->limit) {
    watch->pause = fmin(watch->pause, watch->limit - idle);
    return false;
  }
  if (progress_at < watch->reported_at + watch->limit / 2) return false;
  watch->reported_at = progress_at;
  fprintf(watch->out, "\nmpitap: no rank has made progress for %s; the job goes on\n",
          human_seconds(idle).text);
  print_status(watch->out, status, STATUS_BRIEF);
  fflush(watch->out);
  return true;
}

void outcome_watch(void *context) {
  const launched_job *job = context;
  hang_watch watch = {
      .out = silence_messages(), .limit = job->hang_after, .pause = job->hang_after};
  for (;;) {
    /* The floor keeps a buffered run, whose data stand still between flushes, from being read
     * over and over. */
    sleep_seconds(fmax(watch.pause, fmax(0.1, watch.limit / 10)));
    watch.pause = watch.limit;
    visit_statuses(job, watch.first_live, NULL, look_for_hang, &watch);
  }
}

typedef struct interruption {
  FILE *out;
  int signal_number;
} interruption;

static bool show_interrupted(void *context, size_t index, const job_status *status) {
  (void)index;
  const interruption *event = context;
  if (!status->in_state[RANK_RUNNING]) return false;
  fprintf(event->out, "\nmpitap: got signal %d (%s); this is where the ranks were\n",
          event->signal_number, strsignal(event->signal_number));
  print_status(event->out, status, STATUS_BRIEF);
  fflush(event->out);
  return true;
}

static size_t first_shown(const text_list *paths) {
  return paths->count > MOST_SUMMARIES ? paths->count - MOST_SUMMARIES : 0;
}

bool outcome_interrupted(void *context, int signal_number) {
  if (!launch_switch(SETTING_SUMMARY)) return false;
  interruption event = {silence_messages(), signal_number};
  text_list paths = find_runs(context);
  size_t first = first_shown(&paths);
  text_list_free(&paths);
  status_options options = {.before_signal = true};
  return visit_statuses(context, first, &options, show_interrupted, &event) > 0;
}

/* ---- At its end ---- */

static bool any_rank_is(const profile *model, rank_state state) {
  VECTOR_EACH (rank, model->ranks) {
    if (rank->state == state) return true;
  }
  return false;
}

/* A launcher may return before the ranks that it has killed are gone. */
static void let_ranks_end(run *source) {
  bool running = true;
  for (double pause = 0.01; running && pause < 1; pause *= 2) {
    sleep_seconds(pause);
    job_status *status = status_build(source, NULL);
    running = status && status->in_state[RANK_RUNNING] > 0;
    status_destroy(status);
  }
}

static void print_final_status(run *source) {
  job_status *status = status_build(source, NULL);
  if (!status) return;
  fputc('\n', stderr);
  print_status(stderr, status, STATUS_BRIEF);
  status_destroy(status);
}

static void print_run(const char *path, bool status_shown) {
  run *source = run_open(shortened(path));
  if (!source) return;
  source->launcher_ended = true;
  profile *model = profile_build(source, NULL);
  if (model && any_rank_is(model, RANK_RUNNING)) {
    let_ranks_end(source);
    profile_destroy(model);
    model = profile_build(source, NULL);
  }
  if (model) {
    bool ended_badly = any_rank_is(model, RANK_DIED) || any_rank_is(model, RANK_ABORTED);
    if (ended_badly && !status_shown) print_final_status(source);
    if (ended_badly || status_shown) model->diagnoses.count = 0; /* the status gave them */
    fputc('\n', stderr);
    print_summary(stderr, model);
    profile_destroy(model);
  }
  run_close(source);
}

static void note_command(const launched_job *job, const text_list *paths) {
  text_builder line;
  FILE *out = text_begin(&line);
  for (char *const *word = job->command; *word; word++) {
    char *quoted = text_for_shell(*word);
    fprintf(out, "%s%s", word > job->command ? " " : "", quoted);
    free(quoted);
  }
  text_end(&line);
  VECTOR_EACH (path, *paths) run_note_launch_command(*path, line.text);
  free(line.text);
}

void outcome_print(const launched_job *job, const job_result *result) {
  text_list paths = find_runs(job);
  note_command(job, &paths);
  bool explained = unrecorded_take_mark(job);
  if (paths.count == 0 && explained) message("nothing was recorded, for the reason given above");
  if (paths.count == 0 && !explained) unrecorded_explain(job, result->status);
  if (launch_switch(SETTING_SUMMARY)) {
    if (first_shown(&paths) > 0)
      message("the job made %zu runs, of which these are the last %d; 'mpitap list' shows all",
              paths.count, MOST_SUMMARIES);
    for (size_t index = first_shown(&paths); index < paths.count; index++)
      print_run(paths.items[index], result->shown);
  }
  text_list_free(&paths);
}
