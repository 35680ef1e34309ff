/* Line numbers move, but a routine's calls of one function keep their order. So the sites are put
 * into families by function, file and routine, and each family's two sequences are aligned. */
#include "cli/analyse/site_pairs.h"

#include <math.h>
#include <string.h>

#include "cli/support/text.h"

typedef struct family {
  VECTOR(const site_profile *) runs[2];
} family;

static const code_place *frame_of(const site_profile *site, size_t depth) {
  if (depth > site->callers.count) return NULL;
  return depth ? site->callers.items[depth - 1] : site->place;
}

/* The line, or without debug information the offset in "solve+0x1c". */
static double distance_in(const code_place *place) {
  const char *offset = strrchr(place->position, '+');
  return place->line ? place->line : offset ? (double)strtoull(offset + 1, NULL, 16) : 0;
}

/* ---- Families ---- */

static const char *file_of(const code_place *place) {
  return place->file ? base_name(place->file) : "";
}

/* Or else the module, from "libhalo.so+0x11f0". The caller frees. */
static char *routine_of(const code_place *place) {
  if (place->routine || place->line) return copy_text(place->routine ? place->routine : "");
  const char *offset = strrchr(place->position, '+');
  return format_text("%.*s", offset ? (int)(offset - place->position) : 0, place->position);
}

/* Which runs have a file or routine of this name: a bit for each. */
static unsigned *runs_with(hash_table *names, const char *name) {
  return table_at(names, name, strlen(name));
}

static void note_names(hash_table *names, const profile *model, unsigned run_bit) {
  VECTOR_EACH (site, model->sites) {
    const code_place *place;
    for (size_t depth = 0; (place = frame_of(site, depth)); depth++) {
      char *routine = routine_of(place);
      *runs_with(names, routine) |= run_bit;
      *runs_with(names, file_of(place)) |= run_bit;
      free(routine);
    }
  }
}

/* A file or a routine that only one run knows may have been renamed, so the other name decides. */
static family *family_of(hash_table *families, hash_table *names, const site_profile *site) {
  text_builder key;
  FILE *out = text_begin(&key);
  fputs(site->function, out);
  const code_place *place;
  for (size_t depth = 0; (place = frame_of(site, depth)); depth++) {
    const char *file = file_of(place);
    char *routine = routine_of(place);
    bool file_stays = *file && *runs_with(names, file) == 3;
    bool routine_stays = *routine && *runs_with(names, routine) == 3;
    fprintf(out, "\n%s\n%s", file_stays || !routine_stays ? file : "",
            routine_stays || !file_stays ? routine : "");
    free(routine);
  }
  char *text = text_end(&key);
  family *found = table_at(families, text, strlen(text));
  free(text);
  return found;
}

static int in_source_order(const void *a, const void *b) {
  const site_profile *one = *(const site_profile *const *)a,
                     *other = *(const site_profile *const *)b;
  for (size_t depth = 0; frame_of(one, depth) && frame_of(other, depth); depth++) {
    const code_place *here = frame_of(one, depth), *there = frame_of(other, depth);
    int order = here->file && there->file ? strcmp(here->file, there->file) : 0;
    if (!order) order = COMPARE(distance_in(here), distance_in(there));
    if (order) return order;
  }
  return COMPARE(one, other);
}

/* ---- Alignment ---- */

/* From 0 for equal amounts towards 1. */
static double contrast(double a, double b) { return a == b ? 0 : fabs(a - b) / (a + b); }

static double bytes_a_call(const site_profile *site) {
  const call_totals *total = &site->total;
  return ((double)total->bytes_sent + (double)total->bytes_received) /
         fmax(1, (double)total->calls);
}

/* Leaving a site without a partner costs 1. This stays below 2, so that sites which stand alone at
 * the same point of both sequences are a pair, however much they changed. */
static double pairing_cost(const site_profile *a, const site_profile *b) {
  double moved = 0;
  for (size_t depth = 0; frame_of(a, depth) && frame_of(b, depth); depth++)
    moved += fabs(distance_in(frame_of(a, depth)) - distance_in(frame_of(b, depth)));
  double calls_a = (double)a->total.calls / fmax(1, a->ranks);
  double calls_b = (double)b->total.calls / fmax(1, b->ranks);
  return 0.9 * contrast(calls_a, calls_b) + 0.6 * contrast(bytes_a_call(a), bytes_a_call(b)) +
         0.4 * moved / (moved + 50);
}

enum { TAKE_BEFORE = 1, TAKE_AFTER = 2, TAKE_BOTH = 3 };

/* The cheapest alignment of two sequences (Needleman and Wunsch). steps[i * (m + 1) + j] says how
 * the best one for the first i of `a` and the first j of `b` ends. */
static void align(const site_profile **a, size_t n, const site_profile **b, size_t m,
                  site_pairs *pairs) {
  uint8_t *steps = allocate(n + 1, m + 1);
  double *costs = allocate(m + 1, sizeof *costs);
  for (size_t i = 0; i <= n; i++) {
    double diagonal = 0;
    for (size_t j = i ? 0 : 1; j <= m; j++) {
      double without_a = i ? costs[j] + 1 : INFINITY, without_b = j ? costs[j - 1] + 1 : INFINITY;
      double both = i && j ? diagonal + pairing_cost(a[i - 1], b[j - 1]) : INFINITY;
      diagonal = costs[j];
      costs[j] = fmin(both, fmin(without_a, without_b));
      steps[i * (m + 1) + j] = both == costs[j]        ? TAKE_BOTH
                               : without_a == costs[j] ? TAKE_BEFORE
                                                       : TAKE_AFTER;
    }
  }
  for (size_t i = n, j = m; i || j;) {
    uint8_t step = steps[i * (m + 1) + j];
    *VECTOR_ADD(*pairs) =
        (site_pair){step & TAKE_BEFORE ? a[--i] : NULL, step & TAKE_AFTER ? b[--j] : NULL};
  }
  FREE_ALL(costs, steps);
}

/* Alignment is quadratic, so a family of many thousands, as a stripped program gives, is halved. */
static void align_in_parts(const site_profile **a, size_t n, const site_profile **b, size_t m,
                           site_pairs *pairs) {
  if (n * m <= (size_t)1 << 24) {
    align(a, n, b, m, pairs);
    return;
  }
  align_in_parts(a, n / 2, b, m / 2, pairs);
  align_in_parts(a + n / 2, n - n / 2, b + m / 2, m - m / 2, pairs);
}

site_pairs pair_sites(const profile *before, const profile *after) {
  const profile *const models[] = {before, after};
  hash_table *names = table_create(sizeof(unsigned)), *families = table_create(sizeof(family));
  for (unsigned side = 0; side < 2; side++) note_names(names, models[side], 1U << side);
  for (unsigned side = 0; side < 2; side++) {
    VECTOR_EACH (site, models[side]->sites) {
      family *home = family_of(families, names, site);
      *VECTOR_ADD(home->runs[side]) = site;
    }
  }
  site_pairs pairs = {0};
  for (uint32_t number = 0; number < table_count(families); number++) {
    family *each = table_value(families, number);
    for (unsigned side = 0; side < 2; side++) VECTOR_SORT(each->runs[side], in_source_order);
    align_in_parts(each->runs[0].items, each->runs[0].count, each->runs[1].items,
                   each->runs[1].count, &pairs);
    for (unsigned side = 0; side < 2; side++) free(each->runs[side].items);
  }
  table_destroy(families);
  table_destroy(names);
  return pairs;
}
