#include "core/profile/sites.h"

#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#include "core/base/config.h"
#include "core/store/modules.h"

enum { MOST_SITES = 1 << 16, MOST_BINDING_FRAMES = 8 };

frame_role (*sites_frame_role)(const void *address);

typedef struct sink_site {
  site site;
  size_record *sizes[SIZE_CLASSES];
  _Alignas(8) char record[sizeof(site_record)];
} sink_site;

bool sites_prepare(thread *self) {
  static const function_info no_function = {.id = MOST_FUNCTIONS - 1};
  sink_site *sink = store_allocate(sizeof *sink);
  if (!sink) return false;
  sink->site = (site){.record = (site_record *)sink->record,
                      .sizes = sink->sizes,
                      .id = NO_ID,
                      .thread = thread_number(self),
                      .function = &no_function};
  self->site = self->sink = &sink->site;
  return true;
}

static bool record_function(const function_info *function) {
  static bool recorded[MOST_FUNCTIONS];
  if (recorded[function->id]) return true;
  size_t size = strlen(function->name) + 1;
  function_record *record = store_record(&process_arena, RECORD_FUNCTION, sizeof *record + size);
  if (!record) return false;
  record->id = function->id;
  record->kind = function->kind;
  record->operation = function->operation;
  memcpy(record->name, function->name, size);
  store_publish(&process_arena);
  return recorded[function->id] = true;
}

static size_record **sizes_of(thread *self, const function_info *function) {
  uint64_t key = hash_add(RECORD_SIZE, function->id);
  size_record **sizes = map_get(&self->tables, key);
  if (sizes) return sizes;
  sizes = store_allocate(sizeof(size_record *[SIZE_CLASSES]));
  if (sizes && map_put(&self->tables, key, sizes)) return sizes;
  free(sizes);
  return NULL;
}

static uint64_t site_key(const function_info *function, call_binding binding,
                         const void *const *callers, size_t depth) {
  uint64_t key = hash_add(RECORD_SITE, (uint64_t)function->id << 8 | binding);
  for (size_t index = 0; index < depth; index++) key = hash_add(key, (uintptr_t)callers[index]);
  return key;
}

static site *add_site(thread *self, uint64_t key, const function_info *function,
                      call_binding binding, const void *caller, const code_frame *frames,
                      size_t depth) {
  STORE_LOCKED;
  if (depth > 0 && (self->site_count >= MOST_SITES || store_is_full())) {
    /* The calls are still counted, under a site with no place. */
    store_lose(LOST_TO_QUOTA, 0);
    key = site_key(function, binding, NULL, 0);
    depth = 0;
    site *unplaced = map_get(&self->tables, key);
    if (unplaced) return unplaced;
  }
  size_record **sizes = sizes_of(self, function);
  site *made = sizes && record_function(function) ? store_allocate(sizeof *made) : NULL;
  size_t frame_bytes = depth * sizeof *frames;
  site_record *record =
      made ? store_record(&self->records, RECORD_SITE, sizeof *record + frame_bytes) : NULL;
  if (!record || !map_put(&self->tables, key, made)) {
    free(made);
    store_lose(LOST_MEMORY, 0);
    return self->sink;
  }
  record->id = self->site_count++;
  record->function = function->id;
  record->binding = (uint8_t)binding;
  record->flags = function->site_flags;
  memcpy(record->frames, frames, frame_bytes);
  store_publish(&self->records);
  *made = (site){.record = record,
                 .sizes = sizes,
                 .thread = thread_number(self),
                 .id = record->id,
                 .function = function,
                 .caller = depth ? caller : NULL,
                 .key = key,
                 .unloads = switches.unloads};
  return made;
}

static site *site_at(thread *self, const function_info *function, call_binding binding,
                     const void *const *callers, size_t depth) {
  uint64_t key = site_key(function, binding, callers, depth);
  site *found = map_get(&self->tables, key);
  uint64_t unloads = PEEK(switches.unloads);
  if (found && found->unloads == unloads) return found;
  code_frame frames[MOST_CALLERS];
  for (size_t index = 0; index < depth; index++) frames[index] = modules_frame(callers[index]);
  if (!found || memcmp(found->record->frames, frames, depth * sizeof *frames) != 0)
    return add_site(self, key, function, binding, callers[0], frames, depth);
  found->unloads = unloads;
  return found;
}

