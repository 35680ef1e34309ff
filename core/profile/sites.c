#include "core/profile/sites.h"

#include <string.h>
#include <unwind.h>

#include "core/base/config.h"
#include "core/store/modules.h"

enum { MOST_SITES = 1 << 16, MOST_BINDING_FRAMES = 8 };

frame_role (*sites_frame_role)(const void *address);

void sites_prepare(site_table *table, arena *records) {
  static const function_info no_function = {.id = MOST_FUNCTIONS - 1};
  table->records = records;
  table->sink = (site){.record = (site_record *)table->sink_record,
                       .sizes = table->sink_sizes,
                       .id = NO_ID,
                       .thread = records->thread,
                       .function = &no_function};
}

/* Only the keys go, since a signal handler may get here while a wrapper holds a slot. */
void sites_empty_cache(site_table *table) {
  for (; table->used_pages; table->used_pages &= table->used_pages - 1) {
    site_slot *page = &table->cache[(size_t)__builtin_ctz(table->used_pages) * SITE_PAGE];
    for (int slot = 0; slot < SITE_PAGE; slot++) page[slot].caller = NULL;
  }
  table->recording = process_is_recording();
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

static size_record **sizes_of(site_table *table, const function_info *function) {
  uint64_t key = hash_add(RECORD_SIZE, function->id);
  size_record **sizes = map_get(&table->by_key, key);
  if (sizes) return sizes;
  sizes = store_keep(sizeof(size_record *[SIZE_CLASSES]));
  return sizes && map_put(&table->by_key, key, sizes) ? sizes : NULL;
}

static uint64_t site_key(const function_info *function, call_binding binding,
                         const void *const *callers, size_t depth) {
  uint64_t key = hash_add(RECORD_SITE, (uint64_t)function->id << 8 | binding);
  for (size_t index = 0; index < depth; index++) key = hash_add(key, (uintptr_t)callers[index]);
  return key;
}

static site *add_site(site_table *table, uint64_t key, const function_info *function,
                      call_binding binding, const void *caller, const code_frame *frames,
                      size_t depth) {
  STORE_LOCKED;
  if (depth > 0 && (table->count >= MOST_SITES || store_is_full())) {
    /* The calls are still counted, under a site with no place. */
    store_mark_loss(LOST_TO_QUOTA, 0);
    key = site_key(function, binding, NULL, 0);
    depth = 0;
    site *unplaced = map_get(&table->by_key, key);
    if (unplaced) return unplaced;
  }
  size_record **sizes = sizes_of(table, function);
  site *made = sizes && record_function(function) ? store_keep(sizeof *made) : NULL;
  size_t frame_bytes = depth * sizeof *frames;
  site_record *record =
      made ? store_record(table->records, RECORD_SITE, sizeof *record + frame_bytes) : NULL;
  if (!record || !map_put(&table->by_key, key, made)) {
    store_mark_loss(LOST_MEMORY, 0);
    return &table->sink;
  }
  record->id = table->count++;
  record->function = function->id;
  record->binding = (uint8_t)binding;
  record->flags = function->site_flags;
  memcpy(record->frames, frames, frame_bytes);
  store_publish(table->records);
  *made = (site){.record = record,
                 .sizes = sizes,
                 .thread = table->records->thread,
                 .id = record->id,
                 .function = function,
                 .caller = depth ? caller : NULL,
                 .key = key,
                 .unloads = modules_unload_count()};
  return made;
}

static site *site_at(site_table *table, const function_info *function, call_binding binding,
                     const void *const *callers, size_t depth) {
  uint64_t key = site_key(function, binding, callers, depth);
  site *found = map_get(&table->by_key, key);
  uint64_t unloads = modules_unload_count();
  if (found && found->unloads == unloads) return found;
  code_frame frames[MOST_CALLERS];
  for (size_t index = 0; index < depth; index++) frames[index] = modules_frame(callers[index]);
  if (!found || memcmp(found->record->frames, frames, depth * sizeof *frames) != 0)
    return add_site(table, key, function, binding, callers[0], frames, depth);
  found->unloads = unloads;
  return found;
}

site *site_adopt(site_table *table, const site *other) {
  if (other->id == NO_ID) return &table->sink;
  site *found = map_get(&table->by_key, other->key);
  if (found) return found;
  const site_record *record = other->record;
  return add_site(table, other->key, other->function, record->binding, other->caller,
                  record->frames, (record->header.size - sizeof *record) / sizeof(code_frame));
}

/* Asking the binding is slow, so its answers are kept, as addresses within `roles`. */
static frame_role role_of(site_table *table, const void *address) {
  static char roles[FRAME_BINDING_OWN + 1];
  if (!sites_frame_role) return FRAME_USER;
  uint64_t key = hash_add(RECORD_MODULE, (uintptr_t)address);
  char *answer = map_get(&table->by_key, key);
  if (!answer) {
    KEEP_ERRNO;
    answer = &roles[sites_frame_role(address)];
    map_put(&table->by_key, key, answer);
  }
  return (frame_role)(answer - roles);
}

typedef struct stack_walk {
  site_table *table;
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
    frame_role role = role_of(walk->table, address);
    walk->housekeeping |= role == FRAME_BINDING_OWN;
    walk->skipped += role >= FRAME_BINDING;
    if (role >= FRAME_BINDING) return _URC_NO_REASON;
  }
  walk->callers[walk->depth++] = address;
  return walk->depth < walk->wanted ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static stack_walk walk_stack(site_table *table, const void *caller, bool through, size_t wanted) {
  KEEP_ERRNO;
  stack_walk walk = {.table = table, .first = caller, .through_binding = through, .wanted = wanted};
  _Unwind_Backtrace(take_frame, &walk);
  if (walk.depth == 0) walk.callers[walk.depth++] = caller;
  return walk;
}

static site *cache(site_table *table, const void *entry, const void *caller, site *found) {
  site_slot *slot = site_slot_of(table, caller);
  table->used_pages |= 1U << (slot - table->cache) / SITE_PAGE;
  *slot = (site_slot){caller, entry, found, NULL};
  return found;
}

site *site_find(site_table *table, const void *entry, const function_info *function,
                call_binding binding, const void *caller) {
  if (!table->recording) return cache(table, entry, caller, &table->sink);
  frame_role role = binding == BINDING_C ? role_of(table, caller) : FRAME_USER;
  if (role != FRAME_USER) binding = BINDING_CXX;
  size_t wanted = (size_t)config_integer(SETTING_CALLERS);
  if (role == FRAME_USER_JUMP && wanted == 1) return site_at(table, function, binding, &caller, 1);
  if (role == FRAME_USER && wanted == 1)
    return cache(table, entry, caller, site_at(table, function, binding, &caller, 1));
  stack_walk walk = walk_stack(table, caller, role >= FRAME_BINDING, wanted);
  if (walk.housekeeping && function->kind == FUNCTION_LOCAL) return NULL;
  return site_at(table, function, binding, walk.callers, walk.depth);
}

bool site_is_through_binding(site_table *table, const void *caller) {
  return role_of(table, caller) != FRAME_USER;
}

const void *site_user_frame(site_table *table, const void *caller, bool is_local) {
  if (role_of(table, caller) < FRAME_BINDING) return caller;
  stack_walk walk = walk_stack(table, caller, true, 1);
  return walk.housekeeping && is_local ? NULL : walk.callers[0];
}
