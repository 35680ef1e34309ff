/* Decides where a call of an MPI function, a timer or a hook goes. */
#ifndef MPITAP_CORE_FRONT_ROUTING_H
#define MPITAP_CORE_FRONT_ROUTING_H

#include <stdbool.h>

#include "core/front/slots.h"

/* Returns the target of this call, and fills the slot for later ones. */
void *routing_decide(slot *which, const void *caller);

/* Whether the caller could call this stub's name and go on: for a program that asks dlsym. */
bool routing_can_serve(const slot *which, const char *name, const void *caller);

#endif
