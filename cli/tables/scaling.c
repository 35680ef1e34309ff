#include "cli/tables/scaling.h"

#include "cli/tables/common_columns.h"

static void fill_study(cell *row, const void *item) {
  PUT_FLAG(row, "weak", ((const scaling *)item)->weak, "`--weak` says that the problem grew");
}

static void put_splits(cell *row, const scaling_run *each, const profile *model) {
  cell *split = PUT_MAP(row, "split", "from each component to its ranks", "Split",
                        IN_SUMMARY | TO_RIGHT | shown_if(is_coupled(model)));
  VECTOR_EACH (component, model->components)
    PUT_COUNT(split, component->name, component->load.ranks, PLAIN, NULL);
  split->spelling = each->label;
  PUT_FLAG(row, "in_turn", model->coupling.in_turn, "the components mostly run one after another");
  split = PUT_MAP(row, "suggested_split", "the same for a faster split, if the fits give one",
                  "Better split", TO_RIGHT);
  for (size_t i = 0; each->suggested_ranks && i < model->components.count; i++) {
    if (each->suggested_ranks[i])
      PUT_COUNT(split, component_name(model, i), each->suggested_ranks[i], PLAIN, NULL);
  }
  PUT_SECONDS(row, "suggested_seconds", each->suggested_seconds, PLAIN,
              "an estimate of the run's time with that split", "Would take", TO_RIGHT);
}

static void fill_run(cell *row, const void *item) {
  const scaling_run *each = item;
  const profile *model = or_blank(each->model);
  PUT_TEXT(row, "id", model->run.id, "the run's id");
  PUT_COUNT(row, "ranks", model->run.ranks, PLAIN, "its ranks", "Ranks", IN_SUMMARY | NAMES_ROW);
  PUT_SECONDS(row, "seconds", model->run.seconds, ONE_RANK, "its wall time", "Time", IN_SUMMARY);
  PUT_NUMBER(row, "speedup", each->speedup, PLAIN,
             "the first run's time over this one's; with `--weak`, times the growth in ranks",
             "Speed-up", IN_SUMMARY);
  PUT_SHARE(row, "efficiency", each->efficiency, "the speed-up over the growth in ranks",
            "Efficiency", IN_SUMMARY);
  PUT_SHARE(row, "load_balance", model->load.load_balance, "as in its report", "Balance",
            IN_SUMMARY);
  PUT_SHARE(row, "serialisation", model->ideal.serialisation, "as in its report", "Serialisation",
            IN_SUMMARY);
  PUT_SHARE(row, "transfer", model->ideal.transfer, "as in its report", "Transfer", IN_SUMMARY);
  PUT_SHARE(row, "computation", each->computation,
            "the first run's time outside MPI, summed over ranks, over this one's; with `--weak`, "
            "times the growth in ranks",
            "Computation", IN_SUMMARY);
  PUT_SHARE(row, "communication", model->load.communication,
            "the product of serialisation and transfer", "Communication",
            isnan(model->ideal.transfer) ? IN_SUMMARY : 0);
  PUT_FLAG(row, "transfer_is_bound", model->ideal.is_bound, "as in its report");
  PUT_SECONDS(row, "ideal_seconds", each->ideal_seconds, PLAIN,
              "its time if it scaled perfectly from the first run");
  PUT_NUMBER(row, "simulated_years_per_day", model->throughput.years_per_day, PLAIN,
             "the model's pace", "Years/day", IN_SUMMARY);
  PUT_NUMBER(row, "core_hours_per_simulated_year", model->throughput.core_hours_per_year, SUM,
             "the price of that pace", "Core hours/year", IN_SUMMARY);
  put_splits(row, each, model);
  PUT_TEXT(row, "path", model->run.path, "where the run lies", "Run", TO_RIGHT);
}

