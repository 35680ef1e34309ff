#include "cli/support/statistics.h"

#include <math.h>

#include "cli/support/memory.h"

static int by_value(const void *a, const void *b) {
  return COMPARE(*(const double *)a, *(const double *)b);
}

double quantile(double *values, size_t count, double below) {
  if (!count) return NAN;
  qsort(values, count, sizeof *values, by_value);
  return values[(size_t)(below * (double)(count - 1))];
}
