#include "cli/commands/division.h"

#include <string.h>

#include "cli/read/components.h"

const char *read_servers(void *target, const char *value) {
  component_options *options = target;
  char *words = copy_text(value), *rest = words, *word;
  while ((word = strsep(&rest, ","))) {
    bool is_ranks = word[strspn(word, "0123456789- ")] == '\0';
    if (!is_ranks) *VECTOR_ADD(options->server_names) = copy_text(word);
    if (is_ranks && !rank_list_parse(&options->server_ranks, word)) break;
  }
  const char *expected = word ? "names of components, or ranks as in 0,4-7" : NULL;
  free(words);
  return expected;
}

/* A word without '=' continues the list of the component before it. */
const char *read_components(void *target, const char *value) {
  component_options *options = target;
  component_choice *choice = NULL;
  char *words = copy_text(value), *rest = words, *word;
  while ((word = strsep(&rest, ","))) {
    char *equals = strrchr(word, '=');
    if (equals && equals > word) {
      choice = VECTOR_ADD(options->components);
      choice->name = format_text("%.*s", (int)(equals - word), word);
    }
    if (!choice || equals == word || !rank_list_parse(&choice->ranks, equals ? equals + 1 : word))
      break;
  }
  const char *expected = word ? "as in atm=0-47,oce=48-63" : NULL;
  free(words);
  return expected;
}
