/* This process's own records, and its switch of recording. */
#ifndef MPITAP_CORE_STORE_PROCESS_H
#define MPITAP_CORE_STORE_PROCESS_H

#include "core/store/epoch.h"
#include "core/store/store.h"

/* Null until process_start has succeeded. */
extern HIDDEN process_record *this_process;

/* Set in a second copy of the library, and in a child that was forked after MPI had started. */
extern HIDDEN bool process_disabled;

/* Reads the settings and makes the process record, in memory only. Any thread may call it any
 * number of times. False if this process does not record. */
bool process_start(void);

/* Chooses the clock by the settings, and starts the record's time anew. Hold the store's lock. */
void process_start_clock(process_record *record);

/* Whether any thread has started a timer. */
bool process_has_regions(void);

/* Stores a fresh clock anchor, which shows that the process is alive. */
void process_stamp(void);

/* Whether this rank has a trace that has not stopped. Hold the store's lock. */
INLINE bool process_is_tracing(void) {
  return this_process->flags & PROCESS_TRACED && !this_process->trace_stopped_at;
}

void process_add_own_ticks(uint64_t ticks);

/* False if recording was like that already. `caller` is a return address, or null. */
bool process_set_recording(bool on, const void *caller);

INLINE bool process_is_recording(void) { return !PEEK(this_process->off_at); }

/* The recording clock at `ticks`. It stands still while recording is off. */
uint64_t process_clock(uint64_t ticks);

/* Stores `length` bytes of text, after "name=" unless `name` is empty. */
void process_named_text(text_key key, const char *name, const char *text, size_t length);
void process_text(text_key key, const char *text);

/* Adds a warning to the report, unless it is there already. `caller` may be null. */
void process_note(const void *caller, const char *format, ...) PRINTF(2);

#endif
