/* Call sites: which function was called from where. */
#ifndef MPITAP_CORE_PROFILE_SITES_H
#define MPITAP_CORE_PROFILE_SITES_H

#include "core/profile/thread.h"

/* The name is held in place so that a table of these needs no relocation. */
typedef struct function_info {
  uint16_t id;
  uint8_t kind, operation, site_flags;
  char name[51];
} function_info;

enum { MOST_FUNCTIONS = 2048 };

struct site {
  site_record *record;
  size_record **sizes; /* by size class; shared by the thread's sites of this function */
  uint32_t thread;
  uint32_t id; /* NO_ID for the thread's sink */
  const function_info *function;
  const void *caller; /* its innermost frame as an address, or null */
  uint64_t key;
  uint64_t unloads; /* switches.unloads, when its addresses were last known to be its frames */
};

/* How a return address relates to a binding that is written on top of the C one. */
typedef enum frame_role {
  FRAME_USER,
  FRAME_USER_JUMP,  /* the user's call of a method that jumped to C, and so left no frame */
  FRAME_BINDING,    /* a method that the user called, or one that it called */
  FRAME_BINDING_OWN /* the binding's housekeeping */
} frame_role;

/* Set by such a binding's layer, when the library is loaded. */
extern HIDDEN frame_role (*sites_frame_role)(const void *address);

bool sites_prepare(thread *self);

INLINE site_slot *site_slot_of(thread *self, const void *caller) {
  return &self->sites[((uintptr_t)caller >> 2) % CACHE_SLOTS];
}

/* The slot is stale unless the thread is current. */
INLINE bool site_slot_holds(const site_slot *slot, const void *entry, const void *caller) {
  return likely(slot->caller == caller) && likely(slot->entry == entry);
}

/* Null if the site is not cached. */
INLINE site *site_cached(thread *self, const void *entry, const void *caller) {
  const site_slot *slot = site_slot_of(self, caller);
  return likely(thread_is_current(self)) && site_slot_holds(slot, entry, caller) ? slot->site
                                                                                 : NULL;
}

/* Finds or makes the site, and caches it if its return address is all that identifies it. Gives the
 * sink while recording is off, and null for a call that a binding made for itself. */
site *site_find(thread *self, const void *entry, const function_info *function,
                call_binding binding, const void *caller);

/* Whether a C call with this return address came through a binding. While recording is on, such a
 * site is never cached. */
bool site_is_through_binding(thread *self, const void *caller);

/* The return address in the program of a C call that may have come through a binding. Null for a
 * local call that the binding made for itself. */
const void *site_user_frame(thread *self, const void *caller, bool is_local);

/* This thread's counterpart of another thread's site. */
site *site_adopt(thread *self, const site *other);

#endif
