#if HAVE_JANSSON

#include "cli/analyse/status/status.h"
#include "cli/formats/html/data.h"

/* A job whose ranks are all in different places keeps the largest groups and the smallest. */
enum { MOST_GROUPS = 1000 };

static json_t *group_of(const place_group *group) {
  return json_pack("{so so so so}", "who", json_text(group->who), "count", page_count(group->count),
                   "text", json_text(group->text), "detail", json_text(group->detail));
}

json_t *page_places(const profile *model) {
  if (model->run.ranks_in_state[RANK_FINISHED] == model->run.recorded_ranks) return json_null();
  job_status *job = status_build(model->source, &(status_options){.roster = model->roster});
  if (!job) return json_null();
  json_t *diagnoses = json_array(), *groups = json_array();
  VECTOR_EACH (each, job->diagnoses) json_array_append_new(diagnoses, json_text(each->text));
  size_t count = job->groups.count;
  for (size_t i = 0; i < count; i++) {
    if (i < MOST_GROUPS / 2 || count - i <= MOST_GROUPS / 2)
      json_array_append_new(groups, group_of(&job->groups.items[i]));
  }
  json_t *places = json_pack("{so so so}", "diagnoses", diagnoses, "groups", groups, "left_out",
                             page_count(count - json_array_size(groups)));
  status_destroy(job);
  return places;
}

#endif
