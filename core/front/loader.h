/* The dynamic loader's functions for the front's own use, since the front exports their names. */
#ifndef MPITAP_CORE_FRONT_LOADER_H
#define MPITAP_CORE_FRONT_LOADER_H

#include <dlfcn.h>

#include "core/base/loaded_objects.h"

/* As dlsym, but leaves no error behind. RTLD_NEXT means the next after the front. */
void *loader_symbol(void *scope, const char *name);

/* As dlopen. */
void *loader_open(const char *path, int flags);

/* A symbol of a library that is loaded, or of those that it needs. Null if there is none. */
void *loader_symbol_of(const char *library, const char *name);

/* Where the program's call of dlopen, dlsym or dlclose goes on to. */
void *loader_next_dlopen(void);
void *loader_next_dlsym(void);
void *loader_next_dlclose(void);

#endif
