/* How the recorder finds the program's symbols, and all that it and the front know of each other.
 *
 * A recorder that was linked or preloaded asks the dynamic loader. One that the front has opened
 * comes last in the loader's order, and cannot see an MPI that was opened with RTLD_LOCAL, so it
 * asks the front. */
#ifndef MPITAP_CORE_BASE_LINKAGE_H
#define MPITAP_CORE_BASE_LINKAGE_H

#include <stdbool.h>

/* One install's front may meet another release's recorder, and neither can tell how large the
 * other's struct is. So these stay as they are, and a new service gets an exported name. */
typedef struct front_services {
  void *(*first)(const char *name);
  void *(*next)(const char *name);
  void *(*local)(const char *name);
} front_services;

typedef struct recorder_services {
  void (*warn)(const char *text); /* in the report */
  void (*after_unload)(void);
  void (*before_unload)(void);
} recorder_services;

/* The front calls this before any other function of the recorder, and may call it again. */
#define RECORDER_ATTACH "mpitap_attach_to_front"
const recorder_services *mpitap_attach_to_front(const front_services *front);

void linkage_use_front(const front_services *front);
bool linkage_is_behind_front(void);
const void *linkage_address_in_front(void); /* or null */

/* These return null if there is no such symbol. */

/* The definition that the program's call reaches. Asking for many is quicker so than by dlsym,
 * which the front watches. */
void *linkage_first(const char *name);

/* The definition that the program's call would reach without mpitap. */
void *linkage_next(const char *name);

/* The definition in the caller's own libraries, if those were opened with RTLD_LOCAL. */
void *linkage_local(const char *name);

/* The process's first definition, or else the local one. Not for names that mpitap wraps. */
void *linkage_find(const char *name);

#endif
