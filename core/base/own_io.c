#include "core/base/own_io.h"

uint64_t own_bytes_read, own_bytes_written;

ssize_t own_read(int descriptor, void *bytes, size_t size) {
  ssize_t count = read(descriptor, bytes, size);
  if (count > 0) __atomic_fetch_add(&own_bytes_read, (uint64_t)count, __ATOMIC_RELAXED);
  return count;
}

ssize_t own_pwrite(int descriptor, const void *bytes, size_t size, off_t offset) {
  ssize_t count = pwrite(descriptor, bytes, size, offset);
  if (count > 0) __atomic_fetch_add(&own_bytes_written, (uint64_t)count, __ATOMIC_RELAXED);
  return count;
}
