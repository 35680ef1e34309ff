/* The loaded programs and libraries, and places in their code. */
#ifndef MPITAP_CORE_STORE_MODULES_H
#define MPITAP_CORE_STORE_MODULES_H

#include <link.h>
#include <stddef.h>

#include "core/base/format.h"

/* The frame of a code address. Records the module that holds it, if that is new. */
code_frame modules_frame(const void *address);

/* Call it after each dlclose: an address may then come to mean another place. */
void modules_note_unload(void);
uint64_t modules_unload_count(void);

/* The executable's path. Call it under the store's lock. */
const char *modules_program(void);

/* The contents of a loaded object's ELF note, or null. */
const void *modules_note(const struct dl_phdr_info *object, const char *owner, uint32_t type,
                         size_t *size);

#endif
