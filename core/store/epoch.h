/* How a change to the whole process reaches its threads without a lock on the hot path. A module
 * changes its state under the store's lock, and advances the epoch. Each thread compares the epoch
 * with its own as a call starts, and takes the slow path once if they differ. */
#ifndef MPITAP_CORE_STORE_EPOCH_H
#define MPITAP_CORE_STORE_EPOCH_H

#include <stdint.h>

#include "core/base/compiler.h"

extern HIDDEN uint64_t process_epoch; /* never 0 */

INLINE void epoch_advance(void) { __atomic_add_fetch(&process_epoch, 1, __ATOMIC_RELEASE); }

/* All ones while neither the profile, a trace nor a plugin wants calls; else 0. */
extern HIDDEN uintptr_t calls_unwanted;

/* One more, or one fewer, wants calls. Hold the store's lock. It advances the epoch. */
void calls_want(int change);

#endif
