/* Ranks as text gives them: world ranks, and in a coupled job also their places in their
 * components. The caller frees each result. */
#ifndef MPITAP_CLI_ANALYSE_RANK_NAMES_H
#define MPITAP_CLI_ANALYSE_RANK_NAMES_H

#include <stdio.h>

#include "cli/read/components.h"

/* "51", or "51 (ocean 3)". */
char *rank_label(const component_map *names, int rank);

/* Prints "rank " and that, on one line whatever the name holds. */
void print_rank(FILE *out, const component_map *names, int rank);

/* "ranks 0-51", or "ranks 0-51 (atm, ocean 0-3)": a component that the ranks fill has only its
 * name. A long list is cut short. */
char *ranks_phrase(const component_map *names, const rank_list *ranks);

/* "ranks 0-51", or "ranks 0-51: atm, ocean 0-3", for use within brackets. */
char *ranks_aside(const component_map *names, const rank_list *ranks);

#endif
