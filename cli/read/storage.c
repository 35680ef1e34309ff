#include "cli/read/storage.h"
#include "cli/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_WARNINGS = 1000 };

void run_warn(run *source, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  pthread_mutex_lock(&source->lock);
  bool known = source->warnings.count > MOST_WARNINGS;
  VECTOR_EACH (earlier, source->warnings) known = known || !strcmp(*earlier, text);
  if (!known) {
    bool full = source->warnings.count == MOST_WARNINGS;
    *VECTOR_ADD(source->warnings) = copy_text(full ? "more faults than these were found" : text);
  }
  pthread_mutex_unlock(&source->lock);
  free(text);
}

void node_report_damage(const node_file *node, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  run_warn(node->run, "%s %s", node->run->node_names.items[node->index], text);
  __atomic_store_n(&node->run->damaged, true, __ATOMIC_RELAXED);
  free(text);
}

int run_open_node_file(const run *source, size_t index) {
  if (source->storage.open_node) return source->storage.open_node(source->storage.context, index);
  char *path = join_path(source->path, source->node_names.items[index]);
  /* Without O_NONBLOCK, a pipe by that name would hang the reader. */
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  free(path);
  return descriptor;
}

size_t read_at(int descriptor, void *buffer, size_t size, uint64_t offset) {
  size_t done = 0;
  while (done < size) {
    ssize_t got = pread(descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) break;
    done += (size_t)got;
  }
  return done;
}

bool node_read_trace(const node_file *node, void *buffer, size_t size, uint64_t offset) {
  int descriptor =
      node->descriptor < 0 ? run_open_node_file(node->run, node->index) : node->descriptor;
  if (descriptor < 0) {
    node_report_damage(node, "cannot be opened again (%s); part of the trace is missing",
                       strerror(errno));
    return false;
  }
  bool whole = read_at(descriptor, buffer, size, offset) == size;
  if (descriptor != node->descriptor) close(descriptor);
  if (!whole) node_report_damage(node, "shrank while it was read; part of the trace is missing");
  return whole;
}
