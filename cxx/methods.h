/* Finds the MPI:: methods that a program has its own copy of, and does not export. */
#ifndef MPITAP_CXX_METHODS_H
#define MPITAP_CXX_METHODS_H

#include "core/profile/sites.h"

/* The role of a function, by its mangled name. */
frame_role method_role(const char *symbol);

/* The role of the code at `address`, by the symbol table in its module's file, which is read once.
 * FRAME_USER if the file is stripped. Safe to use from any thread. */
frame_role method_role_at(const void *address);

/* Whether the instruction before the return address called a method in a shared library. It knows
 * x86-64's calls through the procedure linkage table, and says false of any other. */
bool method_was_called(const void *address);

#endif