site *site_adopt(thread *self, const site *other) {
  if (other->id == NO_ID) return self->sink;
  site *found = map_get(&self->tables, other->key);
  if (found) return found;
  const site_record *record = other->record;
  return add_site(self, other->key, other->function, record->binding, other->caller, record->frames,
                  (record->header.size - sizeof *record) / sizeof(code_frame));
}

/* Asking the binding is slow, so its answers are kept, as addresses within `roles`. */
static frame_role role_of(thread *self, const void *address) {
  static char roles[FRAME_BINDING_OWN + 1];
  if (!sites_frame_role) return FRAME_USER;
  uint64_t key = hash_add(RECORD_MODULE, (uintptr_t)address);
  char *answer = map_get(&self->tables, key);
  if (!answer) {
    KEEP_ERRNO;
    answer = &roles[sites_frame_role(address)];
    map_put(&self->tables, key, answer);
  }
  return (frame_role)(answer - roles);
}

typedef struct stack_walk {
  thread *self;
  const void *first; /* the frames before this one are the recorder's */
  bool reached, through_binding, housekeeping;
  size_t skipped, depth, wanted;
  const void *callers[MOST_CALLERS];
} stack_walk;

static _Unwind_Reason_Code take_frame(struct _Unwind_Context *context, void *data) {
  stack_walk *walk = data;
  const void *address = (const void *)_Unwind_GetIP(context);
  walk->reached |= address == walk->first;
  if (!address) return _URC_END_OF_STACK;
  if (!walk->reached) return _URC_NO_REASON;
  if (walk->through_binding && walk->depth == 0 && walk->skipped < MOST_BINDING_FRAMES) {
    frame_role role = role_of(walk->self, address);
    walk->housekeeping |= role == FRAME_BINDING_OWN;
    walk->skipped += role >= FRAME_BINDING;
    if (role >= FRAME_BINDING) return _URC_NO_REASON;
  }
  walk->callers[walk->depth++] = address;
  return walk->depth < walk->wanted ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static site *cache(thread *self, const void *entry, const void *caller, site *found) {
  *site_slot_of(self, caller) = (site_slot){caller, entry, found, NULL};
  self->has_sites = true;
  return found;
}

site *site_find(thread *self, const void *entry, const function_info *function,
                call_binding binding, const void *caller) {
  if (!self->recording) return cache(self, entry, caller, self->sink);
  frame_role role = binding == BINDING_C ? role_of(self, caller) : FRAME_USER;
  bool through_binding = role >= FRAME_BINDING;
  if (role != FRAME_USER) binding = BINDING_CXX;
  size_t wanted = (size_t)config_number(SETTING_CALLERS);
  if (role == FRAME_USER_JUMP && wanted == 1) return site_at(self, function, binding, &caller, 1);
  if (role == FRAME_USER && wanted == 1)
    return cache(self, entry, caller, site_at(self, function, binding, &caller, 1));
  KEEP_ERRNO;
  stack_walk walk = {
      .self = self, .first = caller, .through_binding = through_binding, .wanted = wanted};
  _Unwind_Backtrace(take_frame, &walk);
  if (walk.housekeeping && function->kind == FUNCTION_LOCAL) return NULL;
  if (walk.depth == 0) walk.callers[walk.depth++] = caller;
  return site_at(self, function, binding, walk.callers, walk.depth);
}

bool site_is_through_binding(thread *self, const void *caller) {
  return role_of(self, caller) != FRAME_USER;
}

const void *site_user_frame(thread *self, const void *caller, bool is_local) {
  if (role_of(self, caller) < FRAME_BINDING) return caller;
  KEEP_ERRNO;
  stack_walk walk = {.self = self, .first = caller, .through_binding = true, .wanted = 1};
  _Unwind_Backtrace(take_frame, &walk);
  if (walk.housekeeping && is_local) return NULL;
  return walk.depth ? walk.callers[0] : caller;
}
