/* The formats of a profile. */
#ifndef MPITAP_CLI_FORMATS_REPORT_H
#define MPITAP_CLI_FORMATS_REPORT_H

#include <stdio.h>

#include "cli/analyse/profile.h"

/* One screen, as `mpitap run` ends with. */
void print_summary(FILE *out, const profile *model);

/* Everything, as text. */
void print_full_report(FILE *out, const profile *model);

/* The whole report, a row at a time. Needs FEATURE_JANSSON. */
void print_json(FILE *out, const profile *model);

/* One section by its name, or if `only` is NULL all of them, with the name in the first column. */
void print_csv(FILE *out, const profile *model, const char *only);

#endif
