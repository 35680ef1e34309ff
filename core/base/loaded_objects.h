/* The program and the shared libraries that are loaded in this process, read from memory. */
#ifndef MPITAP_CORE_BASE_LOADED_OBJECTS_H
#define MPITAP_CORE_BASE_LOADED_OBJECTS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Valid until the object is unloaded. */
typedef struct loaded_object {
  struct dl_phdr_info info; /* the program's own dlpi_name is "" */
  uintptr_t start, end;
  int number; /* in the order of loading, from 0 for the program */
} loaded_object;

/* Each returns false if there is no such object. */
bool object_at(const void *address, loaded_object *found);
bool object_numbered(int number, loaded_object *found);

int objects_loaded(void);

/* The program's file, also if the dynamic loader was started with it as an argument. The first
 * call is not safe across threads. */
const char *program_path(void);

/* Whether `text` is part of the name of a symbol or library that the object defines or needs. */
bool object_mentions(const loaded_object *object, const char *text);

/* The name that programs are linked against: the soname, or else the file's name. */
const char *object_soname(const loaded_object *object);

/* The contents of an ELF note, with their size; or null. */
const void *object_note(const struct dl_phdr_info *object, const char *owner, uint32_t type,
                        size_t *size);

#endif
