/* Works out which definition of a name a call would have reached without the front. A caller is
 * given by an address in its code. */
#ifndef MPITAP_CORE_FRONT_DEFINITIONS_H
#define MPITAP_CORE_FRONT_DEFINITIONS_H

#include "core/base/linkage.h"
#include "core/base/loaded_objects.h"

typedef enum validity { FOR_ALL_CALLERS, FOR_THIS_CALLER, FOR_THIS_CALL } validity;

typedef struct definition {
  void *address; /* null if there is none */
  validity valid;
} definition;

/* The process's definition, or that in the caller's own libraries. */
definition definition_visible_to(const void *caller, const char *name);

/* For a call that has been made: if the caller sees no definition, any library's. A tail call hides
 * its caller, and a library may use what the library that brought it in is linked with. */
definition definition_called_by(const void *caller, const char *name);

/* Whether libraries that were opened separately have different definitions of the name. */
bool definition_is_one_of_several(const char *name);

/* The library of the MPI that is visible to the caller. Serial stubs are no MPI. */
bool definition_find_mpi(const void *caller, loaded_object *mpi);

/* Call this before the program opens a library. */
void definitions_expect_library(void);

/* Finds definitions for the recorder, which asks on behalf of the latest caller. */
extern const front_services definitions_for_recorder;

#endif
