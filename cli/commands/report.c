/* mpitap report: the profile of a run. */
#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/formats/html/html.h"
#include "cli/formats/report.h"
#include "cli/support/feature.h"
#include "cli/support/message.h"
#include "cli/support/output.h"
#include "cli/support/text.h"
#include "cli/tables/sections.h"

static const char help[] =
    "Usage: mpitap report [RUN] [OPTIONS]\n\n"
    "Prints the profile of a run, also of one that is still going or was killed.\n"
    "RUN is a run, or a directory whose newest run is meant (default: the current one).\n\n"
    "  -a, --all                everything, with message sizes, ranks and peers\n"
    "  -f, --format FORMAT      text (default), json, csv or html\n"
    "  -o, --output FILE        write there, and not to standard output\n"
    "      --table NAME         only this table of the CSV, such as regions or calls\n"
    "      --ranks LIST         only these ranks, as in 0,4-7\n"
    "      --components SPLIT   divide the ranks, as in atm=0-47,oce=48-63\n"
    "      --servers NAMES|LIST keep these components or ranks out of the job's figures\n"
    "      --cores N            the job's cores, for core hours (default: one a thread)\n"
    "      --no-trace           do not analyse the trace, which is faster\n"
    "      --no-source          leave the lines around call sites out of the HTML\n";

typedef enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML } report_format;
static const char *const format_names[] = {"text", "json", "csv", "html"};

typedef struct request {
  const char *run, *output, *table;
  report_format format;
  bool all, help, no_source;
  profile_options options;
} request;

static int parse_format(request *asked, const char *name) {
  for (size_t i = 0; i < COUNT_OF(format_names); i++) {
    asked->format = (report_format)i;
    if (!strcasecmp(name, format_names[i])) return STATUS_DONE;
  }
  return usage_error("report", "--format must be text, json, csv or html, not '%s'", name);
}

static int parse_table(request *asked, const char *name) {
  asked->table = name;
  if (section_find(name)) return STATUS_DONE;
  text_builder names;
  FILE *out = text_begin(&names);
  for (const section *part = sections; part->name; part++)
    fprintf(out, "%s%s", part > sections ? ", " : "", part->name);
  usage_error("report", "there is no table '%s', only %s", name, text_end(&names));
  free(names.text);
  return STATUS_USAGE;
}

static int parse_servers(roster_options *options, char *words) {
  for (char *word; (word = strsep(&words, ","));) {
    bool is_ranks = word[strspn(word, "0123456789- ")] == '\0';
    if (!is_ranks)
      *VECTOR_ADD(options->server_names) = copy_text(word);
    else if (!rank_list_parse(&options->server_ranks, word))
      return usage_error(
          "report", "--servers takes names of components, or ranks as in 0,4-7, not '%s'", word);
  }
  return STATUS_DONE;
}

/* A rank in two components, or -1. */
static int shared_rank(const component_choice *a, const component_choice *b) {
  VECTOR_EACH (range, a->ranks) {
    if (rank_list_contains(&b->ranks, range->first)) return range->first;
  }
  return -1;
}

/* A word without '=' continues the list of the component before it. */
static int parse_components(roster_options *options, char *words) {
  component_choice *choice = NULL;
  for (char *word; (word = strsep(&words, ","));) {
    char *equals = strrchr(word, '=');
    if (equals && equals > word) {
      choice = VECTOR_ADD(options->components);
      choice->name = format_text("%.*s", (int)(equals - word), word);
    }
    if (!choice || equals == word || !rank_list_parse(&choice->ranks, equals ? equals + 1 : word))
      return usage_error("report", "--components must be as in atm=0-47,oce=48-63, and '%s' is not",
                         word);
  }
  VECTOR_EACH (a, options->components) {
    VECTOR_EACH (b, options->components) {
      int rank = strcmp(a->name, b->name) ? shared_rank(a, b) : -1;
      if (rank >= 0)
        return usage_error("report", "--components puts rank %d in both %s and %s", rank, b->name,
                           a->name);
    }
  }
  return STATUS_DONE;
}

