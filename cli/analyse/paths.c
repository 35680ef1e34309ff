#include "cli/analyse/paths.h"

#include "cli/support/text.h"

static char *call_text(const code_place *place, caller_list callers, bool with_routines) {
  text_builder text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i <= callers.count; i++) {
    const code_place *frame = i ? callers.items[i - 1] : place;
    fprintf(out, "%s%s", i ? CALLER_SEPARATOR : "", with_routines ? frame->label : frame->position);
  }
  return text_end(&text);
}

char *call_position(const code_place *place, caller_list callers) {
  return call_text(place, callers, false);
}

char *call_label(const code_place *place, caller_list callers) {
  return call_text(place, callers, true);
}

char *region_path_text(region_path path) {
  text_builder text;
  FILE *out = text_begin(&text);
  for (size_t i = 0; i < path.count; i++)
    fprintf(out, "%s%s", i ? REGION_SEPARATOR : "", path.items[i]);
  return text_end(&text);
}
