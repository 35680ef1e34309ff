/* What the MPI:: bindings need beyond the C layer. Their methods call the C functions, often from a
 * copy inside the program that cannot be interposed, so they are recognised by their names. */
#include <dlfcn.h>
#include <stdarg.h>
#include <string.h>
#include <unwind.h>

#include "core/api/pcontrol.h"
#include "core/profile/sites.h"
#include "cxx/methods.h"

/* A static link names this symbol, since nothing else refers to this layer. */
const char mpitap_cxx_layer = 0;

static const char *after(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static frame_role role_of(const void *address) {
  Dl_info where;
  if (!dladdr((const char *)address - 1, &where)) return FRAME_USER;
  const char *file = where.dli_fname ? basename(where.dli_fname) : "";
  /* Code without a name in the bindings' library is its static constructors. */
  if (!where.dli_sname && after(file, "libmpi") && strstr(file, "cxx")) return FRAME_BINDING_OWN;
  frame_role role =
      where.dli_sname ? method_role(where.dli_sname) : method_role_at((const char *)address - 1);
  return role == FRAME_USER && method_was_called(address) ? FRAME_USER_JUMP : role;
}

/* Whether `candidate` is a va_list, not yet read, of a function with one named integer. Such a list
 * lies in the frame just above ours, so looking at it cannot fault. */
static bool is_fresh_list(const void *candidate, uintptr_t stack) {
  enum { LARGEST_FRAME = 384 };
  uintptr_t at = (uintptr_t)candidate;
  if (at - stack > LARGEST_FRAME || at % 8 != 0) return false;
#if defined(__x86_64__)
  const struct {
    uint32_t integers_used, floats_used;
    uintptr_t on_stack, in_registers;
  } *list = candidate;
  return list->integers_used == 8 && list->in_registers - stack <= LARGEST_FRAME;
#elif defined(__aarch64__)
  const struct {
    uintptr_t on_stack, integers_end, floats_end;
    int32_t integers_left, floats_left;
  } *list = candidate;
  return list->integers_left == -56 && list->integers_end - stack <= LARGEST_FRAME;
#else
  return false;
#endif
}

typedef struct step_out {
  const void *from, *to;
  bool reached;
} step_out;

static _Unwind_Reason_Code take_next(struct _Unwind_Context *context, void *data) {
  step_out *step = data;
  const void *address = (const void *)_Unwind_GetIP(context);
  if (step->reached) {
    step->to = address;
    return _URC_END_OF_STACK;
  }
  step->reached = address == step->from;
  return _URC_NO_REASON;
}

/* MPI::Pcontrol need not be among the program's dynamic symbols, so it is known by its argument. */
static void unwrap_pcontrol(const char **name, const void **caller, uintptr_t stack) {
  if (!is_fresh_list(*name, stack)) return;
  KEEP_ERRNO;
  va_list list;
  va_copy(list, *(va_list *)(void *)*name);
  *name = va_arg(list, const char *);
  va_end(list);
  step_out step = {*caller, *caller, false};
  _Unwind_Backtrace(take_next, &step);
  *caller = step.to;
}

/* Before the program's static constructors, which may call MPI. */
__attribute__((constructor(101))) static void join_the_core(void) {
  sites_frame_role = role_of;
  pcontrol_unwrap = unwrap_pcontrol;
}
