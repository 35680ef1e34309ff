/* A preloaded library that makes the system refuse libmpitap, and nobody else. FAIL is what runs
 * out: memory, space, quota or descriptors. FAIL_AFTER is how many requests succeed before that. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static bool refuses(const char *what, int error, void *caller) {
  static int requests;
  const char *failing = getenv("FAIL");
  Dl_info place;
  if (!failing || strcmp(failing, what) != 0 || !dladdr(caller, &place) ||
      !strstr(place.dli_fname, "libmpitap"))
    return false;
  if (__atomic_fetch_add(&requests, 1, __ATOMIC_RELAXED) < atoi(getenv("FAIL_AFTER"))) return false;
  errno = error;
  return true;
}

#define REFUSES(what, error) refuses(what, error, __builtin_return_address(0))

void *malloc(size_t size) { return REFUSES("memory", ENOMEM) ? NULL : __libc_malloc(size); }

void *calloc(size_t count, size_t size) {
  return REFUSES("memory", ENOMEM) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
  return REFUSES("memory", ENOMEM) ? NULL : __libc_realloc(memory, size);
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
  if (descriptor < 0 && REFUSES("memory", ENOMEM)) return MAP_FAILED;
  return (void *)syscall(SYS_mmap, address, size, protection, flags, descriptor, offset);
}

int posix_fallocate(int descriptor, off_t offset, off_t size) {
  if (REFUSES("space", ENOSPC) || REFUSES("quota", EDQUOT)) return errno;
  int (*next)(int, off_t, off_t) = dlsym(RTLD_NEXT, "posix_fallocate");
  return next(descriptor, offset, size);
}

int open(const char *path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  int mode = va_arg(arguments, int);
  va_end(arguments);
  return REFUSES("descriptors", EMFILE) ? -1 : openat(AT_FDCWD, path, flags, mode);
}
