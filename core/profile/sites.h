/* Call sites: which function was called from where. */
#ifndef MPITAP_CORE_PROFILE_SITES_H
#define MPITAP_CORE_PROFILE_SITES_H

#include "core/base/map.h"
#include "core/store/process.h"

/* The name is held in place so that a table of these needs no relocation. */
typedef struct function_info {
  uint16_t id;
  uint8_t kind, operation, site_flags;
  char name[51];
} function_info;

enum { MOST_FUNCTIONS = 2048, SIZE_CLASSES = 65 };

typedef struct site {
  site_record *record;
  size_record **sizes; /* by size class; shared by the thread's sites of this function */
  uint32_t thread;
  uint32_t id;             /* NO_ID for the thread's sink */
  int64_t polls_amid_work; /* less those back to back */
  const function_info *function;
  const void *caller; /* its innermost frame as an address, or null */
  uint64_t key;
  uint64_t unloads; /* their count when its addresses were last known to be its frames */
} site;

/* A call site that its return address alone identifies. */
typedef struct site_slot {
  const void *caller;
  const void *entry; /* any address that stands for one function in one binding */
  site *site;
  struct hook_site *hooks; /* for core/mpi; null unless a plugin wants these calls */
} site_slot;

/* Sites within 16 KiB of code do not share a slot. */
enum { SITE_SLOTS = 2048, SITE_PAGE = 64 };

/* One thread's sites. */
typedef struct site_table {
  site_slot cache[SITE_SLOTS];
  uint32_t used_pages; /* a bit for each SITE_PAGE slots, so that unused memory is never touched */
  bool recording;
  map by_key; /* sites, sizes and the roles of frames */
  uint32_t count;
  arena *records;
  site sink; /* the site of calls that are not recorded */
  size_record *sink_sizes[SIZE_CLASSES];
  _Alignas(8) char sink_record[sizeof(site_record)];
} site_table;

/* How a return address relates to a binding that is written on top of the C one. */
typedef enum frame_role {
  FRAME_USER,
  FRAME_USER_JUMP,  /* the user's call of a method that jumped to C, and so left no frame */
  FRAME_BINDING,    /* a method that the user called, or one that it called */
  FRAME_BINDING_OWN /* the binding's housekeeping */
} frame_role;

/* Set by such a binding's layer, when the library is loaded. */
extern HIDDEN frame_role (*sites_frame_role)(const void *address);

void sites_prepare(site_table *table, arena *records);

/* For a new epoch. Hold the store's lock. */
void sites_empty_cache(site_table *table);

INLINE site_slot *site_slot_of(site_table *table, const void *caller) {
  return WORKED_OUT_ONCE(&table->cache[((uintptr_t)caller >> 3) % SITE_SLOTS]);
}

/* The slot is stale unless the thread is current. */
INLINE bool site_slot_holds(const site_slot *slot, const void *entry, const void *caller) {
  return likely(slot->caller == caller) && likely(slot->entry == entry);
}

/* Finds or makes the site, and caches it if its return address is all that identifies it. Gives the
 * sink while recording is off, and null for a call that a binding made for itself. */
site *site_find(site_table *table, const void *entry, const function_info *function,
                call_binding binding, const void *caller);

/* Whether a C call with this return address came through a binding. While recording is on, such a
 * site is never cached. */
bool site_is_through_binding(site_table *table, const void *caller);

/* The return address in the program of a C call that may have come through a binding. Null for a
 * local call that the binding made for itself. */
const void *site_user_frame(site_table *table, const void *caller, bool is_local);

/* This thread's counterpart of another thread's site. */
site *site_adopt(site_table *table, const site *other);

#endif
