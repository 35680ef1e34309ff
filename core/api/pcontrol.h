/* What MPI_Pcontrol means, in each dialect. */
#ifndef MPITAP_CORE_API_PCONTROL_H
#define MPITAP_CORE_API_PCONTROL_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/compiler.h"

/* The `length` of a name that ends with a NUL. */
#define PCONTROL_C_STRING SIZE_MAX

/* `name` and `length` are whatever was where a second argument and its hidden length would be: they
 * may be junk. Pass a null name for a binding that has none. */
void pcontrol(int level, const char *name, size_t length, const void *caller);

/* Set, when the library is loaded, by the layer of a binding that passes on its variable arguments
 * as a va_list. If `*name` is such a list, it replaces it and `*caller` with the user's own. */
extern HIDDEN void (*pcontrol_unwrap)(const char **name, const void **caller, uintptr_t stack);

#endif
