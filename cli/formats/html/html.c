#include "cli/formats/html/html.h"

void html_set_options(profile_options *options) {
  options->overview_rows = TIMELINE_ROWS;
  options->overview_columns = TIMELINE_SLICES;
  options->overview_cells = TIMELINE_CELLS;
}

#if HAVE_JANSSON

#include "cli/formats/html/data.h"
#include "cli/formats/html/page.h"

/* JSON has a '<' only within strings, where its escape keeps a name from ending the script. */
static int write_escaped(const char *text, size_t size, void *out) {
  for (size_t i = 0; i < size; i++) {
    if (text[i] == '<')
      fputs("\\u003c", out);
    else
      putc(text[i], out);
  }
  return 0;
}

void print_html(FILE *out, const profile *model, bool with_source) {
  json_t *data = json_object();
  json_object_set_new(data, "run", page_run(model));
  json_object_set_new(data, "findings", page_findings(model));
  json_object_set_new(data, "ranks", page_ranks(model));
  json_object_set_new(data, "components", page_components(model));
  json_object_set_new(data, "stretches", page_stretches(model));
  json_object_set_new(data, "regions", page_regions(model));
  json_object_set_new(data, "functions", page_functions(model));
  json_object_set_new(data, "sites", page_sites(model, with_source));
  json_object_set_new(data, "peers", page_peers(model));
  json_object_set_new(data, "sizes", page_sizes(model));
  json_object_set_new(data, "timeline", page_timeline(model));
  json_object_set_new(data, "waits", page_waits(model));
  json_object_set_new(data, "path", page_critical_path(model));
  json_object_set_new(data, "places", page_places(model));
  json_object_set_new(data, "warnings", page_warnings(model));
  fputs(page_before_data, out);
  json_dump_callback(data, write_escaped, out, JSON_COMPACT | JSON_STYLE);
  fputs(page_after_data, out);
  json_decref(data);
}

#endif
