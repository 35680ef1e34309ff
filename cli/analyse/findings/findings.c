#include "cli/analyse/findings/findings.h"

#define CALL_FINDER(name) find_##name(model);
void find_all(profile *model){FINDERS(CALL_FINDER)}

finding *add_finding(profile *model, const char *kind, const char *evidence, double seconds,
                     const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = table_take_text(model->texts, format_text_list(format, arguments));
  va_end(arguments);
  finding *place = VECTOR_ADD(model->findings);
  for (; place > model->findings.items && place[-1].seconds < seconds; place--)
    place[0] = place[-1];
  *place =
      (finding){.kind = kind, .evidence = evidence, .row = NO_ID, .text = text, .seconds = seconds};
  return place;
}

void put_finding_first(profile *model, finding *found) {
  finding urgent = *found;
  for (; found > model->findings.items; found--) found[0] = found[-1];
  *found = urgent;
}

const char *rank_name(profile *model, int rank) {
  return table_take_text(model->texts, profile_rank_label(model, rank));
}

const char *of_component(profile *model, uint32_t component) {
  return is_coupled(model) ? profile_text(model, " of %s", component_name(model, component)) : "";
}

bool matters_to_run(const profile *model, double seconds) {
  return seconds >= LEAST_FINDING_SECONDS && seconds >= 0.05 * model->load.longest_seconds;
}

bool matters_to_trace(const profile *model, double seconds) {
  return seconds >= 0.001 && seconds >= 0.03 * model->trace.path_seconds;
}

human share_of_run(const profile *model, double seconds) {
  return human_percent(seconds / model->load.longest_seconds);
}

const char *site_position(profile *model, const code_place *place, caller_list callers) {
  return table_take_text(model->texts, call_position(place, callers));
}
