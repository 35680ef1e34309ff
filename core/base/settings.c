#include "core/base/settings.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/format.h"

#define PREFIX "MPITAP_"
#define SWITCH(fallback) TYPE_SWITCH, "on|off", fallback, 0, 1, "on or off"
#define LEVEL TYPE_LEVEL, "N", "all", 0, INT_MAX, "a whole number from 0, or all"
#define SECONDS(fallback) TYPE_SECONDS, "SECONDS", fallback, 0.01, 1e9, "at least 0.01 seconds"
#define TEXT(argument, fallback) TYPE_TEXT, argument, fallback, 0, 0, "text"

const setting setting_table[SETTING_COUNT] = {
    {"output", PREFIX "OUTPUT", "output", TEXT("DIR", "."), "where runs go"},
    {"summary", PREFIX "SUMMARY", "summary", SWITCH("on"),
     "print the summary, or the command that gives it, at the end"},
    {"verbose", PREFIX "VERBOSE", "verbose", SWITCH("off"), "say what is recorded, and where"},
    {"record", PREFIX "RECORD", "record", SWITCH("on"), "off: wait for MPI_Pcontrol(1)"},
    {"pcontrol", PREFIX "PCONTROL", "pcontrol", TYPE_CHOICE, "auto|standard|ipm|mpip|aps", "auto",
     0, 0, "auto, standard, ipm, mpip or aps", "what the levels of MPI_Pcontrol mean"},
    {"component", PREFIX "COMPONENT", "component", TEXT("NAME", ""),
     "this program's name in a coupled job, if not its file's"},
    {"level", PREFIX "LEVEL", "level", LEVEL, "timers above this level are off"},
    {"adopt_timers", PREFIX "ADOPT_TIMERS", "adopt-timers", SWITCH("on"),
     "record the regions of DrHook, GPTL and ESMF"},
    {"step", PREFIX "STEP", "step", TEXT("REGION", ""), "the region that is one time step"},
    {"setup_until", PREFIX "SETUP_UNTIL", "setup-until", TEXT("SECONDS|REGION", ""),
     "ends the set-up after so long, or when that region first opens"},
    {"callers", PREFIX "CALLERS", "callers", TYPE_INTEGER, "N", "1", 1, MOST_CALLERS,
     "a whole number from 1 to 32", "stack frames that make a call site"},
    {"skip", PREFIX "SKIP", "skip", TEXT("LIST", ""),
     "local MPI functions not to record, as in MPI_Type_*,MPI_Pack"},
    {"write", PREFIX "WRITE", "write", TYPE_CHOICE, "auto|instant|buffered", "auto", 0, 0,
     "auto, instant or buffered", "how the run is written; auto buffers on network file systems"},
    {"flush", PREFIX "FLUSH", "flush", SECONDS("30"), "seconds between flushes"},
    {"clock", PREFIX "CLOCK", "clock", TYPE_CHOICE, "auto|counter|system", "auto", 0, 0,
     "auto, counter or system", "auto reads the cycle counter if the kernel does"},
    {"sample", PREFIX "SAMPLE", "sample", TYPE_CHOICE, "auto|off|on|stacks", "auto", 0, 0,
     "auto, off, on or stacks", "sample the time outside MPI; auto is on where that is harmless"},
    {"trace", PREFIX "TRACE", "trace", SWITCH("off"), "record a timeline too"},
    {"trace_level", PREFIX "TRACE_LEVEL", "trace-level", LEVEL,
     "timers above this level are profiled but not traced"},
    {"trace_stride", PREFIX "TRACE_STRIDE", "trace-stride", TYPE_INTEGER, "N", "1", 1, INT_MAX,
     "a whole number from 1", "every Nth rank of each program traces; all still profile"},
    {"trace_setup", PREFIX "TRACE_SETUP", "trace-setup", SWITCH("on"),
     "off: trace only after the set-up"},
    {"trace_limit", PREFIX "TRACE_LIMIT", "trace-limit", TYPE_BYTES, "SIZE", "20G", 1, 1e18,
     "a size such as 500M or 20G", "trace bytes for the run, shared among its tracing ranks"},
    {"trace_keep", PREFIX "TRACE_KEEP", "trace-keep", TYPE_CHOICE, "first|last", "first", 0, 0,
     "first or last", "which part of a trace stays when it reaches its limit"},
    {"plugins", PREFIX "PLUGINS", "plugin", TEXT("LIST", ""),
     "plugins, by path or shipped name, with ':' between"},
    {"piggyback_wait", PREFIX "PIGGYBACK_WAIT", "piggyback-wait", SECONDS("20"),
     "how long a piggybacking rank waits in MPI_Init for the others to agree"},
};

