/* What the frames of samples mean in the source. They come from process_frame. */
#ifndef MPITAP_CLI_READ_SAMPLES_H
#define MPITAP_CLI_READ_SAMPLES_H

#include "cli/read/process.h"
#include "cli/read/symbols.h"

/* Its strings live as long as the run's symbols. */
typedef struct sampled_place {
  const code_place *place; /* never NULL */
  const char *routine;     /* never NULL: code without a name goes by that of its module */
  const char *module;      /* a path, or NULL */
} sampled_place;

size_t sample_frame_count(const sample_record *sample); /* from 1 to MOST_SAMPLE_FRAMES */

sampled_place sampled_place_of(const process_view *process, code_frame frame);

/* The first place among the frames that is the program's own rather than a library's: one with a
 * source line that is not the system's, or else one in the executable, or else the very first. */
sampled_place first_own_place(const process_view *process, const code_frame *frames, size_t count);

#endif
