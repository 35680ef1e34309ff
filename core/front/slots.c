#include "core/front/slots.h"

#include <string.h>

#include "core/base/compiler.h"
#include "core/base/loaded_objects.h"

_Static_assert(sizeof(slot) == SLOT_SIZE && offsetof(slot, routes) == SLOT_ROUTES &&
                   offsetof(route, start) == ROUTE_START && offsetof(route, size) == ROUTE_SIZE &&
                   offsetof(route, target) == ROUTE_TARGET,
               "the assembly reads these");

typedef unsigned char stub[STUB_SIZE];
extern HIDDEN const stub front_stubs[], front_stubs_end[];
extern HIDDEN slot front_slots[];

/* A route is never reused, as another thread may still be reading it. When they run out, calls are
 * routed one by one. */
enum { MOST_ROUTES = 1 << 16 };
static route routes[MOST_ROUTES];
static size_t routes_taken;
static bool any_slot_has_routes;

slot *slot_numbered(size_t number) {
  return slot_of_stub((const void *)((uintptr_t)front_stubs + number * STUB_SIZE));
}

int slot_kind(const slot *which) { return front_stubs[which - front_slots][STUB_KIND]; }

const char *slot_name(const slot *which) {
  const unsigned char *place = &front_stubs[which - front_slots][STUB_NAME];
  int32_t distance;
  memcpy(&distance, place, sizeof distance);
  return (const char *)((intptr_t)place + distance);
}

slot *slot_of_stub(const void *address) {
  uintptr_t offset = (uintptr_t)address - (uintptr_t)front_stubs;
  bool is_stub = offset < (uintptr_t)front_stubs_end - (uintptr_t)front_stubs;
  return is_stub ? &front_slots[offset / STUB_SIZE] : NULL;
}

void slot_set_target(slot *which, void *target) { PUBLISH(which->target, target); }

void slot_add_route(slot *which, const void *caller, void *target) {
  size_t index = __atomic_fetch_add(&routes_taken, 1, __ATOMIC_RELAXED);
  if (index >= MOST_ROUTES) return;
  loaded_object from = {.start = (uintptr_t)caller, .end = (uintptr_t)caller + 1};
  object_at(caller, &from);
  /* Of two threads that add at once, one loses its route, and makes it again at its next call. */
  routes[index] = (route){ACQUIRE(which->routes), from.start, from.end - from.start, target};
  PUBLISH(which->routes, &routes[index]);
  PUBLISH(any_slot_has_routes, true);
}

void slots_forget_routes(void) {
  if (!__atomic_exchange_n(&any_slot_has_routes, false, __ATOMIC_ACQ_REL)) return;
  slot *each;
  for (size_t number = 0; (each = slot_numbered(number)); number++) {
    if (PEEK(each->routes)) POKE(each->routes, NULL);
  }
}
