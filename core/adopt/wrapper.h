/* The wrapper of an adopted function, and the words that the rows of its table use. */
#ifndef MPITAP_CORE_ADOPT_WRAPPER_H
#define MPITAP_CORE_ADOPT_WRAPPER_H

#include "core/base/adopted_functions.h"
#include "core/base/compiler.h"

#define DRHOOK .is_drhook = 1
#define GPTL .is_gptl = 1
#define NAME(text, hidden_length) .name = (text), .length = (int32_t)(intptr_t)(hidden_length)
#define C_NAME(text) .name = (text), .length = -1
#define BY_CASE(at) \
  (*(int *)(at) == 0 ? ADOPT_START : *(int *)(at) == 1 ? ADOPT_STOP : ADOPT_NOTHING)

/* YOMHOOK's LHOOK, as gfortran, Intel's compilers and flang name it. */
#define WEAK_AS(symbol) __asm__(symbol) __attribute__((weak, visibility("default")))
extern int32_t gfortran_lhook[] WEAK_AS("__yomhook_MOD_lhook");
extern int32_t intel_lhook[] WEAK_AS("yomhook_mp_lhook_");
extern int32_t flang_lhook[] WEAK_AS("_QMyomhookElhook");
#define LHOOK (gfortran_lhook ? gfortran_lhook : intel_lhook ? intel_lhook : flang_lhook)

/* One prototype serves all: arguments that a function does not have are passed on unread. */
#define ANY_PARAMETERS                                                                      \
  void *a0, void *a1, void *a2, void *a3, void *a4, void *a5, void *a6, void *a7, void *a8, \
      double real
typedef long any_function(ANY_PARAMETERS);

#define ADOPTED_WRAPPER(wrapper, next, ...)                                     \
  EXPORT __attribute__((no_sanitize("address"))) long wrapper(ANY_PARAMETERS) { \
    adopted_call call = {__VA_ARGS__};                                          \
    if (mpitap_adopt_before(&call)) return 0;                                   \
    long result = (next)(a0, a1, a2, a3, a4, a5, a6, a7, a8, real);             \
    mpitap_adopt_after(&call);                                                  \
    return result;                                                              \
  }

/* The wrapper that the linker's --wrap puts before a static library's function. */
#define LINKED_WRAPPER(symbol, ...) \
  any_function __real_##symbol;     \
  ADOPTED_WRAPPER(__wrap_##symbol, __real_##symbol, __VA_ARGS__)

#endif
