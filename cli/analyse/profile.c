#include "cli/analyse/profile.h"

#include <string.h>

#include "cli/support/text.h"

void profile_options_free(profile_options *options) {
  rank_list_free(&options->ranks);
  rank_list_free(&options->server_ranks);
  text_list_free(&options->server_names);
  VECTOR_EACH (choice, options->components) {
    free(choice->name);
    rank_list_free(&choice->ranks);
  }
  free(options->components.items);
}

void profile_destroy(profile *model) {
  if (!model) return;
  VECTOR_EACH (component, model->components) {
    rank_list_free(&component->members);
    free(component->waits_for.items);
  }
  VECTOR_EACH (site, model->sites) free((void *)site->callers.items);
  rank_list_free(&model->run.missing_ranks);
  free((void *)model->run.settings.items);
  free(model->ranks.items);
  free(model->components.items);
  free(model->calls.items);
  free(model->sites.items);
  free(model->sizes.items);
  free(model->peers.items);
  free(model->regions.items);
  free(model->waits.items);
  free(model->critical_path.items);
  free(model->findings.items);
  free((void *)model->warnings.items);
  trace_profile_free(&model->trace);
  table_destroy(model->texts);
  free(model);
}

static int compare_rank(const void *rank, const void *row) {
  return COMPARE(*(const int *)rank, ((const rank_profile *)row)->rank);
}

rank_profile *profile_rank(const profile *model, int rank) {
  rank_profile *rows = model->ranks.items;
  if (!model->ranks.count) return NULL;
  if ((size_t)rank < model->ranks.count && rows[rank].rank == rank) return &rows[rank];
  return bsearch(&rank, rows, model->ranks.count, sizeof *rows, compare_rank);
}

char *profile_rank_label(const profile *model, int rank) {
  const rank_profile *row = profile_rank(model, rank);
  if (!row || model->components.count < 2) return format_text("%d", rank);
  return format_text("%d (%s %d)", rank, model->components.items[row->component].name,
                     row->component_rank);
}

static void print_path(FILE *out, const profile *model, const region_profile *region) {
  if (region->parent != NO_ID) {
    print_path(out, model, &model->regions.items[region->parent]);
    fputc('/', out);
  }
  fputs(region->name, out);
}

char *profile_region_path(const profile *model, const region_profile *region) {
  text_builder path;
  print_path(text_begin(&path), model, region);
  return text_end(&path);
}

static const char *keep_text(profile *model, const char *format, va_list arguments) {
  char *text = format_text_list(format, arguments);
  const char *kept = table_text(model->texts, text);
  free(text);
  return kept;
}

const char *profile_text(profile *model, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = keep_text(model, format, arguments);
  va_end(arguments);
  return text;
}

void profile_warn(profile *model, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *VECTOR_ADD(model->warnings) = keep_text(model, format, arguments);
  va_end(arguments);
}

finding *profile_add_finding(profile *model, const char *kind, const char *evidence, double seconds,
                             const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = keep_text(model, format, arguments);
  va_end(arguments);
  finding *place = VECTOR_ADD(model->findings);
  for (; place > model->findings.items && place[-1].seconds < seconds; place--)
    place[0] = place[-1];
  *place =
      (finding){.kind = kind, .evidence = evidence, .row = NO_ID, .text = text, .seconds = seconds};
  return place;
}
