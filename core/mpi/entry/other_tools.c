#include "core/mpi/entry/other_tools.h"

#include <ctype.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

#include "core/api/recorder.h"
#include "core/base/copies.h"
#include "core/base/linkage.h"
#include "core/base/message.h"
#include "core/mpi/abi/functions.h"
#include "core/mpi/abi/vendor.h"

static bool is_among(const function_info *function, function_set among) {
  if (among == ALL_FUNCTIONS) return true;
  if (among == START_FUNCTIONS) return function->kind == FUNCTION_INIT;
  return function->kind >= FUNCTION_SEND && function->kind <= FUNCTION_POLL &&
         function->operation == OPERATION_NONE;
}

/* `pmpi_name` is the symbol with its P. Null unless the first definition is some tool's. Nearly
 * all are mpitap's, so `own` remembers where that lies. */
static const char *file_in_front(const char *pmpi_name, loaded_object *own) {
  const char *address = linkage_first(pmpi_name + 1);
  loaded_object definer;
  bool is_own = own->start <= (uintptr_t)address && (uintptr_t)address < own->end;
  if (is_own || !object_at(address, &definer)) return NULL;
  if (object_holds_mpitap(&definer)) return *own = definer, NULL;
  Dl_info first, profiling;
  const ElfW(Sym) *symbol = NULL;
  /* A program that takes a function's address may export a stub, which is no definition. */
  if (!dladdr1(address, &first, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
      symbol->st_shndx == SHN_UNDEF)
    return NULL;
  /* MPI's own comes first where a static mpitap is not among the program's dynamic symbols. */
  bool is_mpi =
      !dladdr(dlsym(RTLD_DEFAULT, pmpi_name), &profiling) || profiling.dli_fbase == first.dli_fbase;
  return is_mpi ? NULL : first.dli_fname;
}

bool other_tool_find(function_set among, other_tool *found) {
  KEEP_ERRNO;
  found->file = NULL;
  loaded_object own = {0};
  for (uint16_t id = 0; id < function_count && !found->file; id++) {
    if (!is_among(&function_table[id], among)) continue;
    char pmpi_name[sizeof function_table->name + 2];
    found->function = function_table[id].name;
    int length = snprintf(pmpi_name, sizeof pmpi_name, "P%s", found->function);
    found->file = file_in_front(pmpi_name, &own);
    if (found->file) break;
    for (int at = 0; at < length; at++) pmpi_name[at] = (char)tolower((unsigned char)pmpi_name[at]);
    pmpi_name[length] = '_';
    pmpi_name[length + 1] = '\0';
    found->file = file_in_front(pmpi_name, &own);
  }
  dlerror();
  return found->file != NULL;
}

void other_tools_warn(void) {
  other_tool front;
  if (other_tool_find(ALL_FUNCTIONS, &front))
    process_note(NULL,
                 "%s defines %s in front of mpitap; the calls that it passes straight to PMPI are "
                 "not counted",
                 front.file, front.function);
}

void other_tools_check_start(void) {
  static bool said;
  int running = false;
  other_tool front;
  if (process_disabled || recorder_is_attached() || PEEK(said)) return;
  PMPI_Initialized(&running);
  if (!running || !other_tool_find(START_FUNCTIONS, &front)) return;
  POKE(said, true);
  say_once(
      "tool in front",
      "this job is not profiled: %s defines %s in front of mpitap, and did not pass it on; preload "
      "or link that tool after libmpitap",
      front.file, front.function);
}
