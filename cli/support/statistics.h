#ifndef MPITAP_CLI_SUPPORT_STATISTICS_H
#define MPITAP_CLI_SUPPORT_STATISTICS_H

#include <stddef.h>

/* The value that the share `below` of the others lies below: 0.5 gives the median, or of an even
 * count the lower one. It sorts `values`. NAN without any. */
double quantile(double *values, size_t count, double below);

#endif
