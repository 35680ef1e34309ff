#include "core/base/safe_read.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/base/compiler.h"

enum { SMALLEST_PAGE = 4096 };

/* The kernel checks the address of a write too. */
static bool peek_through_pipe(char *copy, const char *address, size_t size) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return false;
  bool done =
      write(ends[1], address, size) == (ssize_t)size && read(ends[0], copy, size) == (ssize_t)size;
  close(ends[0]);
  close(ends[1]);
  return done;
}

static bool peek_within_page(char *copy, const char *address, size_t size) {
  struct iovec to = {copy, size}, from = {(void *)address, size};
  if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)size) return true;
  return errno != EFAULT && peek_through_pipe(copy, address, size); /* some containers refuse it */
}

size_t safe_read_text(char *copy, const char *address, size_t size) {
  KEEP_ERRNO;
  size_t done = 0;
  while (done < size && (uintptr_t)address >= SMALLEST_PAGE) {
    size_t piece = SMALLEST_PAGE - ((uintptr_t)address + done) % SMALLEST_PAGE;
    if (piece > size - done) piece = size - done;
    if (!peek_within_page(copy + done, (const char *)((uintptr_t)address + done), piece)) break;
    done += piece;
    if (memchr(copy + done - piece, '\0', piece)) break;
  }
  return done;
}
