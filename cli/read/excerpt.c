#include "cli/read/excerpt.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LINES_AROUND = 4, LONGEST_LINE = 200 };

static bool newer_than_all_modules(const run *source, const struct stat *file) {
  const module_record *module;
  for (uint32_t number = 0; (module = symbols_module(source->symbols, number)); number++) {
    struct stat built;
    if (stat(module->path, &built) == 0 && built.st_mtime >= file->st_mtime) return false;
  }
  return true;
}

/* NULL if the file ends before the line `needed`. */
static char *read_lines(FILE *file, int first, int needed) {
  text_builder lines;
  FILE *out = text_begin(&lines);
  char *line = NULL;
  size_t room = 0;
  int number = 0;
  while (number - LINES_AROUND < needed && getline(&line, &room, file) >= 0) {
    if (++number < first) continue;
    line[strcspn(line, "\r\n")] = '\0';
    fprintf(out, "%.*s%s\n", LONGEST_LINE, line, strlen(line) > LONGEST_LINE ? " ..." : "");
  }
  free(line);
  char *text = text_end(&lines);
  if (number >= needed) return text;
  free(text);
  return NULL;
}

static excerpt stored_excerpt(const hash_table *excerpts, const code_place *place) {
  char *key = excerpt_key(place->file, place->line);
  uint32_t number = excerpts ? table_find(excerpts, key, strlen(key)) : TABLE_ABSENT;
  free(key);
  if (number == TABLE_ABSENT) return (excerpt){0};
  excerpt lines = *(excerpt *)table_value(excerpts, number);
  lines.text = copy_text(lines.text);
  return lines;
}

excerpt excerpt_around(const run *source, const code_place *place) {
  excerpt result = {0};
  if (!place->file || place->line <= 0) return result;
  /* The paths in a pack are a stranger's word: never copy this machine's files on it. */
  if (source->storage.open_node) return stored_excerpt(source->storage.excerpts, place);

  struct stat status;
  if (stat(place->file, &status) != 0 || !S_ISREG(status.st_mode)) return result;
  FILE *file = fopen(place->file, "re");
  if (!file) return result;
  result.first_line = place->line > LINES_AROUND ? place->line - LINES_AROUND : 1;
  result.text = read_lines(file, result.first_line, place->line);
  result.edited = newer_than_all_modules(source, &status);
  fclose(file);
  return result;
}

char *excerpt_key(const char *file, int line) { return format_text("%s:%d", file, line); }
