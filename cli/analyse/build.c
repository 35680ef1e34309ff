/* Reads a run once, feeds the collectors, and runs the analyses in their order. */
#include <string.h>

#include "cli/analyse/collectors/collectors.h"
#include "cli/analyse/course_loads.h"
#include "cli/analyse/findings/findings.h"
#include "cli/support/message.h"
#include "cli/support/text.h"

#define COLLECTOR_ADDRESS(name) &name##_collector,
static const collector *const collectors[] = {COLLECTORS(COLLECTOR_ADDRESS)};

typedef struct gathering {
  const profile_options *options;
  void *sums[COUNT_OF(collectors)];
  pthread_mutex_t lock; /* for the rest */
  profile *model;
  census everyone;
  int describing_rank; /* whose command and settings stand for the run's */
} gathering;

static void describe_run(profile *model, const process_view *process) {
  run_facts *facts = &model->run;
  facts->command = table_text(model->texts, process->command);
  facts->mpi = table_text(model->texts, process->mpi);
  facts->version = table_text(model->texts, process->version);
  facts->settings.count = 0;
  VECTOR_EACH (setting, process->settings)
    *VECTOR_ADD(facts->settings) = table_text(model->texts, *setting);
}

static void gather_process(void *context, size_t worker, const process_view *process) {
  gathering *all = context;
  const process_record *record = &process->record;
  const rank_list *selection = &all->options->ranks;
  component_key key = component_map_add(all->model->component_map, process);
  rank_facts facts = {
      .row = {.rank = process->rank, .node = process->node->index, .state = process->state},
      .component_key = key.number,
      .precedence = process_precedence(process),
      .selected = !selection->count || rank_list_contains(selection, process->rank),
      .server = key.server,
      .traced = record->flags & PROCESS_TRACED,
      .whole = !process_is_partial(process),
      .world_size = record->world_size,
      .started_ns = record->first_anchor.wall_ns,
  };
  if (facts.selected) {
    rank_measure(process, &facts);
    for (size_t i = 0; i < COUNT_OF(collectors); i++)
      collectors[i]->add(all->sums[i], &(visited_process){process, worker, &facts});
  }
  pthread_mutex_lock(&all->lock);
  facts.row.host = table_text(all->model->texts, process->node->host);
  *VECTOR_ADD(all->everyone) = facts;
  if (facts.selected && process->rank < all->describing_rank) {
    all->describing_rank = process->rank;
    describe_run(all->model, process);
  }
  pthread_mutex_unlock(&all->lock);
}

static int by_rank(const void *left, const void *right) {
  const rank_facts *a = left, *b = right;
  return a->row.rank != b->row.rank ? COMPARE(a->row.rank, b->row.rank)
                                    : COMPARE(a->precedence, b->precedence);
}

static void warn_about_ranks(profile *model, const rank_list *ranks, const char *before,
                             const char *after) {
  if (!ranks->count) return;
  char *who = rank_list_phrase(ranks, 8);
  profile_warn(model, "%s%s%s", before, who, after);
  free(who);
  model->run.complete = false;
}

static void find_missing_ranks(const census *everyone, profile *model) {
  run_facts *facts = &model->run;
  rank_list repeated = {0};
  int next = 0;
  VECTOR_EACH (rank, *everyone) {
    int number = rank->row.rank;
    if (number > next) rank_list_add(&facts->missing_ranks, next, number - 1);
    if (number < next) rank_list_add(&repeated, number, number);
    facts->recorded_ranks += number >= next;
    next = number + 1;
    if (rank->world_size > facts->ranks) facts->ranks = rank->world_size;
  }
  if (next < facts->ranks) rank_list_add(&facts->missing_ranks, next, facts->ranks - 1);
  if (next > facts->ranks) facts->ranks = next;
  warn_about_ranks(model, &facts->missing_ranks, "the figures leave out ",
                   ", whose record is missing: started without mpitap, or unable to write, or on a "
                   "node whose file is lost");
  warn_about_ranks(model, &repeated, "there are several records of ",
                   "; calls and regions are those of all, but a rank's times are those of one");
  rank_list_free(&repeated);
}

static void list_components(census *everyone, profile *model) {
  const component_map *names = model->component_map;
  VECTOR_EACH (each, names->components)
    *VECTOR_ADD(model->components) =
        (component_profile){.name = each->name, .members = &each->members, .server = each->server};
  VECTOR_EACH (rank, *everyone) {
    rank->row.component = names->component_of[rank->component_key];
    rank->row.component_rank = component_map_find(names, rank->row.rank)->component_rank;
  }
}

