/* The tables of the text report. Each prints nothing if it would be empty. */
#ifndef MPITAP_CLI_FORMATS_TEXT_TABLES_H
#define MPITAP_CLI_FORMATS_TEXT_TABLES_H

#include "cli/analyse/profile.h"
#include "cli/formats/text/layout.h"

/* As `most`: every row, with more columns. */
#define ALL_ROWS SIZE_MAX

/* These show the `most` costliest rows. */
void print_components(page *sheet, const profile *model, size_t most);
void print_regions(page *sheet, const profile *model, size_t most);
void print_functions(page *sheet, const profile *model, size_t most);
void print_sites(page *sheet, const profile *model, size_t most);

void print_sizes(page *sheet, const profile *model);
void print_peers(page *sheet, const profile *model);
void print_ranks(page *sheet, const profile *model);
void print_settings(page *sheet, const profile *model);

#endif
