#include "core/front/definitions.h"

#include <limits.h>

#include "core/base/compiler.h"
#include "core/front/loader.h"
#include "core/front/slots.h"

/* The objects that the process started with stay loaded, and come first for every caller. */
static int objects_at_start = INT_MAX;

static const void *latest_caller;

void definitions_expect_library(void) {
  if (PEEK(objects_at_start) == INT_MAX) POKE(objects_at_start, objects_loaded());
}

static void *definition_in(const loaded_object *library, const char *name) {
  void *address = loader_symbol_of(library->info.dlpi_name, name);
  return slot_of_stub(address) ? NULL : address;
}

static bool was_opened(const loaded_object *object) {
  return object->number >= PEEK(objects_at_start);
}

definition definition_visible_to(const void *caller, const char *name) {
  definitions_expect_library();
  loaded_object definer, from;
  void *global = loader_symbol(RTLD_NEXT, name);
  if (object_at(global, &definer) && !was_opened(&definer))
    return (definition){global, FOR_ALL_CALLERS};
  /* A library was bound when it was opened, and so not to one that was opened after it. */
  bool looks_locally =
      object_at(caller, &from) && (!global || (was_opened(&from) && from.number < definer.number));
  void *local = looks_locally ? definition_in(&from, name) : NULL;
  return (definition){local ? local : global, FOR_THIS_CALLER};
}

/* Among several, the latest caller's is the likeliest. */
static definition any_definition(const char *name) {
  definition found = {NULL, FOR_THIS_CALLER};
  loaded_object each;
  for (int number = 0; object_numbered(number, &each); number++) {
    void *address = object_mentions(&each, name) ? definition_in(&each, name) : NULL;
    if (address && found.address && address != found.address) found.valid = FOR_THIS_CALL;
    if (!found.address) found.address = address;
  }
  void *likeliest = definition_visible_to(PEEK(latest_caller), name).address;
  if (likeliest) found.address = likeliest;
  return found;
}

definition definition_called_by(const void *caller, const char *name) {
  definition found = definition_visible_to(caller, name);
  if (!found.address) return any_definition(name);
  POKE(latest_caller, caller);
  return found;
}

bool definition_is_one_of_several(const char *name) {
  return any_definition(name).valid == FOR_THIS_CALL;
}

bool definition_find_mpi(const void *caller, loaded_object *mpi) {
  return object_at(definition_visible_to(caller, "PMPI_Comm_rank").address, mpi);
}

/* The recorder keeps what it is given, so the library has to stay. */
static void *kept_loaded(void *address) {
  loaded_object definer;
  if (object_at(address, &definer) && definer.number > 0)
    loader_open(definer.info.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
  return address;
}

static void *first_for_recorder(const char *name) { return loader_symbol(RTLD_DEFAULT, name); }

static void *next_for_recorder(const char *name) {
  return kept_loaded(definition_called_by(PEEK(latest_caller), name).address);
}

static void *local_for_recorder(const char *name) {
  loaded_object from;
  void *address = NULL;
  if (object_at(PEEK(latest_caller), &from)) address = definition_in(&from, name);
  return address ? address : any_definition(name).address;
}

const front_services definitions_for_recorder = {first_for_recorder, next_for_recorder,
                                                 local_for_recorder};
