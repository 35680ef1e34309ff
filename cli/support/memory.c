#include "cli/support/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void out_of_memory(void) {
  fputs("mpitap: out of memory; select fewer ranks with --ranks, or use a larger machine\n",
        stderr);
  _exit(EXIT_FAILURE);
}

static void *checked(void *memory) {
  if (!memory) out_of_memory();
  return memory;
}

void *allocate(size_t count, size_t size) { return checked(calloc(count ? count : 1, size)); }

void *reallocate(void *items, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) out_of_memory();
  return checked(realloc(items, bytes ? bytes : 1));
}

char *copy_text(const char *text) { return checked(strdup(text)); }

char *format_text_list(const char *format, va_list arguments) {
  char *text;
  return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  return text;
}

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t size) {
  size_t grown = *capacity + *capacity / 2 + 8;
  if (grown < needed) grown = needed;
  char *bytes = reallocate(items, grown, size);
  memset(bytes + *capacity * size, 0, (grown - *capacity) * size);
  *capacity = grown;
  return bytes;
}
