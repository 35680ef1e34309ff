/* Reads this process's memory at an address that may be anything, without a fault. */
#ifndef MPITAP_CORE_BASE_SAFE_READ_H
#define MPITAP_CORE_BASE_SAFE_READ_H

#include <stddef.h>

/* Copies up to `size` bytes, stopping at the first page that cannot be read or after the first that
 * holds a NUL. Returns how many it copied. */
size_t safe_read_text(char *copy, const char *address, size_t size);

#endif
