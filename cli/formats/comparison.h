/* The formats of a comparison. */
#ifndef MPITAP_CLI_FORMATS_COMPARISON_H
#define MPITAP_CLI_FORMATS_COMPARISON_H

#include <stdio.h>

#include "cli/analyse/comparison.h"

/* The largest changes of each kind, or with `all` every row. */
void print_comparison(FILE *out, const comparison *result, bool all);

/* Needs FEATURE_JANSSON. */
void print_comparison_json(FILE *out, const comparison *result);

#endif
