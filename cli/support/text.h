/* Users' text is any bytes. These make it safe to show, without losing any of it. */
#ifndef MPITAP_CLI_SUPPORT_TEXT_H
#define MPITAP_CLI_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "cli/support/memory.h"

/* Valid UTF-8, with each stray byte spelt \xNN. The caller frees this and the next two. */
char *text_as_utf8(const char *text);

/* Valid UTF-8 with control characters spelt out too, so that it stays on one line. */
char *text_for_terminal(const char *text);

/* Quoted for a shell, if it needs that. */
char *text_for_shell(const char *text);

/* Takes `text`, and gives text_for_terminal(text), which for most texts needs no copy. */
char *text_made_safe(char *text);

/* Prints text_for_terminal(text). */
void text_print(FILE *out, const char *text);

/* The columns that a result of text_for_terminal takes. */
int text_width(const char *text);

/* What follows the last '/'. */
const char *base_name(const char *path);

/* Whether the text fits a shell's pattern, which may have forms such as @(a|b). */
bool text_matches(const char *text, const char *pattern);

static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* Builds a string: print to the stream from text_begin, and free the result of text_end. */
typedef struct text_builder {
  FILE *stream;
  char *text;
  size_t size;
} text_builder;

FILE *text_begin(text_builder *builder);
char *text_end(text_builder *builder);

/* It owns its texts. */
typedef VECTOR(char *) text_list;
void text_list_free(text_list *list);

#endif
