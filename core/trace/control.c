#include "core/trace/control.h"

#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/config.h"
#include "core/trace/stride.h"

enum { FIRST_BLOCK_SIZE = 16 << 10, LARGEST_BLOCK_SIZE = 512 << 10 };

/* Blocks that get overwritten have one size. So many of them keep nearly all of the budget in use.
 */
enum { LEAST_RING_BLOCKS = 16, LARGEST_RING_BLOCK_SIZE = 256 << 10 };

static uint64_t budget_left, ring_block_size;

void trace_start(void) {
  if (!config_integer(SETTING_TRACE) || !store_directory()) return;
  int tracing_ranks = stride_select(this_process->rank, this_process->world_size);
  if (tracing_ranks) trace_open((uint64_t)(config_integer(SETTING_TRACE_LIMIT) / tracing_ranks));
}

void trace_open(uint64_t budget) {
  STORE_LOCKED;
  budget_left = budget;
  this_process->flags |= PROCESS_TRACED;
  if (config_integer(SETTING_TRACE_KEEP) == KEEP_LAST) {
    uint64_t page = (uint64_t)getpagesize(), size = budget / LEAST_RING_BLOCKS / page * page;
    ring_block_size = size < page                      ? page
                      : size < LARGEST_RING_BLOCK_SIZE ? size
                                                       : LARGEST_RING_BLOCK_SIZE;
    this_process->flags |= PROCESS_KEEPS_LAST;
  }
  calls_want(1);
}

void trace_stop(void) {
  STORE_LOCKED;
  if (!process_is_tracing()) return;
  this_process->trace_stopped_at = clock_ticks();
  calls_want(-1);
}

bool trace_keeps_last(void) { return ring_block_size > 0; }

block_grant trace_take_budget(const block_header *last) {
  STORE_LOCKED;
  if (!process_is_tracing()) return (block_grant){0};
  if (ring_block_size > budget_left) return (block_grant){ring_block_size, true};
  uint64_t page = (uint64_t)getpagesize(),
           size = last ? 2 * (uint64_t)last->size : FIRST_BLOCK_SIZE;
  if (size > LARGEST_BLOCK_SIZE) size = LARGEST_BLOCK_SIZE;
  if (size < page) size = page;
  if (size > budget_left) size = budget_left / page * page;
  if (ring_block_size) size = ring_block_size;
  if (size == 0) store_mark_loss(LOST_TRACE_END, 0);
  budget_left -= size;
  return (block_grant){size, false};
}
