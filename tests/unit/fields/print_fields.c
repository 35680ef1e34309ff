/* Prints docs/fields.md from the tables' own descriptions of their columns. */
#include <string.h>

#include "cli/tables/comparison.h"
#include "cli/tables/report/tables.h"
#include "cli/tables/scaling.h"
#include "cli/tables/status.h"

static const char opening[] =
    "# Fields and columns\n\n"
    "Look up here what a field of JSON or CSV means, or a column of the text report or the "
    "page.\n\n"
    "```sh\nmpitap report --format json | jq '.sites[0]'\n```\n\n"
    "A row with no field is shown only to people, and one with no heading only to programs.\n"
    "[JSON and CSV](json-and-csv.md) has the conventions of both formats.\n\n"
    "<!-- Made from cli/tables/. To renew it, build the target fields_page. -->\n";

static const char *const unit_names[] = {
    [UNIT_TEXT] = "text",       [UNIT_FLAG] = "true or false", [UNIT_COUNT] = "count",
    [UNIT_BYTES] = "bytes",     [UNIT_RANK] = "rank",          [UNIT_INTEGER] = "integer",
    [UNIT_SECONDS] = "seconds", [UNIT_SHARE] = "share",        [UNIT_NUMBER] = "number",
    [UNIT_GROUP] = "object",    [UNIT_LIST] = "list",          [UNIT_MAP] = "object"};

/* The meanings of a group's fields, which tell whether the page has listed that group before. */
static char *signature_of(const cell *group) {
  text_builder text;
  FILE *out = text_begin(&text);
  VECTOR_EACH (part, group->parts) fputs(part->about.meaning, out);
  return text_end(&text);
}

static void print_columns(cell *row, const char *prefix, const char *table_name, hash_table *seen) {
  VECTOR_EACH (value, row->parts) {
    const column *about = &value->about;
    if (!about->name && !about->heading) continue;
    cell *group = value->fill_part            ? put_part(value, or_blank(NULL))
                  : about->unit == UNIT_GROUP ? value
                                              : NULL;
    char *path = format_text("%s%s", prefix, about->name ? about->name : "");
    printf(about->name ? "| `%s` " : "| ", path);
    printf("| %s | %s%s%s | %s", about->heading ? about->heading : "", unit_names[about->unit],
           about->scope ? ", " : "", about->scope ? scope_words(about->scope) : "", about->meaning);
    if (group) {
      char *signature = signature_of(group),
           *inner = format_text("%s%s.", path, group == value ? "" : "[]");
      char **first = table_at(seen, signature, strlen(signature));
      printf(*first ? "; fields as in `%s` |\n" : " |\n", *first);
      if (!*first) {
        *first = format_text("%s.%s", table_name, path);
        print_columns(group, inner, table_name, seen);
      }
      free(inner);
      free(signature);
    } else {
      puts(" |");
    }
    free(path);
  }
}

static void print_document(const char *command, document source, hash_table *seen) {
  printf("\n## mpitap %s\n", command);
  for (const data_table *const *part = source.tables; *part; part++) {
    cell row = {0};
    row_load(&source, *part, 0, &row);
    printf("\n### %s\n\n%s%s\n\n| field | heading | unit | meaning |\n|---|---|---|---|\n",
           (*part)->name, (*part)->about,
           (*part)->shape == SHAPE_VALUES ? " JSON has the bare values." : "");
    print_columns(&row, "", (*part)->name, seen);
    cell_free(&row);
  }
}

int main(void) {
  hash_table *seen = table_create(sizeof(char *));
  fputs(opening, stdout);
  print_document("report", report_document(or_blank(NULL)), seen);
  print_document("status", status_document(or_blank(NULL)), seen);
  print_document("diff", comparison_document(or_blank(NULL)), seen);
  print_document("scaling", scaling_document(or_blank(NULL)), seen);
  for (uint32_t i = 0; i < table_count(seen); i++) free(*(char **)table_value(seen, i));
  table_destroy(seen);
  return 0;
}
