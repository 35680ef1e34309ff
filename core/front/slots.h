/* The table that the stubs jump through, with one slot for each exported name. */
#ifndef MPITAP_CORE_FRONT_SLOTS_H
#define MPITAP_CORE_FRONT_SLOTS_H

#include <stddef.h>
#include <stdint.h>

#include "core/front/layout.h"

/* Where a name's calls go if they return into one object. It never changes. */
typedef struct route {
  const struct route *next;
  uintptr_t start, size;
  void *target;
} route;

/* Libraries that were opened separately may each have their own definition of a name. So a slot has
 * one target only if that holds for every caller, and otherwise a route for each. */
typedef struct slot {
  void *target;
  const route *routes;
} slot;

/* Null after the last. */
slot *slot_numbered(size_t number);

int slot_kind(const slot *which);
const char *slot_name(const slot *which);

/* The slot of the stub at this address, or null if that is no stub. */
slot *slot_of_stub(const void *address);

void slot_set_target(slot *which, void *target);
void slot_add_route(slot *which, const void *caller, void *target);

/* For when the answers may have changed, because a library has come or gone. */
void slots_forget_routes(void);

#endif
