/* Stacks as flame graph tools read them: "main;solve;dgemm 1250", in microseconds of CPU time. */
#include "cli/formats/folded.h"

#include <string.h>

#include "cli/support/text.h"

static void print_frame(FILE *out, const char *name, char after) {
  char *text = text_for_terminal(name);
  for (char *at = text; (at = strchr(at, ';'));) *at = ',';
  fprintf(out, "%s%c", text, after);
  free(text);
}

void print_folded_stacks(FILE *out, const profile *model) {
  VECTOR_EACH (stack, model->sampled.stacks) {
    if (is_coupled(model)) print_frame(out, component_name(model, stack->component), ';');
    for (size_t i = 0; i < stack->depth; i++)
      print_frame(out, stack->routines[i], i + 1 < stack->depth ? ';' : ' ');
    fprintf(out, "%.0f\n", stack->seconds * 1e6);
  }
}
