#include "cli/formats/text/trace.h"

#include "cli/support/text.h"
#include "cli/support/units.h"

enum { MOST_PATH_RANKS = 8 };

/* The summary leaves out waiting below this share of the traced ranks' time. */
static const double LEAST_SHARE = 0.01;

void print_trace_facts(page *sheet, const profile *model) {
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
  page_paragraph(sheet, STYLE_PLAIN, "", "%s", text_end(&line));
  free(line.text);
}

static const char *component_text(const profile *model, uint32_t component) {
  const char *name = component_name(model, component);
  return name ? name : "";
}

/* These three make text that the caller frees. */
static char *call_text(const char *function, const code_place *place, caller_list callers) {
  char *position = call_position(place, callers);
  char *text = format_text("%s at %s", function, position);
  free(position);
  return text;
}

static char *region_text(region_path path) {
  return path.count ? region_path_text(path) : copy_text("(none)");
}

static char *cause_text(const profile *model, const wait_profile *wait) {
  char *rank = profile_rank_label(model, wait->cause_rank);
  char *position = call_position(wait->cause_place, wait->cause_callers);
  char *text = wait->cause_share > 0.995 ? format_text("rank %s, %s", rank, position)
                                         : format_text("rank %s, %s (%s)", rank, position,
                                                       human_percent(wait->cause_share).text);
  free(position);
  free(rank);
  return text;
}

/* A row is a call site's if it has a function, and else a region's or a component's. */
static void print_wait_table(page *sheet, const profile *model, wait_list waits, const char *title,
                             bool by_region, bool all) {
  if (waits.count == 0) return;
  char alignment[] = "lrrlll";
  if (!all) alignment[2] = '-';
  if (model->components.count < 2 || !all) alignment[3] = '-';
  if (!waits.items->function && !by_region) alignment[4] = '-';
  page_table(sheet, alignment);
  page_row(sheet, title, "Time", "Calls", "Component", by_region ? "Region" : "Waits in",
           "Caused most by");
  VECTOR_EACH (wait, waits) {
    char *where = wait->function ? call_text(wait->function, wait->place, wait->callers)
                                 : region_text(wait->path);
    char *cause = cause_text(model, wait);
    page_row(sheet, wait->kind, human_seconds(wait->seconds).text, human_count(wait->count).text,
             component_text(model, wait->component), where, cause);
    free(where);
    free(cause);
  }
  page_table_end(sheet);
}

void print_waits(page *sheet, const profile *model, size_t most) {
  const trace_profile *trace = &model->trace;
  if (most == ALL_ROWS) {
    print_wait_table(sheet, model, model->waits, "Wait state", false, true);
    if (model->regions.count)
      print_wait_table(sheet, model, trace->region_waits, "Waits by region", true, true);
    print_wait_table(sheet, model, trace->component_waits, "Waits in all", false, true);
    return;
  }
  wait_list shown = {0};
  VECTOR_EACH (wait, model->waits) {
    if (shown.count == most || wait->share < LEAST_SHARE) break;
    if (!model->components.items[wait->component].server) *VECTOR_ADD(shown) = *wait;
  }
  print_wait_table(sheet, model, shown, "Wait state", false, false);
  free(shown.items);
}

static void print_path_ranks(page *sheet, const profile *model) {
  const trace_profile *trace = &model->trace;
  text_builder line;
  FILE *out = text_begin(&line);
  for (size_t index = 0; index < trace->path_ranks.count && index < MOST_PATH_RANKS; index++) {
    const path_rank *part = &trace->path_ranks.items[index];
    char *rank = profile_rank_label(model, part->rank);
    fprintf(out, "%srank %s for %s", index ? ", " : "", rank, human_percent(part->share).text);
    free(rank);
  }
  if (trace->path_ranks.count > MOST_PATH_RANKS)
    fprintf(out, " and %zu more", trace->path_ranks.count - MOST_PATH_RANKS);
  fputc('\n', sheet->out);
  page_paragraph(sheet, STYLE_PLAIN, "",
                 "The critical path is %s long, %s of it in MPI, and runs on %s.",
                 human_seconds(trace->path_seconds).text, human_percent(trace->path_mpi_share).text,
                 text_end(&line));
  free(line.text);
}

static void print_path_table(page *sheet, const profile *model, const path_profile *parts,
                             size_t count, bool by_site) {
  char alignment[] = "rrlll";
  if (model->components.count < 2) alignment[2] = '-';
  if (!model->regions.count) alignment[3] = '-';
  if (!by_site) alignment[4] = '-';
  page_table(sheet, alignment);
  page_row(sheet, "On the path", "Share", "Component", "Region", "Doing");
  for (const path_profile *part = parts; part < parts + count; part++) {
    char *call = part->function ? call_text(part->function, part->place, part->callers) : NULL;
    char *doing = format_text("%s%s",
                              !call          ? "work"
                              : part->in_mpi ? ""
                                             : "work before ",
                              call ? call : "");
    char *region = region_text(part->path);
    page_row(sheet, human_seconds(part->seconds).text, human_percent(part->share).text,
             component_text(model, part->component), region, doing);
    free(region);
    free(doing);
    free(call);
  }
  page_table_end(sheet);
}

void print_critical_path(page *sheet, const profile *model) {
  const trace_profile *trace = &model->trace;
  if (model->critical_path.count == 0) return;
  print_path_ranks(sheet, model);
  if (model->regions.count)
    print_path_table(sheet, model, trace->path_regions.items, trace->path_regions.count, false);
  print_path_table(sheet, model, model->critical_path.items, model->critical_path.count, true);
}
