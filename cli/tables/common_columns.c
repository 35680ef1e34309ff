#include "cli/tables/common_columns.h"

void put_place(cell *row, const void *item) {
  const code_place *place = or_blank(item);
  PUT_TEXT(row, "file", place->file, "the full path of the source");
  PUT_INTEGER(row, "line", place->file ? (double)place->line : NAN, "the line in it");
  PUT_TEXT(row, "caller", place->routine && place->file ? place->routine : place->position,
           "the routine; with no line, `symbol+0x1c` or `module+0x11f0`");
  PUT_TEXT(row, "location", place->label, "the place as the text report spells it");
}

void put_call(cell *row, const char *function, const code_place *place, caller_list callers) {
  PUT_TEXT(row, "function", function, "the MPI function, by its C name");
  put_place(row, place);
  cell *list = PUT_LIST(row, "callers", CALLER_SEPARATOR, "with `--callers`, the frames outwards");
  list->fill_part = put_place;
  for (size_t i = 0; i < callers.count; i++)
    with_text(put_part(list, callers.items[i]), callers.items[i]->label);
}

void put_path(cell *row, region_path path) {
  cell *names = PUT_LIST(row, "path", REGION_SEPARATOR, "the regions' names, outermost first");
  for (size_t i = 0; i < path.count; i++) PUT_TEXT(names, NULL, path.items[i], NULL);
}

void put_component(cell *row, uint32_t component) {
  const profile *model = row->model;
  PUT_TEXT(row, "component", component_name(model, component), "the component of the ranks",
           "Component", TO_RIGHT | shown_if(is_coupled(model)));
}

void put_counters(cell *row, record_type type, const double *totals) {
  static const column_unit units[] = {
      [COUNTER_COUNT] = UNIT_COUNT, [COUNTER_BYTES] = UNIT_BYTES, [COUNTER_TICKS] = UNIT_SECONDS};
  counter_list counters = counters_of(type);
  VECTOR_EACH (counter, counters) {
    if (!counter->column) continue;
    double total = totals[counter - counters.items];
    column_scope scope = counter->merge == COUNTER_SUM && type != RECORD_PROCESS ? SUM : ONE_RANK;
    cell *value = PUT(row, units[counter->unit], counter->column, scope, counter->meaning,
                      counter->heading ? counter->heading : counter->column);
    if (holds_count(value))
      value->count = known_count(total);
    else
      value->figure = total;
  }
}

void put_warning(cell *row, const void *item) {
  PUT_TEXT(row, "text", *(const char *const *)item, "the warning");
}

char *call_phrase(const char *function, const code_place *place, caller_list callers) {
  if (!function) return NULL;
  char *position = call_position(place, callers);
  char *text = format_text("%s at %s", function, position);
  free(position);
  return text;
}
