#include "cli/formats/text/course.h"

#include <stddef.h>

#include "cli/support/units.h"

/* Takes `label`. `offset` is that of a figure in a course_part. */
static void print_row(text_layout *sheet, const course_profile *course, char *label, size_t offset,
                      human (*spell)(double)) {
  VECTOR_EACH (part, course->parts) {
    double figure = *(const double *)((const char *)part + offset);
    layout_cell(sheet, copy_text(isnan(figure) ? "" : spell(figure).text));
  }
  layout_cell(sheet, label);
}

void print_course(text_layout *sheet, const profile *model) {
  const course_profile *course = &model->course;
  if (!course->parts.count) return;
  static const char alignment[MOST_COURSE_PARTS + 2] = "rrrrrrl";
  layout_table(sheet, alignment);
  print_row(sheet, course, copy_text("Course, from"), offsetof(course_part, start), human_seconds);
  print_row(sheet, course, copy_text("in MPI"), offsetof(course_part, mpi_share), human_percent);
  if (model->load.ranks > 1)
    print_row(sheet, course, copy_text("load balance"), offsetof(course_part, load_balance),
              human_percent);
  if (course->steps.count) {
    const component_profile *owner = &model->components.items[course->steps.items->component];
    print_row(sheet, course,
              format_text("a step, of %s%s%s", human_count(owner->course.steps).text,
                          is_coupled(model) ? " in " : "", is_coupled(model) ? owner->name : ""),
              offsetof(course_part, step_seconds), human_seconds);
  }
  print_row(sheet, course, copy_text("memory"), offsetof(course_part, memory), human_bytes);
  layout_table_end(sheet);
}
