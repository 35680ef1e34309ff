#include <string.h>

#include "cli/formats/comparison.h"
#include "cli/formats/text/layout.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

enum { FIRST_ROWS = 5 };

static human with_sign(double value, human (*format)(double)) {
  human result, size = format(fabs(value));
  bool signless = !strcmp(size.text, format(0).text) || size.text[0] == '<';
  snprintf(result.text, sizeof result.text, "%s%.30s",
           signless    ? ""
           : value < 0 ? "-"
                       : "+",
           size.text);
  return result;
}

static human seconds_in(const measure *figures) {
  return figures->present ? human_seconds(figures->seconds) : (human){"-"};
}

static human relative_change(const change *row) {
  if (!row->runs[BEFORE].present) return (human){"new"};
  if (!row->runs[AFTER].present) return (human){"gone"};
  if (isnan(row->share)) return (human){""};
  if (row->share < 9) return with_sign(row->share, human_percent);
  human result;
  snprintf(result.text, sizeof result.text, "x%.30s", human_number(1 + row->share).text);
  return result;
}

static human call_count(double calls) {
  return calls == floor(calls) && calls < 1e18 ? human_count((uint64_t)calls) : human_number(calls);
}

/* The caller frees this and the names. */
static char *calls_text(const change *row) {
  human before = call_count(row->runs[BEFORE].calls), after = call_count(row->runs[AFTER].calls);
  if (!strcmp(before.text, after.text)) return copy_text(after.text);
  return format_text("%s -> %s", before.text, after.text);
}

typedef char *row_name(const comparison *result, const change *row);

static char *plain_name(const comparison *result, const change *row) {
  (void)result;
  return copy_text(row->name);
}

static char *component_text(const comparison *result, const change *row) {
  (void)result;
  int before = row->runs[BEFORE].ranks, after = row->runs[AFTER].ranks;
  if (before == after) return copy_text(row->name);
  return format_text("%s (%d -> %d ranks)", row->name, before, after);
}

static char *region_name(const comparison *result, const change *row) {
  char *path = region_path_text(row->path);
  if (result->components.count < 2) return path;
  char *name = format_text("%s: %s", row->component, path);
  free(path);
  return name;
}

static char *site_name(const comparison *result, const change *row) {
  (void)result;
  const site_profile *before = row->runs[BEFORE].site, *after = row->runs[AFTER].site;
  const site_profile *site = after ? after : before;
  bool moved = before && strcmp(before->place->position, site->place->position) != 0;
  char *label = call_label(site->place, site->callers);
  char *name = format_text("%s at %s%s%s", row->name, label, moved ? ", was " : "",
                           moved ? before->place->position : "");
  free(label);
  return name;
}

typedef struct listing {
  const change_list *rows;
  const char *title;
  const char *alignment; /* of the columns in print_changes */
  row_name *name;
} listing;

static void print_changes(page *sheet, const comparison *result, const listing *list, size_t most) {
  size_t count = list->rows->count, shown = count < most ? count : most;
  if (!count) return;
  char *title = shown < count ? format_text("%s, %zu of %zu", list->title, shown, count)
                              : copy_text(list->title);
  page_table(sheet, list->alignment);
  page_row(sheet, "Change", "", "Before", "After", "Of it MPI", "Busiest rank", "Calls", title);
  for (const change *row = list->rows->items; shown > 0; shown--, row++) {
    char *calls = calls_text(row), *name = list->name(result, row);
    page_row(sheet, with_sign(row->seconds, human_seconds).text, relative_change(row).text,
             seconds_in(&row->runs[BEFORE]).text, seconds_in(&row->runs[AFTER]).text,
             with_sign(row->mpi_seconds, human_seconds).text,
             with_sign(row->max_work_seconds, human_seconds).text, calls, name);
    free(name);
    free(calls);
  }
  page_table_end(sheet);
  free(title);
}

static void print_headline(page *sheet, const comparison *result) {
  if (result->seconds == 0) {
    page_paragraph(sheet, STYLE_STRONG, "", "The two runs take the same time.");
    return;
  }
  page_paragraph(sheet, STYLE_STRONG, "", "The second run is %s %s%s%s%s.",
                 human_seconds(fabs(result->seconds)).text,
                 result->seconds > 0 ? "slower" : "faster", isnan(result->share) ? "" : " (",
                 isnan(result->share) ? "" : with_sign(result->share, human_percent).text,
                 isnan(result->share) ? "" : ")");
}

static void print_verdict(page *sheet, const comparison *result) {
  const run_facts *before = &result->runs[BEFORE]->run, *after = &result->runs[AFTER]->run;
  print_headline(sheet, result);
  if (before->ranks != after->ranks && !isnan(result->efficiency))
    page_paragraph(sheet, STYLE_PLAIN, "",
                   "From %s to %s ranks, the speed-up is %s: an efficiency of %s if the problem "
                   "is the same, or %s if it grew with the ranks.",
                   human_count((uint64_t)before->ranks).text,
                   human_count((uint64_t)after->ranks).text, human_number(result->speedup).text,
                   human_percent(result->efficiency).text, human_percent(result->speedup).text);
  if (!isnan(result->outside_seconds + result->mpi_seconds))
    page_paragraph(sheet, STYLE_PLAIN, "",
                   "Outside MPI %s, in MPI %s. These and the figures below are means a rank.",
                   with_sign(result->outside_seconds, human_seconds).text,
                   with_sign(result->mpi_seconds, human_seconds).text);
}

static void print_runs(page *sheet, const comparison *result) {
  page_table(sheet, "lrrrrl");
  page_row(sheet, "", "Time", "Ranks", "In MPI", "Balance", "Run");
  for (int side = BEFORE; side <= AFTER; side++) {
    const profile *model = result->runs[side];
    page_row(sheet, side == BEFORE ? "Before" : "After", human_seconds(model->run.seconds).text,
             human_count((uint64_t)model->run.ranks).text,
             human_percent(model->load.mpi_share).text,
             human_percent(model->load.load_balance).text, model->run.path);
  }
  page_table_end(sheet);
}

void print_comparison(FILE *out, const comparison *result, bool all) {
  const listing lists[] = {
      {&result->components, "Component (busy time)", "rrrrr--l", component_text},
      {&result->regions, "Region (self time)", "rrrrrrrl", region_name},
      {&result->functions, "Function", "rrrr--rl", plain_name},
      {&result->sites, "Call site", "rrrr--rl", site_name},
  };
  page sheet = page_for(out);
  print_verdict(&sheet, result);
  print_runs(&sheet, result);
  bool cut = false;
  for (size_t i = result->components.count > 1 ? 0 : 1; i < COUNT_OF(lists); i++) {
    print_changes(&sheet, result, &lists[i], all ? SIZE_MAX : FIRST_ROWS);
    cut |= !all && lists[i].rows->count > FIRST_ROWS;
  }
  if (cut || result->warnings.count) fputc('\n', out);
  VECTOR_EACH (text, result->warnings) page_paragraph(&sheet, STYLE_WARNING, "! ", "%s", *text);
  if (cut) page_line(&sheet, STYLE_FAINT, "--all shows every row.");
}
