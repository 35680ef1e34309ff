/* The process's names: of timers, Pcontrol regions, instrumented routines, marks and communicators.
 * They are made once, shared by all threads, and never freed. */
#ifndef MPITAP_CORE_PROFILE_TIMERS_H
#define MPITAP_CORE_PROFILE_TIMERS_H

#include "core/base/config.h"
#include "core/store/process.h"

enum { MOST_NAMED = 10000, HANDLE_COUNT = MOST_NAMED + 2 };

/* Above any setting of the level. */
#define LEVEL_NEVER INT64_MAX

/* Each kind has a limit of its own, so that none crowds out another. */
typedef enum timer_kind {
  TIMER_NAMED,
  TIMER_ROUTINE,
  TIMER_GUESSED, /* a Pcontrol name that no -1 has confirmed */
  TIMER_ADOPTED, /* another library's, which judges its misuse itself */
  TIMER_MARK,
  TIMER_COMMUNICATOR,
  TIMER_KINDS
} timer_kind;

typedef struct timer {
  int64_t level;
  uint32_t id; /* of its name record */
  int handle;  /* 0 unless it was named from the start */
  timer_kind kind;
  size_t length;
  const char *text;
  name_record *record;
  bool warned; /* of a misuse; one such warning is enough */
} timer;

/* Stands for every name beyond the limit, and is always off. */
extern HIDDEN timer no_timer;

/* By handle. Handle 0 is never given out, so that an unset variable is caught. */
extern HIDDEN timer *timer_table[HANDLE_COUNT];
int timer_handle(const timer *which);

INLINE bool timer_is_on(const timer *which) {
  return PEEK(which->level) <= config_integer(SETTING_LEVEL);
}

INLINE bool timer_has_text(const timer *which, const char *text, size_t length) {
  return which->length == length && __builtin_memcmp(which->text, text, length) == 0;
}

/* The length of `text` up to any NUL, less trailing blanks. */
size_t name_length(const char *text, size_t most);

/* Each finds or makes. Guesses are kept apart by call site, because one site may pass a name for
 * real while another finds it in a stale register. */
timer *timer_named(timer_kind kind, const char *text, size_t length);
timer *timer_guessed(const char *text, size_t length, const void *caller);
timer *timer_for_routine(const void *address);

/* The id of a name record, or NO_ID if the name is empty or beyond the limit. */
uint32_t name_for_communicator(const char *text);

/* Whether a name that might have been a region's was dropped. */
bool timers_were_dropped(void);

void timer_confirm(timer *guess);

/* The last guess with this text that was confirmed, or null. */
timer *timer_confirmed(const char *text, size_t length);

void timer_throttle(timer *routine);

/* Notes "timer 'NAME' <what>" in the report, if it is the first for this timer. */
void timer_warn(timer *which, const void *caller, const char *what);

#endif
