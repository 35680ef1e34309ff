/* The text report: the answer first, then what may qualify it, then the evidence. */
#include "cli/formats/report.h"
#include "cli/formats/format.h"
#include "cli/formats/text/course.h"
#include "cli/formats/text/tables.h"
#include "cli/support/text.h"
#include "cli/support/units.h"
#include "cli/tables/report/tables.h"

/* The summary drops rows until it has no more lines than this. */
enum { SCREEN_LINES = 40, MOST_ROWS = 6, LEAST_ROWS = 2 };

static const char *verb_for(const run_facts *facts) {
  if (facts->ranks_in_state[RANK_ABORTED]) return "aborted after";
  if (facts->ranks_in_state[RANK_DIED]) return "died after";
  return facts->ranks_in_state[RANK_RUNNING] ? "has been running for" : "ran for";
}

/* What sets apart the ranks of the job's figures, if those are not all. */
static const char *why_fewer(const profile *model) {
  if (omits_ranks(model)) return "selected";
  return (size_t)model->load.ranks < model->ranks.count ? "besides the servers" : "recorded";
}

static void print_headline(text_layout *sheet, const profile *model) {
  enum { MOST_NAMED = 4 };
  const run_facts *facts = &model->run;
  text_builder line;
  FILE *out = text_begin(&line);
  if (model->components.count > MOST_NAMED)
    fprintf(out, "A job of %zu components", model->components.count);
  for (size_t i = 0; model->components.count <= MOST_NAMED && i < model->components.count; i++)
    fprintf(out, "%s%s", i ? " + " : "", model->components.items[i].name);
  fprintf(out, " %s %s on %s rank%s", verb_for(facts), human_seconds(facts->seconds).text,
          human_count((uint64_t)facts->ranks).text, plural((uint64_t)facts->ranks));
  if (!isnan(model->load.mpi_share)) {
    fputs(", and", out);
    if (model->load.ranks < facts->ranks)
      fprintf(out, " the %s %s", human_count((uint64_t)model->load.ranks).text, why_fewer(model));
    fprintf(out, " spent %s of %s in MPI", human_percent(model->load.mpi_share).text,
            facts->off_seconds > 0 ? "the recorded time" : "that");
  }
  layout_paragraph(sheet, STYLE_STRONG, "", "%s.", text_end(&line));
  free(line.text);
}

static void print_load(text_layout *sheet, const profile *model) {
  const load_profile *load = &model->load;
  if (isnan(load->parallel) || model->run.hung) return;
  layout_paragraph(sheet, STYLE_PLAIN, "",
                   "Parallel efficiency %s: load balance %s, communication %s.",
                   human_percent(load->parallel).text, human_percent(load->load_balance).text,
                   human_percent(load->communication).text);
  if (load->ranks < 2) return;
  const rank_profile *most = &model->ranks.items[load->most_loaded],
                     *least = &model->ranks.items[load->least_loaded];
  char *most_label = profile_rank_label(model, most->rank),
       *least_label = profile_rank_label(model, least->rank);
  layout_paragraph(sheet, STYLE_PLAIN, "",
                   "Most loaded: rank %s, %s outside MPI. Least: rank %s, %s.", most_label,
                   human_seconds(most->outside_seconds).text, least_label,
                   human_seconds(least->outside_seconds).text);
  FREE_ALL(most_label, least_label);
}

static void print_outside(text_layout *sheet, const profile *model) {
  const outside_parts *shares = &model->outside_shares;
  if (isnan(shares->computing)) return;
  layout_paragraph(sheet, STYLE_PLAIN, "",
                   "Outside MPI, an estimated %s computing, %s queued for a core, %s blocked.",
                   human_percent(shares->computing).text, human_percent(shares->queued).text,
                   human_percent(shares->blocked).text);
}

static void print_model_figures(text_layout *sheet, const profile *model) {
  const phase_profile *phases = &model->phases;
  const throughput *rates = &model->throughput;
  if (!isnan(model->coupling.cost))
    layout_paragraph(sheet, STYLE_PLAIN, "", "%s cost %s; %s is busy the longest.",
                     omits_ranks(model) ? "Among the selected ranks, coupling" : "Coupling",
                     human_percent(model->coupling.cost).text,
                     model->components.items[model->coupling.bottleneck].name);
  if (phases->run.ranks)
    layout_paragraph(sheet, STYLE_PLAIN, "",
                     "Set-up took %s, and the rest %s, with %s in MPI and efficiency %s.",
                     human_seconds(phases->setup.longest_seconds).text,
                     human_seconds(phases->run.longest_seconds).text,
                     human_percent(phases->run.mpi_share).text,
                     human_percent(phases->run.parallel).text);
  if (!isnan(rates->years_per_day))
    layout_paragraph(sheet, STYLE_PLAIN, "",
                     "%s simulated years per day; %s core hours per simulated year, on %s core%s.",
                     human_number(rates->years_per_day).text,
                     human_number(rates->core_hours_per_year).text,
                     human_count((uint64_t)rates->cores).text, plural((uint64_t)rates->cores));
}

static void print_time_off(text_layout *sheet, const profile *model) {
  const run_facts *facts = &model->run;
  if (facts->off_seconds <= 0) return;
  if (facts->off_by)
    layout_paragraph(sheet, STYLE_PLAIN, "", "Recording was off for %s; it was turned off at %s.",
                     human_seconds(facts->off_seconds).text, facts->off_by->label);
  else
    layout_paragraph(sheet, STYLE_PLAIN, "",
                     "Recording was off for %s: MPITAP_RECORD made it wait for MPI_Pcontrol(1).",
                     human_seconds(facts->off_seconds).text);
}

