/* A progress bar on standard error. It shows only on a terminal, and only once the work has taken
 * long enough to wonder about. */
#ifndef MPITAP_CLI_SUPPORT_PROGRESS_H
#define MPITAP_CLI_SUPPORT_PROGRESS_H

#include <stdint.h>

typedef struct progress progress;

progress *progress_begin(const char *label, uint64_t total);

/* Safe from any thread. It reads the clock, so call it for a file or a block, not for an event. */
void progress_advance(progress *bar, uint64_t amount);

/* Wipes the bar, and frees it. */
void progress_end(progress *bar);

#endif
