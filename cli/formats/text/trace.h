/* The parts of the text report that come from a trace. Each prints nothing without one. */
#ifndef MPITAP_CLI_FORMATS_TEXT_TRACE_H
#define MPITAP_CLI_FORMATS_TEXT_TRACE_H

#include "cli/formats/text/tables.h"

/* How much was traced and matched, and how well the clocks agree. */
void print_trace_facts(page *sheet, const profile *model);

/* Unless `most` is ALL_ROWS, only the call sites whose waiting is a noticeable share of the run. */
void print_waits(page *sheet, const profile *model, size_t most);
void print_critical_path(page *sheet, const profile *model);

#endif
