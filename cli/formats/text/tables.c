#include "cli/formats/text/tables.h"

#include <string.h>

#include "cli/support/text.h"
#include "cli/support/units.h"

static human bytes_or_blank(uint64_t bytes) {
  return bytes ? human_bytes((double)bytes) : (human){""};
}

/* "Function", or "Function (5 of 12)". The caller frees. */
static char *heading(const char *title, size_t shown, size_t all) {
  return shown < all ? format_text("%s (%zu of %zu)", title, shown, all) : copy_text(title);
}

static size_t at_most(size_t count, size_t most) { return count < most ? count : most; }

static char *waits_text(const profile *model, const component_profile *component, size_t most) {
  if (component->server && most != ALL_ROWS) return copy_text("(a server)");
  text_builder text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i < component->waits_for.count && (most == ALL_ROWS || i < 2); i++) {
    const component_wait *wait = &component->waits_for.items[i];
    fprintf(out, "%s%s %s", i ? ", " : "", model->components.items[wait->component].name,
            human_seconds(wait->seconds).text);
  }
  if (component->server) fputs(component->waits_for.count ? " (a server)" : "(a server)", out);
  return text_end(&text);
}

void print_components(page *sheet, const profile *model, size_t most) {
  if (model->components.count < 2) return;
  size_t shown = at_most(model->components.count, most);
  bool timed = !isnan(model->throughput.years_per_day);
  char *title = heading("Component", shown, model->components.count);
  page_table(sheet, most != ALL_ROWS ? "lrrrr---l" : timed ? "lrrrrrrrl" : "lrrrrrr-l");
  page_row(sheet, title, "Ranks", "Time", "In MPI", "Efficiency", "Balance", "Busy", "Years/day",
           "Waits for (at most)");
  for (const component_profile *part = model->components.items; shown > 0; shown--, part++) {
    const load_profile *load = &part->load;
    if (!load->ranks) continue;
    char *waits = waits_text(model, part, most);
    page_row(sheet, part->name, human_count((uint64_t)load->ranks).text,
             human_seconds(load->longest_seconds).text, human_percent(load->mpi_share).text,
             human_percent(load->parallel).text, human_percent(load->load_balance).text,
             human_seconds(part->busy_seconds).text,
             human_number(part->throughput.years_per_day).text, waits);
    free(waits);
  }
  page_table_end(sheet);
  free(title);
}

/* Marks the `most` longest regions whose parents are marked too. The caller frees. */
static bool *choose_regions(const profile *model, size_t most, size_t *chosen) {
  const region_profile *regions = model->regions.items;
  bool *shown = allocate(model->regions.count, sizeof *shown);
  for (*chosen = 0; *chosen < most; ++*chosen) {
    const region_profile *longest = NULL;
    VECTOR_EACH (region, model->regions) {
      if (shown[region - regions] || (region->depth > 0 && !shown[region->parent])) continue;
      if (model->components.items[region->component].server) continue;
      if (!longest || region->mean_seconds > longest->mean_seconds) longest = region;
    }
    if (!longest) break;
    shown[longest - regions] = true;
  }
  return shown;
}

static void print_region(page *sheet, const profile *model, const region_profile *region) {
  bool labelled = model->components.count > 1 && region->depth == 0;
  char *name =
      format_text("%*s%s%s%s%s", 2 * (int)region->depth, "",
                  labelled ? model->components.items[region->component].name : "",
                  labelled ? ": " : "", region->name, region->throttled ? " (switched off)" : "");
  char *fastest = profile_rank_label(model, region->min_rank),
       *slowest = profile_rank_label(model, region->max_rank);
  page_row(sheet, human_seconds(region->mean_seconds).text,
           human_seconds(region->mean_self_seconds).text,
           human_seconds(region->mean_mpi_seconds).text, human_seconds(region->min_seconds).text,
           fastest, human_seconds(region->max_seconds).text, slowest,
           human_count((uint64_t)region->ranks).text, human_count(region->calls).text, name);
  free(slowest);
  free(fastest);
  free(name);
}

void print_regions(page *sheet, const profile *model, size_t most) {
  size_t chosen = model->regions.count;
  bool *shown = most == ALL_ROWS ? NULL : choose_regions(model, most, &chosen);
  if (chosen > 0) {
    char *title = heading("Region", chosen, model->regions.count);
    page_table(sheet, shown ? "rrr--rr-rl" : "rrrrrrrrrl");
    page_row(sheet, "Per rank", "Self", "In MPI", "Least", "on rank", "Most", "on rank", "Ranks",
             "Calls", title);
    for (size_t i = 0; i < model->regions.count; i++) {
      if (!shown || shown[i]) print_region(sheet, model, &model->regions.items[i]);
    }
    page_table_end(sheet);
    free(title);
  }
  free(shown);
}

/* The summary is about the window, and leaves out what only servers do. */
static bool is_shown(function_kind kind, const call_totals *total, size_t most) {
  return most == ALL_ROWS || (in_window(kind) && total->mean_seconds > 0);
}

static human mean_time(function_kind kind, const call_totals *total) {
  return kind == FUNCTION_LOCAL ? (human){"not timed"} : human_seconds(total->mean_seconds);
}

static bool has_several_bindings(const profile *model) {
  VECTOR_EACH (call, model->calls) {
    if (call->binding != model->calls.items->binding) return true;
  }
  return false;
}

