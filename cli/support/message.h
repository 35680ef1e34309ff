/* Messages on standard error, and exit statuses. A function that fails prints why, and returns
 * false or NULL; its callers only pass the failure on. */
#ifndef MPITAP_CLI_SUPPORT_MESSAGE_H
#define MPITAP_CLI_SUPPORT_MESSAGE_H

#include "cli/support/memory.h"

enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

/* Prints "mpitap: ..." as one line that is safe for a terminal. */
void message(const char *format, ...) PRINTF_LIKE(1);

/* A message with a pointer to the help of `command`. Returns STATUS_USAGE. */
int usage_error(const char *command, const char *format, ...) PRINTF_LIKE(2);

#endif
