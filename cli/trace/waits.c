#include "cli/trace/waits.h"

static void offer(path_tree *paths, held_call *waiter, wait_kind kind, held_call *late) {
  call_note *note = note_of(waiter);
  wait_cause *cause = kind == WAIT_LATE_RECEIVER ? &note->receiver : &note->sender;
  if (!note->after || late->entered < cause->at || late->thread == waiter->thread) return;
  /* Of two that are equally late, the higher rank is the cause, whichever is matched first. */
  if (late->entered == cause->at && !(cause->thread && late->thread > cause->thread)) return;
  path_point path = note_of(late)->before;
  path_hold(path.node);
  if (cause->thread) path_release(paths, cause->path.node);
  *cause = (wait_cause){late->entered, kind, late->thread, late->site, path};
}

/* But for a late sender, a partner that came after the call had ended was not waited for. */
static void offer_if_blocked(path_tree *paths, held_call *waiter, wait_kind kind, held_call *late) {
  if (waiter && late->entered < waiter->left) offer(paths, waiter, kind, late);
}

void waits_from_message(path_tree *paths, const transfer *send, const transfer *receive) {
  bool probed = posted_by_probe(receive);
  offer(paths, probed ? receive->started : receive->finished, WAIT_LATE_SENDER, send->started);
  offer_if_blocked(paths, send->finished, WAIT_LATE_RECEIVER,
                   probed ? receive->finished : receive->started);
}

void waits_from_probe(path_tree *paths, const transfer *send, const transfer *probe) {
  offer(paths, probe->finished, WAIT_LATE_SENDER, send->started);
}

/* The last to enter before `waiter` left, of those that it needs. On an intercommunicator those are
 * the other group. */
static void offer_last(path_tree *paths, const transfer *waiter, wait_kind kind,
                       const transfer *const *parts, size_t count) {
  if (!waiter->finished) return;
  size_t low = 0, high = count;
  while (low < high && parts[high - 1]->started->entered >= waiter->finished->left) {
    size_t middle = low + (high - low) / 2;
    if (parts[middle]->started->entered < waiter->finished->left)
      low = middle + 1;
    else
      high = middle;
  }
  bool two_groups = waiter->membership->communicator->groups[1];
  while (high > 0 && two_groups && parts[high - 1]->membership->side == waiter->membership->side)
    high--;
  if (high > 0) offer(paths, waiter->finished, kind, parts[high - 1]->started);
}

void waits_from_collective(path_tree *paths, const transfer *const *parts, size_t count,
                           bool whole) {
  collective_shape shape = shape_of_operation(parts[0]->tag);
  /* If a member is missing, it may well have been the last. */
  if (shape == SHAPE_NONE || (!whole && shape != SHAPE_ONE_TO_ALL)) return;
  if (shape == SHAPE_ALL_TO_ALL) {
    for (size_t index = 0; index < count; index++)
      offer_last(paths, parts[index], WAIT_AT_COLLECTIVE, parts, count);
    return;
  }
  const transfer *root = collective_root(parts, count);
  if (root && shape == SHAPE_ALL_TO_ONE) offer_last(paths, root, WAIT_EARLY_REDUCE, parts, count);
  for (size_t index = 0; root && shape == SHAPE_ONE_TO_ALL && index < count; index++) {
    if (parts[index]->peer == root->peer)
      offer_if_blocked(paths, parts[index]->finished, WAIT_LATE_BROADCAST, root->started);
  }
}