void print_functions(page *sheet, const profile *model, size_t most) {
  size_t shown = 0;
  VECTOR_EACH (call, model->calls)
    shown += shown < most && is_shown(call->kind, &call->total, most);
  if (!shown) return;
  bool labelled = most == ALL_ROWS || has_several_bindings(model);
  char *title = heading("Function", shown, model->calls.count);
  page_table(sheet, "rrrrrl");
  page_row(sheet, "Per rank", "Of run", "Calls", "Sent", "Received", title);
  VECTOR_EACH (call, model->calls) {
    const call_totals *total = &call->total;
    if (!is_shown(call->kind, total, most)) continue;
    char *name = labelled ? format_text("%s (%s)", call->function, binding_name(call->binding))
                          : copy_text(call->function);
    page_row(sheet, mean_time(call->kind, total).text, human_percent(total->share).text,
             human_count(total->calls).text, bytes_or_blank(total->bytes_sent).text,
             bytes_or_blank(total->bytes_received).text, name);
    free(name);
    if (--shown == 0) break;
  }
  page_table_end(sheet);
  free(title);
}

static void print_site(page *sheet, const profile *model, const site_profile *site) {
  const call_totals *total = &site->total;
  bool timed = site->kind != FUNCTION_LOCAL;
  char *slowest = profile_rank_label(model, site->max_rank);
  page_row(sheet, mean_time(site->kind, total).text, human_percent(total->share).text,
           timed ? human_seconds(site->max_seconds).text : "", timed ? slowest : "",
           human_count(total->calls).text, site->function, site->place->label);
  free(slowest);
  for (size_t i = 0; i < site->callers.count; i++) {
    char *from = format_text("  from %s", site->callers.items[i]->label);
    page_row(sheet, "", "", "", "", "", "", from);
    free(from);
  }
}

void print_sites(page *sheet, const profile *model, size_t most) {
  size_t shown = 0;
  VECTOR_EACH (site, model->sites)
    shown += shown < most && is_shown(site->kind, &site->total, most);
  if (!shown) return;
  char *title = heading("Call site", shown, model->sites.count);
  page_table(sheet, most == ALL_ROWS ? "rrrrrll" : "rr--rll");
  page_row(sheet, "Per rank", "Of run", "Most", "on rank", "Calls", "Function", title);
  VECTOR_EACH (site, model->sites) {
    if (!is_shown(site->kind, &site->total, most)) continue;
    print_site(sheet, model, site);
    if (--shown == 0) break;
  }
  page_table_end(sheet);
  free(title);
}

void print_sizes(page *sheet, const profile *model) {
  if (!model->sizes.count) return;
  page_table(sheet, "lrrr");
  page_row(sheet, "Message sizes", "Up to", "Calls", "Time of all ranks");
  VECTOR_EACH (size, model->sizes) {
    bool repeated = size > model->sizes.items && size[-1].function == size->function;
    page_row(sheet, repeated ? "" : size->function, human_bytes((double)size->bytes_up_to).text,
             human_count(size->calls).text, human_seconds(size->seconds).text);
  }
  page_table_end(sheet);
}

/* A rank is in many pairs, so its label is made once. */
static const char *kept_label(table *labels, const profile *model, int rank) {
  char **label = table_at(labels, &rank, sizeof rank);
  if (!*label) *label = profile_rank_label(model, rank);
  return *label;
}

void print_peers(page *sheet, const profile *model) {
  if (!model->peers.count) return;
  page_table(sheet, "llrr");
  page_row(sheet, "Peers: from", "to", "Messages", "Bytes");
  table *labels = table_create(sizeof(char *));
  VECTOR_EACH (pair, model->peers)
    page_row(sheet, kept_label(labels, model, pair->from), kept_label(labels, model, pair->to),
             human_count(pair->messages).text, human_bytes((double)pair->bytes).text);
  for (uint32_t i = 0; i < table_count(labels); i++) free(*(char **)table_value(labels, i));
  table_destroy(labels);
  page_table_end(sheet);
}

void print_ranks(page *sheet, const profile *model) {
  bool threaded = false;
  VECTOR_EACH (rank, model->ranks) threaded |= rank->threads > 1;
  page_table(sheet, threaded ? "lrrrrrll" : "lrrr--ll");
  page_row(sheet, "Rank", "Time", "Outside MPI", "In MPI", "Threads", "Others in MPI", "State",
           "Host");
  VECTOR_EACH (rank, model->ranks) {
    char *label = profile_rank_label(model, rank->rank);
    page_row(
        sheet, label, human_seconds(rank->seconds).text, human_seconds(rank->outside_seconds).text,
        human_seconds(rank->mpi_seconds).text, human_count((uint64_t)rank->threads).text,
        human_seconds(rank->thread_mpi_seconds).text, rank_state_name(rank->state), rank->host);
    free(label);
  }
  page_table_end(sheet);
}

void print_settings(page *sheet, const profile *model) {
  if (!model->run.settings.count) return;
  page_table(sheet, "ll");
  page_row(sheet, "Setting", "Value");
  VECTOR_EACH (setting, model->run.settings) {
    int length = (int)strcspn(*setting, "=");
    char *name = format_text("%.*s", length, *setting);
    page_row(sheet, name, *setting + length + 1);
    free(name);
  }
  page_table_end(sheet);
}
