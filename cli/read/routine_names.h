/* The names of routines as their source spells them: with the module, namespace or class, and
 * without parameters or what the compiler added. The caller frees each result. */
#ifndef MPITAP_CLI_READ_ROUTINE_NAMES_H
#define MPITAP_CLI_READ_ROUTINE_NAMES_H

char *routine_name_of_symbol(const char *symbol);

/* "solve" for "solve_", which is how Fortran compilers spell an external routine. */
char *routine_name_without_underscore(const char *name);

#if HAVE_LIBDW
#include <elfutils/libdw.h>

/* Of a subprogram or an inlined subroutine; NULL if it has none. */
char *routine_name_of_die(Dwarf_Die *routine);
#endif

#endif
