/* Whether runs can be set side by side, and which of their components are the same. */
#ifndef MPITAP_CLI_ANALYSE_LIKENESS_H
#define MPITAP_CLI_ANALYSE_LIKENESS_H

#include "cli/analyse/profile.h"
#include "cli/support/text.h"

/* Whether a run's wall time is that of the whole job: no rank died, runs or is damaged. */
bool ran_to_its_end(const profile *model);

/* The name that a component of `model` has in `reference`. Names default to the executable's, which
 * may well differ between two builds: so one that is gone, where a new one stands, is taken for
 * that one. */
const char *component_name_in(const profile *reference, const profile *model, uint32_t index);

/* In these two, a run's name is as in "the first run". This one adds what the run lacks. */
void warn_of_gaps(text_list *warnings, const profile *model, const char *name);

/* Adds how two runs differ in their programs, and then in their settings. Returns whether the
 * programs differ. */
bool warn_of_differences(text_list *warnings, const profile *one, const char *one_name,
                         const profile *other, const char *other_name);

#endif
