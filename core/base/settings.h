/* The one table of settings, which gives each its variable, its flag, its name for mpitap_set, and
 * its help. The recorder and the command both use it; it keeps no state. */
#ifndef MPITAP_CORE_BASE_SETTINGS_H
#define MPITAP_CORE_BASE_SETTINGS_H

#include <stdbool.h>

typedef enum setting_id {
  SETTING_OUTPUT,
  SETTING_SUMMARY,
  SETTING_VERBOSE,
  SETTING_RECORD,
  SETTING_PCONTROL,
  SETTING_COMPONENT,
  SETTING_LEVEL,
  SETTING_ADOPT_TIMERS,
  SETTING_STEP,
  SETTING_SETUP_UNTIL,
  SETTING_CALLERS,
  SETTING_SKIP,
  SETTING_WRITE,
  SETTING_FLUSH,
  SETTING_CLOCK,
  SETTING_SAMPLE,
  SETTING_TRACE,
  SETTING_TRACE_LEVEL,
  SETTING_TRACE_STRIDE,
  SETTING_TRACE_SETUP,
  SETTING_TRACE_LIMIT,
  SETTING_TRACE_KEEP,
  SETTING_PLUGINS,
  SETTING_PIGGYBACK_WAIT,
  SETTING_COUNT
} setting_id;

typedef enum setting_type {
  TYPE_SWITCH,
  TYPE_CHOICE,
  TYPE_INTEGER,
  TYPE_LEVEL,
  TYPE_SECONDS,
  TYPE_BYTES,
  TYPE_TEXT
} setting_type;

/* The values of the choices, in the order of their `argument`. */
typedef enum pcontrol_dialect {
  DIALECT_AUTO,
  DIALECT_STANDARD,
  DIALECT_IPM,
  DIALECT_MPIP,
  DIALECT_APS
} pcontrol_dialect;
typedef enum write_mode { WRITE_AUTO, WRITE_INSTANT, WRITE_BUFFERED } write_mode;
typedef enum trace_keep { KEEP_FIRST, KEEP_LAST } trace_keep;
typedef enum clock_choice { USE_CLOCK_AUTO, USE_CLOCK_COUNTER, USE_CLOCK_SYSTEM } clock_choice;
typedef enum sample_mode { SAMPLE_AUTO, SAMPLE_OFF, SAMPLE_ON, SAMPLE_STACKS } sample_mode;

enum { MOST_CALLERS = 32 };

typedef struct setting {
  const char *name;     /* trace_limit */
  const char *variable; /* MPITAP_TRACE_LIMIT */
  const char *flag;     /* trace-limit */
  setting_type type;
  const char *argument; /* its placeholder in help; for a choice, the choices with '|' between */
  const char *fallback; /* the default, as a user would write it */
  double least, most;
  const char *expected; /* completes "... must be " */
  const char *help;
} setting;

extern const setting setting_table[SETTING_COUNT];

/* Checks `text`, and gives its value: 0 or 1, the index of a choice, or a number ("all" is
 * INT_MAX). Any text is a valid TYPE_TEXT. The result does not depend on the locale. */
bool setting_parse(setting_id id, const char *text, double *value);

/* Finds a setting by name, flag or variable, in any letter case. SETTING_COUNT if there is none. */
setting_id setting_find(const char *name);

/* The setting whose variable is spelt most like `variable`. */
setting_id setting_nearest(const char *variable);

/* MPITAP_ENABLE=off turns mpitap off altogether. It is read before any setting, and has no flag. */
#define ENABLE_VARIABLE "MPITAP_ENABLE"
bool settings_enable_mpitap(void);

/* Whether an entry of `environ` starts with MPITAP_ but is not one of mpitap's variables. */
bool setting_is_stray(const char *entry);

#endif
