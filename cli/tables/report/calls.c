/* The MPI calls: by function, by call site and by message size. */
#include "cli/tables/report/tables.h"

static void put_totals(cell *row, function_kind kind, const call_totals *total,
                       unsigned byte_flags) {
  bool timed = kind != FUNCTION_LOCAL;
  PUT_SECONDS(row, NULL, timed ? total->mean_seconds : NAN, MEAN,
              "the time in the calls, on all ranks but servers", "Per rank", IN_SUMMARY | TO_LEFT)
      ->spelling = timed ? NULL : "not timed";
  PUT_SHARE(row, NULL, total->share, "of the time from `MPI_Init` to `MPI_Finalize`", "Of run",
            IN_SUMMARY | TO_LEFT);
  PUT_COUNT(row, "calls", total->calls, SUM, "the calls, on all threads", "Calls", IN_SUMMARY);
  PUT_SECONDS(row, "seconds", total->seconds, SUM,
              "the time in the calls; local calls are not timed");
  PUT_BYTES(row, "bytes_sent", total->bytes_sent, SUM, "sent, put or written", "Sent",
            byte_flags | BLANK_IF_ZERO);
  PUT_BYTES(row, "bytes_received", total->bytes_received, SUM, "received, got or read", "Received",
            byte_flags | BLANK_IF_ZERO);
  PUT_COUNT(row, "failed_polls", total->failed_polls, SUM, "the calls that found nothing");
}

/* MPI_Init and MPI_Finalize are no part of the run's time, and so never head a table. */
static double weigh_totals(function_kind kind, const call_totals *total) {
  return in_window(kind) ? total->mean_seconds : -1;
}

static void fill_function(cell *row, const void *item) {
  const function_profile *call = item;
  const char *binding = binding_name(call->binding);
  bool mixed = ((const profile *)row->model)->run.mixes_bindings;
  cell *name = PUT_TEXT(row, "function", call->function, "the MPI function, by its C name",
                        "Function", IN_SUMMARY | TO_RIGHT | NAMES_ROW);
  if (mixed) spell_as(name, format_text("%s (%s)", name->text ? name->text : "", binding));
  PUT_TEXT(row, "binding", binding, "`c`, `cxx`, `fortran` or `f08`", "Binding",
           TO_RIGHT | shown_if(!mixed));
  put_totals(row, call->kind, &call->total, IN_SUMMARY);
  put_counters(row, RECORD_SITE, call->total.counters);
}

static double weigh_function(const void *model, const void *item) {
  const function_profile *call = item;
  (void)model;
  return weigh_totals(call->kind, &call->total);
}

DEFINE_TABLE(calls, "Functions", "A row for each MPI function and binding, longest first.",
             ROWS_OF(profile, calls), fill_function, .weight = weigh_function);

static void fill_site(cell *row, const void *item) {
  const site_profile *site = item;
  const char *if_untimed = site->kind == FUNCTION_LOCAL ? "" : NULL;
  put_call(row, site->function, site->place, site->callers);
  put_totals(row, site->kind, &site->total, 0);
  PUT_COUNT(row, "ranks", site->ranks, PLAIN, "the ranks that called it", "Ranks");
  PUT_SECONDS(row, "max_seconds", site->max_seconds, ONE_RANK, "the greatest total", "Most",
              TO_LEFT)
      ->spelling = if_untimed;
  PUT_RANK(row, "max_rank", site->max_rank, "the rank with the most", "on rank", TO_LEFT)
      ->spelling = if_untimed;
  put_counters(row, RECORD_SITE, site->total.counters);
  PUT_TEXT(row, NULL, site->function, "the MPI function", "Function", IN_SUMMARY | TO_RIGHT);
  cell *frames = PUT_LIST(row, NULL, CALLER_SEPARATOR, "the place of the call, and its callers",
                          "Call site", IN_SUMMARY | TO_RIGHT | NAMES_ROW | AS_LINES);
  if (site->place) PUT_TEXT(frames, NULL, site->place->label, NULL);
  for (size_t i = 0; i < site->callers.count; i++)
    PUT_TEXT(frames, NULL, site->callers.items[i]->label, NULL);
}

static double weigh_site(const void *model, const void *item) {
  const site_profile *site = item;
  (void)model;
  return weigh_totals(site->kind, &site->total);
}

DEFINE_TABLE(sites, "Call sites", "A row for each MPI function and call site, longest first.",
             ROWS_OF(profile, sites), fill_site, .weight = weigh_site);

static void fill_size(cell *row, const void *item) {
  const size_profile *size = item;
  PUT_TEXT(row, "function", size->function, "the MPI function", "Message sizes", NAMES_ROW);
  PUT_BYTES(row, "bytes_up_to", size->bytes_up_to, PLAIN,
            "the largest size of the class: 0, or a power of two", "Up to");
  PUT_COUNT(row, "calls", size->calls, SUM, "the calls of that size", "Calls");
  PUT_SECONDS(row, "seconds", size->seconds, SUM, "the time in them", "Time of all ranks");
}

DEFINE_TABLE(sizes, "Message sizes", "A row for each MPI function and class of size.",
             ROWS_OF(profile, sizes), fill_size);
