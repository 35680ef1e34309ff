/* What was run, how it was recorded, and what mpitap has to say of it. */
#include <string.h>

#include "cli/support/units.h"
#include "cli/tables/report/tables.h"

/* Of "name=value". The caller frees the name. */
static char *setting_name(const char *setting) {
  return format_text("%.*s", (int)strcspn(setting, "="), setting);
}
static const char *setting_value(const char *setting) {
  return strchr(setting, '=') ? strchr(setting, '=') + 1 : "";
}

static void fill_run(cell *row, const void *item) {
  const profile *model = row->model;
  const run_facts *facts = item;
  PUT_TEXT(row, "id", facts->id, "the id of the launch");
  PUT_TEXT(row, "directory", facts->path, "the run's directory or pack");
  PUT_TEXT(row, "command", facts->command, "the command line of the lowest rank", "command");
  PUT_TEXT(row, "mpi", facts->mpi, "the MPI library and its version", "MPI");
  PUT_TEXT(row, "version", facts->version, "the mpitap that recorded the run",
           "recorded by mpitap");
  PUT_OWN_TEXT(row, "started", copy_text(iso_date(facts->started_ns).text),
               "when the first rank started, in UTC", "started");
  PUT_SECONDS(row, "seconds", facts->seconds, ONE_RANK,
              "the longest wall time from `MPI_Init` to `MPI_Finalize`", "run time", IN_SUMMARY);
  PUT_SECONDS(row, "off_seconds", facts->off_seconds, ONE_RANK,
              "the longest time with recording off", "recording off");
  put_place(PUT_GROUP(row, "off_by", "the place that turned recording off"), facts->off_by);
  PUT_COUNT(row, "ranks", facts->ranks, PLAIN, "the size of the job", "ranks");
  PUT_COUNT(row, "recorded_ranks", facts->recorded_ranks, PLAIN, "the ranks with a record",
            "recorded ranks");
  PUT_COUNT(row, NULL, facts->traced_ranks, PLAIN, "the ranks with a trace", "traced ranks");
  PUT_OWN_TEXT(row, "missing_ranks", rank_list_text(&facts->missing_ranks, 0),
               "the list of ranks without a record");
  PUT_COUNT(row, "nodes", facts->nodes, PLAIN, "the hosts of the recorded ranks", "nodes");
  PUT_FLAG(row, "complete", facts->complete, "every rank finished, and its profile is whole",
           "complete");
  PUT_FLAG(row, "hung", facts->hung, "the job hung, so its efficiency means nothing");
  PUT_SHARE(row, "mpi_share", model->load.mpi_share, "of all ranks' time", "in MPI", IN_SUMMARY);
  PUT_SHARE(row, "cost_share", facts->cost_share, "an estimate of mpitap's own part of the time",
            "mpitap's estimated cost");
  cell *settings = PUT_MAP(row, "settings", "the lowest rank's settings, from name to text");
  VECTOR_EACH (setting, facts->settings) {
    char *name = setting_name(*setting);
    PUT_TEXT(settings, name, setting_value(*setting), NULL)->owned = name;
  }
  PUT_TEXT(row, "cost_note", facts->cost_note,
           "how the cost was estimated, and what would lower it", "about that cost");
}

DEFINE_TABLE(run, NULL, "The run as a whole.", SINGLE_OF(profile, run), fill_run);

static void fill_setting(cell *row, const void *item) {
  const char *setting = or_blank(*(const char *const *)item);
  PUT_OWN_TEXT(row, NULL, setting_name(setting), "its name", "Setting", NAMES_ROW);
  PUT_TEXT(row, NULL, setting_value(setting), "its value", "Value");
}

DEFINE_TABLE(settings, "Settings", "The settings of the lowest rank.",
             ROWS_OF(profile, run.settings), fill_setting);

static void fill_finding(cell *row, const void *item) {
  const finding *found = item;
  PUT_TEXT(row, "kind", found->kind, "a fixed word, such as `imbalance`");
  PUT_SECONDS(row, "seconds", found->seconds, MEAN, "the time at stake");
  PUT_TEXT(row, "text", found->text, "the finding in a sentence or two");
  PUT_TEXT(row, "evidence", found->evidence, "the table that shows it");
  PUT_INTEGER(row, "row", found->row == NO_ID ? NAN : (double)found->row,
              "an index into that table");
}

DEFINE_TABLE(findings, NULL, "A row for each finding, most seconds first.",
             ROWS_OF(profile, findings), fill_finding);

static void put_diagnosis(cell *row, const void *item) {
  PUT_TEXT(row, "text", *(const char *const *)item, "a sentence or two, as `status` gives them");
}

DEFINE_TABLE(diagnoses, NULL, "Why a job hung or did not finish, gravest first.",
             VALUES_OF(profile, diagnoses), put_diagnosis);

DEFINE_TABLE(warnings, NULL, "What the record lacks, and what the ranks said.",
             VALUES_OF(profile, warnings), put_warning);
