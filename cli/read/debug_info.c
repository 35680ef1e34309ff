#include "cli/read/debug_info.h"

#include "cli/read/run.h"

void source_stack_free(source_stack *stack) {
  VECTOR_EACH (frame, stack->frames) {
    free(frame->file);
    free(frame->routine);
  }
  free(stack->frames.items);
  free(stack->symbol);
}

#if HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/read/routine_names.h"
#include "cli/support/table.h"

enum { MOST_NESTING = 128 };

typedef VECTOR(Dwarf_Die) die_list;

struct debug_info {
  Dwfl *session;
  Dwfl_Module *module;
  table *routines; /* a unit's offset -> die_list of its routines that have code */
};

/* libdw would otherwise ask a server for what is missing, and compute nodes seldom reach one. */
void debug_info_prepare(void) { unsetenv("DEBUGINFOD_URLS"); }

static bool is_file_that_ran(debug_info *info, const module_record *module,
                             const struct stat *file) {
  if (!module->build_id_size)
    return file->st_size == module->file_size &&
           file->st_mtim.tv_sec * INT64_C(1000000000) + file->st_mtim.tv_nsec ==
               module->file_modified_ns;
  const unsigned char *id;
  GElf_Addr where;
  int size = dwfl_module_build_id(info->module, &id, &where);
  if (size > (int)sizeof module->build_id) size = sizeof module->build_id;
  return size == (int)module->build_id_size && !memcmp(id, module->build_id, (size_t)size);
}

debug_info *debug_info_open(const module_record *module, run *source) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                           .section_address = dwfl_offline_section_address};
  struct stat file;
  errno = EINVAL;
  bool plain = stat(module->path, &file) == 0 && S_ISREG(file.st_mode);
  int descriptor = plain ? open(module->path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0) {
    run_warn(source, "cannot read %s (%s), so its call sites are offsets, not lines", module->path,
             strerror(errno));
    return NULL;
  }
  debug_info *info = allocate(1, sizeof *info);
  info->routines = table_create(sizeof(die_list));
  info->session = dwfl_begin(&callbacks);
  if (!info->session) out_of_memory();
  info->module = dwfl_report_elf(info->session, module->path, module->path, descriptor, 0, true);
  if (!info->module) close(descriptor);
  dwfl_report_end(info->session, NULL, NULL);
  if (info->module && is_file_that_ran(info, module, &file)) return info;
  run_warn(source, "%s has changed since the run, so its call sites are offsets, not lines",
           module->path);
  debug_info_close(info);
  return NULL;
}

void debug_info_close(debug_info *info) {
  if (!info) return;
  for (uint32_t i = 0; i < table_count(info->routines); i++)
    free(((die_list *)table_value(info->routines, i))->items);
  table_destroy(info->routines);
  dwfl_end(info->session);
  free(info);
}

/* The index of units is only a hint: Clang leaves its own out of it. */
static Dwarf_Die *unit_at(debug_info *info, Dwarf_Addr address, Dwarf_Addr *bias) {
  Dwarf_Die *unit = dwfl_module_addrdie(info->module, address, bias);
  if (unit && dwarf_haspc(unit, address - *bias) == 1) return unit;
  for (unit = NULL; (unit = dwfl_module_nextcu(info->module, unit, bias));) {
    if (dwarf_haspc(unit, address - *bias) == 1) return unit;
  }
  return NULL;
}

/* dwarf_getscopes will not do: it looks neither into Fortran modules and C++ namespaces, nor at
 * routines within routines, which is what CONTAINS, lambdas and OpenMP make. */
static void gather_routines(Dwarf_Die *parent, int depth, die_list *routines) {
  Dwarf_Die child;
  if (depth > MOST_NESTING || dwarf_child(parent, &child) != 0) return;
  do {
    if (dwarf_tag(&child) == DW_TAG_subprogram &&
        (dwarf_hasattr(&child, DW_AT_low_pc) || dwarf_hasattr(&child, DW_AT_ranges)))
      *VECTOR_ADD(*routines) = child;
    gather_routines(&child, depth + 1, routines);
  } while (dwarf_siblingof(&child, &child) == 0);
}

static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr address) {
  Dwarf_Die child;
  if (dwarf_child(scope, &child) != 0) return false;
  do {
    int tag = dwarf_tag(&child);
    if (tag == DW_TAG_subprogram || tag == DW_TAG_GNU_call_site) continue;
    if (dwarf_haspc(&child, address) != 1) continue;
    *scope = child;
    return true;
  } while (dwarf_siblingof(&child, &child) == 0);
  return false;
}