static void list_ranks(const census *everyone, profile *model) {
  run_facts *facts = &model->run;
  hash_table *hosts = table_create(0);
  double cost = 0, life = 0, clock_pairs = 0;
  facts->started_ns = INT64_MAX;
  VECTOR_EACH (rank, *everyone) {
    if (rank->started_ns < facts->started_ns) facts->started_ns = rank->started_ns;
    table_text(hosts, rank->row.host);
    facts->complete &= rank->whole && rank->row.state == RANK_FINISHED;
    if (!rank->selected || census_find(everyone, rank->row.rank) != rank) continue;
    *VECTOR_ADD(model->ranks) = rank->row;
    facts->ranks_in_state[rank->row.state]++;
    facts->threaded |= rank->row.threads > 1;
    facts->traced_ranks += rank->traced;
    facts->seconds = fmax(facts->seconds, rank->wall_seconds);
    cost += rank->cost_seconds;
    life += rank->life_seconds;
    clock_pairs += rank->clock_pair_seconds;
    facts->ranks_with_sampled_cost += rank->cost_is_sampled;
    if (rank->wall_seconds - rank->row.seconds <= facts->off_seconds) continue;
    facts->off_seconds = rank->wall_seconds - rank->row.seconds;
    facts->off_by =
        rank->off_by ? symbols_resolve(model->source->symbols, rank->off_by, FRAME_RETURN) : NULL;
  }
  facts->nodes = (int)table_count(hosts);
  facts->cost_share = ratio(cost, life);
  facts->clock_pair_share = ratio(clock_pairs, life * (double)model->ranks.count);
  table_destroy(hosts);
}

/* False, with a message, if the options make no sense for this run. */
static bool finish_gathering(gathering *all) {
  profile *model = all->model;
  bool accepted = component_map_finish(model->component_map);
  VECTOR_SORT(all->everyone, by_rank);
  model->run.complete = true;
  find_missing_ranks(&all->everyone, model);
  list_components(&all->everyone, model);
  list_ranks(&all->everyone, model);
  load_analyse(&all->everyone, all->options->cores, model);
  for (size_t i = 0; i < COUNT_OF(collectors); i++)
    collectors[i]->finish(all->sums[i], &all->everyone, model);
  VECTOR_EACH (rank, all->everyone) free(rank->links.items);
  free(all->everyone.items);
  return accepted;
}

static bool names_real_ranks(const profile *model, const char *option, const rank_list *ranks) {
  if (!ranks->count || ranks->items[ranks->count - 1].first < model->run.ranks) return true;
  message("%s names rank %d, but this run has only %d rank%s", option,
          ranks->items[ranks->count - 1].first, model->run.ranks,
          plural((uint64_t)model->run.ranks));
  return false;
}

static bool check_selection(const profile *model, const profile_options *options) {
  VECTOR_EACH (choice, options->division.components) {
    if (!names_real_ranks(model, "--components", &choice->ranks)) return false;
  }
  if (!names_real_ranks(model, "--servers", &options->division.server_ranks)) return false;
  if (!model->ranks.count)
    message("none of the ranks in --ranks was recorded; the run has ranks 0-%d",
            model->run.ranks - 1);
  else if (!model->load.ranks)
    message("--servers leaves no rank to report on");
  return model->load.ranks > 0;
}

static int by_text(const void *a, const void *b) {
  return strverscmp(*(char *const *)a, *(char *const *)b);
}

static void adopt_reader_warnings(profile *model) {
  VECTOR_SORT(model->source->warnings, by_text);
  VECTOR_EACH (warning, model->source->warnings) profile_warn(model, "%s", *warning);
  if (model->source->damaged) model->run.complete = false;
}

/* A warning of the reader names any other cause of missing lines. */
static void advise_on_lines(profile *model) {
  VECTOR_EACH (site, model->sites) {
    if (site->place->file) return;
  }
  if (model->sites.count && !model->source->warnings.count)
    model->run.advice = "Build the program with -g to see its files and lines.";
}

profile *profile_build(run *source, const profile_options *options) {
  static const profile_options whole_run;
  if (!options) options = &whole_run;
  profile *model = allocate(1, sizeof *model);
  model->source = source;
  model->texts = table_create(0);
  model->component_map = component_map_create(&options->division);
  model->run.id = source->id;
  model->run.path = source->path;

  gathering all = {options, .lock = PTHREAD_MUTEX_INITIALIZER, model,
                   .describing_rank = MOST_RANKS};
  for (size_t i = 0; i < COUNT_OF(collectors); i++)
    all.sums[i] = collectors[i]->start(run_worker_count(source));
  size_t processes = run_visit(source, gather_process, &all);
  if (!finish_gathering(&all) || !processes || !check_selection(model, options)) {
    profile_destroy(model);
    return NULL;
  }
  coupling_analyse(model);
  if (model->run.traced_ranks && !options->skip_trace) analyse_trace(model, options);
  if (model->trace.ideal_seconds > 0) ideal_run_is(model, model->trace.ideal_seconds);
  explain_cost(model);
  if (!model->run.hung) find_all(model);
  adopt_reader_warnings(model);
  advise_on_lines(model);
  return model;
}
