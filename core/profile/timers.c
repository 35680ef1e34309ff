#include "core/profile/timers.h"

#include <stdlib.h>
#include <string.h>

#include "core/store/modules.h"

/* Names that change at every step, or junk in a register, must not crowd out the rest. */
enum { MOST_NAMED = 10000, MOST_GUESSED = 2000, MOST_NAME_BYTES = 8 << 20 };

timer no_timer = {.level = LEVEL_NEVER, .id = MOST_TIMERS, .text = "", .length = SIZE_MAX};
timer *timer_table[MOST_TIMERS + 2];

static map by_key;
static uint32_t count, count_of[TIMER_GUESSED + 1];
static size_t name_bytes;

int timer_handle(const timer *which) {
  POKE(timer_table[MOST_TIMERS + 1], &no_timer);
  return (int)which->id + 1;
}

size_t name_length(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  while (length > 0 && text[length - 1] == ' ') length--;
  return length;
}

static bool has_room(timer_kind kind, size_t length) {
  static const uint32_t most[] = {[TIMER_NAMED] = MOST_NAMED,
                                  [TIMER_GUESSED] = MOST_GUESSED,
                                  [TIMER_ROUTINE] = MOST_TIMERS - MOST_NAMED - MOST_GUESSED};
  static bool noted[TIMER_GUESSED + 1];
  if (count < MOST_TIMERS && count_of[kind] < most[kind] && name_bytes + length <= MOST_NAME_BYTES)
    return true;
  if (!noted[kind])
    process_note(
        NULL, "too many different %s (the limit is %u); later ones were not recorded",
        kind == TIMER_ROUTINE ? "instrumented routines" : "names of timers, regions and marks",
        most[kind]);
  noted[kind] = true;
  return false;
}

static timer *find_or_make(uint64_t key, timer_kind kind, const char *text, size_t length,
                           const void *routine) {
  STORE_LOCKED;
  timer *found = map_get(&by_key, key);
  if (found) return found;
  if (!has_room(kind, length)) return &no_timer;
  code_frame frame = routine ? modules_frame(routine) : 0;
  timer *made = store_allocate(sizeof *made);
  name_record *record =
      made ? store_record(&process_arena, RECORD_NAME, sizeof *record + length + 1) : NULL;
  if (!record || !map_put(&by_key, key, made)) {
    free(made);
    store_lose(LOST_MEMORY, 0);
    return &no_timer;
  }
  record->id = count++;
  record->flags = kind == TIMER_GUESSED ? NAME_UNCONFIRMED : 0;
  record->routine = frame;
  memcpy(record->text, text, length);
  store_publish(&process_arena);
  count_of[kind]++;
  name_bytes += length;
  *made = (timer){.id = record->id,
                  .kind = kind,
                  .length = routine ? SIZE_MAX : length,
                  .text = record->text,
                  .record = record};
  PUBLISH(timer_table[made->id + 1], made);
  return made;
}

timer *timer_named(const char *text, size_t length) {
  return find_or_make(hash_bytes(0, text, length), TIMER_NAMED, text, length, NULL);
}

timer *timer_guessed(const char *text, size_t length, const void *caller) {
  return find_or_make(hash_bytes((uintptr_t)caller, text, length), TIMER_GUESSED, text, length,
                      NULL);
}

timer *timer_for_routine(const void *address) {
  return find_or_make(hash_add(TIMER_ROUTINE, (uintptr_t)address), TIMER_ROUTINE, "", 0, address);
}

void timer_confirm(timer *guess) {
  STORE_LOCKED;
  if (guess->kind != TIMER_GUESSED) return;
  count_of[TIMER_GUESSED]--;
  count_of[TIMER_NAMED]++;
  POKE(guess->kind, TIMER_NAMED);
  guess->record->flags &= ~(uint32_t)NAME_UNCONFIRMED;
  map_put(&by_key, hash_bytes(TIMER_GUESSED, guess->text, guess->length), guess);
}

timer *timer_confirmed(const char *text, size_t length) {
  STORE_LOCKED;
  return map_get(&by_key, hash_bytes(TIMER_GUESSED, text, length));
}

void timer_throttle(timer *routine) {
  STORE_LOCKED;
  POKE(routine->level, LEVEL_NEVER);
  routine->record->flags |= NAME_THROTTLED;
}

void timer_warn(timer *which, const void *caller, const char *what) {
  if (PEEK(which->warned) || PEEK(which->kind) != TIMER_NAMED || which == &no_timer) return;
  POKE(which->warned, true);
  process_note(caller, "timer '%s' %s", which->text, what);
}
