/* Many small messages cost more than a few large ones would. */
#include "cli/analyse/findings/findings.h"

/* Small calls that take long are waiting for something else, and fewer of them would not help. */
void find_tiny_messages(profile *model) {
  enum { TINY_BYTES = 256, LEAST_CALLS_A_RANK = 1000 };
  static const double slow_call = 50e-6;
  const size_profile *worst = NULL;
  uint64_t calls = 0;
  double seconds = 0, most = 0;
  VECTOR_EACH (size, model->sizes) {
    uint64_t own_calls = size->calls - size->server_calls;
    double own_seconds = size->seconds - size->server_seconds;
    if (size->bytes_up_to > TINY_BYTES || own_seconds > slow_call * (double)own_calls) continue;
    if (size->bytes_up_to == 0 && size->kind == FUNCTION_COLLECTIVE) continue;
    calls += own_calls;
    seconds += own_seconds / model->load.ranks;
    if (worst && own_seconds <= most) continue;
    worst = size;
    most = own_seconds;
  }
  if (!matters_to_run(model, seconds) || calls < LEAST_CALLS_A_RANK * (uint64_t)model->load.ranks)
    return;
  add_finding(model, "tiny_messages", "sizes", seconds,
              "%s calls move %s or less each, and take %s, %s of the run, most of all %s. "
              "Fewer, larger messages would save up to that.",
              human_count(calls).text, human_bytes(TINY_BYTES).text, human_seconds(seconds).text,
              share_of_run(model, seconds).text, worst->function)
      ->row = (uint32_t)(worst - model->sizes.items);
}
