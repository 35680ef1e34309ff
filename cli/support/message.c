#include "cli/support/message.h"

#include <stdio.h>

#include "cli/support/memory.h"
#include "cli/support/text.h"

void message(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  char *safe = text_for_terminal(text);
  fprintf(stderr, "mpitap: %s\n", safe);
  FREE_ALL(safe, text);
}

int usage_error(const char *command, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  message("%s; see 'mpitap %s --help'", text, command);
  free(text);
  return STATUS_USAGE;
}
