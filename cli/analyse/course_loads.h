/* What the collectors of intervals and of steps share. */
#ifndef MPITAP_CLI_ANALYSE_COURSE_LOADS_H
#define MPITAP_CLI_ANALYSE_COURSE_LOADS_H

#include "cli/analyse/profile.h"

/* Call it in the order of the ranks. */
void stretch_add_rank(stretch_load *load, int rank, double outside_seconds);
double stretch_balance(const stretch_load *load);

/* The run would take so long on a network that takes no time. */
void ideal_run_is(profile *model, double seconds);

/* The run could not be shorter than `seconds` on any network. Keeps the greatest such bound. */
void ideal_run_at_least(profile *model, double seconds);

/* Fills in the course's `parts`, from its intervals and steps. */
void course_divide(profile *model);

#endif