static int parse_cores(profile_options *options, const char *text) {
  char *end;
  long cores = strtol(text, &end, 10);
  options->cores = (int)cores;
  if (!*end && cores > 0 && cores <= INT_MAX) return STATUS_DONE;
  return usage_error("report", "--cores must be a whole number from 1, not '%s'", text);
}

static int parse_option(request *asked, int option, char **argv) {
  switch (option) {
    case 'a': asked->all = true; return STATUS_DONE;
    case 'h': asked->help = true; return STATUS_DONE;
    case 'o': asked->output = optarg; return STATUS_DONE;
    case 'n': asked->options.skip_trace = true; return STATUS_DONE;
    case 'S': asked->no_source = true; return STATUS_DONE;
    case 'f': return parse_format(asked, optarg);
    case 't': return parse_table(asked, optarg);
    case 's': return parse_servers(&asked->options.division, optarg);
    case 'c': return parse_components(&asked->options.division, optarg);
    case 'C': return parse_cores(&asked->options, optarg);
    case 'r':
      if (rank_list_parse(&asked->options.ranks, optarg)) return STATUS_DONE;
      return usage_error("report", "--ranks must be as in 0,4-7, not '%s'", optarg);
    default: return option_error(option, argv);
  }
}

static int parse_arguments(request *asked, int argc, char **argv) {
  static const struct option options[] = {
      {"all", no_argument, NULL, 'a'},           {"format", required_argument, NULL, 'f'},
      {"output", required_argument, NULL, 'o'},  {"table", required_argument, NULL, 't'},
      {"ranks", required_argument, NULL, 'r'},   {"components", required_argument, NULL, 'c'},
      {"servers", required_argument, NULL, 's'}, {"cores", required_argument, NULL, 'C'},
      {"no-trace", no_argument, NULL, 'n'},      {"no-source", no_argument, NULL, 'S'},
      {"help", no_argument, NULL, 'h'},          {0},
  };
  for (int option; (option = getopt_long(argc, argv, ":af:o:h", options, NULL)) != -1;) {
    if (parse_option(asked, option, argv) != STATUS_DONE) return STATUS_USAGE;
  }
  if (argc - optind > 1) return usage_error("report", "name one run, not %d", argc - optind);
  if (asked->table && asked->format != FORMAT_CSV)
    return usage_error("report", "--table needs --format csv");
  if (asked->format == FORMAT_HTML) html_set_options(&asked->options);
  asked->run = argv[optind];
  return STATUS_DONE;
}

static bool write_report(const request *asked, const profile *model) {
  FILE *out = output_open(asked->output);
  if (!out) return false;
  if (asked->format == FORMAT_TEXT) (asked->all ? print_full_report : print_summary)(out, model);
  if (asked->format == FORMAT_CSV) print_csv(out, model, asked->table);
#if HAVE_JANSSON
  if (asked->format == FORMAT_JSON) print_json(out, model);
  if (asked->format == FORMAT_HTML) print_html(out, model, !asked->no_source);
#endif
  return output_close(out, asked->output);
}

static int report(const request *asked) {
  bool needs_json = asked->format == FORMAT_JSON || asked->format == FORMAT_HTML;
  if (needs_json && !feature_require(FEATURE_JANSSON)) return STATUS_FAILED;
  run *source = run_open(asked->run);
  profile *model = source ? profile_build(source, &asked->options) : NULL;
  bool done = model && write_report(asked, model);
  profile_destroy(model);
  run_close(source);
  return done ? STATUS_DONE : STATUS_FAILED;
}

int report_command(int argc, char **argv) {
  request asked = {0};
  int status = parse_arguments(&asked, argc, argv);
  if (status == STATUS_DONE && asked.help)
    fputs(help, stdout);
  else if (status == STATUS_DONE)
    status = report(&asked);
  profile_options_free(&asked.options);
  return status;
}
