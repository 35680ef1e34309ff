#include <string.h>

#include "cli/analyse/rank_names.h"
#include "cli/formats/format.h"
#include "cli/formats/status.h"
#include "cli/formats/text/layout.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

enum {
  LARGEST_GROUPS = 4,
  SMALLEST_GROUPS = 8,
  OLDEST_NODES = 3,
  MOST_WARNINGS = 5,
  MOST_RANGES = 6
};

/* Data no older than a heartbeat or two. */
static const double CURRENT_SECONDS = 2;

static void print_headline(text_layout *sheet, const job_status *job) {
  text_builder counts;
  FILE *out = text_begin(&counts);
  for (rank_state state = 0; state <= RANK_DIED; state++) {
    if (job->in_state[state])
      fprintf(out, ", %s %s", human_count(job->in_state[state]).text, rank_state_name(state));
  }
  if (job->missing.count)
    fprintf(out, ", %s not recorded", human_count(rank_list_size(&job->missing)).text);
  char *states = text_end(&counts);
  layout_line(sheet, STYLE_STRONG, "Status of %s: %s rank%s on %s node%s%s", job->source->path,
              human_count((uint64_t)job->world_size).text, plural((uint64_t)job->world_size),
              human_count(job->nodes.count).text, plural(job->nodes.count), states);
  free(states);
}

static void print_group(text_layout *sheet, const place_group *group) {
  layout_line(sheet, STYLE_PLAIN, "  %s: %s", group->who, group->text);
  char *lines = copy_text(group->detail), *rest = lines;
  for (char *line; (line = strsep(&rest, "\n")) && rest;)
    layout_line(sheet, STYLE_FAINT, "      %s", line);
  free(lines);
}

static void print_groups(text_layout *sheet, const job_status *job, status_length length) {
  size_t count = job->groups.count;
  bool cut = length == STATUS_BRIEF && count > LARGEST_GROUPS + SMALLEST_GROUPS + 1;
  for (size_t i = 0; i < count; i++) {
    if (cut && i == LARGEST_GROUPS) {
      i = count - SMALLEST_GROUPS;
      layout_line(sheet, STYLE_FAINT, "  ... %zu more places; 'mpitap status --all' shows them",
                  i - LARGEST_GROUPS);
    }
    print_group(sheet, &job->groups.items[i]);
  }
  if (job->missing.count) {
    char *ranks = rank_list_phrase(&job->missing, MOST_RANGES);
    layout_line(sheet, STYLE_PLAIN,
                "  %s: no record (not started, run without mpitap, or a node's file is missing)",
                ranks);
    free(ranks);
  }
}

static void print_node(text_layout *sheet, const job_status *job, const node_status *node) {
  char *ranks = ranks_aside(job->component_map, &node->ranks);
  layout_line(sheet, STYLE_PLAIN, "  %s (%s): %s%s", node->host, ranks,
              human_seconds(node->data_age).text,
              !node->running   ? ", ended"
              : node->buffered ? ", buffered"
                               : "");
  free(ranks);
}

static void print_ages(text_layout *sheet, const job_status *job, status_length length) {
  const node_status *oldest = job->nodes.items;
  size_t count = job->nodes.count;
  if (length == STATUS_BRIEF && oldest->running && oldest->data_age < CURRENT_SECONDS) {
    layout_line(sheet, STYLE_FAINT, "Age of the data: under %g s on every running node",
                CURRENT_SECONDS);
    return;
  }
  layout_line(sheet, STYLE_PLAIN, "Age of the data:");
  size_t shown = length == STATUS_BRIEF && count > OLDEST_NODES + 1 ? OLDEST_NODES : count;
  for (size_t i = 0; i < shown; i++) print_node(sheet, job, &job->nodes.items[i]);
  if (shown == count) return;
  const node_status *next = &job->nodes.items[shown];
  if (next->running == oldest->running)
    layout_line(sheet, STYLE_PLAIN, "  %s more nodes: at most %s", human_count(count - shown).text,
                human_seconds(next->data_age).text);
  else
    layout_line(sheet, STYLE_PLAIN, "  %s more nodes: ended", human_count(count - shown).text);
}

static void print_warnings(text_layout *sheet, const job_status *job, status_length length) {
  size_t shown = length == STATUS_BRIEF && job->warnings.count > MOST_WARNINGS
                     ? MOST_WARNINGS
                     : job->warnings.count;
  for (size_t i = 0; i < shown; i++)
    layout_paragraph(sheet, STYLE_WARNING, "Warning: ", "%s", job->warnings.items[i]);
  if (shown < job->warnings.count)
    layout_line(sheet, STYLE_WARNING, "Warning: %zu more; 'mpitap status --all' shows them",
                job->warnings.count - shown);
}

void print_status(FILE *out, const job_status *job, status_length length) {
  text_layout sheet = layout_for(out);
  print_headline(&sheet, job);
  fputc('\n', out);
  print_groups(&sheet, job, length);
  if (job->diagnoses.count) fputc('\n', out);
  VECTOR_EACH (entry, job->diagnoses)
    layout_paragraph(&sheet, entry->certain ? STYLE_STRONG : STYLE_PLAIN, "* ", "%s", entry->text);
  fputc('\n', out);
  print_ages(&sheet, job, length);
  print_warnings(&sheet, job, length);
}

static void print_text(FILE *out, const document *source, const print_options *options) {
  print_status(out, source->model, options->all ? STATUS_WHOLE : STATUS_BRIEF);
}

const output_format status_text_format = {"text", .print = print_text};
