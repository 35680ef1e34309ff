/* Puts into sentences what a profile shows without a trace. */
#include <string.h>

#include "cli/analyse/gather.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

/* A finding needs this share of the run at stake, and more time than start-up noise explains. */
static const double least_share = 0.05, least_seconds = 0.005;
/* Start-up and file access are rightly part of any run, and need more. */
static const double least_setup_share = 0.2, least_io_share = 0.1;

static bool matters(const profile *model, double seconds) {
  return seconds >= least_share * model->load.longest_seconds && seconds >= least_seconds;
}

static human share_of_run(const profile *model, double seconds) {
  return human_percent(seconds / model->load.longest_seconds);
}

/* Names the region that explains most of a rank's excess, if one does. */
static const char *uneven_region(profile *model, const component_profile *component, int rank,
                                 double excess) {
  const region_profile *worst = NULL;
  double most = excess / 2;
  VECTOR_EACH (region, model->regions) {
    if (&model->components.items[region->component] != component || region->max_work_rank != rank)
      continue;
    double spread = region->max_work_seconds - region->work_seconds / component->load.ranks;
    if (spread <= most) continue;
    most = spread;
    worst = region;
  }
  return worst ? profile_text(model, ", mostly in %s", worst->name) : "";
}

static void find_imbalance(profile *model, const component_profile *component) {
  const load_profile *load = &component->load;
  if (component->server || load->ranks < 2) return;
  const rank_profile *busiest = &model->ranks.items[load->most_loaded];
  double excess = busiest->outside_seconds - load->mean_outside_seconds;
  double seconds = excess * load->ranks / model->load.ranks;
  if (!matters(model, seconds)) return;
  char *rank = profile_rank_label(model, busiest->rank);
  profile_add_finding(
      model, "imbalance", "ranks", seconds,
      "Work is uneven: rank %s computes %s longer than %s mean%s. That is %s of the run.", rank,
      human_seconds(excess).text, model->components.count > 1 ? "its component's" : "the",
      uneven_region(model, component, busiest->rank, excess), share_of_run(model, excess).text)
      ->row = load->most_loaded;
  free(rank);
}

static const char *split_advice(profile *model) {
  enum { MOST_LISTED = 8 };
  if (isnan(model->coupling.suggested_seconds) || model->components.count > MOST_LISTED) return "";
  text_builder split;
  FILE *out = text_begin(&split);
  const char *separator = "";
  VECTOR_EACH (component, model->components) {
    if (!component->suggested_ranks) continue;
    fprintf(out, "%s%s %d", separator, component->name, component->suggested_ranks);
    separator = ", ";
  }
  const char *advice =
      profile_text(model,
                   " Estimate, assuming that each scales perfectly: with the ranks split as %s, "
                   "the run takes %s.",
                   text_end(&split), human_seconds(model->coupling.suggested_seconds).text);
  free(split.text);
  return advice;
}

static void find_bottleneck(profile *model) {
  double seconds = model->coupling.cost * model->load.longest_seconds;
  /* A selection may lack the very ranks that hold the job back. */
  if (omits_ranks(model) || !matters(model, seconds)) return;
  const component_profile *slowest = &model->components.items[model->coupling.bottleneck];
  const component_profile *waiter = NULL;
  double longest = 0;
  VECTOR_EACH (component, model->components) {
    VECTOR_EACH (wait, component->waits_for) {
      if (component->server || wait->component != model->coupling.bottleneck ||
          wait->seconds <= longest)
        continue;
      longest = wait->seconds;
      waiter = component;
    }
  }
  const char *how = matters(model, longest)
                        ? profile_text(model, "%s waits up to %s for it", waiter->name,
                                       human_seconds(longest).text)
                        : profile_text(model, "it is busy for %s, the longest of all",
                                       human_seconds(slowest->busy_seconds).text);
  profile_add_finding(model, "coupling", "components", seconds, "%s holds the job back: %s.%s",
                      slowest->name, how, split_advice(model))
      ->row = model->coupling.bottleneck;
}

static void suggest_servers(profile *model, const char *evidence, uint32_t row, const char *who,
                            const char *argument, double idle_seconds) {
  double seconds = idle_seconds / model->load.ranks;
  if (seconds < least_seconds) return;
  char *quoted = text_for_shell(argument);
  profile_add_finding(model, "servers", evidence, seconds,
                      "Nearly all the time of %s is in MPI. If that is I/O serving, report with "
                      "--servers %s to keep it out of the figures.",
                      who, quoted)
      ->row = row;
  free(quoted);
}

