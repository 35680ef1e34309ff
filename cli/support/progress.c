#include "cli/support/progress.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cli/support/memory.h"

enum { BAR_WIDTH = 30, FIRST_DRAW_MS = 400, REDRAW_MS = 100 };

struct progress {
  pthread_mutex_t lock;
  const char *label;
  uint64_t total, done;
  int64_t next_draw_ms;
  bool drawn;
};

static int64_t now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

progress *progress_begin(const char *label, uint64_t total) {
  if (!isatty(STDERR_FILENO) || total == 0) return NULL;
  progress *bar = allocate(1, sizeof *bar);
  *bar = (progress){PTHREAD_MUTEX_INITIALIZER, label, total, 0, now_ms() + FIRST_DRAW_MS, false};
  return bar;
}

void progress_advance(progress *bar, uint64_t amount) {
  if (!bar) return;
  pthread_mutex_lock(&bar->lock);
  bar->done += amount;
  if (now_ms() >= bar->next_draw_ms) {
    double share = bar->done < bar->total ? (double)bar->done / (double)bar->total : 1;
    fprintf(stderr, "\r%s [%-*.*s] %3.0f%%", bar->label, BAR_WIDTH, (int)(share * BAR_WIDTH),
            "##############################", share * 100);
    bar->next_draw_ms = now_ms() + REDRAW_MS;
    bar->drawn = true;
  }
  pthread_mutex_unlock(&bar->lock);
}

void progress_end(progress *bar) {
  if (bar && bar->drawn) fputs("\r\033[K", stderr);
  free(bar);
}
