/* A process may hold mpitap several times: linked in, preloaded by hand, and as the front. The copy
 * that was loaded first records, and the others pass calls on. */
#ifndef MPITAP_CORE_BASE_COPIES_H
#define MPITAP_CORE_BASE_COPIES_H

#include "core/base/loaded_objects.h"

bool object_holds_mpitap(const loaded_object *object);

/* False if an earlier object is a copy, or if the user has turned mpitap off. */
bool this_copy_records(void);

#endif
