/* What one executable or library says about its addresses, through libdw. Private to cli/read, and
 * not thread-safe. */
#ifndef MPITAP_CLI_READ_DEBUG_INFO_H
#define MPITAP_CLI_READ_DEBUG_INFO_H

#include "cli/read/storage.h"

typedef struct debug_info debug_info;

typedef struct source_frame {
  char *file, *routine; /* either may be NULL */
  char *routine_file;   /* see code_place */
  int line;
  bool vague; /* the line is only that of the routine's head */
} source_frame;

typedef struct source_stack {
  VECTOR(source_frame) frames; /* innermost first; all but the last were inlined */
  char *symbol;                /* that holds the address, or NULL */
  uint64_t symbol_offset;
  bool through_cxx, cxx_own;
  bool line_is_doubtful; /* the innermost frame may have the line of another statement */
} source_stack;

/* Call it before there are threads. */
void debug_info_prepare(void);

/* NULL, with a warning in the run, unless the file is the one that ran. */
debug_info *debug_info_open(const module_record *module, run *source);
void debug_info_close(debug_info *info);

/* `stack` starts as zero, and stays so if nothing is known. */
void debug_info_find(debug_info *info, uint64_t address, frame_kind kind, source_stack *stack);
void source_stack_free(source_stack *stack);

#endif