static void fill_part(cell *row, const void *item) {
  const scaling *study = row->model;
  const scaling_part *part = item;
  PUT_SECONDS(row, NULL, part->lost_seconds, PLAIN, "as `lost_seconds`", "Lost", IN_SUMMARY);
  for (size_t i = 0; i < study->runs.count; i++)
    PUT_SECONDS(row, NULL, part->times ? part->times[i].seconds : NAN, MEAN, "its time in that run",
                study->runs.items[i].label, IN_SUMMARY);
  PUT_TEXT(row, "kind", part_kind_name(part->kind), "component, region, routine or function",
           "Kind", IN_SUMMARY);
  PUT_TEXT(row, "name", part->name, "its name; of a region, the last of its path", "Part",
           IN_SUMMARY | NAMES_ROW)
      ->spelling = part->label;
  PUT_TEXT(row, "component", part->component, "its component; null for a function");
  cell *times = PUT_LIST(row, "seconds", ";",
                         "for each run, a mean a rank: a component's busy time, a region's self "
                         "time, or a routine's own time; null if the run does not have it");
  for (size_t i = 0; part->times && i < study->runs.count; i++)
    PUT_SECONDS(times, NULL, part->times[i].seconds, MEAN, NULL);
  put_path(row, part->path);
  PUT_SECONDS(row, "lost_seconds", part->lost_seconds, PLAIN,
              "by how much it is slower in the last run than if it scaled perfectly");
  PUT_FLAG(row, "stops_scaling", part->stops_scaling, "that is at least 3% of the last run");
}

/* What loses less than a thousandth of the run is noise. */
static double weigh_part(const void *model, const void *item) {
  const scaling_part *part = item;
  (void)model;
  return part->lost_share >= 0.001 ? part->stops_scaling + part->lost_share : 0;
}

static void fill_fit(cell *row, const void *item) {
  const component_fit *fit = item;
  PUT_TEXT(row, "component", fit->name, "its name", "Component", IN_SUMMARY | NAMES_ROW);
  PUT_SECONDS(row, "serial_seconds", fit->serial_seconds, PLAIN,
              "the part of its time that stays; null if it ran at one size only", "Serial",
              IN_SUMMARY);
  PUT_SECONDS(row, "parallel_seconds", fit->parallel_seconds, PLAIN,
              "the part that its ranks share", "Parallel", IN_SUMMARY);
  PUT_SHARE(row, "error", fit->error, "the furthest that the fit is from a measured time",
            "Worst error", IN_SUMMARY);
  PUT_COUNT(row, "least_ranks", fit->least_ranks, PLAIN, "the fewest ranks that it ran on",
            "From ranks", IN_SUMMARY);
  PUT_COUNT(row, "most_ranks", fit->most_ranks, PLAIN, "the most", "To", IN_SUMMARY);
}

static void fill_verdict(cell *row, const void *item) {
  const scaling_verdict *verdict = item;
  PUT_TEXT(row, "kind", verdict->kind, "efficiency, part or split");
  PUT_TEXT(row, "text", verdict->text, "a sentence or two");
}

static const data_table *const tables[] = {
    TABLE("study", NULL, "What was asked. This field stands at the top level.", SHAPE_TOP,
          .fill = fill_study),
    TABLE("runs", "Runs", "A row for each run, fewest ranks first.", ROWS_OF(scaling, runs),
          fill_run, .is_never_cut = true),
    TABLE("parts", "Parts", "The time of each part in each run. Those that stop scaling are first.",
          ROWS_OF(scaling, parts), fill_part, .weight = weigh_part),
    TABLE("fits", "Fits", "A component of a coupled job needs Serial + Parallel / its ranks.",
          ROWS_OF(scaling, fits), fill_fit, .is_never_cut = true),
    TABLE("findings", NULL, "What the runs show, if they are whole and of one program.",
          ROWS_OF(scaling, verdicts), fill_verdict),
    TABLE("warnings", NULL, "What a run lacks, and how their programs or settings differ.",
          VALUES_OF(scaling, warnings), put_warning),
    NULL,
};

document scaling_document(const scaling *study) { return (document){tables, study, NULL}; }
