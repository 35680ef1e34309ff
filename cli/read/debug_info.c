#include "cli/read/debug_info.h"

void source_stack_free(source_stack *stack) {
  VECTOR_EACH (frame, stack->frames) {
    FREE_ALL(frame->file, frame->routine, frame->routine_file);
  }
  FREE_ALL(stack->frames.items, stack->symbol);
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

enum { MOST_NESTING = 128 };

typedef VECTOR(Dwarf_Die) die_list;

struct debug_info {
  run *source;
  const char *path;
  bool has_open_mpi_fortran;
  Dwfl *session;
  Dwfl_Module *module;
  hash_table *routines; /* a unit -> die_list of its routines that have code */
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

/* Unpacks what libdw has left packed, which fails again if that is why. */
static bool has_section_that_stays_packed(Elf *file) {
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; file && (section = elf_nextscn(file, section));) {
    if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_COMPRESSED) &&
        elf_compress(section, 0, 0) < 0)
      return true;
  }
  return false;
}

static void warn_if_unreadable(const debug_info *info) {
  Dwarf_Addr bias;
  const char *separate = NULL;
  Dwarf *dwarf = dwfl_module_getdwarf(info->module, &bias);
  dwfl_module_info(info->module, NULL, NULL, NULL, NULL, NULL, NULL, &separate);
  if (has_section_that_stays_packed(dwarf ? dwarf_getelf(dwarf)
                                          : dwfl_module_getelf(info->module, &bias)) ||
      (separate && !dwarf))
    run_warn(info->source,
             "libdw %s cannot unpack the debug information in %s, so its call sites are offsets, "
             "not lines; run 'objcopy --decompress-debug-sections' on that file",
             dwfl_version(info->session), separate ? separate : info->path);
}

static bool has_symbol(const debug_info *info, const char *wanted) {
  GElf_Sym symbol;
  for (int i = dwfl_module_getsymtab(info->module); i-- > 0;) {
    const char *name = dwfl_module_getsym(info->module, i, &symbol, NULL);
    if (name && !strcmp(name, wanted)) return true;
  }
  return false;
}

debug_info *debug_info_open(const module_record *module, run *source) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                           .section_address = dwfl_offline_section_address};
  if (!strncmp(module->path, "linux-vdso.", strlen("linux-vdso."))) return NULL; /* has no file */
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
  *info = (debug_info){source, module->path, .session = dwfl_begin(&callbacks),
                       .routines = table_create(sizeof(die_list))};
  if (!info->session) out_of_memory();
  info->module = dwfl_report_elf(info->session, module->path, module->path, descriptor, 0, true);
  if (!info->module) close(descriptor);
  dwfl_report_end(info->session, NULL, NULL);
  if (info->module && is_file_that_ran(info, module, &file)) {
    warn_if_unreadable(info);
    info->has_open_mpi_fortran = has_symbol(info, "mpi_fortran_bottom_");
    return info;
  }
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

/* With -gsplit-dwarf, a unit has only its lines. Its routines are in a .dwo file. */
static Dwarf_Die unit_with_routines(const debug_info *info, Dwarf_Die *unit) {
  uint8_t type;
  Dwarf_Die split;
  if (dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) != 0 ||
      type != DW_UT_skeleton)
    return *unit;
  if (split.addr) return split;
  run_warn(info->source,
           "cannot read the .dwo files of %s, so an inlined routine goes by the name of its caller",
           info->path);
  return *unit;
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

typedef struct code_scopes {
  die_list routines; /* the one at the address, and then those inlined into it there */
  Dwarf_Die callee;  /* of a direct call that returns just after the address, in optimised code */
} code_scopes;

static void note_callee(Dwarf_Die *call, Dwarf_Addr address, code_scopes *found) {
  bool standard = dwarf_tag(call) == DW_TAG_call_site;
  Dwarf_Attribute attribute;
  Dwarf_Addr returns_to;
  if (dwarf_formaddr(dwarf_attr(call, standard ? DW_AT_call_return_pc : DW_AT_low_pc, &attribute),
                     &returns_to) == 0 &&
      returns_to == address + 1)
    dwarf_formref_die(
        dwarf_attr(call, standard ? DW_AT_call_origin : DW_AT_abstract_origin, &attribute),
        &found->callee);
}

static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr address, code_scopes *found) {
  Dwarf_Die child;
  bool entered = false;
  if (dwarf_child(scope, &child) != 0) return false;
  do {
    int tag = dwarf_tag(&child);
    if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
      note_callee(&child, address, found);
    } else if (!entered && tag != DW_TAG_subprogram && dwarf_haspc(&child, address) == 1) {
      *scope = child;
      entered = true;
    }
  } while (dwarf_siblingof(&child, &child) == 0);
  return entered;
}

