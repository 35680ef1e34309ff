/* The setting `skip`: names and shell patterns of MPI functions, with commas between. Only a
 * function that never waits for another rank, and that no count depends on, can be skipped. */
#ifndef MPITAP_CORE_BASE_SKIP_H
#define MPITAP_CORE_BASE_SKIP_H

#include <stdbool.h>
#include <stddef.h>

/* Whether `list` skips the function of that C name. A pattern passes over those that cannot be. */
bool skip_list_has(const char *list, const char *function);

/* False if `list` names outright a function that cannot be skipped; `why` then has a sentence. */
bool skip_list_check(const char *list, char *why, size_t size);

#endif
