#include "cli/trace/ideal.h"

/* A send this short did not wait for its receive, which may be a long way off. */
enum { LONGEST_EAGER_SEND_NS = 20 * 1000 };

/* A message that is received very late keeps all later calls unsettled. This bounds their memory.
 */
enum { MOST_UNSETTLED = 1 << 16, MORE_FOR_EACH_THREAD = 256 };

typedef struct ideal_edge {
  ideal_node *to;
  trace_time later;
  struct ideal_edge *next;
} ideal_edge;

/* ---- Nodes ---- */

static inline ideal_node *new_node(ideal_run *ideal, trace_time length) {
  ideal_node *node = pool_take(&ideal->nodes);
  *node = (ideal_node){.length = length, .unsettled = 1, .holds = 1};
  ideal->gave_up |= ++ideal->unsettled > MOST_UNSETTLED + MORE_FOR_EACH_THREAD * ideal->threads;
  return node;
}

static inline void release(ideal_run *ideal, ideal_node *node) {
  if (--node->holds == 0 && !node->unsettled) pool_give(&ideal->nodes, node);
}

static inline void reach(ideal_node *node, trace_time time) {
  if (time > node->time) node->time = time;
}

static inline void follow(ideal_run *ideal, ideal_node *node, ideal_point earlier) {
  if (!earlier.node->unsettled || ideal->gave_up) {
    reach(node, earlier.node->time + earlier.later);
    return;
  }
  ideal_edge *edge = pool_take(&ideal->edges);
  *edge = (ideal_edge){node, earlier.later, earlier.node->followers};
  earlier.node->followers = edge;
  node->unsettled++;
}

/* Nothing more will be added to what `node` follows. The chain of those that settle with it may be
 * long, so their edges go into one list, with `later` turned into the time itself. */
static void close_node(ideal_run *ideal, ideal_node *node) {
  for (ideal_edge *due = NULL;;) {
    if (--node->unsettled == 0) {
      ideal->unsettled--;
      node->time += node->length;
      for (ideal_edge *edge = node->followers, *next; edge; due = edge, edge = next) {
        next = edge->next;
        *edge = (ideal_edge){edge->to, node->time + edge->later, due};
      }
      if (!node->holds) pool_give(&ideal->nodes, node);
    }
    if (!due) return;
    node = due->to;
    reach(node, due->later);
    pool_give(&ideal->edges, due);
    due = due->next;
  }
}

/* ---- Threads and their calls ---- */

ideal_run ideal_start(void) {
  return (ideal_run){{.size = sizeof(ideal_node)}, {.size = sizeof(ideal_edge)}, 0, 0, false};
}

void ideal_free(ideal_run *ideal) {
  pool_free(&ideal->nodes);
  pool_free(&ideal->edges);
}

ideal_point ideal_start_thread(ideal_run *ideal, trace_time start) {
  ideal->threads++;
  ideal_node *first = new_node(ideal, start);
  close_node(ideal, first);
  return (ideal_point){first, 0};
}

trace_time ideal_end_thread(ideal_run *ideal, ideal_point now) {
  trace_time end = now.node->time + now.later;
  release(ideal, now.node);
  return end;
}

static inline ideal_note *ideal_of(held_call *call) { return (ideal_note *)call->note; }

void ideal_take_call(ideal_run *ideal, ideal_point *now, function_kind kind, trace_time length,
                     held_call *call) {
  bool waits_for_nobody =
      kind == FUNCTION_START || (kind == FUNCTION_SEND && length <= LONGEST_EAGER_SEND_NS);
  if (!call) {
    if (!waits_for_nobody) now->later += length;
    return;
  }
  ideal_note *note = ideal_of(call);
  *note = (ideal_note){*now, waits_for_nobody ? NULL : new_node(ideal, length)};
  if (note->end) {
    follow(ideal, note->end, *now);
    *now = (ideal_point){note->end, 0};
  } else {
    now->node->holds++;
  }
}

void ideal_release_call(ideal_run *ideal, held_call *call) {
  release(ideal, ideal_of(call)->entry.node);
  if (ideal_of(call)->end) close_node(ideal, ideal_of(call)->end);
}

/* ---- Partners ---- */

/* All of `waiter` is the network's time or waiting. It needed `partner`, if that is not NULL and
 * came before it ended; one that came later could close a cycle. */
static inline void exchange(ideal_run *ideal, held_call *waiter, held_call *partner) {
  ideal_node *end = waiter ? ideal_of(waiter)->end : NULL;
  if (!end) return;
  end->length = 0;
  if (partner && partner->entered < waiter->left) follow(ideal, end, ideal_of(partner)->entry);
}

void ideal_from_message(ideal_run *ideal, const transfer *send, const transfer *receive) {
  held_call *posted = receive->started;
  if (posted_by_probe(receive)) {
    exchange(ideal, posted, send->started);
    posted = receive->finished;
  }
  exchange(ideal, receive->finished, send->started);
  bool held_up = send->finished && posted->entered > send->finished->entered;
  exchange(ideal, send->finished, held_up ? posted : NULL);
}

void ideal_from_probe(ideal_run *ideal, const transfer *send, const transfer *probe) {
  exchange(ideal, probe->finished, send->started);
}

/* Calls whose needs are not known keep their length. So does, after the last has come, one that
 * makes a communicator or opens a file. */
void ideal_from_collective(ideal_run *ideal, const transfer *const *parts, size_t count) {
  collective_shape shape = shape_of_operation(parts[0]->tag);
  const transfer *root = collective_root(parts, count);
  if (shape == SHAPE_NONE || (shape != SHAPE_ALL_TO_ALL && !root)) return;
  ideal_node *all_came = new_node(ideal, 0);
  trace_time last_came = parts[count - 1]->started->entered;
  for (size_t index = 0; shape != SHAPE_ONE_TO_ALL && index < count; index++)
    follow(ideal, all_came, ideal_of(parts[index]->started)->entry);
  close_node(ideal, all_came);
  for (size_t index = 0; index < count; index++) {
    held_call *waiter = parts[index]->finished;
    if (!waiter || !ideal_of(waiter)->end) continue;
    ideal_node *end = ideal_of(waiter)->end;
    trace_time length = end->length;
    exchange(ideal, waiter, shape == SHAPE_ONE_TO_ALL ? root->started : NULL);
    bool needs_all =
        shape == SHAPE_ALL_TO_ALL || (shape == SHAPE_ALL_TO_ONE && parts[index] == root);
    if (needs_all && last_came < waiter->left) follow(ideal, end, (ideal_point){all_came, 0});
    if (parts[0]->tag == OPERATION_CREATE)
      end->length = last_came > waiter->entered && last_came < waiter->left
                        ? waiter->left - last_came
                        : length;
  }
  release(ideal, all_came);
}
