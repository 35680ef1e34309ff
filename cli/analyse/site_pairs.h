/* Finds the call sites of one run again in another, although the source was edited in between. */
#ifndef MPITAP_CLI_ANALYSE_SITE_PAIRS_H
#define MPITAP_CLI_ANALYSE_SITE_PAIRS_H

#include "cli/analyse/profile.h"

/* One of the two is NULL for a site that only one run has. */
typedef struct site_pair {
  const site_profile *before, *after;
} site_pair;

typedef VECTOR(site_pair) site_pairs;

/* Every site of both runs is in exactly one pair. The caller frees the items. */
site_pairs pair_sites(const profile *before, const profile *after);

#endif
