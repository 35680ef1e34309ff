#include "cli/tables/document.h"

#include <string.h>

typedef VECTOR(const char) any_vector;

static any_vector items_of(const document *source, const data_table *part) {
  const char *member = (const char *)source->model + part->offset;
  any_vector vector = {member, 1, 1};
  if (!is_single(part)) memcpy(&vector, member, sizeof vector);
  return vector;
}

size_t row_count(const document *source, const data_table *part) {
  return items_of(source, part).count;
}

const void *row_item(const document *source, const data_table *part, size_t index) {
  any_vector vector = items_of(source, part);
  return index < vector.count ? vector.items + index * part->item_size : or_blank(NULL);
}

void row_load(const document *source, const data_table *part, size_t index, cell *row) {
  cell_empty(row);
  row->about.unit = UNIT_GROUP;
  row->model = source->model;
  part->fill(row, row_item(source, part, index));
}

bool has_named_columns(const document *source, const data_table *part) {
  cell row = {0};
  bool named = false;
  row_load(source, part, 0, &row);
  VECTOR_EACH (value, row.parts) named |= value->about.name != NULL;
  cell_free(&row);
  return named;
}
