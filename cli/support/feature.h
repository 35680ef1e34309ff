/* The optional libraries of this build. cli/CMakeLists.txt lists them. */
#ifndef MPITAP_CLI_SUPPORT_FEATURE_H
#define MPITAP_CLI_SUPPORT_FEATURE_H

#include <stdbool.h>

#include "cli/feature_list.h"

#define FEATURE_ID(name, purpose, package) FEATURE_##name,
typedef enum feature_id { FEATURE_LIST(FEATURE_ID) FEATURE_COUNT } feature_id;

typedef struct feature {
  bool present;
  const char *purpose, *package;
} feature;

extern const feature feature_table[FEATURE_COUNT];

/* True if the build has it. If not, says so, and names the package. */
bool feature_require(feature_id id);

#endif