/* The index of the word among the '|'-separated `choices`, or -1. */
static int choice_index(const char *choices, const char *word, size_t length) {
  for (int index = 0; *choices; index++) {
    size_t span = strcspn(choices, "|");
    if (span == length && strncasecmp(choices, word, length) == 0) return index;
    choices += span + (choices[span] == '|');
  }
  return -1;
}

/* Reads digits with an optional fraction; strtod would follow the program's locale. */
static const char *read_decimal(const char *text, bool fraction, double *value) {
  const char *start = text;
  double scale = 1;
  for (*value = 0; isdigit((unsigned char)*text); text++) *value = *value * 10 + (*text - '0');
  if (fraction && text[0] == '.' && isdigit((unsigned char)text[1])) {
    for (text++; isdigit((unsigned char)*text); text++, scale *= 10)
      *value = *value * 10 + (*text - '0');
  }
  *value /= scale;
  return text == start ? NULL : text;
}

static bool parse_number(const setting *entry, const char *text, const char *end, double *value) {
  text = read_decimal(text, entry->type == TYPE_SECONDS || entry->type == TYPE_BYTES, value);
  if (!text) return false;
  while (text < end && *text == ' ') text++;
  if (text < end) {
    size_t length = (size_t)(end - text);
    int unit = -1;
    if (entry->type == TYPE_SECONDS) unit = choice_index("s", text, length);
    if (entry->type == TYPE_BYTES)
      unit = choice_index("b|b|b|k|kb|kib|m|mb|mib|g|gb|gib|t|tb|tib", text, length);
    if (unit < 0) return false;
    *value *= (double)(UINT64_C(1) << (10 * (unit / 3)));
  }
  return *value >= entry->least && *value <= entry->most;
}

bool setting_parse(setting_id id, const char *text, double *value) {
  const setting *entry = &setting_table[id];
  while (isspace((unsigned char)*text)) text++;
  size_t length = strlen(text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
  *value = 0;
  if (entry->type == TYPE_TEXT) return true;
  if (entry->type == TYPE_SWITCH) {
    int index = choice_index("0|1|off|on|no|yes|false|true", text, length);
    *value = index % 2;
    return index >= 0;
  }
  if (entry->type == TYPE_CHOICE) {
    *value = choice_index(entry->argument, text, length);
    return *value >= 0;
  }
  if (entry->type == TYPE_LEVEL && choice_index("all", text, length) == 0) {
    *value = INT_MAX;
    return true;
  }
  return parse_number(entry, text, text + length, value);
}

setting_id setting_find(const char *name) {
  for (int id = 0; id < SETTING_COUNT; id++) {
    const setting *entry = &setting_table[id];
    if (!strcasecmp(name, entry->name) || !strcasecmp(name, entry->flag) ||
        !strcasecmp(name, entry->variable))
      return (setting_id)id;
  }
  return SETTING_COUNT;
}

static int smaller(int a, int b) { return a < b ? a : b; }

/* Levenshtein's distance from `typed`, up to any '=', to a variable of the table. */
static int edit_distance(const char *typed, const char *variable) {
  int row[32];
  int length = (int)strlen(variable);
  for (int j = 0; j <= length; j++) row[j] = j;
  for (; *typed && *typed != '='; typed++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= length; j++) {
      int replaced = diagonal + (toupper((unsigned char)*typed) != variable[j - 1]);
      diagonal = row[j];
      row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
    }
  }
  return row[length];
}

setting_id setting_nearest(const char *variable) {
  int nearest = 0;
  for (int id = 1; id < SETTING_COUNT; id++) {
    if (edit_distance(variable, setting_table[id].variable) <
        edit_distance(variable, setting_table[nearest].variable))
      nearest = id;
  }
  return (setting_id)nearest;
}

bool settings_enable_mpitap(void) {
  const char *text = getenv(ENABLE_VARIABLE);
  double on;
  return !text || !setting_parse(SETTING_RECORD, text, &on) || on != 0; /* as any other switch */
}

static bool entry_sets(const char *entry, const char *variable) {
  size_t length = strlen(variable);
  return strncmp(entry, variable, length) == 0 && entry[length] == '=';
}

bool setting_is_stray(const char *entry) {
  if (strncmp(entry, PREFIX, strlen(PREFIX)) != 0 || entry_sets(entry, TOKEN_VARIABLE) ||
      entry_sets(entry, ENABLE_VARIABLE))
    return false;
  /* Module systems and EasyBuild set these for any package. */
  if (entry_sets(entry, PREFIX "ROOT") || entry_sets(entry, PREFIX "DIR") ||
      entry_sets(entry, PREFIX "HOME"))
    return false;
  for (int id = 0; id < SETTING_COUNT; id++) {
    if (entry_sets(entry, setting_table[id].variable)) return false;
  }
  return true;
}
