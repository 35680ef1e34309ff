/* The loaded programs and libraries, and places in their code. */
#ifndef MPITAP_CORE_STORE_MODULES_H
#define MPITAP_CORE_STORE_MODULES_H

#include "core/base/format.h"

/* The frame of a code address. Records the module that holds it, if that is new. */
code_frame modules_frame(const void *address);

/* Call it after each dlclose: an address may then come to mean another place. */
void modules_note_unload(void);
uint64_t modules_unload_count(void);

#endif