static void find_scopes(debug_info *info, Dwarf_Die *unit, Dwarf_Addr address, code_scopes *found) {
  die_list *routines = table_at(info->routines, (const void *)&unit->addr, sizeof unit->addr);
  if (!routines->count) gather_routines(unit, 0, routines);
  VECTOR_EACH (routine, *routines) {
    /* The linker leaves the routines that it dropped at address 0. */
    Dwarf_Addr start;
    if (dwarf_lowpc(routine, &start) == 0 && start == 0) continue;
    if (dwarf_haspc(routine, address) != 1) continue;
    Dwarf_Die scope = *VECTOR_ADD(found->routines) = *routine;
    for (int depth = 0; depth < MOST_NESTING && enter_scope(&scope, address, found); depth++) {
      if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) *VECTOR_ADD(found->routines) = scope;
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
  return (source_frame){full_path(unit, dwarf_filesrc(files, file, NULL, NULL)), .line = (int)line};
}

static bool is_cxx_binding(const char *routine) {
  return routine && (!strncmp(routine, "MPI::", 5) || !strncmp(routine, "PMPI::", 6));
}

static bool is_communicator_constructor(const char *routine) {
  static const char ending[] = "comm";
  const char *own = strrchr(routine, ':') + 1, *type = strchr(routine, ':') + 2;
  size_t length = strlen(own);
  return own == type + length + 2 && !strncmp(type, own, length) && length > strlen(ending) &&
         !strcmp(own + length - strlen(ending), ending);
}

/* gfortran gives some calls no line, and they then have that of their routine's head. */
static bool has_only_head_line(Dwarf_Die *unit, Dwarf_Die *routine, int line) {
  int head, language = dwarf_srclang(unit);
  bool fortran = language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
                 language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
                 language == DW_LANG_Fortran08;
  /* A main program may have no head, and is then declared at its first statement. */
  const char *name = dwarf_diename(routine);
  return fortran && name && strcmp(name, "MAIN__") != 0 && dwarf_decl_line(routine, &head) == 0 &&
         head == line;
}

/* It happens in calls through Open MPI's module, and within a block they get the line of one of the
 * block's other statements. Nothing tells those from calls that have their own line. */
static bool may_have_calls_without_lines(const debug_info *info, Dwarf_Die *unit) {
  Dwarf_Attribute attribute;
  Dwarf_Die child;
  const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
  if (!info->has_open_mpi_fortran || !producer || !strstr(producer, "GNU Fortran")) return false;
  int status = dwarf_child(unit, &child);
  while (status == 0 && dwarf_tag(&child) != DW_TAG_module)
    status = dwarf_siblingof(&child, &child);
  return status == 0;
}

/* A routine's lines may come from files that it includes. */
static void note_routine_file(Dwarf_Die *unit, Dwarf_Die *routine, source_frame *frame) {
  char *file = full_path(unit, dwarf_decl_file(routine));
  if (file && frame->file && strcmp(file, frame->file) != 0)
    frame->routine_file = file;
  else
    free(file);
}

static void find_frames(debug_info *info, Dwarf_Addr address, frame_kind kind,
                        source_stack *stack) {
  Dwarf_Addr bias;
  Dwarf_Die *unit = unit_at(info, address, &bias);
  if (!unit) return;
  code_scopes found = {0};
  Dwarf_Die whole = unit_with_routines(info, unit);
  find_scopes(info, &whole, address - bias, &found);
  Dwarf_Die *scopes = found.routines.items;
  size_t count = kind == FRAME_ENTRY && found.routines.count ? 1 : found.routines.count;
  if (!count) *VECTOR_ADD(stack->frames) = line_at(unit, address - bias);
  for (size_t i = count; i-- > 0;) {
    char *routine = routine_name_of_die(&scopes[i]);
    if (i > 0 && !stack->frames.count && is_cxx_binding(routine)) {
      stack->through_cxx = true;
      stack->cxx_own |= is_communicator_constructor(routine);
      free(routine);
      continue;
    }
    source_frame *frame = VECTOR_ADD(stack->frames);
    *frame =
        i + 1 == count ? line_at(unit, address - bias) : line_that_inlined(unit, &scopes[i + 1]);
    frame->routine = routine;
    if (kind == FRAME_SAMPLED) note_routine_file(unit, &scopes[i], frame);
    frame->vague = kind == FRAME_RETURN && has_only_head_line(&whole, &scopes[i], frame->line);
  }
  /* The copies of an inlined routine are more likely than calls without lines within it. */
  stack->line_is_doubtful =
      stack->frames.items[0].vague ||
      (kind == FRAME_RETURN && count == 1 && may_have_calls_without_lines(info, &whole));
  /* A method that ends by jumping to the C function leaves no frame of its own. */
  char *callee = found.callee.addr ? routine_name_of_die(&found.callee) : NULL;
  stack->through_cxx |= is_cxx_binding(callee);
  FREE_ALL(callee, scopes);
}

void debug_info_find(debug_info *info, uint64_t address, frame_kind kind, source_stack *stack) {
  /* A return address may already belong to the next line, or to the next routine. */
  Dwarf_Addr inside = address - (kind != FRAME_ENTRY);
  find_frames(info, inside, kind, stack);
  /* Samples are many, and libdw goes through all symbols to find one. */
  const source_frame *last =
      stack->frames.count ? &stack->frames.items[stack->frames.count - 1] : NULL;
  if (kind == FRAME_SAMPLED && last && last->routine && stack->frames.items[0].line > 0) return;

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
