/* mpitap export */
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/formats/export.h"
#include "cli/formats/folded.h"
#include "cli/support/feature.h"
#include "cli/support/message.h"
#include "cli/support/options.h"
#include "cli/support/output.h"

static const command_syntax syntax = {
    "mpitap export [RUN] --format perfetto|otf2|text|folded [OPTIONS]\n\n"
    "Writes the timeline of a run that was recorded with --trace, or the call stacks of one\n"
    "that was recorded with --sample stacks.",
    "one run", 0, 1};

typedef struct export_options {
  export_format format;
  const char *run, *output;
  export_choice choice;
} export_options;

/* ---- Options ---- */

static const char *read_format(void *target, const char *name) {
  static const char *const names[FORMAT_NONE] = {"perfetto", "otf2", "text", "folded"};
  export_format *format = target;
  for (*format = 0; *format < FORMAT_NONE; ++*format) {
    if (!strcasecmp(name, names[*format])) return NULL;
  }
  return "perfetto, otf2, text or folded";
}

static const char *read_time(void *target, const char *value) {
  char *end;
  double seconds = strtod(value, &end);
  if (end == value || *end || !(seconds >= 0 && seconds <= 1e9)) return "a number of seconds";
  *(trace_time *)target = (trace_time)(seconds * 1e9 + 0.5);
  return NULL;
}

static int check_options(const export_options *options) {
  if (options->format == FORMAT_NONE)
    return usage_error("export", "choose a format with --format perfetto, otf2, text or folded");
  if (options->choice.from >= options->choice.to)
    return usage_error("export", "--from must be earlier than --to");
  if (options->format == FORMAT_FOLDED && (options->choice.from || options->choice.to < INT64_MAX))
    return usage_error("export", "stacks are those of the whole run, so leave out --from and --to");
  if (options->format == FORMAT_OTF2 && options->output && !strcmp(options->output, "-"))
    return usage_error("export",
                       "an OTF2 archive is a directory, and cannot go to standard output");
  return STATUS_DONE;
}

/* ---- What there is to export ---- */

static bool has_something_to_export(const export_choice *choice) {
  const timeline *line = choice->line;
  rank_list traced = {0};
  bool any_chosen = false;
  VECTOR_EACH (process, line->processes) {
    rank_list_add(&traced, process->rank, process->rank);
    any_chosen |= ranks_select(&choice->ranks, process->rank);
  }
  char *ranks = rank_list_phrase(&traced, 8);
  if (traced.count == 0)
    message("%s has no trace; record one with 'mpitap run --trace' or MPITAP_TRACE=1",
            line->source->path);
  else if (!any_chosen)
    message("none of those ranks has a trace; %s has one for %s", line->source->path, ranks);
  else if (choice->from > line->end)
    message("--from lies beyond the end of the trace, at %.6f s", time_seconds(line->end));
  free(ranks);
  rank_list_free(&traced);
  return any_chosen && choice->from <= line->end;
}

static void warn_of_ranks(const rank_list *ranks, const char *before, const char *after) {
  char *phrase = rank_list_phrase(ranks, 8);
  if (ranks->count) message("%s%s%s", before, phrase, after);
  free(phrase);
}

static void say_what_is_missing(const export_choice *choice) {
  rank_list stopped = {0}, untraced = {0};
  int world_size = 0;
  VECTOR_EACH (process, choice->line->processes) {
    const process_record *record = &process->view->record;
    if (record->world_size > world_size) world_size = record->world_size;
    if (!ranks_select(&choice->ranks, process->rank)) continue;
    if (record->trace_stopped_at || (record->losses & (LOST_TRACE_END | LOST_FILE_SPACE)))
      rank_list_add(&stopped, process->rank, process->rank);
  }
  for (int rank = 0; rank < world_size; rank++) {
    if (ranks_select(&choice->ranks, rank) && !timeline_process(choice->line, rank))
      rank_list_add(&untraced, rank, rank);
  }
  warn_of_ranks(&stopped, "the trace of ",
                " stops early, at MPITAP_TRACE_LIMIT or for lack of space");
  warn_of_ranks(&untraced, "there is no trace of ", "");
  rank_list_free(&stopped);
  rank_list_free(&untraced);
}

static bool write_stacks(const profile *model, const char *path) {
  if (!model->sampled.ranks_with_stacks) {
    message(
        "%s has no stacks; record them with 'mpitap run --sample stacks' or MPITAP_SAMPLE=stacks",
        model->run.path);
    return false;
  }
  FILE *out = output_open(path);
  if (out) print_folded_stacks(out, model);
  return out && output_close(out, path);
}

static bool export_stacks(const export_options *options) {
  const profile_options asked = {options->choice.ranks, .skip_trace = true};
  run *source = run_open(options->run);
  profile *model = source ? profile_build(source, &asked) : NULL;
  bool done = model && write_stacks(model, options->output);
  if (model) {
    VECTOR_EACH (warning, model->warnings) message("%s", *warning);
  }
  profile_destroy(model);
  run_close(source);
  return done;
}

static bool export_run(export_options *options) {
  if (options->format == FORMAT_FOLDED) return export_stacks(options);
  if (options->format == FORMAT_PERFETTO && !feature_require(FEATURE_PROTOBUF_C)) return false;
  if (options->format == FORMAT_OTF2 && !feature_require(FEATURE_OTF2)) return false;
  run *source = run_open(options->run);
  if (!source) return false;
  options->choice.line = timeline_open(source);
  bool done = has_something_to_export(&options->choice) &&
              export_write(&options->choice, options->format, options->output);
  if (done) say_what_is_missing(&options->choice);
  VECTOR_EACH (warning, source->warnings) message("%s", *warning);
  timeline_close(options->choice.line);
  run_close(source);
  return done;
}

int export_command(int argc, char **argv) {
  export_options asked = {FORMAT_NONE, .choice.to = INT64_MAX};
  const command_option options[] = {
      {"format", 'f', "FORMAT", read_format, &asked.format,
       "perfetto: for ui.perfetto.dev\notf2: for Vampir, Scalasca and ViTE\ntext: one line a call, "
       "in the order of time\nfolded: one line a stack, for flame graphs"},
      {"output", 'o', "PATH", read_text, (void *)&asked.output,
       "the file; for otf2 a directory, or an anchor file NAME.otf2.\n"
       "By default standard output, but trace-ID.pftrace instead of a\n"
       "terminal for perfetto, and the directory trace-ID for otf2"},
      {"ranks", 0, "LIST", read_ranks, &asked.choice.ranks,
       "only these world ranks, such as 0,4-7"},
      {"from", 0, "S", read_time, &asked.choice.from,
       "start here, in seconds since the first rank started"},
      {"to", 0, "S", read_time, &asked.choice.to, "end here"},
      {0},
  };
  int status;
  char **operands = options_parse(&syntax, options, argc, argv, &status);
  if (operands && (status = check_options(&asked)) == STATUS_DONE) {
    asked.run = operands[0];
    if (!export_run(&asked)) status = STATUS_FAILED;
  }
  rank_list_free(&asked.choice.ranks);
  return status;
}
