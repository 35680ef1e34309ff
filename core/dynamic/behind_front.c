/* What only the recorder that the front loads has: the call by which the front starts it. */
#include "core/base/compiler.h"
#include "core/base/linkage.h"
#include "core/sample/sampler.h"
#include "core/store/modules.h"
#include "core/store/process.h"

static void warn(const char *text) {
  if (process_start()) process_note(NULL, "%s", text);
}

EXPORT const recorder_services *mpitap_attach_to_front(const front_services *front) {
  static const recorder_services services = {warn, modules_note_unload, sampler_collect};
  linkage_use_front(front);
  return &services;
}
