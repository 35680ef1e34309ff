#include "core/base/message.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/base/launch_id.h"
#include "core/base/map.h"

static void say_list(const char *format, va_list arguments) {
  char line[4096] = "mpitap: ";
  size_t length = strlen(line);
  vsnprintf(line + length, sizeof line - length - 1, format, arguments);
  for (; line[length]; length++) {
    if ((unsigned char)line[length] < ' ') line[length] = '?';
  }
  line[length++] = '\n';
  (void)!write(STDERR_FILENO, line, length);
}

void say(const char *format, ...) {
  KEEP_ERRNO;
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
}

/* The run directory may be the very thing that failed. An abstract socket name needs no file, has
 * one holder on a node, and goes away with it. Nothing listens or connects. */
bool claim_topic(const char *topic) {
  const launch *found = launch_find();
  struct sockaddr_un name = {.sun_family = AF_UNIX};
  snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "mpitap-%" PRIx64,
           hash_bytes(hash_bytes(0, found->id, strlen(found->id)), topic, strlen(topic)));
  int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (holder < 0) return found->local_rank == 0;
  if (bind(holder, (const struct sockaddr *)&name, sizeof name) == 0) return true;
  bool taken = errno == EADDRINUSE;
  close(holder);
  return !taken && found->local_rank == 0;
}

void say_once(const char *topic, const char *format, ...) {
  KEEP_ERRNO;
  if (!claim_topic(topic)) return;
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
}
