#ifndef MPITAP_CLI_FORMATS_TEXT_COURSE_H
#define MPITAP_CLI_FORMATS_TEXT_COURSE_H

#include "cli/analyse/profile.h"
#include "cli/formats/text/layout.h"

/* The course of the run in a few lines, with time from left to right. Nothing for a short run. */
void print_course(text_layout *sheet, const profile *model);

#endif
