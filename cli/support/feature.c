#include "cli/support/feature.h"

#include "cli/support/message.h"

#define FEATURE_ROW(name, purpose, package) {HAVE_##name, purpose, package},
const feature feature_table[FEATURE_COUNT] = {FEATURE_LIST(FEATURE_ROW)};

bool feature_require(feature_id id) {
  const feature *entry = &feature_table[id];
  if (!entry->present)
    message("this mpitap was built without %s; install %s and build it again", entry->purpose,
            entry->package);
  return entry->present;
}