/* Lists the routine at `address`, and then those inlined into it there. */
static void find_scopes(debug_info *info, Dwarf_Die *unit, Dwarf_Addr address, die_list *scopes) {
  Dwarf_Off key = dwarf_dieoffset(unit);
  die_list *routines = table_at(info->routines, &key, sizeof key);
  if (!routines->count) gather_routines(unit, 0, routines);
  VECTOR_EACH (routine, *routines) {
    /* The linker leaves the routines that it dropped at address 0. */
    Dwarf_Addr start;
    if (dwarf_lowpc(routine, &start) == 0 && start == 0) continue;
    if (dwarf_haspc(routine, address) != 1) continue;
    Dwarf_Die scope = *VECTOR_ADD(*scopes) = *routine;
    for (int depth = 0; depth < MOST_NESTING && enter_scope(&scope, address); depth++) {
      if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) *VECTOR_ADD(*scopes) = scope;
    }
    return;
  }
}

static char *full_path(Dwarf_Die *unit, const char *file) {
  if (!file) return NULL;
  Dwarf_Attribute attribute;
  const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
  if (file[0] == '/' || !directory || directory[0] != '/') return copy_text(file);
  return format_text("%s/%s", directory, strncmp(file, "./", 2) ? file : file + 2);
}

static source_frame line_at(Dwarf_Die *unit, Dwarf_Addr address) {
  source_frame frame = {0};
  Dwarf_Line *line = dwarf_getsrc_die(unit, address);
  if (line && dwarf_lineno(line, &frame.line) == 0)
    frame.file = full_path(unit, dwarf_linesrc(line, NULL, NULL));
  return frame;
}

static source_frame line_that_inlined(Dwarf_Die *unit, Dwarf_Die *inlined) {
  Dwarf_Attribute attribute;
  Dwarf_Word file, line;
  Dwarf_Files *files;
  if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
      dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
      dwarf_getsrcfiles(unit, &files, NULL) != 0)
    return (source_frame){0};
  return (source_frame){full_path(unit, dwarf_filesrc(files, file, NULL, NULL)), NULL, (int)line};
}

static bool is_cxx_binding(const char *routine) {
  return routine && (!strncmp(routine, "MPI::", 5) || !strncmp(routine, "PMPI::", 6));
}

static void find_frames(debug_info *info, Dwarf_Addr address, frame_kind kind,
                        source_stack *stack) {
  Dwarf_Addr bias;
  Dwarf_Die *unit = unit_at(info, address, &bias);
  if (!unit) return;
  die_list scopes = {0};
  find_scopes(info, unit, address - bias, &scopes);
  if (kind == FRAME_ENTRY && scopes.count > 1) scopes.count = 1;
  if (!scopes.count) *VECTOR_ADD(stack->frames) = line_at(unit, address - bias);
  for (size_t i = scopes.count; i-- > 0;) {
    char *routine = routine_name_of_die(&scopes.items[i]);
    if (i > 0 && !stack->frames.count && is_cxx_binding(routine)) {
      stack->through_cxx = true;
      free(routine);
      continue;
    }
    source_frame *frame = VECTOR_ADD(stack->frames);
    *frame = i + 1 == scopes.count ? line_at(unit, address - bias)
                                   : line_that_inlined(unit, &scopes.items[i + 1]);
    frame->routine = routine;
  }
  free(scopes.items);
}

void debug_info_find(debug_info *info, uint64_t address, frame_kind kind, source_stack *stack) {
  /* A return address may already belong to the next line, or to the next routine. */
  Dwarf_Addr inside = address - (kind == FRAME_RETURN);
  find_frames(info, inside, kind, stack);

  GElf_Off offset;
  GElf_Sym symbol;
  const char *name = dwfl_module_addrinfo(info->module, inside, &offset, &symbol, NULL, NULL, NULL);
  /* In a stripped file, the nearest symbol may be another routine's. */
  if (name && offset < symbol.st_size) {
    stack->symbol = routine_name_of_symbol(name);
    stack->symbol_offset = offset + (address - inside);
    if (!stack->frames.count) *VECTOR_ADD(stack->frames) = (source_frame){0};
    source_frame *outermost = &stack->frames.items[stack->frames.count - 1];
    if (!outermost->routine) outermost->routine = routine_name_without_underscore(stack->symbol);
  }
  if (stack->frames.count && is_cxx_binding(stack->frames.items[0].routine))
    stack->through_cxx = true;
}

#else

#include "cli/support/feature.h"

void debug_info_prepare(void) {}

debug_info *debug_info_open(const module_record *module, run *source) {
  (void)module;
  run_warn(source, "call sites are offsets, not lines: this mpitap was built without %s",
           feature_table[FEATURE_LIBDW].package);
  return NULL;
}

void debug_info_close(debug_info *info) { (void)info; }

void debug_info_find(debug_info *info, uint64_t address, frame_kind kind, source_stack *stack) {
  (void)info, (void)address, (void)kind, (void)stack;
}

#endif
