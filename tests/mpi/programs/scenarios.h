/* Lets one program hold several scenarios, of which its first argument picks one. */
#ifndef MPITAP_TESTS_SCENARIOS_H
#define MPITAP_TESTS_SCENARIOS_H

#include "testing.h"

typedef struct scenario {
  const char *name;
  void (*run)(void);
} scenario;

#define SCENARIO(function) \
  { #function, function }
#define RUN_SCENARIO(table, name) run_scenario(table, sizeof(table) / sizeof *(table), name)

static inline void run_scenario(const scenario *table, size_t count, const char *name) {
  size_t index = 0;
  while (index < count && strcmp(table[index].name, name) != 0) index++;
  CHECK(index < count);
  table[index].run();
}

#endif
