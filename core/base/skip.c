#include "core/base/skip.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { WORD_SIZE = 128 };

/* The rows of cmake/generator/functions.txt. */
static const struct {
  const char *patterns, *action;
} rows[] = {
#include "generated/function_rows.inc"
};

/* Copies the next word of a list, and moves past it. False at the end. */
static bool take_word(const char **list, char word[WORD_SIZE]) {
  *list += strspn(*list, ", ");
  size_t length = strcspn(*list, ", ");
  snprintf(word, WORD_SIZE, "%.*s", (int)length, *list);
  *list += length;
  return length > 0;
}

static bool matches_any(const char *patterns, const char *name) {
  for (char pattern[WORD_SIZE]; take_word(&patterns, pattern);) {
    if (fnmatch(pattern, name, FNM_CASEFOLD) == 0) return true;
  }
  return false;
}

static bool can_be_skipped(const char *function) {
  char name[WORD_SIZE] = "";
  if (strncasecmp(function, "MPI_", strlen("MPI_")) != 0) return false;
  int length = snprintf(name, sizeof name, "%s", function + strlen("MPI_"));
  if (length > 2 && length < WORD_SIZE && strcasecmp(name + length - 2, "_c") == 0)
    name[length - 2] = '\0';
  for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
    if (matches_any(rows[row].patterns, name))
      return strcmp(rows[row].action, "local") == 0 || strcmp(rows[row].action, "timed_local") == 0;
  }
  return false;
}

bool skip_list_has(const char *list, const char *function) {
  return matches_any(list, function) && can_be_skipped(function);
}

bool skip_list_check(const char *list, char *why, size_t size) {
  for (char word[WORD_SIZE]; take_word(&list, word);) {
    if (strpbrk(word, "*?[") || can_be_skipped(word)) continue;
    snprintf(
        why, size,
        "%s cannot be skipped: it may wait for another rank, or the counts depend on it, or it "
        "is no MPI function; only local calls can, such as MPI_Comm_rank or MPI_Type_*",
        word);
    return false;
  }
  return true;
}
