#include "cli/tables/report/tables.h"

#define TABLE_ADDRESS(name) &name##_table,

document report_document(const profile *model) {
  static const data_table *const tables[] = {REPORT_TABLES(TABLE_ADDRESS) NULL};
  return (document){tables, model, model->component_map};
}
