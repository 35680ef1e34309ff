#include "cli/trace/clock_bounds.h"

enum { LEAST_TO_TIDY = 64 };

clock_bounds *clock_bounds_create(double span) {
  clock_bounds *bounds = allocate(1, sizeof *bounds);
  *bounds = (clock_bounds){CLOCK_WINDOWS / span, table_create(sizeof(clock_link))};
  return bounds;
}

void clock_bounds_destroy(clock_bounds *bounds) {
  for (uint32_t number = 0; number < table_count(bounds->links); number++)
    free(clock_bounds_link(bounds, number)->messages.items);
  table_destroy(bounds->links);
  free(bounds);
}

static double travel(message_times message) { return message.received - message.sent; }

/* Whether `middle` lies between the other two, and on or above the line through them. */
static bool is_implied(const clock_bounds *bounds, message_times first, message_times middle,
                       message_times last) {
  if (first.sent > middle.sent || middle.sent > last.sent ||
      clock_window(first.sent * bounds->windows_per_ns) !=
          clock_window(last.sent * bounds->windows_per_ns))
    return false;
  if (first.sent == last.sent)
    return travel(middle) >= travel(first) || travel(middle) >= travel(last);
  return (travel(middle) - travel(first)) * (last.sent - first.sent) >=
         (travel(last) - travel(first)) * (middle.sent - first.sent);
}

static void push(const clock_bounds *bounds, clock_link *link, message_times message) {
  const message_times *kept = link->messages.items;
  size_t *count = &link->messages.count;
  while (*count >= 2 && is_implied(bounds, kept[*count - 2], kept[*count - 1], message)) --*count;
  *VECTOR_ADD(link->messages) = message;
}

static int by_sending(const void *a, const void *b) {
  const message_times *left = a, *right = b;
  return left->sent != right->sent ? COMPARE(left->sent, right->sent)
                                   : COMPARE(left->received, right->received);
}

/* Messages come nearly in the order of their sending, and the few that do not pile up. */
static void tidy(const clock_bounds *bounds, clock_link *link) {
  VECTOR_SORT(link->messages, by_sending);
  size_t count = link->messages.count;
  link->messages.count = 0;
  for (size_t index = 0; index < count; index++) push(bounds, link, link->messages.items[index]);
  link->tidy_at = 2 * link->messages.count + LEAST_TO_TIDY;
}

void clock_bounds_add(clock_bounds *bounds, uint32_t from, trace_time sent, uint32_t to,
                      trace_time received) {
  uint32_t key[] = {from, to};
  clock_link *link = table_at(bounds->links, key, sizeof key);
  link->from = from;
  link->to = to;
  push(bounds, link, (message_times){(double)sent, (double)received});
  if (link->messages.count >= link->tidy_at) tidy(bounds, link);
}

const clock_link *clock_bounds_reverse(const clock_bounds *bounds, const clock_link *link) {
  uint32_t key[] = {link->to, link->from};
  uint32_t number = table_find(bounds->links, key, sizeof key);
  return number == TABLE_ABSENT ? NULL : clock_bounds_link(bounds, number);
}
