/* This process's record, its life from the first call to its exit, and the switches that all its
 * threads follow. */
#ifndef MPITAP_CORE_STORE_PROCESS_H
#define MPITAP_CORE_STORE_PROCESS_H

#include <stdbool.h>

#include "core/base/compiler.h"
#include "core/base/format.h"
#include "core/base/settings.h"
#include "core/store/launch_id.h"

/* Null until process_start has succeeded. */
extern HIDDEN process_record *this_process;

/* Written under the store's lock, and then announced with switches_changed. */
typedef struct process_switches {
  uint64_t epoch;    /* never 0; a thread that has seen this one is up to date */
  uintptr_t idle;    /* all ones if calls that change no table need not be looked at; else 0 */
  uint64_t poll_gap; /* failed polls closer than this many ticks are back to back */
  uint64_t unloads;  /* calls of dlclose, after which an address may mean another place */
  int level, trace_level;
  pcontrol_dialect dialect;
  bool recording;
  bool trace_open;    /* this rank traces, and has room */
  bool trace_waiting; /* ... but not before mpitap_setup_done */
  bool many_threads;  /* MPI lets threads call at once */
  bool hooked;        /* a plugin wants calls */
  bool disabled;      /* the child of a fork, or a second copy of the library */
} process_switches;

extern HIDDEN process_switches switches;

void switches_changed(void);

/* Copies the settings that timers follow from the start. */
void switches_follow_settings(void);

/* Reads the settings and makes the process record, in memory only. Any thread may call it any
 * number of times. False if this process does not record. */
bool process_start(void);

/* Makes this copy of the recorder do nothing from now on. */
void process_disable(void);

/* Puts the record in the run directory and starts the heartbeat, once. `found` must outlive it. */
void process_attach(const launch *found, uint32_t thread);
bool process_is_attached(void);

/* The ends of the window T. Reopening it after a close lengthens it. */
void process_open_window(void);
void process_close_window(void);

/* Sets the state and flushes. PROCESS_FINISHED also stops the heartbeat. */
void process_end(process_state state);

/* What the library does at exit: records a program that only used timers, and says how to report.
 */
void process_exit(void);

/* Stamps the heartbeat, flushes to the disk, and counts the time as mpitap's own. */
void process_flush(void);
void process_add_own_ticks(uint64_t ticks);

/* False if recording was like that already. `caller` is a return address, or null. */
bool process_set_recording(bool on, const void *caller);

/* The recording clock at `ticks`. */
uint64_t process_clock(uint64_t ticks);

void process_text(text_key key, const char *text);

/* Adds a warning to the report, unless it is there already. `caller` may be null. */
void process_note(const void *caller, const char *format, ...) PRINTF(2);

#endif
