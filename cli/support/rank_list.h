/* Sets of ranks, as users write them: 0,4-7. A list starts as all zero. */
#ifndef MPITAP_CLI_SUPPORT_RANK_LIST_H
#define MPITAP_CLI_SUPPORT_RANK_LIST_H

#include <stdbool.h>

#include "cli/support/memory.h"

typedef struct rank_range {
  int first, last;
} rank_range;

typedef VECTOR(rank_range) rank_list; /* ascending; ranges neither touch nor overlap */

/* Adds the ranks in `text`. False, with no message, if that is not a list. */
bool rank_list_parse(rank_list *list, const char *text);

/* Adds first..last. Fastest in ascending order. */
void rank_list_add(rank_list *list, int first, int last);

bool rank_list_contains(const rank_list *list, int rank);
size_t rank_list_size(const rank_list *list);

/* "0,4-7", or after `most_ranges` of them (0: no limit) "0,4-7 and 12 more". The caller frees. */
char *rank_list_text(const rank_list *list, size_t most_ranges);

/* The text of the list after "rank " or "ranks ". */
char *rank_list_phrase(const rank_list *list, size_t most_ranges);

void rank_list_free(rank_list *list);

#endif
