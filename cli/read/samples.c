#include "cli/read/samples.h"

#include <string.h>

#include "cli/read/storage.h"
#include "cli/support/text.h"

size_t sample_frame_count(const sample_record *sample) {
  return (sample->header.size - sizeof *sample) / sizeof(code_frame);
}

sampled_place sampled_place_of(const process_view *process, code_frame frame) {
  symbols *known = process->node->run->symbols;
  const code_place *place = symbols_resolve(known, frame, FRAME_SAMPLED);
  const module_record *module = symbols_module(known, FRAME_MODULE(frame));
  const char *stand_in = module ? base_name(module->path) : "(unknown)";
  return (sampled_place){place, place->routine ? place->routine : stand_in,
                         module ? module->path : NULL};
}

static bool is_of_system(const char *path) {
  static const char *const prefixes[] = {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/",
                                         "/usr/include/"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
    if (!strncmp(path, prefixes[i], strlen(prefixes[i]))) return true;
  }
  return false;
}

sampled_place first_own_place(const process_view *process, const code_frame *frames, size_t count) {
  size_t in_program = count;
  for (size_t i = 0; i < count; i++) {
    sampled_place found = sampled_place_of(process, frames[i]);
    if (!found.module) continue;
    bool is_program = !strcmp(found.module, process->program);
    if (is_program && in_program == count) in_program = i;
    if (!is_program && is_of_system(found.module)) continue;
    for (const code_place *place = found.place; place; place = place->inlined_at) {
      if (place->file && place->routine && !is_of_system(place->file))
        return (sampled_place){place, place->routine, found.module};
    }
  }
  return sampled_place_of(process, frames[in_program < count ? in_program : 0]);
}
