#include "core/profile/setup_until.h"

#include <string.h>

#include "core/base/clock.h"
#include "core/profile/window.h"
#include "core/store/heartbeat.h"

static int64_t due_ns;

/* False if the setting is no number of seconds, and so names a region. */
static bool gives_seconds(double *seconds) {
  return setting_parse(SETTING_FLUSH, config_text(SETTING_SETUP_UNTIL), seconds);
}

static int64_t end_when_due(int64_t now_ns) {
  if (now_ns < due_ns) return due_ns;
  STORE_LOCKED;
  if (!this_process->window_closed_at) window_end_setup();
  return INT64_MAX;
}

void setup_until_start(void) {
  double seconds;
  if (due_ns || !gives_seconds(&seconds)) return;
  due_ns = (int64_t)clock_system_ticks() + (int64_t)(seconds * 1e9);
  heartbeat_add_task(end_when_due);
}

void setup_until_note(const timer *opening) {
  const char *name = config_text(SETTING_SETUP_UNTIL);
  double seconds;
  if (*name && timer_has_text(opening, name, strlen(name)) && !gives_seconds(&seconds))
    window_end_setup();
}
