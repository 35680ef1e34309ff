/* The kernel counts a process's reads and writes as one. The recorder makes its own through these,
 * so that they can be taken out of the program's. */
#ifndef MPITAP_CORE_BASE_OWN_IO_H
#define MPITAP_CORE_BASE_OWN_IO_H

#include <stdint.h>
#include <unistd.h>

#include "core/base/compiler.h"

extern HIDDEN uint64_t own_bytes_read, own_bytes_written;

ssize_t own_read(int descriptor, void *bytes, size_t size);
ssize_t own_pwrite(int descriptor, const void *bytes, size_t size, off_t offset);

#endif
