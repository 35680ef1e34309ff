#include "core/profile/timers.h"

#include <string.h>

#include "core/base/map.h"
#include "core/store/modules.h"

/* Names that change at every step, or junk in a register, must not take all memory. */
enum { MOST_NAME_BYTES = 8 << 20 };

static struct {
  const char *what;
  uint32_t most, count;
  size_t bytes;
  bool overflowed;
} quotas[TIMER_KINDS] = {
    [TIMER_NAMED] = {.what = "names of timers and regions", .most = MOST_NAMED},
    [TIMER_ROUTINE] = {.what = "instrumented routines", .most = 20768},
    [TIMER_GUESSED] = {.what = "MPI_Pcontrol names that were not closed", .most = 2000},
    [TIMER_ADOPTED] = {.what = "names of DrHook's, GPTL's or ESMF's regions", .most = 50000},
    [TIMER_MARK] = {.what = "names of marks", .most = MOST_NAMED},
    [TIMER_COMMUNICATOR] = {.what = "names of communicators", .most = MOST_NAMED}};

timer no_timer = {
    .level = LEVEL_NEVER, .id = NO_ID, .handle = HANDLE_COUNT - 1, .text = "", .length = SIZE_MAX};
timer *timer_table[HANDLE_COUNT];

static map by_key;

int timer_handle(const timer *which) {
  POKE(timer_table[no_timer.handle], &no_timer);
  return which->handle;
}

size_t name_length(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  while (length > 0 && text[length - 1] == ' ') length--;
  return length;
}

static bool has_room(timer_kind kind, size_t length) {
  if (quotas[kind].count < quotas[kind].most && quotas[kind].bytes + length <= MOST_NAME_BYTES)
    return true;
  if (!quotas[kind].overflowed)
    process_note(NULL, "too many different %s (the limit is %u); later ones were not recorded",
                 quotas[kind].what, quotas[kind].most);
  POKE(quotas[kind].overflowed, true);
  return false;
}

bool timers_were_dropped(void) {
  return PEEK(quotas[TIMER_NAMED].overflowed) || PEEK(quotas[TIMER_GUESSED].overflowed);
}

static timer *find_or_make(uint64_t key, timer_kind kind, const char *text, size_t length,
                           const void *routine) {
  STORE_LOCKED;
  static uint32_t count;
  timer *found = map_get(&by_key, key);
  if (found) return found;
  if ((kind == TIMER_GUESSED && !has_room(TIMER_NAMED, length)) || !has_room(kind, length))
    return &no_timer;
  code_frame frame = routine ? modules_frame(routine) : 0;
  timer *made = store_keep(sizeof *made);
  name_record *record =
      made ? store_record(&process_arena, RECORD_NAME, sizeof *record + length + 1) : NULL;
  if (!record || !map_put(&by_key, key, made)) {
    store_mark_loss(LOST_MEMORY, 0);
    return &no_timer;
  }
  record->id = count++;
  record->flags = kind == TIMER_GUESSED ? NAME_UNCONFIRMED : 0;
  record->routine = frame;
  memcpy(record->text, text, length);
  store_publish(&process_arena);
  quotas[kind].count++;
  quotas[kind].bytes += length;
  *made = (timer){.id = record->id,
                  .kind = kind,
                  .length = routine ? SIZE_MAX : length,
                  .text = record->text,
                  .record = record};
  if (kind == TIMER_NAMED) PUBLISH(timer_table[made->handle = (int)quotas[kind].count], made);
  return made;
}

timer *timer_named(timer_kind kind, const char *text, size_t length) {
  return find_or_make(hash_bytes(kind, text, length), kind, text, length, NULL);
}

uint32_t name_for_communicator(const char *text) {
  return *text ? timer_named(TIMER_COMMUNICATOR, text, strlen(text))->id : NO_ID;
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
  if (guess->kind != TIMER_GUESSED || !has_room(TIMER_NAMED, guess->length)) return;
  quotas[TIMER_GUESSED].count--;
  quotas[TIMER_GUESSED].bytes -= guess->length;
  quotas[TIMER_NAMED].count++;
  quotas[TIMER_NAMED].bytes += guess->length;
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
