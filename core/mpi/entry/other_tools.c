#include "core/mpi/entry/other_tools.h"

#include <ctype.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

#include "core/api/recorder.h"
#include "core/base/message.h"
#include "core/mpi/abi/vendor.h"
#include "core/mpi/entry/entry.h"
#include "core/mpi/entry/mpi_mismatch.h"

/* The linker's name for the start of the object that this copy is in. */
extern HIDDEN const ElfW(Ehdr) __ehdr_start;

/* dladdr would tell too, but it searches all symbols each time. */
static bool is_in_this_object(const void *address) {
  const ElfW(Phdr) *segments = (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
  uintptr_t first = UINTPTR_MAX, end = 0;
  for (const ElfW(Phdr) *each = segments; each < segments + __ehdr_start.e_phnum; each++) {
    if (each->p_type != PT_LOAD) continue;
    if (first == UINTPTR_MAX) first = each->p_vaddr;
    end = each->p_vaddr + each->p_memsz;
  }
  return (uintptr_t)address - (uintptr_t)&__ehdr_start < end - first;
}

static bool in_scope(const function_info *function, rival_scope scope) {
  if (scope == RIVAL_OF_ANY) return true;
  if (scope == RIVAL_OF_START) return function->kind == FUNCTION_INIT;
  return function->kind >= FUNCTION_SEND && function->kind <= FUNCTION_POLL &&
         function->operation == OPERATION_NONE;
}

/* `twin` is the symbol with its P. Null unless the first definition is some tool's. */
static const char *file_in_front(const char *twin) {
  const char *address = dlsym(RTLD_DEFAULT, twin + 1);
  if (!address || is_in_this_object(address)) return NULL;
  Dl_info first, profiling;
  const ElfW(Sym) *symbol = NULL;
  /* A program that takes a function's address may export a stub, which is no definition. */
  if (!dladdr1(address, &first, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
      symbol->st_shndx == SHN_UNDEF)
    return NULL;
  /* MPI's own, or a preloaded copy's, comes first where a static mpitap is not among the program's
   * dynamic symbols. */
  bool is_mpi =
      !dladdr(dlsym(RTLD_DEFAULT, twin), &profiling) || profiling.dli_fbase == first.dli_fbase;
  return is_mpi || company_is_copy(first.dli_fname) ? NULL : first.dli_fname;
}

bool rival_find(rival_scope scope, rival *found) {
  KEEP_ERRNO;
  found->file = NULL;
  for (uint16_t id = 0; id < function_count && !found->file; id++) {
    if (!in_scope(&function_table[id], scope)) continue;
    char twin[sizeof function_table->name + 2];
    found->function = function_table[id].name;
    int length = snprintf(twin, sizeof twin, "P%s", found->function);
    found->file = file_in_front(twin);
    if (found->file) break;
    for (int at = 0; at < length; at++) twin[at] = (char)tolower((unsigned char)twin[at]);
    twin[length] = '_';
    twin[length + 1] = '\0';
    found->file = file_in_front(twin);
  }
  dlerror();
  return found->file != NULL;
}

void rivals_note(void) {
  rival front;
  if (rival_find(RIVAL_OF_ANY, &front))
    process_note(NULL,
                 "%s defines %s in front of mpitap; the calls that it passes straight to PMPI are "
                 "not counted",
                 front.file, front.function);
}

void rivals_check_start(void) {
  static bool said;
  int running = false;
  rival front;
  if (process_disabled || recorder_is_attached() || PEEK(said)) return;
  PMPI_Initialized(&running);
  if (!running || !rival_find(RIVAL_OF_START, &front)) return;
  POKE(said, true);
  say_once(
      "rival",
      "this job is not profiled: %s defines %s in front of mpitap, and did not pass it on; preload "
      "or link that tool after libmpitap",
      front.file, front.function);
}
