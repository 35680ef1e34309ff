/* The timer calls as Fortran makes them: arguments by address, and the lengths of strings last. */
#include "core/api/api.h"
#include "core/api/mpitap.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared. */
#define ALIAS(name, routine) EXPORT __typeof__(routine) name __attribute__((alias(#routine)));

/* A Fortran 77 subroutine. Its bare name belongs to C. */
#define PLAIN(routine, lower, upper) \
  ALIAS(lower##_, routine) ALIAS(lower##__, routine) ALIAS(upper, routine)

/* A specific routine of the module, in all four spellings. */
#define SPECIFIC(routine, lower, upper) PLAIN(routine, lower, upper) ALIAS(lower, routine)

/* Older compilers pass a length as 32 bits, which is also the low half of today's 64. */
typedef int32_t hidden_length;

static void start(const char *name, hidden_length length) {
  api_switch(TIMER_START, name, (size_t)length, CALLER);
}
static void stop(const char *name, hidden_length length) {
  api_switch(TIMER_STOP, name, (size_t)length, CALLER);
}
static void component(const char *name, hidden_length length) {
  api_component(name, (size_t)length);
}
static void mark(const char *name, hidden_length length) { api_mark(name, (size_t)length); }
static void step(void) { mpitap_step(); }
static void setup_done(void) { mpitap_setup_done(); }

static void set(const char *name, const char *value, hidden_length name_length,
                hidden_length value_length) {
  api_set(name, (size_t)name_length, value, (size_t)value_length);
}

static int32_t timer_4(const char *name, const int32_t *level, hidden_length length) {
  return api_timer(name, (size_t)length, *level);
}

static int32_t timer_8(const char *name, const int64_t *level, hidden_length length) {
  return api_timer(name, (size_t)length, *level);
}

static void timer_into(const char *name, const int32_t *level, int32_t *handle,
                       hidden_length length) {
  *handle = timer_4(name, level, length);
}

static void start_id_4(const int32_t *handle) { api_switch_id(TIMER_START, *handle, CALLER); }
static void start_id_8(const int64_t *handle) { api_switch_id(TIMER_START, *handle, CALLER); }
static void stop_id_4(const int32_t *handle) { api_switch_id(TIMER_STOP, *handle, CALLER); }
static void stop_id_8(const int64_t *handle) { api_switch_id(TIMER_STOP, *handle, CALLER); }

static double elapsed_4(const int32_t *handle) { return api_elapsed(*handle, CALLER); }
static double elapsed_8(const int64_t *handle) { return api_elapsed(*handle, CALLER); }
static void elapsed_into(const int32_t *handle, double *seconds) {
  *seconds = api_elapsed(*handle, CALLER);
}

static void model_time_r4(const float *seconds) { mpitap_model_time(*seconds); }
static void model_time_r8(const double *seconds) { mpitap_model_time(*seconds); }
static void model_time_i4(const int32_t *seconds) { mpitap_model_time(*seconds); }
static void model_time_i8(const int64_t *seconds) { mpitap_model_time((double)*seconds); }

/* clang-format off */
PLAIN(start, mpitap_start, MPITAP_START)
PLAIN(stop, mpitap_stop, MPITAP_STOP)
PLAIN(timer_into, mpitap_timer, MPITAP_TIMER)
PLAIN(start_id_4, mpitap_start_id, MPITAP_START_ID)
PLAIN(stop_id_4, mpitap_stop_id, MPITAP_STOP_ID)
PLAIN(elapsed_into, mpitap_elapsed, MPITAP_ELAPSED)
PLAIN(component, mpitap_component, MPITAP_COMPONENT)
PLAIN(setup_done, mpitap_setup_done, MPITAP_SETUP_DONE)
PLAIN(step, mpitap_step, MPITAP_STEP)
PLAIN(model_time_r8, mpitap_model_time, MPITAP_MODEL_TIME)
PLAIN(mark, mpitap_mark, MPITAP_MARK)
PLAIN(set, mpitap_set, MPITAP_SET)

SPECIFIC(start, mpitap_f_start, MPITAP_F_START)
SPECIFIC(stop, mpitap_f_stop, MPITAP_F_STOP)
SPECIFIC(timer_4, mpitap_f_timer_4, MPITAP_F_TIMER_4)
SPECIFIC(timer_8, mpitap_f_timer_8, MPITAP_F_TIMER_8)
SPECIFIC(start_id_4, mpitap_f_start_id_4, MPITAP_F_START_ID_4)
SPECIFIC(start_id_8, mpitap_f_start_id_8, MPITAP_F_START_ID_8)
SPECIFIC(stop_id_4, mpitap_f_stop_id_4, MPITAP_F_STOP_ID_4)
SPECIFIC(stop_id_8, mpitap_f_stop_id_8, MPITAP_F_STOP_ID_8)
SPECIFIC(elapsed_4, mpitap_f_elapsed_4, MPITAP_F_ELAPSED_4)
SPECIFIC(elapsed_8, mpitap_f_elapsed_8, MPITAP_F_ELAPSED_8)
SPECIFIC(component, mpitap_f_component, MPITAP_F_COMPONENT)
SPECIFIC(setup_done, mpitap_f_setup_done, MPITAP_F_SETUP_DONE)
SPECIFIC(step, mpitap_f_step, MPITAP_F_STEP)
SPECIFIC(model_time_r4, mpitap_f_model_time_r4, MPITAP_F_MODEL_TIME_R4)
SPECIFIC(model_time_r8, mpitap_f_model_time_r8, MPITAP_F_MODEL_TIME_R8)
SPECIFIC(model_time_i4, mpitap_f_model_time_i4, MPITAP_F_MODEL_TIME_I4)
SPECIFIC(model_time_i8, mpitap_f_model_time_i8, MPITAP_F_MODEL_TIME_I8)
SPECIFIC(mark, mpitap_f_mark, MPITAP_F_MARK)
SPECIFIC(set, mpitap_f_set, MPITAP_F_SET)