static void print_other_threads(text_layout *sheet, const profile *model) {
  if (model->load.mean_thread_mpi_seconds > 0)
    layout_paragraph(
        sheet, STYLE_PLAIN, "",
        "Those are the main threads. The others spent %s a rank in MPI, which the tables include.",
        human_seconds(model->load.mean_thread_mpi_seconds).text);
}

static void print_trace_facts(text_layout *sheet, const profile *model) {
  const trace_profile *trace = &model->trace;
  const match_counts *counts = &trace->matching;
  if (!trace->ranks) return;
  text_builder line;
  FILE *out = text_begin(&line);
  fprintf(out, "The trace has %s call%s", human_count(trace->calls).text, plural(trace->calls));
  if (trace->ranks < model->run.ranks)
    fprintf(out, " of %s rank%s", human_count((uint64_t)trace->ranks).text,
            plural((uint64_t)trace->ranks));
  bool all_matched = !counts->unmatched_sends && !counts->unmatched_receives;
  fprintf(out, " and %s %smessage%s%s.", human_count(counts->messages).text,
          all_matched ? "" : "matched ", plural(counts->messages),
          all_matched && counts->messages > 1 ? ", all matched" : "");
  if (trace->clocks > 1 && !isnan(trace->clock_uncertainty))
    fprintf(out, " The clocks of its %d nodes are aligned to within %s.", trace->clocks,
            human_seconds(trace->clock_uncertainty).text);
  layout_paragraph(sheet, STYLE_PLAIN, "", "%s", text_end(&line));
  free(line.text);
}

static void print_remarks(text_layout *sheet, const profile *model, size_t most_warnings,
                          size_t most_findings) {
  if (model->warnings.count || model->findings.count) fputc('\n', sheet->out);
  for (size_t i = 0; i < model->warnings.count && i < most_warnings; i++)
    layout_paragraph(sheet, STYLE_WARNING, "Warning: ", "%s", model->warnings.items[i]);
  if (model->warnings.count > most_warnings)
    layout_paragraph(sheet, STYLE_WARNING, "Warning: ", "--all shows %zu more",
                     model->warnings.count - most_warnings);
  for (size_t i = 0; i < model->findings.count && i < most_findings; i++)
    layout_paragraph(sheet, STYLE_PLAIN, "* ", "%s", model->findings.items[i].text);
}

static void print_origin(text_layout *sheet, const profile *model) {
  const run_facts *facts = &model->run;
  fputc('\n', sheet->out);
  if (facts->advice) layout_line(sheet, STYLE_PLAIN, "%s", facts->advice);
  layout_paragraph(sheet, STYLE_FAINT, "",
                   "Started %s on %s node%s%s%s. mpitap's estimated cost: %s.",
                   human_date(facts->started_ns).text, human_count((uint64_t)facts->nodes).text,
                   plural((uint64_t)facts->nodes), *facts->mpi ? " with " : "", facts->mpi,
                   human_percent(facts->cost_share).text);
  if (facts->has_cost_advice) layout_paragraph(sheet, STYLE_FAINT, "", "%s", facts->cost_note);
}

static void print_diagnoses(text_layout *sheet, const profile *model, size_t most) {
  if (model->run.hung)
    layout_paragraph(sheet, STYLE_PLAIN, "",
                     "The job hung, so there are no figures of efficiency, and the times below "
                     "include the hang.");
  for (size_t i = 0; i < model->diagnoses.count && i < most; i++)
    layout_paragraph(sheet, STYLE_WARNING, "* ", "%s", model->diagnoses.items[i]);
}

static void print_report(text_layout *sheet, const profile *model, size_t most) {
  bool all = most == ALL_ROWS;
  print_headline(sheet, model);
  print_diagnoses(sheet, model, all ? most : 2);
  print_outside(sheet, model);
  print_load(sheet, model);
  print_other_threads(sheet, model);
  if (!model->run.hung) print_model_figures(sheet, model);
  print_time_off(sheet, model);
  print_trace_facts(sheet, model);
  print_remarks(sheet, model, all ? most : most + 2, all || most < 3 ? most : 3);
  bool has_course = all || model->course.steps.count || model->run.seconds >= 1;
  if (has_course && !model->run.hung) print_course(sheet, model);
  document tables = report_document(model);
  print_tables(sheet, &tables, most);
}

static char *summary_text(text_layout sheet, const profile *model, size_t most, int *lines) {
  text_builder summary;
  sheet.out = text_begin(&summary);
  print_report(&sheet, model, most);
  print_origin(&sheet, model);
  char *path = text_for_shell(model->run.path);
  layout_line(&sheet, STYLE_FAINT, "More: mpitap report --all %s", path);
  free(path);
  char *text = text_end(&summary);
  *lines = 0;
  for (const char *at = text; *at; at++) *lines += *at == '\n';
  return text;
}

void print_summary(FILE *out, const profile *model) {
  for (size_t most = MOST_ROWS;; most--) {
    int lines;
    char *text = summary_text(layout_for(out), model, most, &lines);
    bool fits = lines <= SCREEN_LINES || most == LEAST_ROWS;
    if (fits) fputs(text, out);
    free(text);
    if (fits) return;
  }
}

void print_full_report(FILE *out, const profile *model) {
  text_layout sheet = layout_for(out);
  print_report(&sheet, model, ALL_ROWS);
  document tables = report_document(model);
  print_figures(&sheet, &tables, "Run", model->run.path);
  print_origin(&sheet, model);
}

static void print_text(FILE *out, const document *source, const print_options *options) {
  (options->all ? print_full_report : print_summary)(out, source->model);
}

const output_format report_text_format = {"text", .print = print_text};
