/* Names the routine behind an imbalance. */
#include "cli/analyse/profile.h"

const sample_row *routine_behind_excess(const profile *model, int rank, double excess) {
  const sample_row *worst = NULL;
  double most = excess / 2;
  VECTOR_EACH (routine, model->sampled.routines) {
    double spread = routine->max_seconds - routine->mean_seconds;
    if (routine->max_rank != rank || !routine->samples || spread <= most) continue;
    /* A count of n samples varies by about its root. */
    double on_rank = (double)routine->samples * routine->max_seconds / routine->seconds;
    if (on_rank < FEWEST_TELLING_SAMPLES || spread < 2 * routine->max_seconds / sqrt(on_rank))
      continue;
    most = spread;
    worst = routine;
  }
  return worst;
}
