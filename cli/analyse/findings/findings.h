/* Findings put into sentences what the finished model shows. Each kind is a file here that defines
 * find_NAME, and a line in the list below. */
#ifndef MPITAP_CLI_ANALYSE_FINDINGS_FINDINGS_H
#define MPITAP_CLI_ANALYSE_FINDINGS_FINDINGS_H

#include "cli/analyse/profile.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

/* Findings are ordered by their seconds at stake, and equal ones as in this list. Those from
 * slow_step on may withdraw an earlier one whose cause they are, unexplained_mpi takes what they
 * leave, and one that may put itself first comes last. Each sentence gives its seconds, and says
 * what it assumes. */
#define FINDERS(X)    \
  X(imbalance)        \
  X(coupling)         \
  X(servers)          \
  X(tiny_messages)    \
  X(polling)          \
  X(file_access)      \
  X(setup)            \
  X(wait_states)      \
  X(critical_path)    \
  X(network)          \
  X(moving_imbalance) \
  X(slowdown)         \
  X(slow_step)        \
  X(slow_node)        \
  X(placement)        \
  X(unexplained_mpi)  \
  X(memory_growth)    \
  /* end of the list */

#define DECLARE_FINDER(name) void find_##name(profile *model);
FINDERS(DECLARE_FINDER)

void find_all(profile *model);

/* Adds a finding in its place, with no `row`. `kind` and `evidence` are literals. The result is
 * valid until the next is added. */
finding *add_finding(profile *model, const char *kind, const char *evidence, double seconds,
                     const char *format, ...) PRINTF_LIKE(5);

/* For one that is urgent, though it has no seconds at stake. */
void put_finding_first(profile *model, finding *found);

/* Withdraws a rank's imbalance, if little is left of it without so many seconds outside MPI. */
void explain_imbalance(profile *model, int rank, double seconds);

/* Less time than this may be start-up noise. */
#define LEAST_FINDING_SECONDS 0.005

/* Whether so many seconds, as a mean over the ranks, are worth a finding. A trace measures what a
 * profile estimates, and so has a lower bar. */
bool matters_to_run(const profile *model, double seconds);
bool matters_to_trace(const profile *model, double seconds);

/* "51 (ocean 3)" and " of ocean"; in a job of one component "51" and "". */
const char *rank_name(profile *model, int rank);
const char *of_component(profile *model, uint32_t component);

human share_of_run(const profile *model, double seconds);
/* call_position, as a text that lives as long as the profile. */
const char *site_position(profile *model, const code_place *place, caller_list callers);

#endif
