/* Stands in for GPTL, with the signatures of its own release and of E3SM's. It only counts. */
#include <stdio.h>
#include <string.h>

static struct {
  char name[64];
  int count;
} timers[32];
static int disabled;
static char prefix[32];

static int add(const char *name, int length, int count) {
  char whole[64];
  while (length > 0 && name[length - 1] == ' ') length--;
  snprintf(whole, sizeof whole, "%s%.*s", prefix, length, name);
  int place = 0;
  while (timers[place].count && strcmp(timers[place].name, whole) != 0) place++;
  memcpy(timers[place].name, whole, sizeof whole);
  timers[place].count += disabled ? 0 : count;
  return 0;
}

int GPTLinitialize(void) { return 0; }
int GPTLstart(const char *name) { return !*name; }
int GPTLstop(const char *name) { return add(name, (int)strlen(name), 1); }
int GPTLstart_handle(const char *name, int *handle) {
  return (*handle = (unsigned char)*name) == 0;
}
int GPTLstop_handle(const char *name, const int *handle) {
  return *handle == *name ? GPTLstop(name) : -1;
}
int GPTLstartstop_val(const char *name, double value) { return value == 2.5 ? GPTLstop(name) : -1; }
int GPTLenable(void) { return disabled = 0; }
int GPTLdisable(void) { return (disabled = 1) - 1; }

int GPTLget_count(const char *name, int thread, int *count) {
  for (int place = thread; timers[place].count; place++) {
    if (strcmp(timers[place].name, name) == 0) *count = timers[place].count;
  }
  return 0;
}

int gptlinitialize_(void) { return 0; }
int gptlstart_(const char *name, int length) { return length > 0 ? GPTLstart(name) : -1; }
int gptlstop_(const char *name, int length) { return add(name, length, 1); }
int gptlstart_handle_(const char *name, int *handle, int length) {
  return length > 0 ? GPTLstart_handle(name, handle) : -1;
}
int gptlstop_handle_(const char *name, const int *handle, int length) {
  return *handle == *name ? add(name, length, 1) : -1;
}
int gptlstartstop_vals_(const char *name, const double *value, const int *count, int length) {
  return *value == 2.5 ? add(name, length, *count) : -1;
}
int gptlprefix_set_(const char *name, int length) {
  return snprintf(prefix, sizeof prefix, "%.*s", length, name) < 0;
}
int gptlprefix_unset_(void) { return prefix[0] = 0; }

int gptlget_count_(const char *name, const int *thread, int *count, int length) {
  char text[64];
  snprintf(text, sizeof text, "%.*s", length, name);
  return GPTLget_count(text, *thread, count);
}
