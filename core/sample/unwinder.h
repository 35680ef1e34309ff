/* Call stacks from within a signal handler, through GCC's unwinder. */
#ifndef MPITAP_CORE_SAMPLE_UNWINDER_H
#define MPITAP_CORE_SAMPLE_UNWINDER_H

#include <stdbool.h>
#include <stdint.h>

/* False if the process has no unwinder that is safe in a handler. */
bool unwinder_prepare(void);

/* Stores the return addresses beyond the frame that the signal interrupted at `address`, innermost
 * first, and gives their number. */
uint32_t unwinder_find_callers(uintptr_t address, uintptr_t *callers, uint32_t most);

#endif
