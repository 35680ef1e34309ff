/* The functions of other timer libraries whose regions mpitap adopts. docs/model-timers.md
 * describes them. A row gives a symbol, and sets the members of an `adopted_call` from its
 * arguments, a0 to a8. All else comes from these rows: the wrappers, the front's names and the
 * flags for a static link. */
#ifndef MPITAP_CORE_BASE_ADOPTED_FUNCTIONS_H
#define MPITAP_CORE_BASE_ADOPTED_FUNCTIONS_H

#include <stddef.h>
#include <stdint.h>

/* Programs that were linked statically hold these numbers, so new ones go at the end. */
typedef enum adopted_action {
  ADOPT_NOTHING,
  ADOPT_START,
  ADOPT_STOP,
  ADOPT_PASSES, /* `count` passes that the program has timed by itself */
  ADOPT_PREFIX, /* goes before the names that follow */
  ADOPT_ENABLE,
  ADOPT_DISABLE,
  ADOPT_INITIALISE
} adopted_action;

/* Programs that were linked statically fill this in, so it only grows at the end. */
typedef struct adopted_call {
  int32_t action, count;
  const char *name;
  int32_t length; /* -1 if the name ends with a NUL */
  int32_t is_gptl, is_drhook;
  int32_t *lhook;       /* DrHook's switch, which the program tests before each call */
  int32_t lhook_before; /* for the recorder */
} adopted_call;

/* The first gives true if the call is not to be passed on, and the second then does not follow. */
int mpitap_adopt_before(adopted_call *call);
void mpitap_adopt_after(adopted_call *call);

/* clang-format off */
#define ADOPTED_FUNCTIONS(X) \
  X(dr_hook_init_,       DRHOOK, .action = ADOPT_INITIALISE, .lhook = LHOOK) \
  X(dr_hook_util_,       DRHOOK, .action = BY_CASE(a2), NAME(a1, a6), .lhook = a0) \
  X(dr_hook_util_multi_, DRHOOK, .action = BY_CASE(a2), NAME(a1, a7), .lhook = a0) \
  X(c_drhook_start_,     DRHOOK, .action = ADOPT_START, NAME(a0, a5)) \
  X(c_drhook_end_,       DRHOOK, .action = ADOPT_STOP, NAME(a0, a5)) \
  X(c_drhook_print_,     DRHOOK, .action = ADOPT_NOTHING) \
  X(GPTLstart,           GPTL, .action = ADOPT_START, C_NAME(a0)) \
  X(GPTLstop,            GPTL, .action = ADOPT_STOP, C_NAME(a0)) \
  X(GPTLstart_handle,    GPTL, .action = ADOPT_START, C_NAME(a0)) \
  X(GPTLstop_handle,     GPTL, .action = ADOPT_STOP, C_NAME(a0)) \
  X(GPTLstartstop_val,   GPTL, .action = ADOPT_PASSES, C_NAME(a0), .count = 1) \
  X(GPTLenable,          GPTL, .action = ADOPT_ENABLE) \
  X(GPTLdisable,         GPTL, .action = ADOPT_DISABLE) \
  X(gptlstart_,          GPTL, .action = ADOPT_START, NAME(a0, a1)) \
  X(gptlstop_,           GPTL, .action = ADOPT_STOP, NAME(a0, a1)) \
  X(gptlstart_handle_,   GPTL, .action = ADOPT_START, NAME(a0, a2)) \
  X(gptlstop_handle_,    GPTL, .action = ADOPT_STOP, NAME(a0, a2)) \
  X(gptlstartstop_val_,  GPTL, .action = ADOPT_PASSES, NAME(a0, a2), .count = 1) \
  X(gptlstartstop_vals_, GPTL, .action = ADOPT_PASSES, NAME(a0, a3), .count = *(int *)a2) \
  X(gptlprefix_set_,     GPTL, .action = ADOPT_PREFIX, NAME(a0, a1)) \
  X(gptlprefix_unset_,   GPTL, .action = ADOPT_PREFIX) \
  X(gptlenable_,         GPTL, .action = ADOPT_ENABLE) \
  X(gptldisable_,        GPTL, .action = ADOPT_DISABLE) \
  X(c_esmftrace_region_enter_, .action = ADOPT_START, NAME(a0, a2)) \
  X(c_esmftrace_region_exit_,  .action = ADOPT_STOP, NAME(a0, a2)) \
  X(ESMC_TraceRegionEnter,     .action = ADOPT_START, C_NAME(a0)) \
  X(ESMC_TraceRegionExit,      .action = ADOPT_STOP, C_NAME(a0))
/* clang-format on */

#endif
