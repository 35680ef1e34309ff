/* Changes this process's environment, for the programs that it starts. */
#ifndef MPITAP_CLI_LAUNCH_ENVIRONMENT_H
#define MPITAP_CLI_LAUNCH_ENVIRONMENT_H

#include <stdbool.h>

#include "cli/support/text.h"

/* "" if it is not set. */
const char *variable_text(const char *name);

/* Sets it, and frees `value`. */
void variable_take(const char *name, char *value);

void variable_append(const char *name, char separator, const char *value);

/* Puts `library` into LD_PRELOAD, and keeps what is there but for another libmpitap. Adds the names
 * of the variables that it set to `changed`. `sanitized`: the program uses AddressSanitizer. */
bool preload_library(const char *library, bool sanitized, text_list *changed);

/* A value for LD_PRELOAD: the library from preload_library, then `others`. The caller frees. */
char *preload_before(const char *others);

#endif
