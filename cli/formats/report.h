/* The report as text, for those that print it without a choice of formats. */
#ifndef MPITAP_CLI_FORMATS_REPORT_H
#define MPITAP_CLI_FORMATS_REPORT_H

#include <stdio.h>

#include "cli/analyse/profile.h"

/* One screen, as `mpitap run` ends with. */
void print_summary(FILE *out, const profile *model);
/* Every row of every table. */
void print_full_report(FILE *out, const profile *model);

#endif