/* Servers within one program show as a few idle ranks among busy ones. */
static void find_idle_ranks(profile *model) {
  enum { MOST_RANGES = 4 };
  rank_list idle = {0};
  double idle_seconds = 0;
  VECTOR_EACH (rank, model->ranks) {
    if (!(ratio(rank->mpi_seconds, rank->seconds) >= 0.95)) continue;
    rank_list_add(&idle, rank->rank, rank->rank);
    idle_seconds += rank->mpi_seconds;
  }
  double others_share =
      ratio(model->load.mpi_seconds - idle_seconds, model->load.seconds - idle_seconds);
  if (idle.count && idle.count <= MOST_RANGES && 3 * rank_list_size(&idle) <= model->ranks.count &&
      others_share < 0.5) {
    char *who = rank_list_phrase(&idle, 0), *list = rank_list_text(&idle, 0);
    suggest_servers(model, "ranks",
                    (uint32_t)(profile_rank(model, idle.items->first) - model->ranks.items), who,
                    list, idle_seconds);
    free(who);
    free(list);
  }
  rank_list_free(&idle);
}

static void find_servers(profile *model) {
  /* In a job that hangs, any rank may sit in MPI. */
  if (model->run.ranks_in_state[RANK_FINISHED] == 0) return;
  if (model->components.count == 1) find_idle_ranks(model);
  VECTOR_EACH (component, model->components) {
    if (component->seems_server)
      suggest_servers(model, "components", (uint32_t)(component - model->components.items),
                      component->name, component->name, component->load.mpi_seconds);
  }
}

/* Small calls that take long are waiting for something else, and fewer of them would not help. */
static void find_tiny_messages(profile *model) {
  enum { TINY_BYTES = 256, LEAST_CALLS_A_RANK = 1000 };
  static const double slow_call = 50e-6;
  const size_profile *worst = NULL;
  uint64_t calls = 0;
  double seconds = 0;
  VECTOR_EACH (size, model->sizes) {
    if (size->bytes_up_to > TINY_BYTES || size->seconds > slow_call * (double)size->calls) continue;
    if (size->bytes_up_to == 0 && size->kind == FUNCTION_COLLECTIVE) continue;
    calls += size->calls;
    seconds += size->seconds / (double)model->ranks.count;
    if (!worst || size->seconds > worst->seconds) worst = size;
  }
  if (!matters(model, seconds) || calls < LEAST_CALLS_A_RANK * model->ranks.count) return;
  profile_add_finding(model, "tiny_messages", "sizes", seconds,
                      "%s calls move %s or less each, and take %s of the run, most of all %s. "
                      "Fewer, larger messages would cost less.",
                      human_count(calls).text, human_bytes(TINY_BYTES).text,
                      share_of_run(model, seconds).text, worst->function)
      ->row = (uint32_t)(worst - model->sizes.items);
}

/* The mean time in the sites of one kind, their failed polls, and the index of the costliest. */
static call_totals sum_of_kind(const profile *model, function_kind kind, uint32_t *costliest) {
  call_totals sum = {0};
  *costliest = NO_ID;
  VECTOR_EACH (site, model->sites) {
    if (site->kind != kind) continue;
    if (*costliest == NO_ID) *costliest = (uint32_t)(site - model->sites.items);
    sum.mean_seconds += site->total.mean_seconds;
    sum.failed_polls += site->total.failed_polls;
  }
  return sum;
}

static void find_polling(profile *model) {
  enum { LEAST_FAILED_POLLS = 100 };
  uint32_t row;
  call_totals polls = sum_of_kind(model, FUNCTION_POLL, &row);
  if (!matters(model, polls.mean_seconds) || polls.failed_polls < LEAST_FAILED_POLLS) return;
  const site_profile *site = &model->sites.items[row];
  profile_add_finding(model, "polling", "sites", polls.mean_seconds,
                      "Polling takes %s of the run: %s polls found nothing, most of all %s at %s. "
                      "That time is waiting.",
                      share_of_run(model, polls.mean_seconds).text,
                      human_count(polls.failed_polls).text, site->function, site->place->position)
      ->row = row;
}

static void find_file_access(profile *model) {
  uint32_t row;
  double seconds = sum_of_kind(model, FUNCTION_IO, &row).mean_seconds;
  if (!matters(model, seconds) || seconds < least_io_share * model->load.longest_seconds) return;
  const site_profile *site = &model->sites.items[row];
  profile_add_finding(model, "file_access", "sites", seconds,
                      "MPI-IO takes %s of the run, most of all %s at %s.",
                      share_of_run(model, seconds).text, site->function, site->place->position)
      ->row = row;
}

static void find_long_setup(profile *model) {
  double seconds = model->phases.setup.longest_seconds;
  if (!matters(model, seconds) || seconds < least_setup_share * model->load.longest_seconds) return;
  profile_add_finding(model, "setup", "phases", seconds,
                      "Set-up takes %s, %s of the run. A longer run would show other figures.",
                      human_seconds(seconds).text, share_of_run(model, seconds).text);
}

void findings_analyse(profile *model) {
  VECTOR_EACH (component, model->components) find_imbalance(model, component);
  find_bottleneck(model);
  find_servers(model);
  find_tiny_messages(model);
  find_polling(model);
  find_file_access(model);
  find_long_setup(model);
}
