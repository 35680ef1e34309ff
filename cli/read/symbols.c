#include "cli/read/symbols.h"

#include <inttypes.h>
#include <string.h>

#include "cli/read/debug_info.h"

/* A frame has 16 bits for 1 + the module. */
enum { MOST_MODULES = 0xffff };

typedef struct module_file {
  debug_info *info; /* NULL if it cannot be used */
  bool tried;
} module_file;

struct symbols {
  run *source;
  pthread_mutex_t lock; /* libdw is not thread-safe either */
  hash_table *modules;  /* module_record -> module_file */
  hash_table *places;   /* frame and kind -> code_place * */
  hash_table *texts;
};

symbols *symbols_create(run *source) {
  symbols *known = allocate(1, sizeof *known);
  *known = (symbols){source, PTHREAD_MUTEX_INITIALIZER, table_create(sizeof(module_file)),
                     table_create(sizeof(code_place *)), table_create(0)};
  debug_info_prepare();
  return known;
}

void symbols_destroy(symbols *known) {
  for (uint32_t i = 0; i < table_count(known->modules); i++)
    debug_info_close(((module_file *)table_value(known->modules, i))->info);
  for (uint32_t i = 0; i < table_count(known->places); i++)
    free(*(code_place **)table_value(known->places, i));
  table_destroy(known->modules);
  table_destroy(known->places);
  table_destroy(known->texts);
  free(known);
}

uint32_t symbols_add_module(symbols *known, const module_record *module) {
  size_t size = sizeof *module + strlen(module->path) + 1;
  module_record *key = allocate(1, size + 7);
  key->header = (record_header){RECORD_MODULE, (uint32_t)(size + 7) / 8 * 8};
  key->build_id_size =
      module->build_id_size < sizeof key->build_id ? module->build_id_size : sizeof key->build_id;
  memcpy(key->build_id, module->build_id, key->build_id_size);
  /* Copies of one program on the disks of many nodes differ in their dates. */
  if (!key->build_id_size) {
    key->file_size = module->file_size;
    key->file_modified_ns = module->file_modified_ns;
  }
  memcpy(key->path, module->path, size - sizeof *module);

  pthread_mutex_lock(&known->lock);
  uint32_t number = table_count(known->modules) < MOST_MODULES
                        ? table_intern(known->modules, key, key->header.size)
                        : table_find(known->modules, key, key->header.size);
  pthread_mutex_unlock(&known->lock);
  free(key);
  return number == TABLE_ABSENT ? NO_ID : number;
}

static const module_record *module_numbered(const symbols *known, uint32_t number) {
  return number < table_count(known->modules) ? table_key(known->modules, number, NULL) : NULL;
}

const module_record *symbols_module(symbols *known, uint32_t number) {
  pthread_mutex_lock(&known->lock);
  const module_record *module = module_numbered(known, number);
  pthread_mutex_unlock(&known->lock);
  return module;
}

static const char *keep(symbols *known, const char *text) {
  return text ? table_text(known->texts, text) : NULL;
}

static debug_info *info_of(symbols *known, uint32_t number) {
  module_file *file = table_value(known->modules, number);
  /* A run from elsewhere brings its places, and its paths mean nothing here. */
  if (known->source->storage.open_node) return NULL;
  if (!file->tried) file->info = debug_info_open(module_numbered(known, number), known->source);
  file->tried = true;
  return file->info;
}

static char *offset_text(const module_record *module, uint64_t offset, const source_stack *stack) {
  if (stack->symbol) return format_text("%s+0x%" PRIx64, stack->symbol, stack->symbol_offset);
  if (module) return format_text("%s+0x%" PRIx64, base_name(module->path), offset);
  return offset ? format_text("0x%" PRIx64, offset) : copy_text("(unknown)");
}

