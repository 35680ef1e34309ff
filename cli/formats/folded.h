/* The sampled stacks of a profile, a line each. */
#ifndef MPITAP_CLI_FORMATS_FOLDED_H
#define MPITAP_CLI_FORMATS_FOLDED_H

#include <stdio.h>

#include "cli/analyse/profile.h"

void print_folded_stacks(FILE *out, const profile *model);

#endif
