/* Makes regions of the calls to other timer libraries; see core/base/adopted_functions.h. */
#include <stdlib.h>
#include <string.h>

#include "core/api/api.h"
#include "core/base/adopted_functions.h"

enum { LONGEST_PREFIX = 127, LONGEST_PREFIXED_NAME = 511 };

typedef struct adopted_names {
  name_cache cache;
  char prefix[LONGEST_PREFIX + 1];
} adopted_names;
THREAD_PART(adopted_names, adopted)

/* A library's Fortran functions call its C ones. Only the outermost call counts. */
static THREAD_LOCAL int depth;

static bool gptl_is_disabled;
static const char *main_prefix = ""; /* holds for the threads that have set none */

/* DrHook has switched itself off, and only mpitap keeps the program calling it. */
static bool drhook_is_off;

static timer *timer_of(thread *self, const adopted_call *call, size_t length) {
  adopted_names *names = adopted_of(self);
  const char *prefix = *names->prefix ? names->prefix : PEEK(main_prefix);
  if (likely(!*prefix) || !call->is_gptl)
    return name_cache_find(&names->cache, TIMER_ADOPTED, call->name, length);
  char whole[LONGEST_PREFIX + LONGEST_PREFIXED_NAME];
  size_t start = strnlen(prefix, LONGEST_PREFIX);
  length = name_length(call->name, length < LONGEST_PREFIXED_NAME ? length : LONGEST_PREFIXED_NAME);
  memcpy(mempcpy(whole, prefix, start), call->name, length);
  return name_cache_find(&names->cache, TIMER_ADOPTED, whole, start + length);
}

static void set_prefix(thread *self, const char *text, size_t length) {
  char *prefix = adopted_of(self)->prefix;
  *(char *)mempcpy(prefix, text, length < LONGEST_PREFIX ? length : LONGEST_PREFIX) = '\0';
  if (thread_number(self) == this_process->main_thread) POKE(main_prefix, prefix);
}

static void follow(thread *self, const adopted_call *call) {
  int action = call->action;
  if (action == ADOPT_ENABLE || action == ADOPT_DISABLE)
    POKE(gptl_is_disabled, action == ADOPT_DISABLE);
  if (call->is_gptl && PEEK(gptl_is_disabled)) return;
  size_t length = !call->name ? 0 : call->length < 0 ? strlen(call->name) : (size_t)call->length;
  if (action == ADOPT_PREFIX) return set_prefix(self, length ? call->name : "", length);
  if (length == 0 || action == ADOPT_NOTHING || (action == ADOPT_PASSES && call->count < 1)) return;
  timer *which = timer_of(self, call, length);
  if (!timer_is_on(which)) return;
  region_switch(self, which, action != ADOPT_STOP, NULL);
  if (likely(action != ADOPT_PASSES)) return;
  if (self->recording && self->regions.current->timer == which)
    self->regions.record->calls += (uint64_t)call->count - 1;
  region_stop(self, which, NULL);
}

EXPORT int mpitap_adopt_before(adopted_call *call) {
  /* A program may also call DrHook without testing its switch. */
  bool counts = depth == 0 && (!call->lhook || (call->lhook_before = *call->lhook));
  /* GPTL's own MPI wrappers time each call again, within mpitap's. */
  if (counts && !this_thread.inside) {
    API_CALL(self);
    if (self && config_integer(SETTING_ADOPT_TIMERS)) follow(self, call);
  }
  if (call->is_drhook && PEEK(drhook_is_off)) return true;
  depth++;
  return false;
}

/* Without DR_HOOK=1, DrHook's first call clears LHOOK, and the program would make no other. */
EXPORT void mpitap_adopt_after(adopted_call *call) {
  if (--depth > 0 || !call->is_drhook) return;
  bool switched_off = call->lhook_before && !*call->lhook;
  bool cannot_tell = call->action == ADOPT_INITIALISE && !call->lhook && !getenv("DR_HOOK");
  if (likely(!switched_off && !cannot_tell)) return;
  API_CALL(self);
  if (!self || !config_integer(SETTING_ADOPT_TIMERS)) return;
  if (cannot_tell)
    return process_note(NULL,
                        "the program uses DrHook, which is off; set DR_HOOK=1 to get its regions");
  POKE(drhook_is_off, true);
  *call->lhook = call->lhook_before;
}
