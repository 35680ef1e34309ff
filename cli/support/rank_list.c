#include "cli/support/rank_list.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "cli/support/text.h"

static const char *parse_rank(const char *text, int *rank) {
  text += strspn(text, " ");
  if (!isdigit((unsigned char)*text)) return NULL;
  char *end;
  long long value = strtoll(text, &end, 10);
  *rank = (int)value;
  return value < INT_MAX ? end + strspn(end, " ") : NULL;
}

bool rank_list_parse(rank_list *list, const char *text) {
  for (;; text++) {
    int first, last;
    text = parse_rank(text, &first);
    if (!text) return false;
    last = first;
    if (*text == '-') text = parse_rank(text + 1, &last);
    if (!text || last < first) return false;
    rank_list_add(list, first, last);
    if (*text != ',') return *text == '\0';
  }
}

/* The index of the first range that ends at or after `rank`. */
static size_t range_reaching(const rank_list *list, long long rank) {
  size_t low = 0, high = list->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (list->items[middle].last < rank)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void rank_list_add(rank_list *list, int first, int last) {
  size_t from = range_reaching(list, first - 1LL), to = from;
  for (; to < list->count && list->items[to].first <= last + 1LL; to++) {
    if (list->items[to].first < first) first = list->items[to].first;
    if (list->items[to].last > last) last = list->items[to].last;
  }
  VECTOR_RESERVE(*list, list->count + 1);
  memmove(list->items + from + 1, list->items + to, (list->count - to) * sizeof(rank_range));
  list->items[from] = (rank_range){first, last};
  list->count = list->count + 1 - (to - from);
}

bool rank_list_contains(const rank_list *list, int rank) {
  size_t at = range_reaching(list, rank);
  return at < list->count && list->items[at].first <= rank;
}

static size_t range_size(const rank_range *range) {
  return (size_t)((long long)range->last - range->first + 1);
}

size_t rank_list_size(const rank_list *list) {
  size_t size = 0;
  VECTOR_EACH (range, *list) size += range_size(range);
  return size;
}

char *rank_list_text(const rank_list *list, size_t most_ranges) {
  text_builder text;
  FILE *out = text_begin(&text);
  size_t left_out = 0;
  for (size_t i = 0; i < list->count; i++) {
    const rank_range *range = &list->items[i];
    if (most_ranges && i >= most_ranges) {
      left_out += range_size(range);
      continue;
    }
    fprintf(out, "%s%d", i ? "," : "", range->first);
    if (range->last > range->first) fprintf(out, "-%d", range->last);
  }
  if (left_out) fprintf(out, " and %zu more", left_out);
  return text_end(&text);
}

char *rank_list_phrase(const rank_list *list, size_t most_ranges) {
  char *ranks = rank_list_text(list, most_ranges);
  char *phrase = format_text("rank%s %s", plural(rank_list_size(list)), ranks);
  free(ranks);
  return phrase;
}

void rank_list_free(rank_list *list) {
  free(list->items);
  *list = (rank_list){0};
}
