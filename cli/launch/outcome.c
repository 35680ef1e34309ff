#include "cli/launch/outcome.h"

#include <unistd.h>

void outcome_print(const launch *job, const job_result *result) {
  text_list paths = {0};
  if (access(job->output, R_OK | X_OK) == 0) run_find_all(job->output, job->token, &paths);
  if (paths.count == 0) outcome_explain_nothing(job, result->status);
  text_list_free(&paths);
}