/* Takes `position`. */
static void set_position(symbols *known, code_place *place, char *position) {
  place->label = place->position = table_take_text(known->texts, position);
  if (place->file && place->routine)
    place->label = table_take_text(
        known->texts, format_text("%s (%s%s)", place->position, place->vague ? "somewhere in " : "",
                                  place->routine));
}

/* One allocation holds a place and its chain. */
static code_place *look_up(symbols *known, code_frame frame, frame_kind kind) {
  const module_record *module = module_numbered(known, FRAME_MODULE(frame));
  debug_info *info = module ? info_of(known, FRAME_MODULE(frame)) : NULL;
  source_stack stack = {0};
  if (info) debug_info_find(info, FRAME_OFFSET(frame), kind, &stack);
  if (!stack.frames.count) *VECTOR_ADD(stack.frames) = (source_frame){0};

  code_place *chain = allocate(stack.frames.count, sizeof *chain), *place = chain;
  *chain = (code_place){.through_cxx = stack.through_cxx, .cxx_own = stack.cxx_own};
  if (stack.line_is_doubtful)
    chain->offset = stack.symbol ? stack.symbol_offset : FRAME_OFFSET(frame);
  VECTOR_EACH (found, stack.frames) {
    place->routine = keep(known, found->routine);
    place->file = found->line > 0 ? keep(known, found->file) : NULL;
    place->line = place->file ? found->line : 0;
    place->routine_file = keep(known, found->routine_file);
    place->vague = found->vague;
    set_position(known, place,
                 place->file ? format_text("%s:%d", base_name(place->file), place->line)
                             : offset_text(module, FRAME_OFFSET(frame), &stack));
    if (place > chain) place[-1].inlined_at = place;
    place++;
  }
  source_stack_free(&stack);
  return chain;
}

void symbols_tell_apart(symbols *known) {
  hash_table *offsets = table_create(sizeof(uint64_t)); /* by line: the only one, or UINT64_MAX */
  for (int pass = 0; pass < 2; pass++) {
    for (uint32_t i = 0; i < table_count(known->places); i++) {
      code_place *place = *(code_place **)table_value(known->places, i);
      if (!place->offset || !place->file) continue;
      uintptr_t line[] = {(uintptr_t)place->file, (uintptr_t)place->line,
                          (uintptr_t)place->routine};
      uint64_t *offset = table_at(offsets, line, sizeof line);
      *offset = *offset && *offset != place->offset ? UINT64_MAX : place->offset;
      if (pass == 1 && *offset == UINT64_MAX)
        set_position(
            known, place,
            format_text("%s:%d+0x%" PRIx64, base_name(place->file), place->line, place->offset));
    }
  }
  table_destroy(offsets);
}

static code_place **entry_for(symbols *known, code_frame frame, frame_kind kind) {
  uint64_t key[] = {frame, kind};
  return table_at(known->places, key, sizeof key);
}

const code_place *symbols_resolve(symbols *known, code_frame frame, frame_kind kind) {
  pthread_mutex_lock(&known->lock);
  code_place **entry = entry_for(known, frame, kind);
  if (!*entry) *entry = look_up(known, frame, kind);
  const code_place *place = *entry;
  pthread_mutex_unlock(&known->lock);
  return place;
}

void symbols_define(symbols *known, code_frame frame, frame_kind kind, const code_place *place) {
  size_t length = 0;
  for (const code_place *each = place; each; each = each->inlined_at) length++;
  pthread_mutex_lock(&known->lock);
  code_place **entry = entry_for(known, frame, kind);
  if (!*entry) {
    *entry = allocate(length, sizeof **entry);
    for (code_place *copy = *entry; place; place = place->inlined_at, copy++) {
      *copy = *place;
      const char **texts[] = {&copy->file, &copy->routine, &copy->position, &copy->label,
                              &copy->routine_file};
      for (size_t i = 0; i < COUNT_OF(texts); i++) *texts[i] = keep(known, *texts[i]);
      if (place->inlined_at) copy->inlined_at = copy + 1;
    }
  }
  pthread_mutex_unlock(&known->lock);
}
